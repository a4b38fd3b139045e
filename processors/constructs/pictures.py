"""Each picture becomes a figure with its own link, caption, width and alignment.

Slide shows, and the grids that a backup flattens into figures that touch, become galleries.
"""

from itertools import groupby

from processors.document import Document
from processors.dom import urls
from processors.dom.css import percent, pixels, size_of, style_of
from processors.dom.query import (
    Element,
    classes,
    has_picture,
    is_in,
    role_of,
    select,
    text_of,
    with_class,
    with_role,
)
from processors.dom.tree import copy_attributes, make, move_content, remove, replace
from processors.marks import ALIGN, FILE, FLUSH_RIGHT, Role

_ICON_SIZE = 32
_ORNAMENT_SIZE = 64
_DIMENSIONS = ("width", "height")
_INLINE_HOSTS = ("latex.codecogs.com", "img.shields.io", "s.w.org", "wikimedia.org/api/rest_v1/media/math")
_INLINE_CLASSES = {"emoji", "wp-smiley", "txc-formula", "txc-emo", "tex"}
_FLOATS = ("left", "right")
_FLOAT_CLASSES = {"floatLeft": "left", "floatRight": "right", "alignleft": "left", "alignright": "right"}
_CENTRED_CLASSES = {"alignCenter", "widthContent", "aligncenter"}
_FRAME_CLASSES = {"imageblock", "wp-caption"}

_FULL_ROW = 90  # per cent; the gaps take the rest
_MAX_COLUMNS = 8


def convert_pictures(document: Document) -> None:
    names = []
    for picture in list(document.root.iter("img")):
        if role_of(picture) is None and not is_in(picture, Role.ORIGINAL):
            frame = next(filter(_is_frame, picture.iterancestors()), None)
            is_inline = frame is None and _is_part_of_the_text(picture)
            if (name := picture.get(FILE)) and not (is_inline or _is_ornament(picture, frame)):
                names.append(name)
            replace(picture, _clean(picture, frame) if is_inline else _figure(picture, frame))
    document.pictures[:] = dict.fromkeys(names)


def _clean(picture: Element, frame: Element | None) -> Element:
    return copy_attributes(picture, make("img", width=_width(picture, frame)), "src", "alt", FILE)


def _width(picture: Element, frame: Element | None) -> str:
    """Pixels or a percentage. A picture that fills its column needs none."""
    if width := size_of(picture, "width") or (size_of(frame, "width") if frame is not None else 0):
        return str(width)
    share = round(percent(style_of(picture).get("width") or picture.get("width", "")))
    return f"{share}%" if frame is None and 0 < share < 100 else ""


def _figure(picture: Element, frame: Element | None) -> Element:
    figure = make("figure", _linked(_clean(picture, frame), picture), role=Role.IMAGE)
    if align := _alignment(picture, frame):
        figure.set(ALIGN, align)
    if frame is not None and not select(frame, "descendant::img[2]"):
        figure.extend(_take_caption(frame))
    return figure


def _take_caption(frame: Element) -> list[Element]:
    """The frame's caption as a `figcaption`, taken out of it, if it has one."""
    found = frame.findall("figcaption") or with_class(frame, "cap1", "cap2", "wp-caption-text")
    captions = [caption for caption in found if not has_picture(caption)][:1]
    for caption in captions:
        remove(caption)
    return [move_content(caption, make("figcaption")) for caption in captions]


def _is_frame(node: Element) -> bool:
    if node.tag == "td":  # the old editor set two or three captioned pictures in a table
        return bool(select(node, "self::*[*[@class='cap1' or @class='cap2']]"))
    return node.tag == "figure" or not _FRAME_CLASSES.isdisjoint(classes(node))


def _is_part_of_the_text(picture: Element) -> bool:
    size = size_of(picture, "height") or size_of(picture, "width")
    is_symbol = _INLINE_CLASSES.intersection(classes(picture)) or urls.is_on(
        picture.get("src", ""), _INLINE_HOSTS
    )
    return bool(is_symbol) or 0 < size <= _ICON_SIZE


def _is_ornament(picture: Element, frame: Element | None) -> bool:
    """An emoticon, an icon or a divider: a block of its own, but not what the post is about."""
    if frame is not None and frame.get("data-ke-type") == "emoticon":
        return True
    sizes = [pixels(picture.get(f"data-origin-{side}", "")) or size_of(picture, side) for side in _DIMENSIONS]
    return any(0 < size <= _ORNAMENT_SIZE for size in sizes)


def _linked(clean: Element, picture: Element) -> Element:
    for link in picture.iterancestors("a"):
        if link.get("href") or link.get(FILE):
            return copy_attributes(link, make("a", clean), "href", "target", "rel", FILE)
    return clean


def _alignment(picture: Element, frame: Element | None) -> str:
    for node in (picture,) if frame is None else (frame, picture):
        names = [*classes(node), node.get("data-ke-style", ""), node.get("data-ke-align", "")]
        style = style_of(node)
        sides = [*map(_FLOAT_CLASSES.get, names), style.get("float"), picture.get("align", "").lower()]
        if side := next((side for side in sides if side in _FLOATS), None):
            return side
        margin = style.get("margin", style.get("margin-left", ""))
        if _CENTRED_CLASSES.intersection(names) or "auto" in margin:
            return "center"
        if "alignRight" in names:
            return FLUSH_RIGHT
    return _paragraph_float(picture if frame is None else frame)


def _paragraph_float(node: Element) -> str:
    """The old editor floats the paragraph that holds the picture."""
    parent = node.getparent()
    side = style_of(parent).get("float", "") if parent is not None and parent.tag == "p" else ""
    return side if side in _FLOATS else ""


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
            _place(frame, pictures, _take_caption(frame), _columns_for(len(pictures)))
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
            captions = [each for picture in pictures for each in _take_caption(picture)] if caption else []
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
