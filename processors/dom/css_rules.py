"""Reads a style sheet into rules, as a browser on a desktop computer would take them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import tinycss2
from cssselect2 import SelectorError, compile_selector_list

from processors.dom.css import pixels

MAX_VALUE_LENGTH = 500  # a value is copied to every element that it applies to, and may hold a whole picture

_WINDOW_WIDTH = 1280
_WIDTH_LIMIT = re.compile(r"\(\s*(min|max)-(?:device-)?width\s*:([^)]*)\)")
_ON_PAPER = re.compile(r"\s*(?:only\s+)?(?:print|speech)\b[^,]*")
_READS_SIBLINGS = re.compile(r"~(?!=)|-of-type|\sof\s|:has\(", re.I)
_CONDITIONS = re.compile(r"\([^()]*\)|\[[^\]]*\]|::?[\w-]+")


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
