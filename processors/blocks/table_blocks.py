"""A table as a table block, or as Custom HTML when its cells have colours."""

from collections.abc import Callable

from processors.blocks.inline import InlineWriter
from processors.blocks.markup import block, tag, wrapper_block
from processors.dom.query import Element
from processors.marks import ALIGN, DETAIL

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
