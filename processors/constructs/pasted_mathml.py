"""Writes MathML as LaTeX, since its bare text says something else: one half would read `12`."""

import re

from processors.dom.query import Element, text_of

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
