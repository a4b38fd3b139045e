"""Guesses which hidden parts a post's own scripts could show. No script is run."""

import re

from processors.dom.query import Element, classes

HANDLERS = "descendant-or-self::*/@*[starts-with(name(), 'on') or starts-with(., 'javascript:')]"
NEXT_ELEMENT = re.compile(r"next(?:Element)?Sibling|\.next\(")

_SCRIPTS = ".//script[not(contains(@type, 'json'))]"
_POINTERS = (
    "descendant::*/@*[starts-with(name(), 'data-') or name() = 'aria-controls' or starts-with(., '#')]"
)
_OPENERS = "descendant::*/@popovertarget | descendant::*/@commandfor"
_OPENS_A_POP_UP = re.compile(r"\.(?:show|togglePopover|open\b)|['\"]open['\"]")
_CHANGES_A_LOOK = re.compile(
    r"\.(?:style|class(?:List|Name)|hidden)\b|\.(?:show|toggle|fade|slide|css|animate)\w*\(|(?:Class|Attribute)\("
)
_RELATIVE = re.compile(r"\.(?:parent(?:Element|Node)?|closest|siblings|children|last(?:Element)?Child)\b")
_QUOTED = re.compile(r"""(['"`])([^'"`\n]{1,200})\1""")
_NAME = re.compile(r"[\w-]+")


def is_pop_up(node: Element) -> bool:
    return node.tag == "dialog" or node.get("popover") is not None


class Switches:
    def __init__(self, root: Element) -> None:
        handlers = " ".join(root.xpath(HANDLERS))
        code = " ".join([handlers, *root.xpath(f"{_SCRIPTS}/text()")])
        # A handler may call a function of the skin's, or of a script that is loaded from elsewhere.
        is_able = "(" in handlers or _CHANGES_A_LOOK.search(code)
        quoted = " ".join(text for _, text in _QUOTED.findall(code)) if is_able else ""
        has_scripts = is_able or root.xpath(f"{_SCRIPTS}/@src")
        self._names = set(_NAME.findall(quoted))
        self._targets = set(_NAME.findall(" ".join(root.xpath(_POINTERS)))) if has_scripts else set()
        self._targets.update(root.xpath(_OPENERS))
        self._opens_pop_ups = bool("(" in handlers or _OPENS_A_POP_UP.search(code))
        self._opens_neighbours = bool(NEXT_ELEMENT.search(code) or (is_able and _RELATIVE.search(code)))

    def may_show(self, node: Element) -> bool:
        if (
            self._is_named(node)
            or node.get("id") in self._targets
            or (self._opens_pop_ups and is_pop_up(node))
        ):
            return True
        before = node.getprevious()
        if before is None or not self._opens_neighbours:
            return False
        return before.tag == "button" or self._is_named(before) or bool(before.xpath(HANDLERS))

    def _is_named(self, node: Element) -> bool:
        """A script may put an id together, as in `'tab' + number`."""
        name = node.get("id", "")
        return not self._names.isdisjoint((name, name.rstrip("0123456789"), *classes(node)))
