"""A formula pasted from a page that had drawn it is a heap of spans. It goes back to its source."""

import re

from processors.document import Document
from processors.dom.query import Element, raw_text, select, still_within, text_of, with_class
from processors.dom.tree import reduce_to_text

_LAYOUTS = {
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
    "msup": "{{{}}}^{{{}}}",
    "msub": "{{{}}}_{{{}}}",
    "msubsup": "{{{}}}_{{{}}}^{{{}}}",
    "mover": r"\overset{{{1}}}{{{0}}}",
    "munder": r"\underset{{{1}}}{{{0}}}",
    "munderover": "{{{}}}_{{{}}}^{{{}}}",
}
_UNSEEN = ("annotation", "annotation-xml", "mphantom")
_SPECIAL = re.compile(r"[{}%&#_$]")


def has_layout(math: Element) -> bool:
    return next(math.iter("msqrt", "mtable", *_LAYOUTS), None) is not None


def latex_of(math: Element) -> str:
    written: dict[Element, str] = {}
    for node in reversed(list(math.iter())):  # children first
        written[node] = _as_latex(node, [written.pop(child) for child in node])
    return written[math]


def _as_latex(node: Element, parts: list[str]) -> str:
    match node.tag:
        case tag if tag in _UNSEEN:
            return ""
        case "mtext":
            return rf"\text{{{_latex_text(node)}}}"
        case tag if tag in ("mi", "mn", "mo") or not parts:
            return _latex_text(node)
        case str(tag) if tag in _LAYOUTS:
            return _LAYOUTS[tag].format(*parts, "", "")
        case "msqrt":
            return rf"\sqrt{{{''.join(parts)}}}"
        case "mfenced":
            return f"({','.join(parts)})"
        case "mtr":
            return " & ".join(parts)
        case "mtable":
            return r"\begin{matrix}" + r" \\ ".join(parts) + r"\end{matrix}"
    return "".join(parts)


def _latex_text(token: Element) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text_of(token))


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
