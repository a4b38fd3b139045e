"""Formulas, as WordPress's math block and inline math. This is the only file that knows latex2mathml.

That library draws something for nearly any input, and escapes nothing. So its tree is checked here.
"""

import html
import re
import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element as MathElement

from processors.blocks import escaping
from processors.blocks.markup import block, tag
from processors.dom.query import Element
from processors.marks import DETAIL, DISPLAY

# A macro can take any time to expand, and a comment would silently hide the rest of its line.
_REFUSED = re.compile(r"\\(?:newcommand|renewcommand|newenvironment|def)\b|(?<!\\)%")
_ENVIRONMENT = re.compile(r"\\(begin|end)\s*\{(\w+)\*?\}")
# The library lays out only some environments. Nor did Tistory's MathJax number equations.
_DRAWN_AS = {
    **dict.fromkeys(("align", "aligned", "eqnarray", "split", "flalign"), "align*"),
    **dict.fromkeys(("gather", "gathered", "multline"), "matrix"),
    **{name: name for name in ("array", "cases", "equation", "displaymath", "matrix", "smallmatrix")},
    **{f"{fence}matrix": f"{fence}matrix" for fence in "pbBvV"},
}
_PARTS = {
    **dict.fromkeys(("mfrac", "mroot", "msub", "msup", "munder", "mover"), 2),
    **dict.fromkeys(("msubsup", "munderover"), 3),
}
_TAGS = {
    *("mi", "mn", "mo", "mtext", "mspace", "mrow", "msqrt", "mstyle", "mpadded", "mphantom", "menclose"),
    *("mtable", "mtr", "mtd", *_PARTS),
}
_GLOBAL_ATTRIBUTES = ("displaystyle", "scriptlevel", "mathcolor", "mathbackground", "mathsize")
_ATTRIBUTES = {  # what WordPress lets an Author save
    "mi": ("mathvariant",),
    "mo": (
        *("form", "fence", "separator", "lspace", "rspace"),
        *("stretchy", "maxsize", "minsize", "movablelimits"),
    ),
    "mfrac": ("linethickness",),
    "menclose": ("notation",),
    "mtable": ("columnalign", "columnlines", "columnspacing", "rowlines", "rowspacing"),
    "mtd": ("columnalign",),
    **dict.fromkeys(("mspace", "mpadded"), ("width", "height", "depth")),
    **dict.fromkeys(("munder", "mover", "munderover"), ("accent", "accentunder")),
}
_FUNCTION = re.compile("[a-z]{2,}")
_NOT_UNDERSTOOD = re.compile(r"\\[A-Za-z].*|&")

_FITS_A_PHONE = 40  # characters of source
_SCROLLS = "max-width:100%;overflow:auto hidden"  # MathML does not wrap, and only the block has a scroll bar


class _NotDrawableError(Exception):
    pass


@lru_cache(maxsize=1024)
def mathml(latex: str, *, is_display: bool) -> str:
    """The content of a `math` element, or empty if the source is not understood in full."""
    from latex2mathml.converter import convert_to_element

    if _REFUSED.search(latex) or not _is_balanced(latex):
        return ""
    try:
        drawn = convert_to_element(_respelled(latex), display="block" if is_display else "inline")
        content = "".join([_written(node) for node in drawn])
    except Exception:  # the library's errors share no base, and bad input also gets it to raise Python's own
        return ""
    return tag(
        "semantics", content + tag("annotation", escaping.formula(latex), {"encoding": "application/x-tex"})
    )


def _is_balanced(latex: str) -> bool:
    braces = re.sub(r"\\.", "", latex)
    return braces.count("{") == braces.count("}")


def _respelled(latex: str) -> str:
    latex = _ENVIRONMENT.sub(lambda edge: rf"\{edge[1]}{{{_DRAWN_AS[edge[2]]}}}", latex)
    has_loose_lines = r"\\" in latex and not re.search(r"\\begin\{(?!equation|displaymath)|\\substack", latex)
    if has_loose_lines:  # Chrome breaks no line outside a table
        return rf"\begin{{matrix}}{_ENVIRONMENT.sub('', latex)}\end{{matrix}}"
    return latex


def _written(node: MathElement) -> str:
    text = html.unescape(node.text or "")
    is_whole = len(node) == _PARTS.get(node.tag, len(node))
    if node.tag not in _TAGS or not is_whole or (node.tag != "mtext" and _NOT_UNDERSTOOD.fullmatch(text)):
        raise _NotDrawableError
    if node.tag in ("mi", "mo") and _FUNCTION.fullmatch(text) and not node.attrib:  # or `sin x` reads `sinx`
        return tag("mo", text, {"lspace": "0.17em", "rspace": "0.17em"})
    allowed = (*_GLOBAL_ATTRIBUTES, *_ATTRIBUTES.get(node.tag, ()))
    attributes = {name: value for name, value in node.items() if name in allowed}
    if (variant := node.get("mathvariant", "normal")) != "normal":
        text = "".join(_in_variant(letter, variant) for letter in text)
    return tag(node.tag, escaping.formula(text) + "".join([_written(child) for child in node]), attributes)


def _in_variant(letter: str, variant: str) -> str:
    """Chrome ignores `mathvariant`, but Unicode has bold, script and other letters of its own."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("BOLD-", "BOLD ")
    for special in (f"MATHEMATICAL {style} {name}", f"{style} {name}"):
        try:
            return unicodedata.lookup(special)
        except KeyError:
            continue
    return letter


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
