"""A formula pasted from a page that had drawn it is a heap of spans. It goes back to its source."""

from processors.constructs.pasted_mathml import has_layout, latex_of
from processors.document import Document
from processors.dom.query import Element, raw_text, select, still_within, with_class
from processors.dom.tree import reduce_to_text

_TEX = "descendant::annotation[@encoding='application/x-tex']"


def restore_formulas(document: Document) -> None:
    root = document.root
    by_class = with_class(root, "katex-display", "katex", "mwe-math-element")
    for drawn in still_within(root, [*by_class, *root.iter("mjx-container", "math")]):
        if source := _latex_behind(drawn):
            is_display = "katex-display" in drawn.get("class", "") or drawn.get("display") in (
                "block",
                "true",
            )
            reduce_to_text(drawn, _delimited(source, is_display))
    scripts = [script for script in root.iter("script") if script.get("type", "").startswith("math/tex")]
    for script in scripts:
        reduce_to_text(script, _delimited(script.text or "", "display" in script.get("type", "")))
    for drawn in with_class(root, "MathJax", "MathJax_Preview", "MathJax_Display") if scripts else []:
        reduce_to_text(drawn)


def _latex_behind(drawn: Element) -> str:
    if annotations := select(drawn, _TEX):
        return raw_text(annotations[0])
    return next((latex_of(math) for math in drawn.iter("math") if has_layout(math)), "")


def _delimited(source: str, is_display: bool) -> str:
    return f"$${source.strip()}$$" if is_display else f"\\({source.strip()}\\)"
