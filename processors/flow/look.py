"""How text looks, worked out from the elements around it as a browser would, less the paste residue."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

from processors.dom.colours import (
    attribute_colour,
    background_of,
    is_dark,
    is_ink,
    is_pale,
    is_paper,
    shows_on,
    text_colour_of,
)
from processors.dom.css import declarations, is_padded, pixels, style_of, white_space_of
from processors.dom.query import HEADINGS, Element
from processors.marks import FILE, ROLE, Role

BLOCK_TAGS = frozenset(
    (
        *HEADINGS,
        *("p", "div", "center", "section", "article", "aside", "header", "footer", "nav", "main", "address"),
        *("ul", "ol", "menu", "dir", "li", "dl", "dt", "dd", "blockquote", "pre", "hr", "hgroup"),
        *("table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"),
        *("figure", "figcaption", "details", "summary", "form", "fieldset", "legend", "marquee"),
        *("dialog", "search"),
    )
)
NORMAL_SIZE = 16.0

Attributes = tuple[tuple[str, str], ...]

_FORMATS = {
    **dict.fromkeys(("b", "strong", "dt", "legend"), "strong"),
    **dict.fromkeys(("i", "em", "cite", "var", "dfn"), "em"),
    **dict.fromkeys(("u", "ins"), "u"),
    **dict.fromkeys(("s", "strike", "del"), "s"),
    **dict.fromkeys(("code", "tt", "samp"), "code"),
    **{tag: tag for tag in ("kbd", "sub", "sup")},
}
_FONT_SIZES = {"1": 10, "2": 16, "3": 16, "4": 18, "5": 24, "6": 32, "7": 48, "-1": 13, "+1": 18, "+2": 24}
_SIZE_WORDS = {"x-small": 10, "small": 13, "medium": 16, "large": 18, "x-large": 24, "xx-large": 32}
# What the old editor wrote for ordinary text, and browsers' spellings of it in what was pasted from there.
_OLD_EDITORS_SIZES = ("9pt", "10pt", "9.0pt", "10.0pt", "13.3333px", "13.3333330154419px")
_SIZE_STEPS = {"small": 0.83, "smaller": 0.83, "big": 1.2, "larger": 1.2}
_INDENTS = (20, 160)
_LINK_ATTRIBUTES = ("id", "href", FILE, "target", "rel", "title")
_LOOK_ATTRIBUTES = frozenset(("style", "align", "color", "size", "data-ke-size"))
_HIGHLIGHTED_BLOCKS = frozenset(("p", "li", "dt", "dd", *HEADINGS))


class Look(NamedTuple):
    formats: frozenset[str] = frozenset()
    colour: str = ""
    highlight: str = ""
    size: float = NORMAL_SIZE
    link: Attributes = ()
    align: str = ""
    indent: int = 0
    line_tag: str = "p"
    backdrop: str = ""
    """The background of the box or cell that the text stands in."""
    white_space: str = ""

    def shown_colour(self) -> str:
        """Black and white are only a choice on a background that is one too."""
        if not self.colour or self.highlight:
            return self.colour
        is_lost = is_pale(self.colour) and not (self.backdrop and shows_on(self.colour, self.backdrop))
        return "" if is_ink(self.colour) or is_lost else self.colour


Flatten = Callable[[Element, Look], list[Element]]
"""Gives the blocks that an element's content makes."""


def look_inside(node: Element, outer: Look) -> Look:
    attributes = tuple([item for item in node.items() if item[0] in _LOOK_ATTRIBUTES])
    look = _look_inside(str(node.tag), attributes, outer)
    return _linked(node, look) if node.tag == "a" and (node.get("href") or node.get(FILE)) else look


def _linked(link: Element, look: Look) -> Look:
    """A link has the theme's colour, unless that might not show on its background."""
    attributes = tuple((name, value) for name in _LINK_ATTRIBUTES if (value := link.get(name)))
    if any(map(_is_button_face, (link, *link[:1]))):
        attributes += ((ROLE, Role.BUTTON_LINK.value),)
    needs_colour = look.highlight or (look.backdrop and is_dark(look.backdrop))
    return look._replace(link=attributes, colour=look.colour if needs_colour else "")


def _is_button_face(node: Element) -> bool:
    """Pale grey with padding is how other sites show code."""
    background = background_of(style := style_of(node))
    return bool(background) and not is_pale(background) and is_padded(style)


