"""Reads a style sheet as a desktop browser does, and works out which declarations each element gets."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import tinycss2
from cssselect2 import ElementWrapper, Matcher, SelectorError, compile_selector_list

from processors.dom.css import declarations, hiding_properties, pixels
from processors.dom.query import Element, classes, select

MAX_VALUE_LENGTH = 500  # a value is copied to every element that it applies to, and may hold a whole picture

_WINDOW_WIDTH = 1280
_WIDTH_LIMIT = re.compile(r"\(\s*(min|max)-(?:device-)?width\s*:([^)]*)\)")
_ON_PAPER = re.compile(r"\s*(?:only\s+)?(?:print|speech)\b[^,]*")
_READS_SIBLINGS = re.compile(r"~(?!=)|-of-type|\sof\s|:has\(", re.I)
_CONDITIONS = re.compile(r"\([^()]*\)|\[[^\]]*\]|::?[\w-]+")

_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,((?:[^()]|\([^()]*\))*))?\)")
_VARIABLE_HOPS = 5
_SPRAWL = f"descendant::*/*[1001] | {'*/' * 100}*"  # where a costly rule could take minutes


class Declaration(NamedTuple):
    name: str
    value: str
    is_important: bool


class Rule(NamedTuple):
    selector: Any
    declarations: list[Declaration]
    subject: list[str]
    """The classes and id, as `.a` and `#b`, of the element that the selector ends at, or else its tag."""
    is_in_force: bool
    """False if it is for other screens, such as a phone's."""
    is_costly: bool
    """To match it, all of an element's siblings may be read, or its ancestors several times over."""


def read_rules(sheet: str, media: str) -> list[Rule]:
    rules: list[Rule] = []
    with suppress(RecursionError):  # brackets nested without end
        rules.extend(_rules_for(media, tinycss2.parse_stylesheet(sheet), is_in_force=True))
    return rules


def read_declarations(block: Any) -> list[Declaration]:
    """From a rule's content or a `style` attribute."""
    with suppress(RecursionError):
        return [
            Declaration(each.lower_name, _text(each.value).strip()[:MAX_VALUE_LENGTH], each.important)
            for each in tinycss2.parse_blocks_contents(block)
            if each.type == "declaration"
        ]
    return []


def _rules_for(media: str, nodes: Any, is_in_force: bool) -> Iterator[Rule]:
    if _ON_PAPER.fullmatch(media := media.lower()):
        return
    is_in_force = is_in_force and any(map(_fits_a_desktop, media.split(",")))
    for node in nodes:
        if node.type == "qualified-rule":
            yield from _selected(node.prelude, read_declarations(node.content), is_in_force)
        elif (
            node.type == "at-rule"
            and node.content
            and node.lower_at_keyword in ("media", "supports", "layer")
        ):
            prelude = _text(node.prelude).strip()
            # `@supports not` is for old browsers, and so no more in force than a query for another screen.
            condition = prelude if node.lower_at_keyword == "media" or prelude.startswith("not ") else ""
            yield from _rules_for(condition, tinycss2.parse_rule_list(node.content), is_in_force)


def _fits_a_desktop(query: str) -> bool:
    """A query about anything but the width, such as dark mode, is taken not to."""
    for side, length in _WIDTH_LIMIT.findall(query):
        if (pixels(length, relative_to=16) <= _WINDOW_WIDTH) != (side == "min"):
            return False
    return set(_WIDTH_LIMIT.sub(" ", query).split()) <= {"only", "screen", "all", "and"}


def _selected(prelude: Any, declarations: list[Declaration], is_in_force: bool) -> Iterator[Rule]:
    """Each selector of a list stands alone, so one that cssselect2 lacks does not take the rest along."""
    selectors: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            selectors.append([])
        else:
            selectors[-1].append(token)
    for tokens in selectors:
        with suppress(SelectorError, SyntaxError, MemoryError):  # it compiles to Python, which has limits
            text = _text(tokens).strip()
            *context, last = re.split(r"[\s>+~]+", _CONDITIONS.sub("", text))
            is_costly = len(context) > 2 or bool(_READS_SIBLINGS.search(text))
            subject = re.findall(r"[.#][\w-]+", last) or [last.lower() or "*"]
            yield Rule(compile_selector_list(tokens)[0], declarations, subject, is_in_force, is_costly)


def _text(tokens: Any) -> str:
    return str(tinycss2.serialize(token for token in tokens if token.type != "comment"))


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
