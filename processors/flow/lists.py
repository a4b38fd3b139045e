"""A list item holds lines and then lists. Anything else splits its list, which resumes afterwards."""

import re
from itertools import groupby

from processors.dom.css import style_of
from processors.dom.query import BLANKS, HEADINGS, LISTS, Element, is_in, role_of, text_of
from processors.dom.tree import lookalike, make, move_content
from processors.flow.as_lines import fill_with_lines, trimmed
from processors.flow.look import Flatten, Look, look_inside
from processors.marks import Role

LIST_TAGS = ("ul", "ol", "menu", "dir")
_WRAPPERS = ("font", "span", "b", "strong", "i", "em", "u", "a", "div")
_TYPE_ATTRIBUTES = {"a": "lower-alpha", "A": "upper-alpha", "i": "lower-roman", "I": "upper-roman"}


def gather_stray_items(root: Element) -> None:
    """Items that were pasted without their list still show bullets."""
    for item in list(root.iter("li")):
        if is_in(item, *LIST_TAGS):
            continue
        holder = item.getprevious()
        if holder is None or holder.tag != "ul" or (holder.tail or "").strip(BLANKS):
            item.addprevious(holder := make("ul"))
        holder.tail, item.tail = item.tail, None
        holder.append(item)


def convert_list(node: Element, look: Look, flatten: Flatten) -> list[Element]:
    writer = _ListWriter(node)
    step = 1 if node.get("reversed") is None else -1
    number = _integer(node.get("start"), 1 if step == 1 else len(node.findall("li")))
    has_markers = not _has_typed_numbers(node, number)
    for item in _items(node):
        blocks = trimmed(flatten(item, look_inside(item, look)))
        if item.tag == "li" and has_markers and not _only_indents(item, blocks):
            number = _integer(item.get("value"), number)
            writer.add(blocks, number)
            number += step
        else:
            writer.add(blocks, None)
    return writer.blocks


class _ListWriter:
    def __init__(self, source: Element) -> None:
        self.blocks: list[Element] = []
        self._source = source
        self._list: Element | None = None
        self._item: Element | None = None
        self._next_number: int | None = None

    def add(self, blocks: list[Element], number: int | None) -> None:
        """Only an item's first text has its marker: the rest goes on in a list that shows none."""
        if number is not None and blocks:
            self._item = None
        for kind, group in groupby(blocks, _kind):
            run = trimmed(list(group))
            if kind == "other":
                self.blocks += run
                self._list = self._item = None
            elif kind == "list" and self._item is not None:
                self._item.extend(run)
            elif run:
                self._start_item(run, kind, number)
                number = None

    def _start_item(self, run: list[Element], kind: str, number: int | None) -> None:
        if number is not None and self._source.tag != "ol":
            number = self._next_number or 1  # bullets have no gaps
        if self._list is None or number != self._next_number:
            self._list = self._new_list(number)
            self.blocks.append(self._list)
        self._next_number = None if number is None else number + 1
        self._item = make("li", id=run[0].attrib.pop("id", ""))
        self._list.append(self._item)
        if kind == "list":
            self._item.extend(run)
        else:
            fill_with_lines(self._item, run)

    def _new_list(self, number: int | None) -> Element:
        source = self._source
        if number is None:
            return make("ol", type="none")
        if source.tag != "ol":
            return make("ul")
        marker = style_of(source).get("list-style-type", "").replace("latin", "alpha")
        if marker not in _TYPE_ATTRIBUTES.values():
            marker = _TYPE_ATTRIBUTES.get(source.get("type", ""), "")
        return make("ol", role=role_of(source), start="" if number == 1 else str(number), type=marker)


def _only_indents(item: Element, blocks: list[Element]) -> bool:
    """The editor wraps a list that is indented twice in an item with no marker."""
    return _is_unmarked(item) and all(block.tag in LIST_TAGS for block in blocks)


def _has_typed_numbers(node: Element, start: int) -> bool:
    """The list showed no numbers of its own, since each item begins with one."""
    return node.tag == "ol" and all(
        (_is_unmarked(node) or _is_unmarked(item))
        and re.match(rf"\D{{0,6}}0?{number}(?!\d)|[①-⑳]", text_of(item))
        for number, item in enumerate(node.findall("li") or [node], start)
    )


def _is_unmarked(node: Element) -> bool:
    style = style_of(node)
    is_row = node.tag == "li" and style.get("display") in ("flex", "grid", "block")
    return is_row or "none" in (style.get("list-style-type"), style.get("list-style"))


def _kind(block: Element) -> str:
    if block.tag in LISTS:
        return "list"
    return "lines" if _is_lines(block) else "other"


def _is_lines(block: Element) -> bool:
    if block.tag == "blockquote" or role_of(block) is Role.BOX:
        return all(child.tag == "p" for child in block)
    return block.tag == "p" or block.tag in HEADINGS


def _items(node: Element) -> list[Element]:
    """The list's `li` elements, and a `div` for whatever stands between them."""
    items: list[Element] = []

    def add_stray(part: Element | str | None) -> None:
        if part is None or (isinstance(part, str) and not part.strip(BLANKS)):
            return
        if not items or items[-1].tag == "li":
            items.append(make("div"))
        items[-1].append(make("span", part))

    add_stray(node.text)
    for child in list(node):
        tail, child.tail = child.tail, None
        if child.tag == "li":
            items.append(child)
        elif child.tag in _WRAPPERS and child.find("li") is not None:
            items += _wrapped_items(child)
        else:
            add_stray(child)
        add_stray(tail)
    return items


def _wrapped_items(wrapper: Element) -> list[Element]:
    """Old editors put `font` and `span` around whole items. They move inside."""
    items = _items(wrapper)
    for item in items:
        item.append(move_content(item, lookalike(wrapper)))
    return items


def _integer(text: str | None, default: int) -> int:
    return int(text) if text and re.fullmatch(r"-?[0-9]{1,9}", text.strip()) else default
