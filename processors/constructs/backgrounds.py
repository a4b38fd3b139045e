"""A block has no background picture, so each is named in a note."""

import re

from processors.document import Document
from processors.dom.query import excerpt, select
from processors.notes import NoteKind

BACKGROUND_REMOVED = NoteKind(
    "BackgroundPictureRemoved", "A background picture cannot be kept in a post and was removed: {url}"
)

_BACKGROUND = re.compile(r"""background[^;(]*(?:\([^)]*\)[^;(]*)?url\(\s*['"]?([^'")\s]+)""", re.I)
_EDITORS_ORNAMENT = re.compile(r"daumcdn\.net/(?:deco|keditor|tistory_admin)/")


def note_backgrounds(document: Document) -> None:
    """The sanitiser removes them. A bookmark's is its card's picture."""
    for node in select(document.root, "descendant::*/@style[contains(., 'url(')]/.."):
        found = _BACKGROUND.search(node.get("style", ""))
        if found and node.get("class") != "og-image" and not _EDITORS_ORNAMENT.search(found[1]):
            document.note(BACKGROUND_REMOVED(url=excerpt(found[1], 200)))
