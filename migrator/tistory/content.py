"""A post's body, from the backup or from a live page, cut down to what a reader gets."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Self

from bs4 import BeautifulSoup, ParserRejectedMarkup
from bs4.element import NavigableString, PageElement, Tag
from lxml import etree

from processors.dom.parsing import TooDeepError, parse_page

_NOT_TEXT = ("script", "style", "template", "noscript")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# Tistory draws these itself, and need not draw them in a backup as it does on a page.
_FURNITURE = (
    ".btn-toggle-moreless, .txt_fold, .fileblock .size, .imageslideblock .btn, .imageslideblock .mark, "
    ".imageslideblock button, .og-image, .revenue_unit_wrap"
)
_OLD_CODES = re.compile(r"\[##_.{0,2000}?_##\]|\[#M_.{0,200}?\|.{0,200}?\||_M#\]|\[/?footnote\]", re.DOTALL)
_SKIN_PICTURE = re.compile(r"/(tistory_admin|skin|static)/")
# Tistory draws an uploaded picture in one of several boxes, or bare with its file's name. An ad or a
# stand-in for a locked picture has neither.
_UPLOAD_BOX = re.compile(r"image(grid|slide)?block")
_UPLOAD_ATTRIBUTES = ("filename", "filemime", "data-origin-width")
_PLAYERS = ("iframe", "video", "audio", "embed", "object")


@dataclass(frozen=True)
class Content:
    lines: tuple[str, ...]
    """Each run of text, as `letters` spells it."""
    pictures: tuple[str, ...]
    media: Counter[str]

    @classmethod
    def of_backup(cls, body: str) -> Self:
        soup = soup_of(f"<div>{body}")
        _drop([*soup.find_all(_is_unseen), *soup.select(_FURNITURE)])
        _drop(list(filter(_repeats_grid_caption, soup.find_all("figcaption"))))
        return cls._of(soup.descendants)

    @classmethod
    def of_page(cls, soup: BeautifulSoup) -> Self | None:
        """None if the page has no post body. Takes the scripts out of `soup`."""
        _drop(soup.find_all(_is_unseen))
        bodies = soup.select(".contents_style, .tt_article_useless_p_margin")
        if not bodies:
            return None
        # A stray `</div>` in a post closes its box early. The button bar still marks where the post ends.
        if bar := bodies[0].find_next(class_="container_postbtn"):
            return cls._of(takewhile(lambda node: node is not bar, bodies[0].next_elements))
        return cls._of(_outermost_descendants(bodies))

    @classmethod
    def _of(cls, nodes: Iterable[PageElement]) -> Self:
        lines: list[str] = []
        pictures, media = [], Counter[str]()
        for node in nodes:
            if type(node) is NavigableString:  # its subclasses are comments and the like
                lines += map(letters, _OLD_CODES.split(node))
            elif isinstance(node, Tag) and node.name in _PLAYERS:
                media["player"] += 1
            elif isinstance(node, Tag) and node.name == "img":
                source = str(node.get("src") or "")
                if source and not _SKIN_PICTURE.search(source):
                    pictures.append(source)
                    media.update(["picture", "upload"] if _is_upload(node) else ["picture"])
        return cls(tuple(filter(None, lines)), tuple(pictures), media)


def soup_of(markup: str) -> BeautifulSoup:
    """From the tree that a browser would build, since Beautiful Soup's parsers differ between systems."""
    try:
        root = parse_page(markup)
    except TooDeepError as error:
        raise ParserRejectedMarkup(error) from error
    soup = BeautifulSoup("", "html.parser")
    for event, node in etree.iterwalk(root, ("start", "end")):
        if event == "start":
            soup.handle_starttag(str(node.tag), None, None, dict(node.attrib))
        else:
            soup.handle_endtag(str(node.tag))
        if text := node.text if event == "start" else node.tail:
            soup.handle_data(text)
    return soup


def letters(text: str) -> str:
    """Without spaces, punctuation or invisible characters, which pages and editors change freely."""
    composed = unicodedata.normalize("NFC", text).casefold()
    return "".join(character for character in composed if unicodedata.category(character)[0] in "LNS")


def _is_upload(picture: Tag) -> bool:
    is_boxed = picture.find_parent("figure") or picture.find_parent(class_=_UPLOAD_BOX)
    return bool(is_boxed) or any(map(picture.has_attr, _UPLOAD_ATTRIBUTES))


def _repeats_grid_caption(caption: Tag) -> bool:
    """A reader sees a grid's caption once, while a backup writes it under each picture."""
    neighbour = caption.parent.previous_sibling if caption.parent else None
    if not isinstance(neighbour, Tag) or neighbour.name != "figure" or not neighbour.figcaption:
        return False
    return neighbour.figcaption.get_text() == caption.get_text()


def _is_unseen(tag: Tag) -> bool:
    is_hidden = tag.has_attr("hidden") or _NOT_DISPLAYED.search(str(tag.get("style", "")))
    is_fold = "moreless" in str(tag.get("class", ""))  # which any reader can open
    return tag.name in _NOT_TEXT or bool(is_hidden and not is_fold)


def _drop(elements: Iterable[Tag]) -> None:
    for element in elements:
        element.extract()


def _outermost_descendants(boxes: list[Tag]) -> Iterator[PageElement]:
    identities = set(map(id, boxes))
    for box in boxes:
        if identities.isdisjoint(map(id, box.parents)):
            yield from box.descendants
