"""Writes each element as the block that its role or tag names, and a container's children the same way."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from processors.blocks import media_blocks, table_blocks, text_blocks
from processors.blocks.card import card
from processors.blocks.inline import InlineWriter
from processors.blocks.markup import block, class_names, tag
from processors.blocks.styles import PADDING, styled_group
from processors.document import Document
from processors.dom.css import style_of
from processors.dom.tree import HEADINGS, Element
from processors.marks import ROLE
from processors.ports import FileAddress

_LISTS = ("ul", "ol")


def write_blocks(document: Document, address_of: Callable[[str], FileAddress]) -> str:
    """The document must have been through the chain. It is only read."""
    return _write(document.root, InlineWriter(address_of)) or text_blocks.EMPTY_PARAGRAPH


def _write(nodes: Iterable[Element], inline: InlineWriter) -> str:
    # A list, since recursion through a generator would use up the small C stack of a thread.
    return "\n\n".join([_WRITERS[node.get(ROLE) or str(node.tag)](node, inline) for node in nodes])


def _list(node: Element, inline: InlineWriter) -> str:
    start, marker, class_name = node.get("start"), node.get("type"), node.get(ROLE)
    attributes = {
        "start": start,
        "style": marker and f"list-style-type:{marker}",
        "class": class_names("wp-block-list", class_name),
    }
    settings = {
        "ordered": node.tag == "ol" or None,
        "type": marker,
        "start": start and int(start),
        "className": class_name,
    }
    return block("list", tag(str(node.tag), _write(node, inline), attributes), settings)


def _list_item(node: Element, inline: InlineWriter) -> str:
    html = inline.content(node, without=_LISTS) + _write(node.iterchildren(*_LISTS), inline)
    return block("list-item", tag("li", html, {"id": node.get("id")}), {"anchor": node.get("id")})


def _quote(node: Element, inline: InlineWriter) -> str:
    return block("quote", tag("blockquote", _write(node, inline), {"class": "wp-block-quote"}))


def _details(node: Element, inline: InlineWriter) -> str:
    summary, *content = node
    is_open = node.get("open") is not None
    html = tag("summary", inline.content(summary)) + _write(content, inline)
    html = tag("details", html, {"class": "wp-block-details", "open": is_open})
    return block("details", html, {"showContent": is_open or None})


def _box(node: Element, inline: InlineWriter) -> str:
    return styled_group(_write(node, inline), {**style_of(node), **PADDING})


def _columns(node: Element, inline: InlineWriter) -> str:
    """They were a table's row, so on a phone too they stay in line with the rows around them."""
    html = tag("div", _write(node, inline), {"class": "wp-block-columns is-not-stacked-on-mobile"})
    return block("columns", html, {"isStackedOnMobile": False})


def _plain_container(node: Element, inline: InlineWriter) -> str:
    name = node.get(ROLE, "")
    return block(name, tag("div", _write(node, inline), {"class": f"wp-block-{name}"}))


_WRITERS: dict[str, Callable[[Element, InlineWriter], str]] = {
    "p": text_blocks.paragraph,
    **dict.fromkeys(HEADINGS, text_blocks.heading),
    "button": text_blocks.button,
    "code": text_blocks.code,
    "hr": text_blocks.separator,
    "spacer": text_blocks.spacer,
    **dict.fromkeys(("frame", "original"), text_blocks.custom_html),
    "table": table_blocks.table,
    "coloured-table": table_blocks.coloured_table,
    "image": media_blocks.image,
    "gallery": media_blocks.gallery,
    "file": media_blocks.file,
    "player": media_blocks.player,
    "embed": media_blocks.embed,
    "card": card,
    **dict.fromkeys((*_LISTS, "footnotes"), _list),
    "li": _list_item,
    "blockquote": _quote,
    "details": _details,
    "box": _box,
    "columns": _columns,
    **dict.fromkeys(("group", "column"), _plain_container),
}
