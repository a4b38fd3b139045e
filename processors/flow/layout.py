"""Blocks keep no layout, so words that only a layout kept apart get a space or a line break between them."""

from collections.abc import Mapping
from functools import lru_cache

from processors.dom.css import SIDES, SPREAD, declarations, pixels
from processors.flow.look import NORMAL_SIZE

SPACE, LINE_BREAK = " ", "\n"

_OWN_LINE = ("block", "flex", "grid", "list-item", "table", "table-row", "flow-root")
_SET_APART = ("button", "rt")
# They are padded to look like keys or labels, and a Korean particle follows them with no space.
_PADDED_WORDS = ("code", "kbd", "mark", "samp", "tt")
_LEAST_GAP = {"margin": 4, "padding": 8}  # pixels


@lru_cache(maxsize=4096)
def gaps_around(tag: str, css: str, parent_css: str) -> tuple[str, str]:
    """What stands for the layout before and after an inline element: SPACE, LINE_BREAK or nothing."""
    style, parent = declarations(css), declarations(parent_css)
    display, arrangement = style.get("display", ""), parent.get("display", "")
    if "flex" in arrangement or "grid" in arrangement:
        direction = parent.get("flex-direction") or parent.get("flex-flow", "")
        is_column = "column" in direction if "flex" in arrangement else "grid-template-columns" not in parent
        return (LINE_BREAK, LINE_BREAK) if is_column else (SPACE, SPACE)
    is_placed = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
    is_sized = display.startswith("inline-") and ("width" in style or "min-width" in style)
    if is_placed or is_sized or display == "table-cell" or tag in _SET_APART:
        return SPACE, SPACE
    if display in _OWN_LINE:
        return LINE_BREAK, LINE_BREAK
    if tag in _PADDED_WORDS:
        return "", ""
    return SPACE * _has_gap(style, "left"), SPACE * _has_gap(style, "right")


def _has_gap(style: Mapping[str, str], side: str) -> bool:
    for name, least in _LEAST_GAP.items():
        values = style.get(name, "0").split()[:4]
        length = style.get(f"{name}-{side}") or values[SPREAD[len(values)][SIDES.index(side)]]
        if pixels(length, relative_to=NORMAL_SIZE) >= least:
            return True
    return False
