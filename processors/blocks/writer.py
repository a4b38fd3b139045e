"""Writes each element as the block that its role or tag names, and a container's children the same way."""

from collections.abc import Callable, Iterable
from functools import partial

from processors.blocks import media_blocks, text_blocks
from processors.blocks import text_blocks as table_blocks
from processors.blocks.card import card
from processors.blocks.inline import InlineWriter
from processors.blocks.markup import block, class_names, tag, wrapper_block
from processors.blocks.mathml import math_block
from processors.blocks.styles import PADDING, styled_group
from processors.document import Document
from processors.dom.css import style_of
from processors.dom.query import HEADINGS, LISTS, Element, role_of
from processors.marks import Role
from processors.ports import FileAddress

CONTENTS_CLASS = "table-of-contents"
GIST_CLASS = "gist-files"
"""These two mark what a script drew, and so is not among the author's own words."""

_LIST_CLASSES: dict[Role | None, str] = {Role.FOOTNOTES: "footnotes", Role.CONTENTS: CONTENTS_CLASS}


def write_blocks(
    document: Document, address_of: Callable[[str], FileAddress], *, is_filtered: bool = False
) -> str:
    """The document must have been through the chain. It is only read."""
    return _write(document.root, InlineWriter(address_of, is_filtered)) or text_blocks.EMPTY_PARAGRAPH


def _write(nodes: Iterable[Element], inline: InlineWriter) -> str:
    # A list, since recursion through a generator would use up the small C stack of a thread.
    return "\n\n".join([WRITERS[role_of(node) or node.tag](node, inline) for node in nodes])


def _list(node: Element, inline: InlineWriter) -> str:
    start, marker = node.get("start"), node.get("type")
    class_name = _LIST_CLASSES.get(role_of(node))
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
    html = inline.content(node, without=LISTS) + _write(node.iterchildren(*LISTS), inline)
    return block("list-item", tag("li", html, {"id": node.get("id")}), {"anchor": node.get("id")})


def _details(node: Element, inline: InlineWriter) -> str:
    summary, *content = node
    is_open = node.get("open") is not None
    html = tag("summary", inline.content(summary)) + _write(content, inline)
    html = tag("details", html, {"class": "wp-block-details", "open": is_open})
    return block("details", html, {"showContent": is_open or None})


def _box(node: Element, inline: InlineWriter) -> str:
    return styled_group(_write(node, inline), {**style_of(node), **PADDING})


def _gist(node: Element, inline: InlineWriter) -> str:
    return styled_group(_write(node, inline), {}, GIST_CLASS)


def _columns(node: Element, inline: InlineWriter) -> str:
    """They were a table's row, so on a phone too they stay in line with the rows around them."""
    html = tag("div", _write(node, inline), {"class": "wp-block-columns is-not-stacked-on-mobile"})
    return block("columns", html, {"isStackedOnMobile": False})


def _plain_container(name: str, element: str, node: Element, inline: InlineWriter) -> str:
    return wrapper_block(name, element, _write(node, inline))


WRITERS: dict[object, Callable[[Element, InlineWriter], str]] = {
    "p": text_blocks.paragraph,
    **dict.fromkeys(HEADINGS, text_blocks.heading),
    "hr": text_blocks.separator,
    **dict.fromkeys((*LISTS, Role.FOOTNOTES, Role.CONTENTS), _list),
    "li": _list_item,
    "blockquote": partial(_plain_container, "quote", "blockquote"),
    "details": _details,
    Role.BOX: _box,
    Role.BUTTON: text_blocks.button,
    Role.CARD: card,
    Role.CODE: text_blocks.code,
    Role.COLOURED_TABLE: table_blocks.coloured_table,
    Role.COLUMN: partial(_plain_container, "column", "div"),
    Role.COLUMNS: _columns,
    Role.EMBED: media_blocks.embed,
    Role.FILE: media_blocks.file,
    **dict.fromkeys((Role.FRAME, Role.ORIGINAL), text_blocks.custom_html),
    Role.GALLERY: media_blocks.gallery,
    Role.GIST: _gist,
    Role.GROUP: partial(_plain_container, "group", "div"),
    Role.IMAGE: media_blocks.image,
    Role.MATH: math_block,
    Role.PLAYER: media_blocks.player,
    Role.SPACER: text_blocks.spacer,
    Role.TABLE: table_blocks.table,
}
"""By an element's role, or by its tag if it has none."""
