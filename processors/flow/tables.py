"""A table of data stays a table. One that only lays out its content becomes columns, or just that content."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import count, islice
from math import sqrt

from processors.dom.colours import is_grey, is_pale, is_paper
from processors.dom.query import Element, excerpt, has_content, role_of, text_of, with_role
from processors.dom.tree import make
from processors.flow.as_lines import fill_with_lines, is_empty_line, trimmed
from processors.flow.boxes import background_colour, box_style, boxed
from processors.flow.look import Flatten, Look, look_inside
from processors.flow.paragraphs import TOO_LONG_FOR_A_CELL, lines_of
from processors.marks import ALIGN, Role
from processors.notes import Note, NoteKind

COLOURED_TABLE = NoteKind(
    "CustomHtml",
    'The table that begins "{text}" has coloured cells, which a table block cannot hold, '
    "so it is a Custom HTML block.",
    needs_review=False,
)
TABLE_UNFOLDED = NoteKind(
    "TableUnfolded",
    'The table that begins "{text}" holds code, players or other tables, which a table block cannot. '
    "Its rows became columns of blocks; check how they look.",
)

_MAX_COLUMNS = 6
_MAX_SPAN = 20
_CELL_PADDING = 1.1  # ems
_NEEDS_BLOCKS = (Role.CODE, Role.EMBED, Role.PLAYER, Role.FRAME, Role.CARD, Role.ORIGINAL)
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


def _read_grid(table: Element, look: Look) -> tuple[list[Row], Element]:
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


def convert_table(node: Element, look: Look, flatten: Flatten, note: Callable[[Note], None]) -> list[Element]:
    rows, outside = _read_grid(node, look)
    above = trimmed(flatten(outside, look))
    beginning = excerpt(" ".join(text_of(cell.node) for row in rows[:1] for cell in row[:5]), 40)
    holds_blocks = _holds_blocks(node)
    if holds_blocks and len(rows) > 1 and len(rows[0]) > 1:
        note(TABLE_UNFOLDED(text=beginning))
    if holds_blocks or _is_layout(rows):
        blocks = [block for row in rows for block in _unfold(row, flatten, keeps_empty_cells=len(rows) > 1)]
        return [*above, *blocks]
    figure = _data_table(rows, flatten)
    if role_of(figure) is Role.COLOURED_TABLE:
        note(COLOURED_TABLE(text=beginning))
    return [*above, figure]


def _holds_blocks(table: Element) -> bool:
    parts = table.iterdescendants("table", "pre", "figure", "div")
    return any(part.tag == "table" or role_of(part) in _NEEDS_BLOCKS for part in parts)


def _is_layout(rows: list[Row]) -> bool:
    """One cell is a frame. Pictures, with at most a row of labels, are there to stand side by side."""
    cells = [cell for row in rows for cell in row]
    if len(cells) <= 1 or (len(rows) == 1 and all(map(_is_bare, cells))):
        return True
    others = [cell for cell in cells if not with_role(cell.node, "figure", Role.IMAGE)]
    if len(others) * 2 > len(cells) or any(cell.span("colspan") or cell.span("rowspan") for cell in cells):
        return False
    return len(rows) <= 2 or not any(text_of(cell.node) for cell in others)


def _is_bare(cell: Cell) -> bool:
    """Such as the cells that held ads side by side."""
    return not (cell.background or has_content(cell.node))


def _unfold(row: Row, flatten: Flatten, *, keeps_empty_cells: bool) -> list[Element]:
    contents = [_cell_blocks(cell, flatten) for cell in row]
    filled = list(filter(None, contents))
    shown = contents if keeps_empty_cells else filled
    if len(filled) > 1 and len(shown) <= _MAX_COLUMNS:
        columns = (make("div", *blocks, role=Role.COLUMN) for blocks in shown)
        return [make("div", *columns, role=Role.COLUMNS)]
    return [block for blocks in filled for block in blocks]


def _cell_blocks(cell: Cell, flatten: Flatten) -> list[Element]:
    style = box_style(cell.node, cell.background, cell.look.backdrop)
    formats = cell.look.formats | {"strong"} if cell.is_header else cell.look.formats
    return boxed(cell.node, style, cell.look._replace(formats=formats), flatten)


def _data_table(rows: list[Row], flatten: Flatten) -> Element:
    rows = _with_grey_as_headers(_without_stripes(rows))
    first, *rest = (make("tr", *(_cell(cell, flatten) for cell in row)) for row in rows)
    # A cell cannot reach from the head into the body.
    if rest and all(cell.is_header and not cell.span("rowspan") for cell in rows[0]):
        table = make("table", make("thead", first), make("tbody", *rest))
    else:
        table = make("table", make("tbody", first, *rest))
    is_coloured = any(cell.background for row in rows for cell in row)
    role = Role.COLOURED_TABLE if is_coloured else Role.TABLE
    return make("figure", table, role=role, detail=str(round(_least_width(table))))


def _least_width(table: Element) -> float:
    """In ems, with every column as wide as its widest cell needs."""
    columns: dict[int, float] = defaultdict(float)
    covered_until: dict[int, int] = defaultdict(
        int
    )  # for each column, the first row that no cell reaches into
    for number, row in enumerate(table.iter("tr")):
        free = (column for column in count() if covered_until[column] <= number)
        for cell in row:
            spanned = list(islice(free, min(int(cell.get("colspan", 1)), _MAX_SPAN)))
            share = _cell_width(cell) / len(spanned)
            for column in spanned:
                columns[column] = max(columns[column], share)
                covered_until[column] = number + int(cell.get("rowspan", 1))
    return sum(columns.values())


def _cell_width(cell: Element) -> float:
    """No word is broken, and a long text is not much taller than it is wide."""
    lines = [line.text for line in lines_of(cell)]
    words = [word for line in lines for word in TOO_LONG_FOR_A_CELL.sub(lambda it: it[0][:15], line).split()]
    line, word = (max(map(_ems, texts), default=0) for texts in (lines, words))
    return _CELL_PADDING + min(line, max(word, 1.5 * sqrt(line)))


def _ems(text: str) -> float:
    narrow = len(text.encode("ascii", "ignore"))
    return len(text) - narrow * 0.45


def _without_stripes(rows: list[Row]) -> list[Row]:
    """Pale grey on every other row only guides the eye."""
    shades = [{cell.background for cell in row} for row in rows[1:]]
    for shaded, plain in ((shades[::2], shades[1::2]), (shades[1::2], shades[::2])):
        colours = set().union(*shaded)
        if set().union(*plain) == {""} and len(colours) == 1 and all(c and is_pale(c) for c in colours):
            return [rows[0], *([replace(cell, background="") for cell in row] for row in rows[1:])]
    return rows


def _with_grey_as_headers(rows: list[Row]) -> list[Row]:
    """Grey in the first row and column alone says "header", and a table block can say that too."""
    inner_colours = any(cell.background for row in rows[1:] for cell in row[1:])
    if inner_colours or not all(is_grey(cell.background) for row in rows for cell in row if cell.background):
        return rows
    return [
        [replace(cell, background="", is_header=True) if cell.background else cell for cell in row]
        for row in rows
    ]


def _cell(cell: Cell, flatten: Flatten) -> Element:
    blocks = flatten(cell.node, cell.look._replace(backdrop=cell.background or cell.look.backdrop))
    written = make(
        "th" if cell.is_header else "td",
        style=f"background-color:{cell.background}" if cell.background else "",
        colspan=cell.span("colspan"),
        rowspan=cell.span("rowspan"),
    )
    aligns = {block.get(ALIGN, "") for block in blocks if not is_empty_line(block)}
    if len(aligns) == 1 and (align := aligns.pop()) in ("center", "right"):
        written.set(ALIGN, align)
    return fill_with_lines(written, blocks)
