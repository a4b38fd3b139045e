"""A block has no background picture, so each is named in a note."""

import re

from processors.document import Document
from processors.dom.query import excerpt
from processors.notes import NoteKind

BACKGROUND_REMOVED = NoteKind(
    "BackgroundPictureRemoved", "A background picture cannot be kept in a post and was removed: {url}"
)

_PICTURE = re.compile(r"""url\(\s*['"]?([^'")\s]+)""", re.I)
_EDITORS_ORNAMENT = re.compile(r"daumcdn\.net/(?:deco|keditor|tistory_admin)/")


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
