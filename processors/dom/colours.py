"""Colours in the one spelling that WordPress lets every user save, `#rrggbb`, and which are paste residue."""

import colorsys
import re
from collections.abc import Mapping
from functools import lru_cache

from tinycss2.color4 import parse_color

_TOKEN = re.compile(r"[\w-]+\([^)]*\)?|#?\w+")
_CLEAR = re.compile(r"transparent|#(?:\w{3}0|\w{6}00)|(?:rgb|hsl)a?\((?:[\w.%]+[\s,/]+){3}0(?:\.0+)?%?\s*\)")
_NUMBER = re.compile(r"(\d{1,3}(?:\.\d+)?|\.\d+)(%?)")


@lru_cache(maxsize=1024)
def hex_colour(value: str, behind: str = "") -> str:
    """The first colour in a CSS value as it shows on `behind`, or on white. Empty if it has none."""
    for *channels, alpha in filter(None, map(_read, _TOKEN.findall(value.lower()))):
        if alpha:
            pairs = zip(channels, bytes.fromhex(behind[1:] or "ffffff"), strict=True)
            return (
                "#"
                + bytes(round(255 * (own * alpha + under / 255 * (1 - alpha))) for own, under in pairs).hex()
            )
    return ""


def attribute_colour(value: str) -> str:
    """`color` and `bgcolor` attributes may leave out the `#`."""
    return hex_colour(value) or hex_colour(f"#{value.strip()}")


def background_of(style: Mapping[str, str], behind: str = "") -> str:
    return "" if paints_text(style) else hex_colour(_fill(style), behind)


def text_colour_of(style: Mapping[str, str]) -> str:
    return hex_colour(_fill(style) if paints_text(style) else style.get("color", ""))


def paints_text(style: Mapping[str, str]) -> bool:
    """The background shows only through the letters, as in a gradient heading."""
    clips = (style.get("background-clip"), style.get("-webkit-background-clip"))
    return "text" in clips or style.get("background", "").endswith(" text")


def is_clear(value: str) -> bool:
    return bool(_CLEAR.fullmatch(value))


def is_grey(colour: str) -> bool:
    channels = bytes.fromhex(colour[1:])
    return max(channels) - min(channels) <= 40


def is_ink(colour: str) -> bool:
    """Black or nearly: some other page's ordinary text, which a dark theme would hide."""
    return is_grey(colour) and max(bytes.fromhex(colour[1:])) <= 0x77


def is_pale(colour: str) -> bool:
    """A dark page's ordinary text, which a light theme would hide."""
    return is_grey(colour) and min(bytes.fromhex(colour[1:])) >= 0xCC


def is_dark(colour: str) -> bool:
    return _brightness(colour) < 150


def shows_on(colour: str, background: str) -> bool:
    return abs(_brightness(colour) - _brightness(background)) >= 40


def is_paper(colour: str) -> bool:
    """White or nearly: some other page's background."""
    channels = bytes.fromhex(colour[1:])
    return min(channels) >= 0xF0 and max(channels) - min(channels) <= 8


def _brightness(colour: str) -> float:
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue


def _fill(style: Mapping[str, str]) -> str:
    """A gradient counts as its first colour."""
    values = (style.get(name, "") for name in ("background-color", "background", "background-image"))
    return " ".join(values).replace("gradient(", " ")


def _read(token: str) -> list[float]:
    """Red, green, blue and opacity from 0 to 1, or nothing."""
    if token.startswith(("rgb", "hsl")):
        return _from_function(token)
    colour = None if "(" in token or token == "currentcolor" else parse_color(token)
    return [] if colour is None else list(colour)


def _from_function(token: str) -> list[float]:
    """More forgiving than tinycss2, since pasted colours have variables in them: `rgb(0 0 0 / var(--a))`."""
    is_hsl = token.startswith("hsl")
    scales = (360, 100, 100, 1) if is_hsl else (255, 255, 255, 1)
    parts = [
        min(float(number) / (100 if is_percent else scale), 1)
        for (number, is_percent), scale in zip(_NUMBER.findall(token), scales, strict=False)
    ]
    if len(parts) < 3:
        return []
    channels = list(colorsys.hls_to_rgb(parts[0], parts[2], parts[1])) if is_hsl else parts[:3]
    return [*channels, parts[3] if len(parts) > 3 else 1]
