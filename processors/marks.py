"""The reserved attributes by which processors tell later steps what an element means.

They are stripped from the input, so no post can forge one, and never reach the output.
"""

from enum import Enum


class Role(Enum):
    """What plain HTML has no element for, and the shape of each. `WRITERS` has those that are blocks."""

    # Blocks that a construct makes. `flatten` passes them on whole.
    CARD = "card"  # `div` of the parts below
    CODE = "code"  # `pre` of text; the detail is its language
    CONTENTS = "contents"  # empty `div` until `flatten` has run, then a `ul` of links
    EMBED = "embed"  # `figure` of a link and perhaps a caption; the detail is the provider
    FILE = "file"  # `figure` of a link
    FRAME = "frame"  # `div` of `iframe`s
    GALLERY = "gallery"  # `figure` of images and perhaps a caption; the detail is its columns
    GIST = "gist"  # `div` of code and file names
    IMAGE = "image"  # `figure` of an `img`, perhaps with a link and a caption
    ORIGINAL = "original"  # `div` around a bookmark that is kept as it was
    PLAYER = "player"  # `figure` of `audio` or `video` and perhaps a caption
    # Blocks whose content `flow/` shapes.
    BOX = "box"  # `div` of blocks, with a border or background
    BUTTON = "button"  # `div` of a link
    COLOURED_TABLE = "coloured-table"  # as TABLE, with coloured cells
    COLUMN = "column"  # `div` of blocks
    COLUMNS = "columns"  # `div` of columns
    FOOTNOTES = "footnotes"  # `ol` at the end of the post
    GROUP = "group"  # `div` of a floated picture and the text beside it
    MATH = "math"  # `div` of LaTeX source
    SPACER = "spacer"  # empty `div`; the detail is its height
    TABLE = "table"  # `figure` of a table; the detail is its least width in ems
    # Within a line of text.
    FORMULA = "formula"  # `span` of a formula as typed, delimiters included
    INLINE_MATH = "inline-math"  # `span` of LaTeX source; the detail says whether it is displayed
    LONG_WORD = "long-word"  # `span` of text with no place to wrap
    # Parts of a card, which the card's writer reads.
    CARD_DESCRIPTION = "card-description"  # `p`
    CARD_HOST = "card-host"  # `p` of the host's name and perhaps its icon
    CARD_ICON = "card-icon"  # `img`
    CARD_PICTURE = "card-picture"  # `img`
    CARD_THUMBNAIL = "card-thumbnail"  # `p` of the picture or icon
    CARD_TITLE = "card-title"  # `p` of the link
    # Hints from one step to a later one. They are never written.
    BLANK = "blank"  # an empty line that was a paragraph
    BUTTON_LINK = "button-link"  # a link with a background and padding
    GAP = "gap"  # an empty line that was one more `br`
    OWN_LINK = "own-link"  # a link that now leads to the new site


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
