"""A post's body as a tree, with what the processors have found out about it."""

import html
import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from itertools import takewhile

from lxml import etree

from processors.characters import one_line, xml_safe
from processors.dom.parsing import parse_body
from processors.dom.query import Element, excerpt
from processors.marks import RESERVED
from processors.notes import Note, NoteKind

OLD_PICTURE_TAG = NoteKind(
    "OldPictureTag",
    "The backup holds Tistory's tag {code} in place of a picture. Only its caption was kept, "
    "so check whether a picture is missing there.",
)
UNCLOSED_COMMENT = NoteKind(
    "HiddenContentRemoved",
    "An HTML comment is never closed, so readers saw nothing after it, and this was removed: {text}",
)

# A browser takes the rest of the post for the content of a player that is never closed, and shows none of it.
_UNCLOSED_PLAYER = re.compile(
    r"<(?:(?P<name>iframe|video|audio)(?:[\s/][^<>]*)?>(?:\s*<source\s[^<>]*>)*+"
    r"(?!(?:(?!<(?P=name)).)*?</(?P=name))"
    r"|(?P<verbatim>textarea|xmp|script)[\s>].*?(?:</(?P=verbatim)|\Z)"
    r"|!--.*?(?:-->|\Z))",
    re.I | re.S,
)
_PLAYER = re.compile(r"<(?=[iva])(?:iframe|video|audio)", re.I)
# For inserted HTML the editor shows a label, and keeps the HTML itself in an attribute.
_HTML_STAND_IN = re.compile(
    r'<figure\s[^<>]*?data-source="([^"]*)"[^<>]*>\s*<div data-ke-class="header".{0,500}?</figure>', re.S
)
# Tistory's export ends a tag at the first `>` in a label or caption, and the other attributes spill out.
_TEXTCUBE_ATTRIBUTE = re.compile(r"_(?<=\stt_)")  # `_` first, since it is rare and so quick to find
_SPILT_FOLD = re.compile(
    r'(<div class="moreless_content">)(?:(?!<div).){0,600}?"\s*tt_id="\d+"\s*(?:>|&gt;)', re.S
)
_PICTURE_TAG = re.compile(r'<ttml\s(?:(?!<ttml).){0,1500}?"\s*/(?:>|&gt;)', re.S)
_CAPTION = re.compile(r'tt_caption\d?="(.*?)"\s*(?:(?=tt_\w+=)|/(?:>|&gt;)$)', re.S)

MAX_DEPTH = 500
_FRAMES_PER_LEVEL = 12


def repair(body: str) -> tuple[str, list[Note]]:
    if 'data-ke-class="article"' in body:
        body = _HTML_STAND_IN.sub(lambda figure: f"<div>{html.unescape(figure[1])}</div>", body)
    if _PLAYER.search(body):
        body = _UNCLOSED_PLAYER.sub(lambda tag: f"{tag[0]}</{tag['name']}>" if tag["name"] else tag[0], body)
    notes = _note_unclosed_comment(body) if body.rfind("<!--") > body.rfind("-->") else []
    if not _TEXTCUBE_ATTRIBUTE.search(body):
        return body, notes
    notes += [OLD_PICTURE_TAG(code=excerpt(xml_safe(tag), 100)) for tag in _PICTURE_TAG.findall(body)]
    return _PICTURE_TAG.sub(_captions, _SPILT_FOLD.sub(r"\1", body)), notes


def rejoin_paragraphs(root: Element) -> None:
    """Puts a picture back in the paragraph that aligned or floated it on the page.

    There it was a `span`. The export makes it a `figure`, which ends the paragraph, and the paragraph's own
    end tag then makes an empty one.
    """
    for figure in list(root.iter("figure")):
        paragraph = figure.getprevious()
        if paragraph is not None and paragraph.tag == "p" and not paragraph.tail:
            inside = list(takewhile(lambda node: node.tag != "p", paragraph.itersiblings()))
            end = inside[-1].getnext()
            if end is not None and not (end.attrib or end.text or len(end)):
                paragraph.extend(inside)


def _note_unclosed_comment(body: str) -> list[Note]:
    comments = (part[0] for part in _UNCLOSED_PLAYER.finditer(body) if part[0].startswith("<!--"))
    texts = (one_line(comment[4:]) for comment in comments if not comment.endswith("-->"))
    return [UNCLOSED_COMMENT(text=excerpt(text)) for text in texts if text]


def _captions(tag: re.Match[str]) -> str:
    return "".join(f"<div>{caption}</div>" for caption in _CAPTION.findall(tag[0]))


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
