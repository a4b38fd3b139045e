"""What a browser drew and a block cannot: SVG, diagrams, backgrounds, picture fonts, ruby and form fields."""

import re
from textwrap import dedent

from processors.constructs.hidden import HIDDEN_REMOVED
from processors.document import Document
from processors.dom.css import style_of
from processors.dom.query import (
    BLANKS,
    Element,
    excerpt,
    is_within,
    raw_text,
    select,
    still_within,
    text_of,
    values_of,
    with_class,
)
from processors.dom.tree import append_text, make, reduce_to_text, replace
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

ELEMENT_REMOVED = NoteKind("ElementRemoved", "A <{tag}> element cannot be kept in a post and was removed.")

_NEVER_SHOWN = (
    *("meta", "link", "base", "title", "xml"),
    *("noscript", "noembed", "noframes", "template", "datalist"),
)
_UNSUPPORTED = ("svg", "canvas", "applet", "select", "input", "map", "frame")
# These fonts draw a word such as `check_circle` as an icon.
_ICON_FONTS = [
    f"material-{family}{look}"
    for family in ("icons", "symbols")
    for look in ("", "-outlined", "-round", "-rounded", "-sharp")
]
_EMOJI_SPRITE = "notion-emoji"  # a blank picture, whose background drew the emoji that its `alt` holds

DIAGRAM = NoteKind(
    "Diagram",
    "A Mermaid diagram is kept as its source, in a code block. WordPress needs a plugin to draw it.",
)

BACKGROUND_REMOVED = NoteKind(
    "BackgroundPictureRemoved", "A background picture cannot be kept in a post and was removed: {url}"
)

_PICTURE = re.compile(r"""url\(\s*['"]?([^'")\s]+)""", re.I)
_EDITORS_ORNAMENT = re.compile(r"daumcdn\.net/(?:deco|keditor|tistory_admin)/")

_SIGNS = dict(zip("lnquv§ØüûþàßèçJL", "●■❑◆❖▪➢✓✗☑→←➔⬅☺☹", strict=True))
_PRIVATE_BLOCK = 0xF000  # where Windows has the same letters a second time
_SPELLINGS = {ord(letter) + block: sign for letter, sign in _SIGNS.items() for block in (0, _PRIVATE_BLOCK)}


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


def keep_diagram_sources(document: Document) -> None:
    for diagram in filter(_is_source, still_within(document.root, with_class(document.root, "mermaid"))):
        document.note(DIAGRAM())
        reduce_to_text(diagram, _source(diagram))
        diagram.tag = "pre"
        diagram.set("data-language", "mermaid")


def _is_source(diagram: Element) -> bool:
    """One that was pasted as drawn has none, and one that was never closed holds the rest of the post."""
    others = diagram.iterdescendants("svg", "img", "h2", "h3", "table")
    return bool(text_of(diagram)) and next(others, None) is None


def _source(diagram: Element) -> str:
    """Where the source has lines of its own, a `br` within one is Mermaid's way to break a label."""
    has_lines = "\n" in raw_text(diagram).strip()
    for line_break in diagram.iter("br"):
        ends_line = (line_break.tail or "").lstrip(" ").startswith("\n")
        line_break.text = "\n" if not has_lines else "" if ends_line else "<br>"
    for row in diagram.iterdescendants("p", "div"):
        row.tail = (row.tail or "").strip() + "\n"
    return dedent(raw_text(diagram).replace("\xa0", " "))


def note_backgrounds(document: Document) -> None:
    """The sanitiser removes them. A bookmark's is its card's picture."""
    for style in document.root.xpath("descendant::*/@style[contains(., 'url(')]"):
        for name, _, value in (part.partition(":") for part in style.split(";")):
            found = "background" in name.lower() and _PICTURE.search(value)
            if (
                found
                and style.getparent().get("class") != "og-image"
                and not _EDITORS_ORNAMENT.search(found[1])
            ):
                document.note(BACKGROUND_REMOVED(url=excerpt(found[1], 200)))


def spell_out_wingdings(document: Document) -> None:
    """Only a lone letter: words in that typeface are an accident, and phones showed them as words."""
    if "ingdings" not in "".join(values_of(document.root, "style")):
        return
    for node in document.root.iter("span"):
        if style_of(node).get("font-family", "").strip("'\"") == "wingdings" and len(text_of(node)) == 1:
            for part in node.iter():
                part.text = part.text and part.text.translate(_SPELLINGS)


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
