"""Finds the prose in a post that already has the shapes of blocks."""

from collections.abc import Iterator

from processors.dom.query import HEADINGS, LISTS, Element, role_of
from processors.dom.text_lines import Piece, TextLine, text_lines
from processors.marks import Role

TEXT_BLOCKS = ("p", *HEADINGS, "li", "summary", "figcaption", "td", "th")
_FORMULAS = (Role.FORMULA, Role.INLINE_MATH)


def lines_of(block: Element) -> list[TextLine]:
    """A formula ends a line, and its source is in none."""
    return list(text_lines(block, (), lambda node: node.tag in LISTS or role_of(node) in _FORMULAS))


def pieces_outside_code(block: Element) -> Iterator[Piece]:
    for line in lines_of(block):
        for piece in line.pieces:
            holders = [*piece.node.iterancestors("code", "kbd"), *([] if piece.follows else [piece.node])]
            if not any(holder.tag in ("code", "kbd") for holder in holders):
                yield piece


def is_in_bookmark(block: Element) -> bool:
    """Its words are another page's."""
    return any(role_of(each) in (Role.CARD, Role.ORIGINAL) for each in block.iterancestors("div"))
