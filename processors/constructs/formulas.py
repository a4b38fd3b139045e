"""Formulas stay the text that the author typed, for a plugin to draw, or become WordPress's own math."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from processors.blocks.mathml import mathml
from processors.document import Document
from processors.dom.query import (
    BLANKS,
    Element,
    excerpt,
    has_content,
    is_in,
    raw_text,
    role_of,
    select,
    still_within,
    text_of,
    with_class,
)
from processors.dom.text import Piece
from processors.dom.tree import copy_attributes, make, reduce_to_text, remove, replace, unwrap_all
from processors.flow.paragraphs import TEXT_BLOCKS, lines_of
from processors.marks import ALIGN, DETAIL, DISPLAY, Role
from processors.notes import NoteKind
from processors.ports import Delimiters

_ENVIRONMENTS = r"(?:equation|align|aligned|alignat|eqnarray|gather|multline|cases|array|[pbBvV]?matrix)\*?"
_ENVIRONMENT: Delimiters = ("", "", True)
_DOLLARS: Delimiters = ("$", "$", False)
_DOUBLE_DOLLARS: Delimiters = ("$$", "$$", True)
# In each pattern, the first group is the formula's source.
_USUAL: dict[Delimiters, str] = {
    _DOUBLE_DOLLARS: r"\$\$([^$]{1,4000})\$\$",
    (r"\[", r"\]", True): r"\\\[(.{1,4000}?)\\\]",
    (r"\(", r"\)", False): r"\\\((.{1,1000}?)\\\)",
    _ENVIRONMENT: rf"(\\begin\{{(?P<name>{_ENVIRONMENTS})\}}.{{1,4000}}?\\end\{{(?P=name)\}})",
    _DOLLARS: r"(?<![\w$])\$((?:\\\$|[^$\n]){1,500}?)(?<!\\)\$(?![\w({])",
}
_TEX = re.compile(r"\\[A-Za-z]{2}|[\^_]\{|\w\^\w|\)\^", re.A)
_NO_FORMULA = re.compile(
    r"\\(?:\d|[a-z](?![a-z]))"  # \d, \e, \033
    r"|^[.,:;/=~)]|[-+,:;/=~(<>|&]$"  # the text between two variables or prices
    r"|[A-Z]{2}_[A-Z]{2}"
)
_HANGUL = re.compile("[가-힣]")
_FUNCTIONS = re.compile("log|sin|cos|tan|exp|max|min|mod|gcd|lcm")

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

FORMULA = NoteKind("Formula", "The post has formulas, kept exactly as typed. {remedy.formula_blocks}")
NOT_CONVERTED = NoteKind(
    "FormulaNotConverted", "The formula {formula} could not be converted, so it stays as it was typed."
)

_TEX_ANNOTATION = "descendant::annotation[@encoding='application/x-tex']"


class _Likeness(Enum):
    NONE = auto()
    SOME = auto()
    CLEAR = auto()


class Formula(NamedTuple):
    start: int
    end: int
    latex: str
    is_display: bool
    is_clear: bool
    """One that is not, such as `$HOME$` or `$100$`, is a formula only in a post that has others."""
    was_drawn: bool


@lru_cache(maxsize=4)
def _finder(drawn: tuple[Delimiters, ...]) -> tuple[re.Pattern[str], dict[int | None, Delimiters]]:
    """A pattern for the blog's own delimiters and the usual ones, and whose source each group holds."""
    patterns = {
        each: rf"{re.escape(each[0])}(.{{1,4000}}?){re.escape(each[1])}"
        for each in sorted(drawn, key=lambda each: -len(each[0]))
        if each not in _USUAL and each[0] and each[1]
    } | _USUAL
    firsts = accumulate((re.compile(pattern).groups for pattern in patterns.values()), initial=1)
    either = re.compile(rf"(?<!\\)(?:{'|'.join(patterns.values())})", re.A | re.S)
    return either, dict(zip(firsts, patterns, strict=False))


def _formulas_in(text: str, drawn: tuple[Delimiters, ...]) -> Iterator[Formula]:
    pattern, delimiters_of = _finder(drawn)
    position = 0
    while found := pattern.search(text, position):
        source, delimiters = found[found.lastindex or 0], delimiters_of[found.lastindex]
        likeness = _likeness(source, delimiters)
        if likeness is _Likeness.NONE:
            position = found.start() + 1  # its last dollar may open a real one
            continue
        was_drawn = bool(drawn) and delimiters in (*drawn, _ENVIRONMENT)
        is_clear = was_drawn or likeness is _Likeness.CLEAR
        yield Formula(*found.span(), source.replace("\xa0", " ").strip(), delimiters[2], is_clear, was_drawn)
        position = found.end()


def _likeness(between: str, delimiters: Delimiters) -> _Likeness:
    source = between.strip()
    if not source or (delimiters == _DOLLARS and _is_cut_from_a_sentence(between)):
        return _Likeness.NONE
    if _TEX.search(source):
        return _Likeness.CLEAR
    if _NO_FORMULA.search(source) or (_HANGUL.search(source) and "=" not in source):
        return _Likeness.NONE
    words = re.findall("[A-Za-z]+", _FUNCTIONS.sub(" ", source))
    longest = 1 if source.isalpha() else 2  # `$Id$` is a variable, and `$dx + 1$` is not
    is_symbols = words and max(map(len, words)) <= longest and (delimiters != _DOLLARS or source == between)
    is_equation = delimiters == _DOUBLE_DOLLARS and "=" in source
    return _Likeness.CLEAR if is_symbols or is_equation else _Likeness.SOME


