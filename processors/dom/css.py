"""Reads `style` attributes, and tells the ways in which one keeps something from being seen."""

import re
from collections.abc import Mapping
from functools import lru_cache

from processors.dom.colours import is_clear, paints_text
from processors.dom.query import Element

SIDES = ("top", "right", "bottom", "left")
SPREAD = {1: (0, 0, 0, 0), 2: (0, 1, 0, 1), 3: (0, 1, 2, 1), 4: (0, 1, 2, 3)}
"""Which of a shorthand's one to four values belongs to each side."""

_LENGTH = re.compile(r"(\d{1,5}(?:\.\d+)?|\.\d+)\s*([a-z%]*)")
_PIXELS_IN = {"": 1.0, "px": 1.0, "pt": 4 / 3, "rem": 16.0}
_WHITE_SPACE = {"collapse": "normal", "preserve": "pre-wrap", "preserve-breaks": "pre-line"}

_FAR = r"(?:(?:\d{4,}|999)(?:px|pt)|\d{3,}r?em)"
_FAR_OFF = re.compile(f"-{_FAR}")
_BEYOND_ANY_SCREEN = re.compile(r"-?(?:(?:[5-9]\d{3}|\d{5,})(?:px|pt)|\d{3,}r?em)")
_REACHES_FAR = re.compile(rf"(?<![\d.-]){_FAR}")
_TRANSFORMED_AWAY = re.compile(rf"(?:scale[xy]?|opacity)\(0[,)]|translate[xy]?\(-{_FAR}")
_ZERO = re.compile(r"(?:0+(?:\.0*)?|\.0+)[a-z%]*")
_FAINT = re.compile(r"0*\.0[0-2]\d*|[0-2]%")
_TINY = re.compile(r"(?:1|[01]?\.\d+)p[xt]")
_CLIPPED_AWAY = re.compile(r"rect\((?:\s*[01](?:px)?[\s,]*){4}\)|inset\((?:50|100)%\)")
_GROWS = {"flex", "flex-grow", "min-width", "min-height"}

INHERITED = ("visibility", "font-size", "color", "text-indent")
"""The hiding properties that an element inside can set otherwise."""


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


def hiding_properties(style: Mapping[str, str]) -> list[str]:
    """The properties by which this style hides an element or its text."""
    return [name for name, value in style.items() if _hides(name, value, style)]


def colours_letters_otherwise(style: Mapping[str, str]) -> bool:
    """By a gradient, an outline or a shadow, so that transparent text may still show."""
    is_outlined = any(
        name.startswith(("text-shadow", "-webkit-text-stroke", "-webkit-text-fill")) for name in style
    )
    return is_outlined or paints_text(style) or any("gradient(" in value for value in style.values())


def _hides(name: str, value: str, style: Mapping[str, str]) -> bool:
    match name:
        case "display":
            return value == "none"
        case "visibility" | "content-visibility":
            return value in ("hidden", "collapse") and not _is_animated(style)
        case "opacity" | "font-size":
            too_little = _FAINT if name == "opacity" else _TINY
            return bool(too_little.fullmatch(value) or _ZERO.fullmatch(value)) and not _is_animated(style)
        case "transform" | "filter":
            return (
                bool(_TRANSFORMED_AWAY.search(value))
                and "transition" not in style
                and not _is_animated(style)
            )
        case "color":
            return is_clear(value) and not colours_letters_otherwise(style)
        case "text-indent":
            return bool(_FAR_OFF.fullmatch(value)) and "padding-left" not in style
        case "margin" | "margin-left" | "margin-top" | "left" | "top" | "right":
            applies = name.startswith("margin") or style.get("position", "static") != "static"
            return applies and _moves_away(name, value) and not _reaches_back(style)
        case "clip" | "clip-path":
            applies = name != "clip" or style.get("position") in ("absolute", "fixed")
            return applies and bool(_CLIPPED_AWAY.fullmatch(value))
        case "width" | "height" | "max-width" | "max-height":
            return (value == "1px" or bool(_ZERO.fullmatch(value))) and _cuts_off(style)
    return False


def _moves_away(name: str, value: str) -> bool:
    """What is moved down can be scrolled to, and what is moved right may still be on a wide screen."""
    if name == "margin":
        lengths = value.split()[:4]
        top, _, _, left = (lengths[index] for index in SPREAD[len(lengths)])
        return _moves_away("top", top) or _moves_away("left", left)
    is_before_the_page = name != "right" and _FAR_OFF.fullmatch(value)
    return bool(is_before_the_page or ("top" not in name and _BEYOND_ANY_SCREEN.fullmatch(value)))


def _reaches_back(style: Mapping[str, str]) -> bool:
    """A band across the whole window is pulled far out by its margin, and padded or widened as far."""
    sizes = (value for name, value in style.items() if name.startswith(("padding", "border", "width")))
    return any(map(_REACHES_FAR.search, sizes))


def _is_animated(style: Mapping[str, str]) -> bool:
    is_faded = "opacity" in style.get("transition", "")
    return is_faded or style.get("animation", style.get("animation-name", "none")) != "none"


def _cuts_off(style: Mapping[str, str]) -> bool:
    """A frame that keeps a video's proportions has no height either, only padding."""
    padding = " ".join(style.get(name, "") for name in ("padding-top", "padding-bottom"))
    is_padded = "(" in padding or any(pixels(length, relative_to=100) for length in padding.split())
    may_grow = "%" in style.get("padding", "") or not _GROWS.isdisjoint(style)
    return style.get("overflow", style.get("overflow-y")) in ("hidden", "clip") and not (
        may_grow or is_padded
    )
