"""Finds lines of prose, and the old editor's bracket codes, in text that is spread over many elements."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from lxml import etree

from processors.dom.query import Element, is_within, raw_text, role_of
from processors.dom.tree import lookalike, make, remove
from processors.marks import Role

_VERBATIM = ("pre", "code", "script", "style")
_MAX_NESTING = 20  # each level moves all that is inside it again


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


def substitute(root: Element, code: re.Pattern[str], build: Callable[[re.Match[str]], Element]) -> None:
    """Puts an element in the place of each match that lies within one piece of text."""
    if not code.search(raw_text(root)):
        return
    pending = [root]
    while pending:
        node = pending.pop()
        children = list(node)
        pending += (child for child in reversed(children) if not _is_verbatim(child))
        if node.text:
            node.text, elements = _split(node.text, code, build)
            node[:0] = elements
        for child in children:
            if tail := child.tail:
                child.tail = None
                tail, elements = _split(tail, code, build)
                for element in reversed(elements):
                    child.addnext(element)
                child.tail = tail


def enclose(root: Element, opening: str, closing: str) -> list[tuple[Element, re.Match[str]]]:
    """Wraps what lies between each pair of codes in a `span`, inner pairs first.

    Gives each span with the match of its opening code. A code with no partner stays text, as do those
    around a pair that is nested too deeply.
    """
    if not re.search(opening, raw_text(root)):  # much quicker than looking for either code
        return []
    codes: dict[Element, re.Match[str]] = {}

    def mark(match: re.Match[str]) -> Element:
        codes[marker := make("span")] = match
        return marker

    substitute(root, re.compile(f"{opening}|(?P<closing>{closing})"), mark)
    pairs, unclosed = [], []
    levels_inside: dict[Element, int] = {}
    for marker in [span for span in root.iter("span") if span in codes]:
        if not codes[marker]["closing"]:
            unclosed.append(marker)
        elif unclosed and (levels := levels_inside.get(unclosed[-1], 0) + 1) <= _MAX_NESTING:
            start = unclosed.pop()
            _gather(start, marker)
            pairs.append((start, codes[start]))
            for outer in unclosed[-1:]:
                levels_inside[outer] = max(levels, levels_inside.get(outer, 0))
        else:
            marker.text = codes[marker][0]
    for marker in unclosed:
        marker.text = codes[marker][0]
    return pairs


def _is_verbatim(node: Element) -> bool:
    """Code is shown as typed, and a bookmark quotes another page."""
    is_bookmark = node.get("data-ke-type") == "opengraph" or role_of(node) in (Role.CARD, Role.ORIGINAL)
    return is_bookmark or node.tag in _VERBATIM


def _split(
    text: str, code: re.Pattern[str], build: Callable[[re.Match[str]], Element]
) -> tuple[str, list[Element]]:
    matches = list(code.finditer(text))
    starts = [*(match.start() for match in matches), len(text)]
    elements = [build(match) for match in matches]
    for element, match, end in zip(elements, matches, starts[1:], strict=True):
        element.tail = text[match.end() : end]
    return text[: starts[0]], elements


def _gather(start: Element, end: Element) -> None:
    """Moves everything between two markers into the first."""
    common = next(ancestor for ancestor in start.iterancestors() if is_within(end, ancestor))
    _hoist(start, common)
    _hoist(end, common)
    start.text, start.tail = start.tail, None
    while (between := start.getnext()) is not end and between is not None:
        start.append(between)
    remove(end)


def _hoist(marker: Element, top: Element) -> None:
    """Cuts the marker's ancestors in two, until it is a child of `top`."""
    while (parent := marker.getparent()) is not top and parent is not None:
        rest = lookalike(parent)
        rest.text = marker.tail
        rest.extend(list(marker.itersiblings()))
        rest.tail, parent.tail, marker.tail = parent.tail, None, None
        parent.addnext(marker)
        marker.addnext(rest)
