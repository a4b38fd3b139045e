"""Writes each element as the block that its role or tag names, and a container's children the same way."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from processors.blocks import escaping, media_blocks
from processors.blocks.inline import InlineWriter
from processors.blocks.markup import (
    PADDING,
    block,
    class_names,
    style_attributes,
    style_setting,
    styled_group,
    styled_paragraph,
    tag,
    wrapper_block,
)
from processors.blocks.mathml import math_block
from processors.document import Document
from processors.dom.css import style_of
from processors.dom.query import HEADINGS, LISTS, Element, role_of, select
from processors.marks import ALIGN, DETAIL, Role
from processors.ports import FileAddress

CONTENTS_CLASS = "table-of-contents"
GIST_CLASS = "gist-files"
"""These two mark what a script drew, and so is not among the author's own words."""

_LIST_CLASSES: dict[Role | None, str] = {Role.FOOTNOTES: "footnotes", Role.CONTENTS: CONTENTS_CLASS}

_EMPTY_PARAGRAPH = block("paragraph", "<p></p>")

# Since WordPress 7.0 a block may have CSS of its own, unless an Author saves it. Older versions ignore it.
_HAS_CSS = "has-custom-css"
_SCROLLING_CODE = (
    "& code{white-space:pre!important;overflow-x:auto}"  # wrapped, a line may mean something else
)
_WHOLE_WORDS = "word-break:keep-all;overflow-wrap:normal;"
_CELL_STYLE = "border:1px solid #cccccc;padding:0.5em"
_CODE_LOOK = PADDING | {"font-size": "15px"}  # the default theme's leaves 27 letters of a line on a phone
# In ems. The default theme's column holds the first, as does a phone if squeezed; a wide block the second.
_COLUMN_WIDTH, _WIDE_WIDTH = 26, 48


def write_blocks(
    document: Document, address_of: Callable[[str], FileAddress], *, is_filtered: bool = False
) -> str:
    """The document must have been through the chain. It is only read."""
    return _write(document.root, InlineWriter(address_of, is_filtered)) or _EMPTY_PARAGRAPH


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


def _paragraph(node: Element, inline: InlineWriter) -> str:
    if not node.attrib:
        return block("paragraph", f"<p>{inline.content(node)}</p>")
    return styled_paragraph(inline.content(node), _css(node, node.get(ALIGN)), anchor=node.get("id", ""))


def _heading(node: Element, inline: InlineWriter) -> str:
    level, css, anchor = int(str(node.tag)[1]), _css(node, node.get(ALIGN)), node.get("id", "")
    if level >= 4:  # the default theme sets these in the size and nearly the weight of its text
        css["font-weight"] = "700"
    html = tag(f"h{level}", inline.content(node), {"id": anchor} | style_attributes(css, "wp-block-heading"))
    settings = {"level": None if level == 2 else level, "style": style_setting(css), "anchor": anchor}
    return block("heading", html, settings)


def _code(node: Element, inline: InlineWriter) -> str:
    language = node.get(DETAIL, "")
    class_name = language and f"language-{language}"
    css = "" if inline.is_filtered else _SCROLLING_CODE
    look = style_attributes(_CODE_LOOK, "wp-block-code", class_name, css and _HAS_CSS)
    style = style_setting(_CODE_LOOK) | ({"css": css} if css else {})
    html = tag("pre", tag("code", escaping.code(node.text or "")), look)
    # Highlighters that run in the browser read the class, and the one that runs on the server the setting.
    return block("code", html, {"language": language, "className": class_name, "style": style})


def _separator(_node: Element, _: InlineWriter) -> str:
    return block("separator", '<hr class="wp-block-separator has-alpha-channel-opacity" />')


def _spacer(node: Element, _: InlineWriter) -> str:
    height = f"{node.get(DETAIL)}px"
    attributes = {"style": f"height:{height}", "aria-hidden": "true", "class": "wp-block-spacer"}
    return block("spacer", tag("div", "", attributes), {"height": height})


def _button(node: Element, inline: InlineWriter) -> str:
    if (link := node.find("a")) is None:  # the sanitiser refused its address
        return _paragraph(node, inline)
    align = node.get(ALIGN, "")
    css = _css(link, align)
    look = style_attributes(css, "wp-block-button__link", "wp-element-button")
    html = tag("a", inline.content(link), look | inline.link_attributes(link))
    html = wrapper_block("button", "div", html, {"style": style_setting(css)})
    layout = {"type": "flex", "justifyContent": align} if align else None
    return wrapper_block("buttons", "div", html, {"layout": layout})