@lru_cache(maxsize=4096)
def _look_inside(tag: str, pairs: Attributes, outer: Look) -> Look:
    attributes = dict(pairs)
    style = declarations(attributes.get("style", ""))
    own_colour = text_colour_of(style) or attribute_colour(attributes.get("color", ""))
    return outer._replace(
        formats=_formats(tag, style, outer.formats),
        colour=own_colour or outer.colour,
        highlight=_highlight(tag, style, outer),
        size=_size(tag, attributes, style, outer.size),
        align=_align(tag, attributes, style, outer.align),
        indent=_indent(tag, style) or outer.indent,
        line_tag=tag if tag in HEADINGS else outer.line_tag,
        white_space=white_space_of(style) or outer.white_space,
    )


def _formats(tag: str, style: Mapping[str, str], outer: frozenset[str]) -> frozenset[str]:
    formats = set(outer)
    if tag in _FORMATS:
        formats.add(_FORMATS[tag])
    weight, slant = style.get("font-weight", ""), style.get("font-style", "")
    decoration = style.get("text-decoration-line") or style.get("text-decoration", "")
    switches = {
        "strong": (weight.startswith("bold") or pixels(weight) >= 600, weight in ("normal", "300", "400")),
        "em": (slant in ("italic", "oblique"), slant == "normal"),
        "u": ("underline" in decoration, False),
        "s": ("line-through" in decoration, False),
        "sup": (style.get("vertical-align") == "super", False),
        "sub": (style.get("vertical-align") == "sub", False),
    }
    formats |= {name for name, (on, _) in switches.items() if on}
    return frozenset(formats - {name for name, (_, off) in switches.items() if off})


def _highlight(tag: str, style: Mapping[str, str], outer: Look) -> str:
    if tag in BLOCK_TAGS and tag not in _HIGHLIGHTED_BLOCKS:
        return outer.highlight
    colour = background_of(style, outer.highlight or outer.backdrop) or ("#ffff00" if tag == "mark" else "")
    if not colour:
        return outer.highlight
    if _is_spoiler(style, colour):
        return colour
    is_needed = bool(outer.backdrop) and not is_paper(outer.backdrop)
    return "" if colour == outer.backdrop or (is_paper(colour) and not is_needed) else colour


def _is_spoiler(style: Mapping[str, str], background: str) -> bool:
    """Text in the colour of its own plain background shows only when selected, and is meant to."""
    fill = style.get("background-color") or style.get("background", "")
    is_plain = "gradient(" not in fill and "url(" not in fill and "background-image" not in style
    is_opaque = background_of(style, "#000000") == background_of(style, "#ffffff")
    return text_colour_of(style) == background and is_plain and is_opaque


def _size(tag: str, attributes: Mapping[str, str], style: Mapping[str, str], outer: float) -> float:
    if (value := style.get("font-size")) in _OLD_EDITORS_SIZES:
        size = NORMAL_SIZE
    elif value:
        size = _SIZE_WORDS.get(value) or outer * _SIZE_STEPS.get(value, 0) or pixels(value, relative_to=outer)
    elif tag == "font":
        size = _FONT_SIZES.get(attributes.get("size", ""), 0)
    else:
        size = pixels(attributes.get("data-ke-size", "").removeprefix("size")) or outer * _SIZE_STEPS.get(
            tag, 0
        )
    return min(max(size, 8), 96) if size else outer


def _indent(tag: str, style: Mapping[str, str]) -> int:
    """What the editor's indent button gave a paragraph. Less is another page's padding."""
    if tag != "p" and not (tag == "div" and style.keys() == {"margin-left"}):
        return 0
    width = sum(
        pixels(style.get(side, ""), relative_to=NORMAL_SIZE) for side in ("margin-left", "padding-left")
    )
    return min(round(width), _INDENTS[1]) if width >= _INDENTS[0] else 0


def _align(tag: str, attributes: Mapping[str, str], style: Mapping[str, str], outer: str) -> str:
    if tag not in BLOCK_TAGS and style.get("display") != "block":
        return outer
    attribute = attributes.get("align", "").lower()
    if tag == "table":  # the attribute, and centring around it, place the table and not its text
        attribute = "left"
    align = style.get("text-align", "").removeprefix("-webkit-") or attribute or tag
    if align in ("center", "right"):
        return align
    return "" if align in ("left", "start", "justify") else outer
