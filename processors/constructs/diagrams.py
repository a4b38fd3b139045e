"""A script drew Mermaid source as a diagram. The source stays, as code."""

from textwrap import dedent

from processors.document import Document
from processors.dom.query import Element, raw_text, still_within, text_of, with_class
from processors.dom.tree import reduce_to_text
from processors.notes import NoteKind

DIAGRAM = NoteKind(
    "Diagram",
    "A Mermaid diagram is kept as its source, in a code block. WordPress needs a plugin to draw it.",
)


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
