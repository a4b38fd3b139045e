"""Removes what a WordPress post cannot hold, and says so."""

from processors.constructs.hidden import HIDDEN_REMOVED
from processors.document import Document
from processors.dom.query import Element, excerpt, is_within, text_of, with_class
from processors.dom.tree import append_text, reduce_to_text
from processors.notes import NoteKind

ELEMENT_REMOVED = NoteKind("ElementRemoved", "A <{tag}> element cannot be kept in a post and was removed.")

_NEVER_SHOWN = (
    "meta",
    "link",
    "base",
    "title",
    "noscript",
    "noembed",
    "noframes",
    "template",
    "datalist",
    "xml",
)
_UNSUPPORTED = ("svg", "canvas", "applet", "select", "input", "map", "frame")
# These fonts draw a word such as `check_circle` as an icon.
_ICON_FONTS = [
    f"material-{family}{look}"
    for family in ("icons", "symbols")
    for look in ("", "-outlined", "-round", "-rounded", "-sharp")
]
_EMOJI_SPRITE = "notion-emoji"  # a blank picture, whose background drew the emoji that its `alt` holds


def remove_leftovers(document: Document) -> None:
    root = document.root
    for node in list(root.iter(*_NEVER_SHOWN, *_UNSUPPORTED)):
        if node.tag == "input" and node.get("type") in ("checkbox", "radio"):
            reduce_to_text(node, " ☐ " if node.get("checked") is None else " ☑ ")
        elif is_within(node, root):
            _note_removal(document, node)
            reduce_to_text(node, " " if _took_room(node) else "")
    for ruby in list(root.iter("ruby")):
        _bracket_readings(ruby)
    for icon in with_class(root, *_ICON_FONTS, _EMOJI_SPRITE):
        if icon.tag == "img" and icon.get("src", "").startswith("data:"):
            reduce_to_text(icon, icon.get("alt", ""))
        elif text_of(icon).isascii() and text_of(icon).isidentifier():
            _note_removal(document, icon)
            reduce_to_text(icon, " ")


def _bracket_readings(ruby: Element) -> None:
    """A reading stood above its word, and now follows it."""
    for part in list(ruby.iterchildren("rp", "rt")):
        if part.tag == "rp":
            reduce_to_text(part)
        elif text_of(part):
            part.text = f"({part.text or ''}"
            append_text(part, ")")


def _took_room(node: Element) -> bool:
    return node.tag in _UNSUPPORTED and node.get("type") != "hidden"


def _note_removal(document: Document, node: Element) -> None:
    if _took_room(node):
        document.note(ELEMENT_REMOVED(tag=node.tag))
    elif text := text_of(node):
        document.note(HIDDEN_REMOVED(text=excerpt(text)))
