"""Formulas, as the math block and the inline math of WordPress 6.9."""

from processors.blocks.markup import block, tag
from processors.blocks.mathml import mathml
from processors.dom.query import Element
from processors.marks import DETAIL, DISPLAY

_FITS_A_PHONE = 40  # characters of source
_SCROLLS = "max-width:100%;overflow:auto hidden"  # MathML does not wrap, and only the block has a scroll bar


def math_block(node: Element, _: object) -> str:
    latex = node.text or ""
    html = tag("math", mathml(latex, is_display=True), {"display": "block"})
    return block(
        "math",
        tag("div", html, {"id": node.get("id"), "class": "wp-block-math"}),
        {"latex": latex, "anchor": node.get("id")},
    )


def inline_math(node: Element) -> str:
    latex, is_display = node.text or "", node.get(DETAIL) == DISPLAY
    attributes = {
        "data-latex": latex,
        "display": "block" if is_display else "",
        "style": _SCROLLS if len(latex) > _FITS_A_PHONE else "",
    }
    return tag("math", mathml(latex, is_display=is_display), attributes)
