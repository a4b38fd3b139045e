"""Formulas stay the text that the author typed. Only a plugin can draw them."""

import re

from processors.document import Document
from processors.dom.query import is_within, raw_text, select, with_class
from processors.dom.tree import reduce_to_text
from processors.notes import NoteKind

FORMULA = NoteKind(
    "Formula",
    "The post has formulas, kept exactly as typed. WordPress needs a MathJax or KaTeX plugin to draw them.",
)

# Between single dollars, no space follows the first or precedes the second: that rules out prices.
_FORMULA = re.compile(
    r"\$\$[^$]{1,2000}\$\$|\\\(.{1,500}?\\\)|\\\[.{1,2000}?\\\]|\\begin\{\w+\*?\}"
    r"|(?<![\w$])\$(?![\s({])[^$\n]{1,200}(?<![\s(,.~/-])\$(?![\w({])",
    re.A | re.S,
)
_TEX = "descendant::annotation[@encoding='application/x-tex']"


def restore_formulas(document: Document) -> None:
    """A formula pasted from a page that had drawn it is a heap of spans, with its source among them."""
    root = document.root
    for drawn in [*with_class(root, "katex-display", "katex", "mwe-math-element"), *root.iter("math")]:
        if (source := select(drawn, _TEX)) and is_within(drawn, root):
            is_display = "katex-display" in drawn.get("class", "") or drawn.get("display") == "block"
            reduce_to_text(drawn, _delimited(raw_text(source[0]), is_display))
    scripts = [script for script in root.iter("script") if script.get("type", "").startswith("math/tex")]
    for script in scripts:
        reduce_to_text(script, _delimited(script.text or "", "display" in script.get("type", "")))
    for drawn in with_class(root, "MathJax", "MathJax_Preview", "MathJax_Display") if scripts else []:
        reduce_to_text(drawn)


def note_formulas(document: Document) -> None:
    text = raw_text(document.root)
    if "$" in text or "\\" in text:
        prose = "".join(document.root.xpath("descendant::text()[not(parent::pre or ancestor::code)]"))
        if _FORMULA.search(prose):
            document.note(FORMULA())


def _delimited(source: str, is_display: bool) -> str:
    return f"$${source.strip()}$$" if is_display else f"\\({source.strip()}\\)"
