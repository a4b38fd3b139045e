"""Rewrites what trafilatura would drop or flatten into a form that it keeps."""

import re
from itertools import groupby

from lxml.html import HtmlElement
from lxml.html.builder import E

LIST_START = re.compile(r"⟦(\d{1,9})⟧")
"""Opens the first item of a list that does not count from one. trafilatura keeps no attribute."""

_RAISED = {
    "sup": ("^", dict(zip("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))),
}
_READS_THE_SAME = re.compile(r"st|nd|rd|th|er?|TM|\W*|\[.*\]")
_BOXES = "(//div | //section | //center)[not(ancestor::pre or ancestor::code or ancestor::p)]"
_INLINE = frozenset(
    (
        *("a", "abbr", "b", "big", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd"),
        *("mark", "q", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "u", "wbr"),
    )
)


def prepare(tree: HtmlElement) -> None:
    for node in list(tree.iter(*_RAISED)):
        _spell_out(node)
    for node in tree.xpath("//*[contains(@style, 'line-through')][normalize-space()]"):
        if all(map(_is_inline, node)):
            node[:], node.text = [E("del", node.text or "", *node)], None
    for item in tree.xpath("//ol[@start]/li[1]"):
        if LIST_START.fullmatch(mark := f"⟦{item.getparent().get('start').strip()}⟧"):
            item.text = mark + (item.text or "")
    for box in tree.xpath(_BOXES):
        _make_paragraphs(box)


def _spell_out(node: HtmlElement) -> None:
    """`10<sup>2</sup>` as 10², and as 10^(x+1) where Unicode has no such letters."""
    sign, letters = _RAISED[str(node.tag)]
    text = node.text_content().strip()
    if not _READS_THE_SAME.fullmatch(text) or text in letters:
        spelled = f"{sign}{text}" if len(text) == 1 else f"{sign}({text})"
        node[:] = []
        node.text = "".join(map(letters.__getitem__, text)) if set(text) <= set(letters) else spelled


def _make_paragraphs(box: HtmlElement) -> None:
    """Each run of text that lies loose in the box. One of links alone is a menu, and stays as it is."""
    pieces: list[HtmlElement | str] = [box.text or ""]
    for child in box:
        pieces += [child, child.tail or ""]
        child.tail = None
    rebuilt: list[HtmlElement | str] = []
    for is_inline, run in groupby(pieces, _is_inline):
        line = list(run)
        rebuilt += [E.p(*line)] if is_inline and any(map(_has_plain_text, line)) else line
    holder = E.div(*rebuilt)
    box.text, box[:] = holder.text, list(holder)


def _is_inline(piece: HtmlElement | str) -> bool:
    return isinstance(piece, str) or all(node.tag in _INLINE for node in piece.iter())


def _has_plain_text(piece: HtmlElement | str) -> bool:
    texts = [piece] if isinstance(piece, str) else piece.xpath(".//text()[not(ancestor::a)]")
    return any(map(str.isalnum, "".join(texts)))
