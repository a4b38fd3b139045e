"""What no reader could ever see stays out, with a note. Where that is in doubt, it stays in."""

import re
from functools import lru_cache

from processors.document import Document
from processors.dom.css import INHERITED, colours_letters_otherwise, declarations, hiding_properties, style_of
from processors.dom.query import HEADINGS, Element, classes, excerpt, select, still_within, text_of, values_of
from processors.dom.tree import reduce_to_text
from processors.notes import NoteKind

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

HIDDEN_REMOVED = NoteKind(
    "HiddenContentRemoved", "Content that was hidden from readers was removed: {text}", needs_review=False
)

_HIDDEN_BY_HTML = "descendant::*/@hidden/.. | descendant::*/@popover/.. | descendant::dialog"
_ONLY_HIDE_TEXT = {"font-size", "color", "text-indent"}
_NEED_A_BOX = (
    *("width", "height", "max-width", "max-height"),
    *("margin", "margin-top", "transform", "text-indent"),
)
_SIZED_BY_CONTENT = ("span", "a", "b", "font", "table", "tr", "td", "th")
_STYLED_BY_SKINS = ("p", "a", "li", "table", "blockquote", "pre", "font", "figure", *HEADINGS)


def _is_pop_up(node: Element) -> bool:
    return node.tag == "dialog" or node.get("popover") is not None


class _Switches:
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
            or (self._opens_pop_ups and _is_pop_up(node))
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


def remove_hidden(document: Document) -> None:
    remove_hidden_within(document, document.root)


def remove_hidden_within(document: Document, top: Element) -> None:
    if not any(map(_hiding, values_of(top, "style"))) and not select(top, _HIDDEN_BY_HTML):
        return
    if hidden := [node for node in top.iterdescendants() if hidden_by(node) and node.tag != "script"]:
        switches = _Switches(top)
        for node in still_within(top, hidden):
            certain = {name for name in hidden_by(node) if not _may_be_ineffective(node, name)}
            if certain and not switches.may_show(node):
                _remove(document, node, certain)


def hidden_by(node: Element) -> tuple[str, ...]:
    """The CSS properties that hide the element or its text."""
    is_closed = _is_pop_up(node) and node.get("open") is None
    if (is_closed or node.get("hidden") not in (None, "until-found")) and "display" not in style_of(node):
        return ("display",)
    return _hiding(node.get("style", ""))


@lru_cache(maxsize=2048)
def _hiding(style: str) -> tuple[str, ...]:
    return tuple(hiding_properties(declarations(style)))


def _may_be_ineffective(node: Element, name: str) -> bool:
    """`font-size: 0` on a container, for one, only closes the gaps between parts that have their own size."""
    style = style_of(node)
    has_no_box = node.tag in _SIZED_BY_CONTENT and {"position", "display", "float"}.isdisjoint(style)
    if name in _NEED_A_BOX and has_no_box:
        return True
    if name not in INHERITED:
        return False
    if name == "color" and any(colours_letters_otherwise(style_of(each)) for each in node.iterancestors()):
        return True
    return any(
        (name in style_of(part) and name not in hidden_by(part))
        or (
            name in _ONLY_HIDE_TEXT
            and (part.tag in _STYLED_BY_SKINS or part.get("class") or "font" in style_of(part))
        )
        for part in node.iterdescendants()
    )


def _remove(document: Document, node: Element, properties: set[str]) -> None:
    what = text_of(node)
    if properties <= _ONLY_HIDE_TEXT:
        for part in node.iterdescendants() if what else ():
            part.text = part.tail = None
        node.text = " " if what else node.text
    else:
        what = what or " ".join(node.xpath("descendant-or-self::*/@src"))
        takes_room, tag = "display" not in properties, str(node.tag)
        reduce_to_text(node, " " if takes_room else "")
        node.tag = tag if takes_room and tag in ("td", "th") else "span"
    if what:
        document.note(HIDDEN_REMOVED(text=excerpt(what)))