def _is_cut_from_a_sentence(between: str) -> bool:
    """As in `$5 and $`, or in a path such as `$HOME\\bin;$`."""
    is_lopsided = between[-1].isspace() and not between[0].isspace() and not between.startswith("\\")
    return (is_lopsided and "{" not in between) or bool(re.match(r"[A-Za-z_]{3,}\\|\(\w{3,}\)\\", between))


def mark_formulas(all_as_math: bool, drawn: tuple[Delimiters, ...], document: Document) -> None:
    if not _has_delimiter(drawn, document.root):
        return
    blocks = [
        block
        for block in document.root.iter(*TEXT_BLOCKS)
        if _has_delimiter(drawn, block) and not is_in(block, Role.CARD, Role.ORIGINAL)
    ]
    for block in blocks:
        _breaks_as_text(block)  # a formula may go on over several lines, though not into another format
    pieces = [piece for block in blocks for line in lines_of(block) for piece in line.pieces]
    found = [(piece, list(_formulas_in(piece.text, drawn))) for piece in pieces if not _is_code(piece)]
    if any(formula.is_clear for _, formulas in found for formula in formulas):
        for piece, formulas in found:
            text = piece.text
            piece.splice([(it.start, it.end, _element(all_as_math, document, it, text)) for it in formulas])
    for block in blocks:
        _restore_breaks(block)
        if block.tag == "p":
            _split_at_displays(block)


def _element(all_as_math: bool, document: Document, formula: Formula, text: str) -> Element:
    as_math = all_as_math or formula.was_drawn
    if as_math and mathml(formula.latex, is_display=formula.is_display):
        document.count_hit("formulas")
        return make("span", formula.latex, role=Role.INLINE_MATH, detail=DISPLAY * formula.is_display)
    typed = text[formula.start : formula.end]
    document.note(NOT_CONVERTED(formula=excerpt(" ".join(typed.split()))) if as_math else FORMULA())
    return make("span", typed, role=Role.FORMULA)


def _has_delimiter(drawn: tuple[Delimiters, ...], node: Element) -> bool:
    text = raw_text(node)
    return "$" in text or "\\" in text or any(opening in text for opening, _, _ in drawn)


def _is_code(piece: Piece) -> bool:
    return piece.holder.tag in ("code", "kbd") or is_in(piece.holder, "code", "kbd")


def _breaks_as_text(block: Element) -> None:
    breaks = [each for each in block.iter("br") if next(each.iterancestors(*TEXT_BLOCKS)) is block]
    for line_break in breaks:
        line_break.text = "\n"
    unwrap_all(block, breaks)


def _restore_breaks(block: Element) -> None:
    for piece in [piece for line in lines_of(block) for piece in line.pieces]:
        piece.splice([(*line_end.span(), make("br")) for line_end in re.finditer("\n", piece.text)])


def _split_at_displays(paragraph: Element) -> None:
    """A displayed formula is a block. In a list, a cell or among formatted words it stays in its text."""
    if not any(map(_displayed_alone, paragraph)):
        return
    parts = [_like(paragraph, paragraph.text)]
    for child in list(paragraph):
        if (latex := _displayed_alone(child)) is not None:
            parts += [make("div", latex, role=Role.MATH), _like(paragraph, child.tail)]
        else:
            parts[-1].append(child)
    kept = [part for part in map(_trimmed, parts) if has_content(part)]
    if anchor := paragraph.get("id"):
        kept[0].set("id", anchor)
    replace(paragraph, *kept)


def _displayed_alone(node: Element) -> str | None:
    """The source of the displayed formula that is all the node holds."""
    for math in node.iter("span"):
        is_display = role_of(math) is Role.INLINE_MATH and math.get(DETAIL) == DISPLAY
        if is_display and raw_text(node).strip(BLANKS) == math.text and node.find(".//img") is None:
            return math.text
    return None


def _like(paragraph: Element, text: str | None) -> Element:
    return copy_attributes(paragraph, make("p", text or ""), "style", ALIGN)


def _trimmed(part: Element) -> Element:
    """Without the breaks that parted it from a formula."""
    while len(part) and part[0].tag == "br" and not (part.text or "").strip(BLANKS):
        remove(part[0])
    while len(part) and part[-1].tag == "br" and not (part[-1].tail or "").strip(BLANKS):
        remove(part[-1])
    return part


def _has_layout(math: Element) -> bool:
    return next(math.iter("msqrt", "mtable", *_LAYOUTS), None) is not None


def _latex_of(math: Element) -> str:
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


def restore_formulas(document: Document) -> None:
    """One pasted from a page that had drawn it is a heap of spans. It goes back to its source."""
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
    if annotations := select(drawn, _TEX_ANNOTATION):
        return raw_text(annotations[0])
    return next((_latex_of(math) for math in drawn.iter("math") if _has_layout(math)), "")


def _delimited(source: str, is_display: bool) -> str:
    return f"$${source.strip()}$$" if is_display else f"\\({source.strip()}\\)"
