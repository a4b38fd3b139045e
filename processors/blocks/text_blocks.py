"""The blocks that hold text and no other blocks, tables among them."""

from collections.abc import Callable

from processors.blocks import escaping
from processors.blocks.inline import InlineWriter
from processors.blocks.markup import block, class_names, tag, wrapper_block
from processors.blocks.styles import style_attributes, style_setting, styled_paragraph
from processors.dom.css import style_of
from processors.dom.query import Element
from processors.marks import ALIGN, DETAIL

EMPTY_PARAGRAPH = block("paragraph", "<p></p>")


def paragraph(node: Element, inline: InlineWriter) -> str:
    if not node.attrib:
        return block("paragraph", f"<p>{inline.content(node)}</p>")
    return styled_paragraph(inline.content(node), _css(node, node.get(ALIGN)), anchor=node.get("id", ""))


def heading(node: Element, inline: InlineWriter) -> str:
    level, css, anchor = int(str(node.tag)[1]), _css(node, node.get(ALIGN)), node.get("id", "")
    html = tag(f"h{level}", inline.content(node), {"id": anchor} | style_attributes(css, "wp-block-heading"))
    settings = {"level": None if level == 2 else level, "style": style_setting(css), "anchor": anchor}
    return block("heading", html, settings)


def code(node: Element, _: InlineWriter) -> str:
    language = f"language-{name}" if (name := node.get(DETAIL)) else ""
    html = tag("code", escaping.code(node.text or ""))
    return block(
        "code", tag("pre", html, {"class": class_names("wp-block-code", language)}), {"className": language}
    )


def separator(_node: Element, _: InlineWriter) -> str:
    return block("separator", '<hr class="wp-block-separator has-alpha-channel-opacity" />')


def spacer(node: Element, _: InlineWriter) -> str:
    height = f"{node.get(DETAIL)}px"
    attributes = {"style": f"height:{height}", "aria-hidden": "true", "class": "wp-block-spacer"}
    return block("spacer", tag("div", "", attributes), {"height": height})


def button(node: Element, inline: InlineWriter) -> str:
    if (link := node.find("a")) is None:  # the sanitiser refused its address
        return paragraph(node, inline)
    align = node.get(ALIGN, "")
    css = _css(link, align)
    look = style_attributes(css, "wp-block-button__link", "wp-element-button")
    html = tag("a", inline.content(link), look | inline.link_attributes(link))
    html = wrapper_block("button", "div", html, {"style": style_setting(css)})
    layout = {"type": "flex", "justifyContent": align} if align else None
    return wrapper_block("buttons", "div", html, {"layout": layout})


def custom_html(node: Element, inline: InlineWriter) -> str:
    html = inline.content(node).strip()
    if node.find("figure") is None:  # a theme keeps only block elements within the column of text
        html = tag("div", html, {"style": f"text-align:{align}" if (align := node.get(ALIGN)) else ""})
    return block("html", html)


def _css(node: Element, align: str | None) -> dict[str, str]:
    return {**style_of(node), "text-align": align} if align else dict(style_of(node))


_CELL_STYLE = "border:1px solid #cccccc;padding:0.5em"


def table(figure: Element, inline: InlineWriter) -> str:
    is_even = figure[0].get(DETAIL) == "even"
    html = tag(
        "table", _sections(figure, inline, _native_cell), {"class": "has-fixed-layout" if is_even else ""}
    )
    return wrapper_block("table", "figure", html, None if is_even else {"hasFixedLayout": False})


def coloured_table(figure: Element, inline: InlineWriter) -> str:
    """A theme loads the table block's styles only where there is one, so this brings its own."""
    html = tag(
        "table", _sections(figure, inline, _styled_cell), {"style": "border-collapse:collapse;width:100%"}
    )
    return block("html", tag("figure", html, {"style": "overflow:auto"}))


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
