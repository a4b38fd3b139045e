"""Blocks keep no layout, so words that only a layout kept apart get a space or a line break between them."""

from collections.abc import Mapping
from functools import lru_cache

from processors.dom.css import SIDES, SPREAD, declarations, is_padded, pixels, style_of
from processors.dom.query import Element, role_of, text_of
from processors.flow.look import BLOCK_TAGS, NORMAL_SIZE

SPACE, LINE_BREAK = " ", "\n"
HALF_SPACE = "half"
"""Too narrow to part words, until it meets another, as between two badges."""

_OWN_LINE = ("block", "flex", "grid", "list-item", "table", "table-row", "flow-root")
# They are padded to look like keys or labels, and a Korean particle follows them with no space.
_PADDED_WORDS = ("code", "kbd", "mark", "samp", "tt")
_LEAST_GAP = {"margin": 4, "padding": 8}  # pixels
_LEAST_HALF_GAP = 3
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
    """What stands for the layout before and after an inline element: one of the three gaps, or nothing."""
    style, parent = declarations(css), declarations(parent_css)
    display, arrangement = style.get("display", ""), parent.get("display", "")
    if "flex" in arrangement or "grid" in arrangement:
        return (LINE_BREAK, LINE_BREAK) if _is_column(parent) else (SPACE, SPACE)
    is_placed = style.get("float") in ("left", "right") or style.get("position") in ("absolute", "fixed")
    is_sized = display.startswith("inline-") and ("width" in style or "min-width" in style)
    if is_placed or is_sized or display == "table-cell" or tag == "button":
        return SPACE, SPACE
    if display in _OWN_LINE:
        return LINE_BREAK, LINE_BREAK
    return _gap(tag, style, "left"), _gap(tag, style, "right")


def runs_on(block: Element) -> bool:
    """Browsers' editors leave such blocks behind where they join two lines."""
    css = block.get("style", "")
    return "inline" in css and block.tag in ("div", "p") and declarations(css).get("display") == "inline"


def _is_column(style: Mapping[str, str]) -> bool:
    if "grid" in style["display"]:
        return "grid-template-columns" not in style
    return "column" in (style.get("flex-direction") or style.get("flex-flow", ""))


def _gap(tag: str, style: Mapping[str, str], side: str) -> str:
    widths = {name: _width(style, name, side) for name in _LEAST_GAP}
    if tag not in _PADDED_WORDS and any(widths[name] >= least for name, least in _LEAST_GAP.items()):
        return SPACE
    return HALF_SPACE if sum(widths.values()) >= _LEAST_HALF_GAP else ""


def _width(style: Mapping[str, str], name: str, side: str) -> float:
    """Of the `margin` or `padding` at the left or right, however it is spelt."""
    end, index = ("start", 0) if side == "left" else ("end", -1)
    around = style.get(name, "0").split()[:4]
    both_ends = style.get(f"{name}-inline", around[SPREAD[len(around)][SIDES.index(side)]]).split()
    length = style.get(f"{name}-{side}") or style.get(f"{name}-inline-{end}") or both_ends[index]
    return pixels(length, relative_to=NORMAL_SIZE)
