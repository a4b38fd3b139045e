"""A post's body cut down to what a reader gets, so that a backup's can be compared with a live page's."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from bs4 import BeautifulSoup
from bs4.element import NavigableString, PageElement, Tag
from lxml import etree

from processors.dom.parsing import parse_page

_NOT_TEXT = ("script", "style", "template", "noscript")
_NOT_DISPLAYED = re.compile(r"display\s*:\s*none", re.IGNORECASE)
# Tistory draws these itself, and need not draw them in a backup as it does on a page.
_DRAWN_BY_TISTORY = (
    ".btn-toggle-moreless, .txt_fold, .fileblock .size, .imageslideblock .btn, .imageslideblock .mark, "
    ".imageslideblock button, .og-image, .revenue_unit_wrap, .ad-wp, sup.footnote, a[href^='#footnote_link']"
)
_OLD_CODES = re.compile(r"\[##_.{0,2000}?_##\]|\[#M_.{0,200}?\|.{0,200}?\||_M#\]", re.DOTALL)
_FOOTNOTE = re.compile(r"\[footnote\](.{0,5000}?)\[/footnote\]", re.DOTALL)
_SKIN_PICTURE = re.compile(r"/(tistory_admin|skin|static)/")
# Tistory draws an uploaded picture in one of several boxes, or bare with its file's name. An ad or a
# stand-in for a locked picture has neither.
_UPLOAD_BOX = re.compile(r"image(grid|slide)?block")
_UPLOAD_ATTRIBUTES = ("filename", "filemime", "data-origin-width")
_PLAYERS = ("iframe", "video", "audio", "embed", "object")
# Skins, plugins and adverts come in these. The editor writes paragraphs, or marks its boxes with a type.
_BOXES = ("div", "ins", "aside", "nav", "section", "center", "form")
_LETTERS_A_PICTURE_IS_WORTH = 25


@dataclass(frozen=True)
class Medium:
    """A picture or a player."""

    source: str
    is_player: bool = False
    is_upload: bool = False
    size: tuple[int, int] | None = None
    """Of the uploaded file, where the editor noted it."""

    def may_be(self, saved: "Medium") -> bool:
        """A page has other addresses than a backup, and calls every picture `img.png`."""
        is_same_size = self.size == saved.size or None in (self.size, saved.size)
        return self.is_player == saved.is_player and (self.is_upload or not saved.is_upload) and is_same_size


@dataclass
class _Box:
    """Something that may not be the author's. It holds the items after it, up to the index `end`."""

    end: int = 0


class Content:
    """Raises TooDeepError."""

    def __init__(self, body: str) -> None:
        footnotes = "".join(f"<p>{text}</p>" for text in _FOOTNOTE.findall(body))  # drawn under the post
        self._soup = soup_of(f"<body>{_FOOTNOTE.sub('', body)}{footnotes}")
        for tag in [*self._soup.find_all(_is_unseen), *self._soup.select(_DRAWN_BY_TISTORY)]:
            tag.extract()
        for caption in list(filter(_is_repeated_in_grid, self._soup.find_all("figcaption"))):
            caption.extract()
        self._items = _items_of(self._soup)
        self.media = [item for item in self._items if isinstance(item, Medium)]

    def showing(self, saved: "Content") -> list[Medium] | None:
        """How this page draws each of `saved.media`, or None if it differs by a letter or a picture.

        A box that `saved` lacks as a whole is no difference.
        """
        text = "".join(item for item in saved._items if isinstance(item, str))
        drawn: list[Medium] = []
        boxes: list[tuple[int, int, int]] = []  # where each ends, and how much was matched before it
        index = position = 0
        while index < len(self._items):
            item, index = self._items[index], index + 1
            expected = saved.media[len(drawn) : len(drawn) + 1]
            if isinstance(item, _Box):
                boxes.append((item.end, position, len(drawn)))
            elif isinstance(item, str) and text.startswith(item, position):
                position += len(item)
            elif isinstance(item, Medium) and any(map(item.may_be, expected)):
                drawn.append(item)
            else:
                while boxes and boxes[-1][0] < index:
                    boxes.pop()
                if not boxes:
                    return None
                index, position, count = boxes.pop()
                del drawn[count:]
        return drawn if (position, len(drawn)) == (len(text), len(saved.media)) else None

    def has_lost_most_of(self, saved: "Content") -> bool:
        """Over half is gone, and little or a link has taken its place. A rewritten post has lost nothing."""
        half, kept = _amount(saved._words) / 2, _amount(self._words & saved._words)
        new = _amount(Counter(self._words.keys() - saved._words.keys()))
        return kept < half and (kept + new < half or not self._links <= saved._links)

    @cached_property
    def _words(self) -> Counter[str]:
        """A picture counts as a long word."""
        pictures = ["_" * _LETTERS_A_PICTURE_IS_WORTH for it in self.media if it.is_upload or it.is_player]
        return Counter(re.findall(r"\w+", unicodedata.normalize("NFC", self._soup.get_text(" "))) + pictures)

    @cached_property
    def _links(self) -> set[str]:
        """Written out or behind a text, but not an attachment's, which a page signs."""
        links = (str(link["href"]) for link in self._soup.select("a[href]:not(.fileblock *)"))
        return {*links, *re.findall(r"https?://\S+", self._soup.get_text(" "))}


