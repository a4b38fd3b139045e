"""Blocks keep no layout, so words that only a layout kept apart get a space or a line break between them."""

from collections.abc import Mapping
from functools import lru_cache

from processors.dom.css import SIDES, SPREAD, declarations, is_padded, pixels, style_of
from processors.dom.query import Element, role_of, text_of
from processors.flow.look import BLOCK_TAGS, NORMAL_SIZE

SPACE, LINE_BREAK = " ", "\n"

_OWN_LINE = ("block", "flex", "grid", "list-item", "table", "table-row", "flow-root")
_SET_APART = ("button", "rt")
# They are padded to look like keys or labels, and a Korean particle follows them with no space.
_PADDED_WORDS = ("code", "kbd", "mark", "samp", "tt")
_LEAST_GAP = {"margin": 4, "padding": 8}  # pixels
_LONGEST_LABEL = 20


def keep_row_on_one_line(row: Element) -> None:
    """A flex row of a number or a label and one piece of text is a line, even if its parts are `div`s."""
    style = style_of(row)
    if "flex" not in style.get("display", "") or _is_column(style) or len(row) < 2:
        return
    is_only_text = all(
        role_of(part) is None
        and not is_padded(style_of(part))
        and next(part.iterdescendants(*BLOCK_TAGS), None) is None
        for part in row
    )
    if is_only_text and sum(len(text_of(part)) > _LONGEST_LABEL for part in row) <= 1:
        for part in list(row.iterchildren("div", "p")):
            part.tag = "span"


@lru_cache(maxsize=4096)
def gaps_around(tag: str, css: str, parent_css: str) -> tuple[str, str]:
    """What stands for the layout before and after an inline element: SPACE, LINE_BREAK or nothing."""
    style, parent = declarations(css), declarations(parent_css)
    display, arrangement = style.get("display", ""), parent.get("display", "")
    if "flex" in arrangement or "grid" in arrangement:
        return (LINE_BREAK, LINE_BREAK) if _is_column(parent) else (SPACE, SPACE)
    is_placed = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
    is_sized = display.startswith("inline-") and ("width" in style or "min-width" in style)
    if is_placed or is_sized or display == "table-cell" or tag in _SET_APART:
        return SPACE, SPACE
    if display in _OWN_LINE:
        return LINE_BREAK, LINE_BREAK
    if tag in _PADDED_WORDS:
        return "", ""
    return SPACE * _has_gap(style, "left"), SPACE * _has_gap(style, "right")


def _is_column(style: Mapping[str, str]) -> bool:
    if "grid" in style["display"]:
        return "grid-template-columns" not in style
    return "column" in (style.get("flex-direction") or style.get("flex-flow", ""))


def _has_gap(style: Mapping[str, str], side: str) -> bool:
    for name, least in _LEAST_GAP.items():
        values = style.get(name, "0").split()[:4]
        length = style.get(f"{name}-{side}") or values[SPREAD[len(values)][SIDES.index(side)]]
        if pixels(length, relative_to=NORMAL_SIZE) >= least:
            return True
    return False
