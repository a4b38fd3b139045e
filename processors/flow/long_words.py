"""Marks each long address, name or row of signs as free to wrap, or it would widen the page on a phone.

Themes leave such text unbroken, and no block has a setting for it.
"""

import re

from processors.document import Document
from processors.dom.query import HEADINGS, Element, raw_text, role_of, with_role
from processors.dom.text_lines import TextLine
from processors.dom.tree import make, replace
from processors.flow.prose import lines_of
from processors.marks import Role

# A line may end after any Hangul, Chinese or Japanese character, and after an emoji.
_UNBROKEN = "[!-~\xa0-\u10ff\u1e00-\u1fff\u2010-\u27ff]"
_WIDE_SIGN = "[\u2010-\u27ff]"
# What may not fit in 330 px, the column of the default theme on a phone.
_TOO_LONG = re.compile(f"{_UNBROKEN}{{24,}}|{_WIDE_SIGN}{{14,}}")
_TOO_LONG_IF_LARGE = re.compile(f"{_UNBROKEN}{{16,}}|{_WIDE_SIGN}{{8,}}")
_QUICK_LOOK = re.compile(f"{_UNBROKEN}{_UNBROKEN}{{7}}(?:{_UNBROKEN}{{8}}|(?<={_WIDE_SIGN}{{8}}))")


def let_long_words_wrap(document: Document) -> None:
    """Not in tables, which scroll by themselves, nor in cards, code and buttons, which wrap anywhere."""
    for block in list(document.root.iter("p", *HEADINGS, "li", "summary", "figcaption", "figure")):
        if block.tag == "figure" and role_of(block) is not Role.FILE:
            continue
        if not _QUICK_LOOK.search(text := raw_text(block)):
            continue
        too_long = _TOO_LONG_IF_LARGE if _may_be_large(block) else _TOO_LONG
        if too_long.search(text) and not _is_in_card(block):
            for line in lines_of(block):
                _mark(line, too_long)
            for formula in with_role(block, "span", Role.FORMULA):
                if too_long.search(formula.text or ""):
                    replace(formula, holder := make("span", role=Role.LONG_WORD))
                    holder.append(formula)


def _may_be_large(block: Element) -> bool:
    return block.tag in HEADINGS or any(
        "font-size" in node.get("style", "") for node in block.iter("p", "span")
    )


def _is_in_card(block: Element) -> bool:
    return any(role_of(each) is Role.CARD for each in block.iterancestors("div"))


def _mark(line: TextLine, too_long: re.Pattern[str]) -> None:
    """A word may lie in several formats, and each part of it is marked."""
    words = [word.span() for word in too_long.finditer(line.text)][::-1]
    offset = 0
    for piece in line.pieces if words else ():
        text, parts = piece.text, []
        while words and (start := max(words[-1][0] - offset, 0)) < len(text):
            end = words[-1][1] - offset
            parts.append((start, end, make("span", text[start:end], role=Role.LONG_WORD)))
            if end > len(text):
                break
            words.pop()
        if parts:
            piece.splice(parts)
        offset += len(text)