def soup_of(markup: str) -> BeautifulSoup:
    """From the tree that a browser would build, since Beautiful Soup's parsers differ between systems."""
    soup = BeautifulSoup("", "html.parser")
    for event, node in etree.iterwalk(parse_page(markup), ("start", "end")):
        if event == "start":
            soup.handle_starttag(str(node.tag), None, None, dict(node.attrib))
        else:
            soup.handle_endtag(str(node.tag))
        if text := node.text if event == "start" else node.tail:
            soup.handle_data(text)
    return soup


def letters(text: str) -> str:
    """Without spaces, punctuation or invisible characters, which pages and editors change freely.

    An emoji is a letter, also one too new for this Python to know. So the `?` in its place is a difference.
    """
    kinds = ((character, unicodedata.category(character)) for character in unicodedata.normalize("NFC", text))
    return "".join(character for character, kind in kinds if kind[0] in "LNS" or kind == "Cn")


def _items_of(soup: BeautifulSoup) -> list[str | Medium | _Box]:
    items: list[str | Medium | _Box] = []
    waiting: list[PageElement | _Box] = [soup]
    while waiting:
        node = waiting.pop()
        if isinstance(node, _Box):
            if not _is_lone_symbol(items[-2:], node):
                node.end = len(items)
        elif isinstance(node, Tag):
            if node.name in _BOXES and not node.has_attr("data-ke-type"):
                items.append(box := _Box())
                waiting.append(box)
            items += _medium(node)
            waiting += reversed(node.contents)
        elif type(node) is NavigableString:  # its subclasses are comments and the like
            items += filter(None, map(letters, _OLD_CODES.split(node)))
    return items


def _is_lone_symbol(last_items: list[str | Medium | _Box], box: _Box) -> bool:
    """An emoji in a box of its own is no advert: the backup has a `?` there."""
    first, last = last_items[0], last_items[-1]
    return first is box and isinstance(last, str) and not any(map(str.isalnum, last))


def _medium(tag: Tag) -> Iterator[Medium]:
    source = str(tag.get("src") or "")
    if tag.name in _PLAYERS:
        yield Medium(source, is_player=True)
    elif tag.name == "img" and source and not _SKIN_PICTURE.search(source):
        frame = tag.find_parent("figure") or tag.find_parent(class_=_UPLOAD_BOX)
        is_upload = bool(frame) or any(map(tag.has_attr, _UPLOAD_ATTRIBUTES))
        is_alone = frame and len(frame.find_all("img", limit=2)) == 1
        size = _size(tag) or (_size(frame) if frame and is_alone else None)
        yield Medium(source, is_upload=is_upload, size=size)


def _size(tag: Tag) -> tuple[int, int] | None:
    """An unknown size is written as `0`, `NaN` or `None`."""
    written = f"{tag.get('data-origin-width')}x{tag.get('data-origin-height')}"
    found = re.fullmatch(r"([1-9][0-9]{0,8})x([1-9][0-9]{0,8})", written)
    return (int(found[1]), int(found[2])) if found else None


def _amount(words: Counter[str]) -> int:
    return sum(len(word) * count for word, count in words.items())


def _is_repeated_in_grid(caption: Tag) -> bool:
    """A reader sees a grid's caption once, while a backup writes it under each picture."""
    neighbour = caption.parent.previous_sibling if caption.parent else None
    if not isinstance(neighbour, Tag) or neighbour.name != "figure" or not neighbour.figcaption:
        return False
    return neighbour.figcaption.get_text() == caption.get_text()


def _is_unseen(tag: Tag) -> bool:
    is_hidden = tag.has_attr("hidden") or _NOT_DISPLAYED.search(str(tag.get("style", "")))
    is_fold = "moreless" in str(tag.get("class", ""))  # which any reader can open
    return tag.name in _NOT_TEXT or bool(is_hidden and not is_fold)
