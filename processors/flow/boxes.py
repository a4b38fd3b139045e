"""A text box, drawn by the old editor or by hand, keeps its background, border and corners."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from processors.dom.colours import attribute_colour, background_of, hex_colour, is_clear, is_dark, is_paper
from processors.dom.css import SIDES, SPREAD, declarations, is_padded, pixels, style_of
from processors.dom.query import Element
from processors.dom.tree import make
from processors.flow.as_lines import trimmed
from processors.flow.look import Flatten, Look
from processors.marks import Role

_BOX_TAGS = frozenset(
    ("div", "p", "section", "article", "aside", "header", "footer", "nav", "main", "fieldset", "center")
)
_VISIBLE_LINES = ("solid", "dashed", "dotted", "double")
_LINE_STYLES = (*_VISIBLE_LINES, "none", "hidden", "groove", "ridge", "inset", "outset")
_BORDER_PROPERTY = re.compile(r"border(?:-(top|right|bottom|left))?(?:-(width|style|color))?")
_VALUE = re.compile(r"[\w-]+\([^)]*\)|\S+")


class _Line(NamedTuple):
    colour: str
    style: str
    width: int

    def css(self, prefix: str) -> str:
        return f"{prefix}-color:{self.colour};{prefix}-style:{self.style};{prefix}-width:{self.width}px"


_SHADOW = _Line("#e5e5e5", "solid", 1)  # stands for the shadow that alone showed a card's edge


def may_be_box(node: Element) -> bool:
    """A quote looks as the theme has it, unless its text was coloured to suit a dark background."""
    if node.tag == "blockquote":
        return is_dark(background_colour(node) or "#ffffff")
    return node.tag in _BOX_TAGS and bool(node.get("style"))


def background_colour(node: Element, behind: str = "") -> str:
    return background_of(style_of(node), behind) or attribute_colour(node.get("bgcolor", ""))


def box_style(node: Element, background: str, backdrop: str) -> str:
    """The style that makes this element a box, or empty if it is none."""
    return _box_style(node.tag == "p", node.get("style", ""), background, backdrop)


def boxed(node: Element, style: str, look: Look, flatten: Flatten) -> list[Element]:
    """A box around nothing but code was a highlighter's, and a code block has its own."""
    backdrop = declarations(style).get("background-color", look.backdrop)
    blocks = trimmed(flatten(node, look._replace(backdrop=backdrop)))
    needs_box = style and any(block.tag != "pre" for block in blocks)
    return [make("div", *blocks, role=Role.BOX, style=style)] if needs_box else blocks


@lru_cache(maxsize=1024)
def _box_style(is_paragraph: bool, css: str, background: str, backdrop: str) -> str:
    style = declarations(css)
    border, padded = _border(style), is_padded(style)
    is_residue = background and is_paper(background) and not padded and not (backdrop and is_dark(backdrop))
    is_faint = not background or background == (backdrop or "#ffffff") or is_residue
    is_raised_card = padded and "border-radius" in style and hex_colour(style.get("box-shadow", ""))
    if is_faint and is_raised_card and not border:
        border = _SHADOW.css("border")
    # A paragraph with only a background is a highlighted line.
    if not border and (is_faint or (is_paragraph and not padded)):
        return ""
    radius = round(min(map(pixels, style.get("border-radius", "0").split())))
    corners = f"border-radius:{radius}px" if radius else ""
    fill = "" if is_faint else f"background-color:{background}"
    return ";".join(filter(None, (border, corners, fill)))


def _border(style: Mapping[str, str]) -> str:
    """A frame, or a bar down the left. Other lines only part the sections of a pasted page."""
    top, right, bottom, left = map(_line, _sides(style))
    if top and right and bottom and left:
        return top.css("border")
    return left.css("border-left") if left and left.width > 1 else ""


def _sides(style: Mapping[str, str]) -> list[dict[str, str]]:
    """Each side's `width`, `style` and `color`, however the shorthands spell them."""
    sides: dict[str, dict[str, str]] = {side: {} for side in SIDES}
    for name, value in style.items():
        if not (match := _BORDER_PROPERTY.fullmatch(name)):
            continue
        named_side, part = match.groups()
        values = _VALUE.findall(value)[:4]
        for side, index in zip(SIDES, SPREAD[len(values)], strict=True):
            if named_side in (None, side):
                sides[side] = sides[side] | {part: values[index]} if part else _shorthand(values)
    return list(sides.values())


def _shorthand(values: list[str]) -> dict[str, str]:
    def part(value: str) -> str:
        if value in _LINE_STYLES:
            return "style"
        return "width" if value[0] in "0123456789." or value in ("thin", "medium", "thick") else "color"

    return {part(value): value for value in values}


def _line(side: Mapping[str, str]) -> _Line | None:
    width = 1 if side.get("width", "thin").isalpha() else pixels(side["width"], relative_to=16)
    colour = hex_colour(side.get("color", "")) or "#cccccc"
    if (
        side.get("style") not in _VISIBLE_LINES
        or not width
        or is_clear(side.get("color", ""))
        or colour == "#ffffff"
    ):
        return None
    return _Line(colour, side["style"], max(round(width), 1))
