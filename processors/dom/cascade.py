"""Works out which of a style sheet's declarations each element ends up with."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from cssselect2 import ElementWrapper, Matcher

from processors.dom.concealment import hiding_properties
from processors.dom.css import declarations
from processors.dom.css_rules import MAX_VALUE_LENGTH, Declaration, Rule, read_declarations
from processors.dom.query import Element, classes, select

_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_VARIABLE_HOPS = 5
_SPRAWL = f"descendant::*/*[1001] | {'*/' * 100}*"  # where a costly rule could take minutes


class Styled(NamedTuple):
    node: Element
    style: str
    generated: Mapping[str, str]
    """The styles of its `before` and `after`, by those names, where it has them."""
    is_for_other_screens: bool
    """Only a rule for another screen, such as a phone's, would display it."""


def cascade(page: Element, rules: list[Rule]) -> Iterator[Styled]:
    """Every element that a rule selects or that has a style of its own, in the order of the page.

    What hides an element is left out of its style if a rule that does not apply now, such as one for
    `.tab.active`, `:hover` or a phone, could show it.
    """
    is_sprawling = bool(select(page, _SPRAWL))
    matcher = Matcher()
    by_subject: dict[str, list[Rule]] = defaultdict(list)
    for rule in rules:
        if rule.is_in_force and not (rule.is_costly and is_sprawling):
            matcher.add_selector(rule.selector, rule)
        for name in rule.subject if not rule.selector.pseudo_element else ():
            by_subject[name].append(rule)
    pending: list[tuple[Any, Mapping[str, str]]] = [(ElementWrapper.from_html_root(page), {})]
    while pending:
        wrapper, variables = pending.pop()
        node = wrapper.etree_element
        matched: dict[str | None, list[Rule]] = defaultdict(list)
        for _, _, part, rule in matcher.match(wrapper):
            matched[part].append(rule)
        own = matched.pop(None, [])
        values = _winners(own, read_declarations(style) if (style := node.get("style")) else [])
        if defined := {name: value for name, value in values.items() if name.startswith("--")}:
            variables = {**variables, **defined}
        pending += ((child, variables) for child in reversed(list(wrapper.iter_children())))
        is_for_other_screens = False
        for name in hiding_properties(declarations(_written(values, variables))):
            waiting = _waiting(node, by_subject, own)
            if showing := [rule for rule in waiting if _sets_otherwise(rule, name, values)]:
                values.pop(name, None)
                is_for_other_screens |= name == "display" and not any(rule.is_in_force for rule in showing)
        if own or style or matched:
            parts = {str(part): _written(_winners(found, []), variables) for part, found in matched.items()}
            yield Styled(node, _written(values, variables), parts, is_for_other_screens)


def _winners(rules: list[Rule], inline: list[Declaration]) -> dict[str, str]:
    """Each property's value, the strongest last, since a shorthand overrides what stands before it."""
    values: dict[str, str] = {}
    candidates = [*(each for rule in rules for each in rule.declarations), *inline]
    for name, value, _ in sorted(candidates, key=lambda each: each.is_important):
        values.pop(name, None)
        values[name] = value
    return values


def _written(values: Mapping[str, str], variables: Mapping[str, str]) -> str:
    def resolved(value: str) -> str:
        for _ in range(_VARIABLE_HOPS if "var(" in value else 0):
            value = _VARIABLE.sub(lambda use: variables.get(use[1].lower(), use[2] or ""), value)
            value = value[:MAX_VALUE_LENGTH]
        return value

    return ";".join(f"{name}:{resolved(value)}" for name, value in values.items() if name[:2] != "--")


def _waiting(node: Element, by_subject: Mapping[str, list[Rule]], applied: list[Rule]) -> Iterable[Rule]:
    """The rules that may come to apply to the element."""
    names = ("*", str(node.tag), f"#{node.get('id')}", *(f".{name}" for name in classes(node)))
    is_applied = set(map(id, applied))
    return (rule for name in names for rule in by_subject.get(name, ()) if id(rule) not in is_applied)


def _sets_otherwise(rule: Rule, name: str, values: Mapping[str, str]) -> bool:
    return any(each.name == name and each.value != values.get(name) for each in rule.declarations)
