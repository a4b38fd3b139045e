"""On Tistory a paragraph is usually a line, and a blank one is the break. This makes real paragraphs."""

from lxml import etree

from processors.document import Document
from processors.dom.query import Element, role_of
from processors.dom.tree import make, move_content
from processors.flow.as_lines import is_empty_line, trimmed
from processors.marks import ALIGN, Role

_LINE_HEIGHT = 24
_MAX_SPACER = 240


def join_lines(document: Document) -> None:
    containers = [document.root, *filter(_is_container, document.root.iter("blockquote", "details", "div"))]
    contents = [trimmed(list(container)) for container in containers]
    has_blank_breaks = any(role_of(block) is Role.BLANK for blocks in contents for block in blocks)
    for container, blocks in zip(containers, contents, strict=True):
        container[:] = _paragraphs(blocks, has_blank_breaks)


def _is_container(node: Element) -> bool:
    return node.tag != "div" or role_of(node) in (Role.BOX, Role.COLUMN)


def _paragraphs(blocks: list[Element], joins: bool) -> list[Element]:
    result: list[Element] = []
    empty_lines = 0
    for block in blocks:
        if is_empty_line(block):
            empty_lines += 1
            continue
        if empty_lines > 1:
            result.append(_spacer(empty_lines))
        if joins and not empty_lines and result and _continues(result[-1], block):
            etree.SubElement(result[-1], "br")
            move_content(block, result[-1])
        elif not empty_lines and result and _are_banners_in_a_row(result[-1], block):
            result[-1].extend(list(block))
        else:
            result.append(block)
        empty_lines = 0
    return result


def _continues(paragraph: Element, line: Element) -> bool:
    is_alike = paragraph.get(ALIGN) == line.get(ALIGN) and paragraph.get("style") == line.get("style")
    return paragraph.tag == line.tag == "p" and is_alike and not line.get("id")


def _are_banners_in_a_row(first: Element, second: Element) -> bool:
    return role_of(first) is role_of(second) is Role.FRAME and first.get(ALIGN) == second.get(ALIGN)


def _spacer(empty_lines: int) -> Element:
    """The first empty line is the space that paragraphs have anyway."""
    return make("div", role=Role.SPACER, detail=str(min((empty_lines - 1) * _LINE_HEIGHT, _MAX_SPACER)))