def _custom_html(node: Element, inline: InlineWriter) -> str:
    html = replace(inline, escape=escaping.inline_code).content(node).strip()  # with nothing added
    if node.find("figure") is None:  # a theme keeps only block elements within the column of text
        html = tag("div", html, {"style": f"text-align:{align}" if (align := node.get(ALIGN)) else ""})
    return block("html", html)


def _css(node: Element, align: str | None) -> dict[str, str]:
    return {**style_of(node), "text-align": align} if align else dict(style_of(node))


def _table(figure: Element, inline: InlineWriter) -> str:
    least, align = _room_for(figure)
    css = "" if inline.is_filtered else _WHOLE_WORDS + (least and f"& table{{{least}}}")
    names = class_names("wp-block-table", align and f"align{align}", css and _HAS_CSS)
    html = tag("figure", tag("table", _sections(figure, inline, _native_cell)), {"class": names})
    return block("table", html, {"hasFixedLayout": False, "align": align, "style": css and {"css": css}})


def _coloured_table(figure: Element, inline: InlineWriter) -> str:
    """A theme loads the table block's styles only where there is one, so this brings its own."""
    least, align = _room_for(figure)
    style = f"border-collapse:collapse;width:100%;{'' if inline.is_filtered else _WHOLE_WORDS}{least}"
    html = tag("table", _sections(figure, inline, _styled_cell), {"style": style.rstrip(";")})
    return block("html", tag("figure", html, {"class": align and f"align{align}", "style": "overflow:auto"}))


def _room_for(figure: Element) -> tuple[str, str]:
    """The CSS that makes a table scroll on a phone rather than be squeezed, and its alignment."""
    if (width := int(figure.get(DETAIL, 0))) <= _COLUMN_WIDTH:
        return "", ""
    return f"min-width:{min(width, _WIDE_WIDTH)}em", "wide" if select(figure, "parent::body") else ""


def _sections(
    figure: Element, inline: InlineWriter, attributes_of: Callable[[Element], dict[str, str]]
) -> str:
    def cell(node: Element) -> str:
        spans = {name: node.get(name, "") for name in ("colspan", "rowspan")}
        return tag(str(node.tag), inline.content(node), attributes_of(node) | spans)

    def section(node: Element) -> str:
        return tag(str(node.tag), "".join(tag("tr", "".join(map(cell, row))) for row in node))

    return "".join(map(section, figure[0]))


def _native_cell(cell: Element) -> dict[str, str]:
    align = cell.get(ALIGN)
    return {"class": f"has-text-align-{align}", "data-align": align} if align else {}


def _styled_cell(cell: Element) -> dict[str, str]:
    align = f"text-align:{side}" if (side := cell.get(ALIGN)) else ""
    return {"style": ";".join(filter(None, (_CELL_STYLE, cell.get("style"), align)))}


WRITERS: dict[object, Callable[[Element, InlineWriter], str]] = {
    "p": _paragraph,
    **dict.fromkeys(HEADINGS, _heading),
    "hr": _separator,
    **dict.fromkeys((*LISTS, Role.FOOTNOTES, Role.CONTENTS), _list),
    "li": _list_item,
    "blockquote": partial(_plain_container, "quote", "blockquote"),
    "details": _details,
    Role.BOX: _box,
    Role.BUTTON: _button,
    Role.CARD: media_blocks.card,
    Role.CODE: _code,
    Role.COLOURED_TABLE: _coloured_table,
    Role.COLUMN: partial(_plain_container, "column", "div"),
    Role.COLUMNS: _columns,
    Role.EMBED: media_blocks.embed,
    Role.FILE: media_blocks.file,
    **dict.fromkeys((Role.FRAME, Role.ORIGINAL), _custom_html),
    Role.GALLERY: media_blocks.gallery,
    Role.GIST: _gist,
    Role.GROUP: partial(_plain_container, "group", "div"),
    Role.IMAGE: media_blocks.image,
    Role.MATH: math_block,
    Role.PLAYER: media_blocks.player,
    Role.SPACER: _spacer,
    Role.TABLE: _table,
}
"""By an element's role, or by its tag if it has none."""
