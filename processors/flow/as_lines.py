"""Cells, captions and list items hold lines, not blocks. This says any block in lines."""

from collections.abc import Iterable, Iterator

from processors.dom.query import HEADINGS, LISTS, Element, role_of, text_of
from processors.dom.tree import copy_attributes, make, move_content
from processors.marks import FILE, Role

_EMPTY_LINES = (Role.BLANK, Role.GAP)


def is_empty_line(block: Element) -> bool:
    return role_of(block) in _EMPTY_LINES


def trimmed(blocks: list[Element]) -> list[Element]:
    """Without the empty lines at either end."""
    start, end = 0, len(blocks)
    while start < end and is_empty_line(blocks[start]):
        start += 1
    while start < end and is_empty_line(blocks[end - 1]):
        end -= 1
    return blocks[start:end]


def fill_with_lines(target: Element, blocks: list[Element]) -> Element:
    for index, line in enumerate(_lines(trimmed(blocks))):
        if index:
            target.append(make("br"))
        if anchor := line.get("id"):
            target.append(make("a", id=anchor))
        move_content(line, target)
    return target


def _lines(blocks: Iterable[Element]) -> list[Element]:
    """Elements whose content is a line each."""
    lines: list[Element] = []
    for block in blocks:
        if block.tag in ("p", "summary", "figcaption", "td", "th"):
            lines.append(block)
        elif block.tag in HEADINGS:
            lines.append(make("p", _bold(block), id=block.get("id", "")))
        elif block.tag in LISTS:
            lines += _list_lines(block)
        elif block.tag in ("a", "img"):
            lines.append(make("p", block))
        elif block.tag == "pre":
            lines += _code_lines(block)
        elif block.tag in ("audio", "video", "iframe"):
            link = make("a", block.get("src") or block.get(FILE, ""), href=block.get("src", ""))
            lines.append(make("p", copy_attributes(block, link, FILE)))
        elif role_of(block) is Role.ORIGINAL:
            addresses = [link.get("href", "") for link in block.iter("a")] or [""]
            lines.append(make("p", make("a", text_of(block), href=addresses[0])))
        else:
            lines += _lines(list(block))
    return lines


def _bold(heading: Element) -> Element:
    return move_content(heading, make("strong" if heading.find(".//strong") is None else "span"))


def _list_lines(items: Element) -> list[Element]:
    lines = []
    for number, item in enumerate(list(items), int(items.get("start", 1))):
        sublists = [child for child in item if child.tag in LISTS]
        for sublist in sublists:
            item.remove(sublist)
        marker = "" if items.get("type") == "none" else f"{number}. " if items.tag == "ol" else "• "
        if item.text or len(item):
            lines.append(move_content(item, make("p", marker, id=item.get("id", ""))))
        lines += (
            move_content(line, make("p", "\xa0\xa0", id=line.get("id", ""))) for line in _lines(sublists)
        )
    return lines


def _code_lines(code: Element) -> Iterator[Element]:
    for line in (code.text or "").split("\n"):
        yield make("p", make("code", line.expandtabs(4).replace(" ", "\xa0")))
