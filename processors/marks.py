"""The reserved attributes by which processors tell later steps what an element means.

They are stripped from the input, so no post can forge one, and never reach the output.
"""

from enum import Enum


class Role(Enum):
    """What plain HTML has no element for. docs/processors.md gives the shape of each."""

    # Blocks that a construct makes. `flatten` passes them on whole.
    CARD = "card"
    CODE = "code"
    CONTENTS = "contents"
    EMBED = "embed"
    FILE = "file"
    FRAME = "frame"
    GALLERY = "gallery"
    GIST = "gist"
    IMAGE = "image"
    ORIGINAL = "original"
    PLAYER = "player"
    # Blocks whose content `flow/` shapes.
    BOX = "box"
    BUTTON = "button"
    COLOURED_TABLE = "coloured-table"
    COLUMN = "column"
    COLUMNS = "columns"
    FOOTNOTES = "footnotes"
    GROUP = "group"
    MATH = "math"
    SPACER = "spacer"
    TABLE = "table"
    # Within a line of text.
    FORMULA = "formula"
    INLINE_MATH = "inline-math"
    LONG_WORD = "long-word"
    # Parts of a card, which the card's writer reads.
    CARD_DESCRIPTION = "card-description"
    CARD_HOST = "card-host"
    CARD_ICON = "card-icon"
    CARD_PICTURE = "card-picture"
    CARD_THUMBNAIL = "card-thumbnail"
    CARD_TITLE = "card-title"
    # Hints from one step to a later one. They are never written.
    BLANK = "blank"
    BUTTON_LINK = "button-link"
    GAP = "gap"
    OWN_LINK = "own-link"


ROLE = "data-t2w"
"""Holds a `Role`. `make` and `set_role` write it, and `role_of` reads it."""

FILE = "data-t2w-file"
"""In place of `src` or `href`: the name of a file that travels with the post and has no address yet."""

ALIGN = "data-t2w-align"
"""`center` or `right` for text. For a picture `center`, the side that it floats to, or FLUSH_RIGHT."""

FLUSH_RIGHT = "flush-right"
"""At the right, with no text beside it."""

DETAIL = "data-t2w-detail"
"""The one fact that a role needs: the language of code, a gallery's columns, an embed's provider."""

DISPLAY = "display"
"""The detail of a formula that stands on a line of its own."""

UNWANTED = "data-t2w-unwanted"
"""The selector in `remove_elements` that chose this element."""

RESERVED = (ROLE, FILE, ALIGN, DETAIL, UNWANTED)
