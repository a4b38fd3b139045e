"""Small changes to lxml trees that mind the text around an element."""

from lxml import etree

from processors.dom.query import Element
from processors.marks import DETAIL, ROLE, Role


def make(
    tag: str, *content: Element | str, role: Role | None = None, detail: str = "", **attributes: str
) -> Element:
    """A new element. Empty attributes are left out, and the text that follows a child stays behind."""
    element = etree.Element(tag, {ROLE: role.value} if role else None)
    for name, value in (*attributes.items(), (DETAIL, detail)):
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
    return copy_attributes(node, make(tag), "style", "href", "color", "size", "align")


def copy_attributes(source: Element, target: Element, *names: str) -> Element:
    """Gives `target`, which it returns, those of the named attributes that are not empty."""
    target.attrib.update((name, value) for name in names if (value := source.get(name)))
    return target


def set_role(node: Element, role: Role) -> None:
    node.set(ROLE, role.value)


def append_text(node: Element, text: str | None) -> None:
    if text:
        _add_text(node, next(reversed(node), None), text)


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
