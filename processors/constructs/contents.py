"""A skin's script filled an empty element with a table of contents. It becomes a list of linked headings."""

import re
from collections import Counter
from urllib.parse import unquote

from processors.document import Document
from processors.dom.query import HEADINGS, LISTS, Element, role_of, select, text_of, values_of
from processors.dom.tree import make, remove
from processors.marks import DETAIL, Role

_HOLDERS = (*LISTS, "div", "nav", "aside", "section", "details", "p")
_QUICK_LOOK = re.compile("toc|table.?of")
_NAME = re.compile(r"(?<![a-z])(?:toc(?:bot|list|box|wrap|container)?|table.?of.?contents?)(?![a-z])")
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_ITS_TRIMMINGS = re.compile("title|head|label|toggle|icon|btn|button")
_LONGEST_LABEL = 30
CONTENTS_LABEL = re.compile(
    r"\W*(?:(?:이 )?(?:글|본문|포스팅)의? )?"
    r"(?:(?:목\s*차|차\s*례|(?:table of )?contents?|index|toc)\W*){1,2}",
    re.I,
)
_NOT_TEXT = ".//img | .//iframe | .//figure | .//pre | .//a[@href]"
_USUAL_LEVELS = "h2,h3,h4"


def mark_contents(document: Document) -> None:
    """Only the first such place, as with the skins' scripts."""
    root = document.root
    names = " ".join([*values_of(root, "id"), *values_of(root, "class")]).lower()
    if not (_QUICK_LOOK.search(names) or values_of(root, "data-toc")):
        return
    frame = next(filter(_awaits_contents, root.iter(*_HOLDERS)), None)
    if frame is None:
        return
    levels = frame.xpath("string(descendant-or-self::*/@data-toc-headings)") or _USUAL_LEVELS
    # The editor may have dropped the empty list from beneath its label.
    if (place := next((node for node in frame.iter(*LISTS) if not text_of(node)), frame)).tag in LISTS:
        place.tag, place[:] = "div", []
    place.append(make("div", role=Role.CONTENTS, detail=levels))


def fill_contents(document: Document) -> None:
    root = document.root
    for place in [node for node in root.iter("div") if role_of(node) is Role.CONTENTS]:
        headings = _headings(root, place.attrib.pop(DETAIL))
        if not headings or _has_handwritten_contents(root, headings):
            remove(place)
            _remove_lone_label(root)
            continue
        _give_anchors(document, headings)
        place.tag = "ul"
        _list(place, headings)


def _remove_lone_label(root: Element) -> None:
    """A post that has only the skin's label is empty, and must be seen to be."""
    text = text_of(root)
    if len(text) <= _LONGEST_LABEL and CONTENTS_LABEL.fullmatch(text) and not select(root, _NOT_TEXT):
        root.clear()


def _awaits_contents(node: Element) -> bool:
    if not _is_named_for_contents(node) or next(node.iter("img", "iframe"), None) is not None:
        return False
    text = text_of(node)
    if node.tag in LISTS:
        return not text
    if node.tag == "p" and (text or re.search(r"\d", f"{node.get('id')} {node.get('class')}")):
        return False  # a label, a line of Word's own table, or a section's anchor
    is_part_of_a_written_one = any(
        frame.find(".//a") is not None or frame.find(".//li") is not None
        for frame in filter(_is_named_for_contents, node.iterancestors())
    )
    return (
        not text or bool(CONTENTS_LABEL.fullmatch(text[:100])) or _labels_an_empty_list(node, text)
    ) and not is_part_of_a_written_one


def _labels_an_empty_list(frame: Element, text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and [text_of(each) for each in frame.iter(*LISTS)] == [""]


def _is_named_for_contents(node: Element) -> bool:
    names = _CAMEL_HUMP.sub("-", f"{node.get('id', '')} {node.get('class', '')}").lower()
    return "data-toc" in node.attrib or bool(_NAME.search(names) and not _ITS_TRIMMINGS.search(names))


def _headings(root: Element, levels: str) -> list[Element]:
    titled = [
        node for node in root.iter(*HEADINGS) if (text := _title(node)) and not CONTENTS_LABEL.fullmatch(text)
    ]
    return [node for node in titled if str(node.tag) in levels.lower()] or titled


def _title(heading: Element) -> str:
    """Without the numbers of footnotes."""
    parts = heading.xpath("descendant::text()[not(parent::sup/parent::a)] | descendant::br")
    return " ".join("".join(part if isinstance(part, str) else " " for part in parts).split())


def _has_handwritten_contents(root: Element, headings: list[Element]) -> bool:
    """Then the empty element was only an anchor or a frame for it."""
    targets = {unquote(link.get("href", "")[1:]) for link in select(root, ".//a[starts-with(@href, '#')]")}
    return sum(heading.get("id") in targets for heading in headings) > len(headings) / 2


def _give_anchors(document: Document, headings: list[Element]) -> None:
    uses: Counter[str | None] = Counter(document.root.xpath("descendant::*/@id"))
    for count, heading in enumerate(headings, 1):
        if uses[heading.get("id")] != 1:
            # An archive page shows several posts, so the id holds the post's number.
            heading.set("id", f"toc-{document.number}-{count}")


def _list(top: Element, headings: list[Element]) -> None:
    open_items: list[tuple[str, Element]] = []
    for heading in headings:
        level = str(heading.tag)
        while open_items and open_items[-1][0] >= level:
            open_items.pop()
        item = make("li", make("a", _title(heading), href=f"#{heading.get('id')}"))
        (_sublist(open_items[-1][1]) if open_items else top).append(item)
        open_items.append((level, item))


def _sublist(item: Element) -> Element:
    if item[-1].tag != "ul":
        item.append(make("ul"))
    return item[-1]
