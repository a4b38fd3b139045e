"""An inline SVG drawing cannot be kept, but its words can."""

from processors.document import Document
from processors.dom.query import BLANKS, Element, excerpt, select, still_within
from processors.dom.tree import make, replace
from processors.notes import NoteKind

DRAWING_AS_TEXT = NoteKind(
    "DrawingBecameText",
    'A drawing (SVG) cannot be kept in a post, so only its words were: "{text}". '
    "Add a screenshot of it if they are not enough.",
)

_LABELS = (
    "(descendant::text | descendant::foreignObject)[not(ancestor::foreignObject or ancestor::defs "
    "or ancestor::symbol or ancestor-or-self::*[@display = 'none' or @visibility = 'hidden' or @opacity = 0 "
    # A `switch` draws only its first part, and draw.io writes each label a second time there.
    "or (parent::switch and preceding-sibling::*[not(@systemLanguage or @requiredExtensions)])])]"
)


def keep_words_of_drawings(document: Document) -> None:
    root = document.root
    for drawing in still_within(root, root.iter("svg")):
        if labels := list(filter(None, map(_words, select(drawing, _LABELS)))):
            document.note(DRAWING_AS_TEXT(text=excerpt(" ".join(labels))))
            # A single label, such as a badge's, stays in its line.
            lines = [part for label in labels for part in (make("br"), make("span", label))][1:]
            replace(drawing, make("div", *lines) if len(labels) > 1 else make("span", f" {labels[0]} "))


def _words(label: Element) -> str:
    """A part with a position of its own is a new line, or at least a new word."""
    for part in label.iterdescendants():
        if part.tag in ("title", "desc", "style", "script"):
            part.text = None
        elif part.tag in ("br", "div", "p", "li") or not {"x", "y", "dx", "dy"}.isdisjoint(part.keys()):
            part.text = f" {part.text or ''}"
    return " ".join("".join(map(str, label.itertext())).split()).strip(BLANKS)
