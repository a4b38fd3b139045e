"""A formula pasted from a page that had drawn it is a heap of spans. It goes back to its source."""

from processors.document import Document
from processors.dom.query import is_within, raw_text, select, with_class
from processors.dom.tree import reduce_to_text

_TEX = "descendant::annotation[@encoding='application/x-tex']"


def restore_formulas(document: Document) -> None:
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


def _delimited(source: str, is_display: bool) -> str:
    return f"$${source.strip()}$$" if is_display else f"\\({source.strip()}\\)"
