"""Finds the prose in a flat post, and marks the code and the long words that were typed into it."""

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


# Code that was typed into a sentence becomes inline code.
# Anywhere else WordPress makes a dash of `--rm` and curls the quotes of `print("a")`, and neither then runs.


_STRING = r"""(?:"[^"]{0,200}"|'[^']{0,200}')"""
_NAME = r"\b[A-Za-z_][\w.-]{0,60}"
_ARGUMENTS = r"""[^()\[\]"']{0,100}"""
_CODE = re.compile(
    rf"(?<![\w-])--?[a-z][\w-]*[ =]{_STRING}"  # -m "text"
    r"|(?:\b\w{1,60}|<!)?(?<!-)--(?!-)(?:>|[\w-]*(?:=[!-~]*[\w/*])?)"  # --rm, i--, -->; more make a rule
    rf"|{_NAME}(?:={_STRING}|[(\[](?:{_ARGUMENTS}{_STRING}){{1,9}}{_ARGUMENTS}[)\]])",  # a="b", f("a")
    re.A,
)
_QUICK_LOOK = re.compile(r"""--|["'](?:(?<=[(\[=,a-z] .)|(?<=[(\[=,].))""")


def set_typed_code_apart(document: Document) -> None:
    for block in list(document.root.iter(*TEXT_BLOCKS)):
        if _QUICK_LOOK.search(raw_text(block)) and _may_hold_code(block):
            for piece in list(pieces_outside_code(block)):
                piece.splice([(*code.span(), make("code", code[0])) for code in _CODE.finditer(piece.text)])


def _may_hold_code(block: Element) -> bool:
    return role_of(block) in (Role.CARD_TITLE, Role.CARD_DESCRIPTION) or not is_in_bookmark(block)


# Marks each long address, name or row of signs as free to wrap, or it would widen the page on a phone.
# Themes leave such text unbroken, and no block has a setting for it.


# A line may end after any Hangul, Chinese or Japanese character, and after an emoji.
_UNBROKEN = "[!-~\xa0-\u10ff\u1e00-\u1fff\u2010-\u27ff]"
_WIDE_SIGN = "[\u2010-\u27ff]"
# What may not fit in 330 px, the column of the default theme on a phone.
_TOO_LONG = re.compile(f"{_UNBROKEN}{{24,}}|{_WIDE_SIGN}{{14,}}")
_TOO_LONG_IF_LARGE = re.compile(f"{_UNBROKEN}{{16,}}|{_WIDE_SIGN}{{8,}}")
_MAY_BE_LONG = re.compile(f"{_UNBROKEN}{_UNBROKEN}{{7}}(?:{_UNBROKEN}{{8}}|(?<={_WIDE_SIGN}{{8}}))")


def let_long_words_wrap(document: Document) -> None:
    """Not in tables, which scroll by themselves, nor in cards, code and buttons, which wrap anywhere."""
    for block in list(document.root.iter("p", *HEADINGS, "li", "summary", "figcaption", "figure")):
        if block.tag == "figure" and role_of(block) is not Role.FILE:
            continue
        if not _MAY_BE_LONG.search(text := raw_text(block)):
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
