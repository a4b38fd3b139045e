"""Reads `style` attributes."""

import re
from collections.abc import Mapping
from functools import lru_cache

from processors.dom.query import Element

SIDES = ("top", "right", "bottom", "left")
SPREAD = {1: (0, 0, 0, 0), 2: (0, 1, 0, 1), 3: (0, 1, 2, 1), 4: (0, 1, 2, 3)}
"""Which of a shorthand's one to four values belongs to each side."""

_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?|\.\d+)\s*([a-z%]*)")
_PIXELS_IN = {"": 1.0, "px": 1.0, "pt": 4 / 3, "rem": 16.0}
_WHITE_SPACE = {"collapse": "normal", "preserve": "pre-wrap", "preserve-breaks": "pre-line"}


@lru_cache(maxsize=2048)
def declarations(style: str) -> Mapping[str, str]:
    """Each property's last value, all in lower case, in the order in which they take effect."""
    values: dict[str, str] = {}
    for part in style.lower().replace("!important", "").split(";"):
        name, _, value = map(str.strip, part.partition(":"))
        if value:
            for overridden in (
                (name, "background-color", "background-image") if name == "background" else (name,)
            ):
                values.pop(overridden, None)
            values[name] = value
    return values


def style_of(node: Element) -> Mapping[str, str]:
    return declarations(node.get("style", ""))


def pixels(length: str, *, relative_to: float = 0) -> float:
    """0 for what is no length, such as Tistory's `NaN` and `None`."""
    if not (match := _LENGTH.fullmatch(length.strip())):
        return 0
    units = _PIXELS_IN | {"em": relative_to, "%": relative_to / 100}
    return float(match[1]) * units.get(match[2], 0)


def percent(length: str) -> float:
    return pixels(length, relative_to=100) if length.endswith("%") else 0


def is_padded(style: Mapping[str, str]) -> bool:
    """Padding at the left alone is an indent."""
    lengths = f"{style.get('padding', '')} {style.get('padding-top', '')}".split()
    return any(pixels(length, relative_to=16) for length in lengths)


def white_space_of(style: Mapping[str, str]) -> str:
    """Browsers now spell it `white-space-collapse` in what is copied from them."""
    collapse = style.get("white-space-collapse", "")
    return _WHITE_SPACE.get(collapse, collapse) or style.get("white-space", "")


def size_of(node: Element, dimension: str) -> int:
    """The `width` or `height` that the author gave, in pixels, or 0."""
    return round(pixels(style_of(node).get(dimension) or node.get(dimension, "")))
