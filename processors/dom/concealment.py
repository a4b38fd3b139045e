"""The ways in which CSS keeps something from being seen."""

import re
from collections.abc import Mapping

from processors.dom.colours import is_clear, paints_text
from processors.dom.css import pixels

_FAR_OFF = re.compile(r"-(?:\d{4,}|999)(?:px|pt)|-\d{3,}r?em")
_ZERO = re.compile(r"(?:0+\.?0*|\.0+)[a-z%]*")
_CLIPPED_AWAY = re.compile(r"rect\((?:\s*[01](?:px)?[\s,]*){4}\)|inset\((?:50|100)%\)")

INHERITED = ("visibility", "font-size", "color", "text-indent")
"""The hiding properties that an element inside can set otherwise."""


def hiding_properties(style: Mapping[str, str]) -> list[str]:
    """The properties by which this style hides an element or its text."""
    return [name for name, value in style.items() if _hides(name, value, style)]


def _hides(name: str, value: str, style: Mapping[str, str]) -> bool:
    match name:
        case "display":
            return value == "none"
        case "visibility":
            return value in ("hidden", "collapse") and not _is_animated(style)
        case "opacity" | "font-size":
            return bool(_ZERO.fullmatch(value)) and not _is_animated(style)
        case "color":
            is_outlined = any(each.startswith(("text-shadow", "-webkit-text-stroke")) for each in style)
            return is_clear(value) and not (is_outlined or paints_text(style))
        case "text-indent" | "margin-left":
            return bool(_FAR_OFF.fullmatch(value))
        case "left" | "top":
            return style.get("position", "static") != "static" and bool(_FAR_OFF.fullmatch(value))
        case "clip" | "clip-path":
            return bool(_CLIPPED_AWAY.fullmatch(value))
        case "width" | "height" | "max-height":
            return (value == "1px" or bool(_ZERO.fullmatch(value))) and _cuts_off(style)
    return False


def _is_animated(style: Mapping[str, str]) -> bool:
    return style.get("animation", style.get("animation-name", "none")) != "none"


def _cuts_off(style: Mapping[str, str]) -> bool:
    """A frame that keeps a video's proportions has no height either, only padding."""
    padding = " ".join(style.get(name, "") for name in ("padding-top", "padding-bottom"))
    is_padded = "(" in padding or any(pixels(length, relative_to=100) for length in padding.split())
    is_box = style.get("display") != "inline" and "%" not in style.get("padding", "")
    return style.get("overflow", style.get("overflow-y")) in ("hidden", "clip") and is_box and not is_padded
