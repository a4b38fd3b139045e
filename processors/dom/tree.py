"""Small operations on lxml trees that mind the text around an element."""

from __future__ import annotations

from functools import lru_cache
from typing import TypeAlias

from lxml import etree

from processors.marks import ROLE

Element: TypeAlias = etree._Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLANKS = " \t\r\n\xa0\u3000\u200b\ufeff"


def make(tag: str, *content: Element | str, role: str = "", **attributes: str) -> Element:
    """A new element. Empty attributes are left out, and the text that follows a child stays behind."""
    element = etree.Element(tag, {ROLE: role} if role else None)
    for name, value in attributes.items():
        if value:
            element.set(name, value)
    for part in content:
        if isinstance(part, str):
            append_text(element, part)
        else:
            remove(part)
            element.append(part)
    return element


def lookalike(node: Element) -> Element:
    """An empty element that gives its content the same look."""
    tag = str(node.tag) if str(node.tag).isalnum() and str(node.tag).isascii() else "span"
    return make(tag, **{name: node.get(name, "") for name in ("style", "href", "color", "size", "align")})


def select(node: Element, path: str) -> list[Element]:
    return list(_compiled(path)(node))


@lru_cache(maxsize=256)
def _compiled(path: str) -> etree.XPath:
    return etree.XPath(path)


def classes(node: Element) -> list[str]:
    return node.get("class", "").split()


def with_class(node: Element, *names: str) -> list[Element]:
    """The descendants that have any of these classes."""
    wanted = set(names)
    values = _compiled("descendant::*/@class")(node)  # libxml2 is slow at predicates
    return [value.getparent() for value in values if not wanted.isdisjoint(value.split())]


def with_role(node: Element, role: str) -> list[Element]:
    return select(node, f"descendant::*[@{ROLE}='{role}']")


def is_within(node: Element, ancestor: Element) -> bool:
    return any(each is ancestor for each in node.iterancestors(str(ancestor.tag)))


def raw_text(node: Element) -> str:
    return etree.tostring(node, method="text", encoding="unicode", with_tail=False)


def text_of(node: Element) -> str:
    """The node's text on one line."""
    return " ".join(raw_text(node).split()).strip(BLANKS)


def excerpt(text: str, length: int = 60) -> str:
    return text if len(text) <= length else text[:length].rstrip() + "…"


def last_child(node: Element) -> Element | None:
    return next(reversed(node), None)


def append_text(node: Element, text: str | None) -> None:
    _add_text(node, last_child(node), text)


def move_content(source: Element, target: Element) -> Element:
    """Moves the text and children of `source` to the end of `target`, which it returns."""
    append_text(target, source.text)
    source.text = None
    target.extend(list(source))
    return target


def replace(node: Element, *content: Element | str) -> None:
    parent, previous = node.getparent(), node.getprevious()
    if parent is None:
        return
    for part in (*content, node.tail or ""):
        if isinstance(part, str):
            _add_text(parent, previous, part)
        else:
            node.addprevious(part)
            previous = part
    node.tail = None
    parent.remove(node)


def remove(node: Element) -> None:
    replace(node)


def reduce_to_text(node: Element, text: str = "") -> None:
    """Leaves a bare `span`. Removing many neighbours instead would copy the text around them for each."""
    node.clear(keep_tail=True)
    node.tag, node.text = "span", text or None


def unwrap(node: Element) -> None:
    replace(node, node.text or "", *node)


def unwrap_all(ancestor: Element, nodes: list[Element]) -> None:
    """In one pass, since one at a time would copy a long line's text for each."""
    for node in nodes:
        node.tag = "unwrapped"
    etree.strip_tags(ancestor, "unwrapped")


def _add_text(parent: Element, after: Element | None, text: str | None) -> None:
    if not text:
        return
    if after is None:
        parent.text = (parent.text or "") + text
    else:
        after.tail = (after.tail or "") + text
