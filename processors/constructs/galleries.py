"""Slide shows, and the grids that a backup flattens into figures that touch, become galleries."""

from itertools import groupby

from processors.constructs.pictures import take_caption
from processors.document import Document
from processors.dom.css import percent, style_of
from processors.dom.query import Element, role_of, text_of, with_class, with_role
from processors.dom.tree import make, remove
from processors.marks import ALIGN, Role

_FULL_ROW = 90  # per cent; the gaps take the rest
_MAX_COLUMNS = 8


def remove_slide_controls(document: Document) -> None:
    for show in with_class(document.root, "imageslideblock"):
        for control in [*show.iter("button"), *with_class(show, "mark")]:
            remove(control)
        for slide in show.iterdescendants():
            slide.attrib.pop("style", None)  # all but one may be hidden


def form_galleries(document: Document) -> None:
    runs: list[list[tuple[Element, Element]]] = []
    for frame in [figure for figure in document.root.iter("figure") if role_of(figure) is None]:
        pictures = with_role(frame, "figure", Role.IMAGE)
        if not pictures or not _holds_only(frame, pictures):
            continue
        if len(pictures) > 1:
            _place(frame, pictures, take_caption(frame), _columns_for(len(pictures)))
        elif runs and (before := runs[-1][-1][0]).getnext() is frame and not before.tail:
            runs[-1].append((frame, pictures[0]))
        else:
            runs.append([(frame, pictures[0])])
    for run in runs:
        if len(run) > 1:
            _arrange(run)


def _holds_only(frame: Element, pictures: list[Element]) -> bool:
    """Moving the pictures out of a frame with anything else in it would change the order."""
    parts = [*pictures, *frame.findall("figcaption")]
    has_other_text = len("".join(text_of(frame).split())) > sum(
        len("".join(text_of(p).split())) for p in parts
    )
    return not has_other_text and len(frame.findall(".//figure")) == len(pictures)


def _arrange(run: list[tuple[Element, Element]]) -> None:
    for kind, group in groupby(run, key=lambda pair: _kind(*pair)):
        members = list(group)
        if kind == "alone" or len(members) == 1:
            continue
        rows = _rows(members) if kind == "grid" else [members]
        # Every picture of a grid repeats the grid's caption, which belongs under its last row.
        shared = [_shared_caption([picture for _, picture in row]) for row in rows]
        for row, caption, following in zip(rows, shared, [*shared[1:], ""], strict=True):
            pictures = [picture for _, picture in row]
            if len(pictures) == 1 and caption != following:
                continue
            captions = [each for picture in pictures for each in take_caption(picture)] if caption else []
            columns = len(row) if kind == "grid" else _columns_for(len(row))
            if len(pictures) > 1:
                _place(row[0][0], pictures, captions[:1] if caption != following else [], columns)


def _kind(frame: Element, picture: Element) -> str:
    if _share(frame):
        return "grid"
    is_sized = any(image.get("width") for image in picture.iter("img"))
    return "alone" if is_sized or picture.get(ALIGN) in ("left", "right") else "plain"


def _share(frame: Element) -> float:
    return percent(style_of(frame).get("width", ""))


def _rows(members: list[tuple[Element, Element]]) -> list[list[tuple[Element, Element]]]:
    rows: list[list[tuple[Element, Element]]] = []
    filled = float(_FULL_ROW)
    for frame, picture in members:
        if filled >= _FULL_ROW and (not rows or filled + _share(frame) > 100.5):
            rows.append([])
            filled = 0
        rows[-1].append((frame, picture))
        filled += _share(frame)
    return rows


def _shared_caption(pictures: list[Element]) -> str:
    captions = {text_of(picture) for picture in pictures}
    return captions.pop() if len(captions) == 1 else ""


def _columns_for(count: int) -> int:
    return 2 if count in (2, 4) else min(count, 3)


def _place(frame: Element, pictures: list[Element], caption: list[Element], columns: int) -> None:
    for picture in pictures:
        picture.attrib.pop(ALIGN, None)
        for image in picture.iter("img"):
            image.attrib.pop("width", None)
    columns = min(columns, _MAX_COLUMNS)
    frame.insert(0, make("figure", *pictures, *caption, role=Role.GALLERY, detail=str(columns)))
