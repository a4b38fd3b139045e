"""A post's body as a tree, with what the processors have found out about it."""

import sys
from collections import Counter
from dataclasses import dataclass, field

from lxml import etree

from processors.dom.parsing import parse_body
from processors.dom.query import Element
from processors.marks import RESERVED
from processors.markup_repairs import rejoin_paragraphs, repair
from processors.notes import Note

MAX_DEPTH = 500
_FRAMES_PER_LEVEL = 12


@dataclass
class Document:
    number: int
    root: Element
    notes: list[Note] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    """The names of the pictures that travel and could stand for the post, in order: no emoticon or icon."""
    hits: Counter[tuple[str, str]] = field(default_factory=Counter)
    """How often each of the user's rules applied, by its setting and its value."""
    _noted: set[str] = field(default_factory=set, repr=False)

    def count_hit(self, setting: str, value: str = "") -> None:
        self.hits[setting, value] += 1

    def note(self, note: Note) -> None:
        """Adds a note, unless the post has the very same one."""
        if (key := repr(note)) not in self._noted:
            self._noted.add(key)
            self.notes.append(note)


def parse(number: int, body: str) -> Document:
    # The tree is walked recursively, and Python's default limit is too near MAX_DEPTH.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + MAX_DEPTH * _FRAMES_PER_LEVEL))
    body, notes = repair(body)
    root = parse_body(body, MAX_DEPTH)
    rejoin_paragraphs(root)
    etree.strip_attributes(root, *RESERVED)
    return Document(number, root, notes)


def serialise(document: Document) -> str:
    """The tree as HTML, a top-level element a line, so that two of them make a readable diff."""
    parts = [etree.tostring(child, encoding="unicode", method="html") for child in document.root]
    return "\n".join(filter(None, (part.strip() for part in [document.root.text or "", *parts])))
