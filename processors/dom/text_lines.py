"""The lines of prose in a loose tree, however many elements each is spread over."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from processors.dom.query import Element


class Piece(NamedTuple):
    """A run of text: the one at the start of `node`, or the one that follows it."""

    node: Element
    follows: bool

    @property
    def text(self) -> str:
        return (self.node.tail if self.follows else self.node.text) or ""

    @property
    def holder(self) -> Element:
        """The element whose content it is."""
        parent = self.node.getparent() if self.follows else None
        return self.node if parent is None else parent

    def write(self, text: str) -> None:
        setattr(self.node, "tail" if self.follows else "text", text)

    def splice(self, insertions: Sequence[tuple[int, int, Element]]) -> None:
        """Puts each element in the place of the text between its two offsets, which must be in order."""
        text, rest = self.text, None
        self.write("")
        for start, end, element in reversed(insertions):
            element.tail, rest = text[end:rest], start
            if self.follows:
                self.node.addnext(element)
            else:
                self.node.insert(0, element)
        self.write(text[:rest])


class TextLine(NamedTuple):
    pieces: list[Piece]
    start: Element
    end: Element
    """Each is a `br`, a block, or an element that was passed over."""

    @property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces)


def text_lines(
    root: Element, block_tags: Collection[str], is_passed_over: Callable[[Element], bool]
) -> Iterator[TextLine]:
    start, pieces = root, list[Piece]()
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, node in walk:
        is_skipped = is_passed_over(node)
        if is_skipped or node is root or node.tag == "br" or node.tag in block_tags:
            if pieces:
                yield TextLine(pieces, start, node)
            start, pieces = node, []
        if event == "start" and is_skipped:
            walk.skip_subtree()
        elif (piece := Piece(node, follows=event == "end")).text:
            pieces.append(piece)
