"""Reads a table's rows and cells, with the look and background that each inherits."""

import re
from dataclasses import dataclass, replace
from itertools import islice

from processors.dom.colours import is_paper
from processors.dom.query import Element
from processors.dom.tree import make
from processors.flow.boxes import background_colour
from processors.flow.look import Look, look_inside

# Tistory's style sheet, not the post, sets off the first row of these.
_STYLES_WITH_HEADER = {f"style{number}" for number in range(8, 16)}


@dataclass(frozen=True)
class Cell:
    node: Element
    look: Look
    background: str
    is_header: bool

    def span(self, name: str) -> str:
        """`colspan` or `rowspan`, or empty if it is not more than one."""
        value = self.node.get(name, "").strip()
        return value if re.fullmatch("[0-9]{1,4}", value) and int(value) > 1 else ""


Row = list[Cell]


def read_grid(table: Element, look: Look) -> tuple[list[Row], Element]:
    """The rows, and a `div` of what stands outside the cells and so shows above, such as a caption."""
    # A colour behind a whole grid says nothing, but behind a single cell it makes a box.
    is_one_cell = len(list(islice(table.iter("td", "th"), 2))) == 1
    background = background_colour(table, look.backdrop) if is_one_cell else ""
    reader = _Reader()
    reader.read(sorted(table, key=_place), look, background, in_head=False)
    rows = [row for row in reader.rows if row]
    if rows and table.get("data-ke-style") in _STYLES_WITH_HEADER:
        rows[0] = [replace(cell, is_header=True) for cell in rows[0]]
    return rows, reader.outside


class _Reader:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self.outside = make("div")

    def read(self, parts: list[Element], look: Look, background: str, in_head: bool) -> None:
        for part in parts:
            inner = look_inside(part, look)
            colour = background_colour(part, background or look.backdrop) or background
            if part.tag in ("td", "th"):
                colour = "" if colour and is_paper(colour) else colour
                self.rows[-1].append(Cell(part, inner, colour, in_head or part.tag == "th"))
            elif part.tag == "tr":
                self.rows.append([])
                self.read(list(part), inner, colour, in_head)
            elif part.tag in ("thead", "tbody", "tfoot"):
                self.read(list(part), inner, colour, in_head or part.tag == "thead")
            else:
                part.tail = None
                self.outside.append(part)


def _place(part: Element) -> int:
    """The head shows first and the foot last, wherever they are written."""
    return (part.tag == "tfoot") - (part.tag == "thead")
