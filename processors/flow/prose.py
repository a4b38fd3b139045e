"""Finds the prose in a flat post, and marks the words in it that are too long for a phone."""

import re
from collections.abc import Iterator

from processors.document import Document
from processors.dom.query import HEADINGS, LISTS, Element, raw_text, role_of, with_role
from processors.dom.text_lines import Piece, TextLine, text_lines
from processors.dom.tree import make, replace
from processors.marks import Role

TEXT_BLOCKS = ("p", *HEADINGS, "li", "summary", "figcaption", "td", "th")
_FORMULAS = (Role.FORMULA, Role.INLINE_MATH)


def lines_of(block: Element) -> list[TextLine]:
    """A formula ends a line, and its source is in none."""
    return list(text_lines(block, (), lambda node: node.tag in LISTS or role_of(node) in _FORMULAS))


def pieces_outside_code(block: Element) -> Iterator[Piece]:
    for line in lines_of(block):
        for piece in line.pieces:
            holders = (piece.holder, *piece.holder.iterancestors("code", "kbd"))
            if not any(holder.tag in ("code", "kbd") for holder in holders):
                yield piece


def is_in_bookmark(block: Element) -> bool:
    """Its words are another page's."""
    return any(role_of(each) in (Role.CARD, Role.ORIGINAL) for each in block.iterancestors("div"))


# A line may end after any Hangul, Chinese or Japanese character, and after an emoji.
_UNBROKEN = "[!-~\xa0-\u10ff\u1e00-\u1fff\u2010-\u27ff]"
_WIDE_SIGN = "[\u2010-\u27ff]"
# What may not fit in 330 px, the column of the default theme on a phone.
_TOO_LONG = re.compile(f"{_UNBROKEN}{{24,}}|{_WIDE_SIGN}{{14,}}")
_TOO_LONG_IF_LARGE = re.compile(f"{_UNBROKEN}{{16,}}|{_WIDE_SIGN}{{8,}}")
# A table breaks no word, in any script. It scrolls, so only one column has to fit.
TOO_LONG_FOR_A_CELL = re.compile(r"\S{30,}|[\u3000-\ud7ff]{16,}")
_MAY_BE_LONG = re.compile(f"{_UNBROKEN}{_UNBROKEN}{{7}}(?:{_UNBROKEN}{{8}}|(?<={_WIDE_SIGN}{{8}}))")


def let_long_words_wrap(document: Document) -> None:
    """Themes leave a long address, name or row of signs unbroken, and no block has a setting for it.

    Cards, code and buttons wrap anywhere by themselves.
    """
    for block in list(document.root.iter(*TEXT_BLOCKS, "figure")):
        if block.tag == "figure" and role_of(block) is not Role.FILE:
            continue
        text = raw_text(block)
        if block.tag in ("td", "th"):
            too_long = TOO_LONG_FOR_A_CELL
        elif _MAY_BE_LONG.search(text):
            too_long = _TOO_LONG_IF_LARGE if _may_be_large(block) else _TOO_LONG
        else:
            continue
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
