"""The ways in which CSS keeps something from being seen."""

import re
from collections.abc import Mapping

from processors.dom.colours import is_clear, paints_text
from processors.dom.css import pixels

_FAR = r"(?:(?:\d{4,}|999)(?:px|pt)|\d{3,}r?em)"
_FAR_OFF = re.compile(f"-{_FAR}")
_TRANSFORMED_AWAY = re.compile(rf"scale[xy]?\(0[,)]|translate[xy]?\(-{_FAR}")
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)[a-z%]*")
_CLIPPED_AWAY = re.compile(r"rect\((?:\s*[01](?:px)?[\s,]*){4}\)|inset\((?:50|100)%\)")
_GROWS = {"flex", "flex-grow", "min-width", "min-height"}

INHERITED = ("visibility", "font-size", "color", "text-indent")
"""The hiding properties that an element inside can set otherwise."""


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
            return (value in ("1px", "1pt") or bool(_ZERO.fullmatch(value))) and not _is_animated(style)
        case "transform":
            return (
                bool(_TRANSFORMED_AWAY.search(value))
                and "transition" not in style
                and not _is_animated(style)
            )
        case "color":
            return is_clear(value) and not colours_letters_otherwise(style)
        case "text-indent" | "margin-left":
            return bool(_FAR_OFF.fullmatch(value)) and "padding-left" not in style
        case "left" | "top":
            return style.get("position", "static") != "static" and bool(_FAR_OFF.fullmatch(value))
        case "clip" | "clip-path":
            return bool(_CLIPPED_AWAY.fullmatch(value))
        case "width" | "height" | "max-height":
            return (value == "1px" or bool(_ZERO.fullmatch(value))) and _cuts_off(style)
    return False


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
