"""Reads the reply to a post's address."""

import html
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup, ParserRejectedMarkup

from migrator.files.kakao import original_of
from migrator.model import Post
from migrator.text import plain_line
from migrator.tistory.content import Content, letters, soup_of
from migrator.tistory.proof import Likeness, compare
from migrator.tistory.records import PageFinding, Sighting, Thumbnail
from migrator.web.address import web_address
from migrator.web.errors import FetchError
from migrator.web.html import decoded_text
from migrator.web.reply import Reply

# Tistory's default picture, and the blog's own, which stands in for a post that has none.
_STAND_IN = re.compile(r"/tistory_admin/|/tistory/\d+/(attach|skin)/")


def choose_thumbnail(og_image: str, page_url: str, saved: Content, shown: Content) -> Thumbnail | None:
    url = _original(og_image, page_url)
    if not url or _STAND_IN.search(urlsplit(url).path):
        return None
    # Every live picture is called `img.png`, so only its place among the others tells which one it is.
    if len(saved.pictures) == len(shown.pictures):
        for in_backup, on_page in zip(saved.pictures, shown.pictures, strict=True):
            if in_backup.startswith("./") and _file(_original(on_page, page_url)) == _file(url):
                return Thumbnail(in_backup, url)
    return Thumbnail(None, url)


def _original(address: str, page_url: str) -> str:
    try:
        return address and web_address(original_of(web_address(address, page_url)))
    except FetchError:
        return ""


def _file(url: str) -> str:
    return unquote(urlsplit(url).path)


_ENTRY_INFO = re.compile(r"""\bT\.entryInfo\s*=\s*\{[^{}]*?\bentryId["']?\s*:\s*["']?(\d{1,18})\b""")
_OWNERS_VIEW = re.compile(r"""\bT\.entryInfo\s*=\s*\{[^{}]*?\bisAuthor["']?\s*:\s*true""")
_NOT_SHOWN = re.compile(r"권한이\s*없|존재하지\s*않는\s*페이지")
_STATUSES_OF_ERROR_PAGE = (200, 401, 403, 404, 410)
_TEXT_ADDRESS = re.compile(r"(?:https?://[^/]+)?(?:/m)?/(?:entry|pages)/([^/?#]+)/?(?:[?#].*)?")
_LONGEST_SLUG_BYTES = 800


def read_sighting(reply: Reply, post: Post, body: str) -> Sighting:
    try:
        return _read(soup_of(decoded_text(reply)), reply, post, body)
    except ParserRejectedMarkup:
        return Sighting(PageFinding.UNRECOGNISED)


def _read(soup: BeautifulSoup, reply: Reply, post: Post, body: str) -> Sighting:
    scripts = "\n".join(script.get_text() for script in soup.find_all("script"))
    entry = _ENTRY_INFO.search(scripts)
    likeness = Likeness(title=_has_title(soup, post), date=_has_date(soup, post))
    if not entry and reply.status in _STATUSES_OF_ERROR_PAGE and _is_error_page(soup):
        return Sighting(PageFinding.ERROR_PAGE)
    if reply.status < 500 and soup.find("input", id=f"entry{post.number}password"):
        return Sighting(PageFinding.PASSWORD_FORM, _slug(soup, reply) if likeness.title else None)
    if reply.status != 200 or not entry or _OWNERS_VIEW.search(scripts) or _is_marked_closed(soup):
        return Sighting(PageFinding.UNRECOGNISED)
    if int(entry[1]) != post.number:
        return Sighting(PageFinding.ANOTHER_POST)
    if (shown := Content.of_page(soup)) is None:
        return Sighting(PageFinding.UNRECOGNISED)
    saved = Content.of_backup(body)
    finding = compare(saved, shown, likeness)
    if finding is PageFinding.ANOTHER_POST:
        return Sighting(finding)
    other_title = None if likeness.title else plain_line(html.unescape(_meta(soup, "og:title")))
    if other_title == "" and post.title:  # the page shows no title, so none is proven
        finding = PageFinding.INCOMPLETE
    thumbnail = choose_thumbnail(_meta(soup, "og:image"), reply.url, saved, shown)
    return Sighting(finding, _slug(soup, reply), thumbnail, post.digest, other_title=other_title)


def _is_error_page(soup: BeautifulSoup) -> bool:
    """Tistory words maintenance and blocked visitors on the same page, and those say nothing of a post."""
    return any(_NOT_SHOWN.search(heading.get_text()) for heading in soup.select(".tit_error"))


def _is_marked_closed(soup: BeautifulSoup) -> bool:
    marks = ("data-entry-visibility", "data-category-visibility")
    return any(str(tag[mark]).lower() != "public" for mark in marks for tag in soup.select(f"[{mark}]"))


def _has_title(soup: BeautifulSoup, post: Post) -> bool:
    def plain(title: str) -> str:
        return letters(html.unescape(html.unescape(title)))  # Tistory escapes some titles twice

    shown = _meta(soup, "og:title")
    return bool(shown) and plain(shown) == plain(post.title)


def _has_date(soup: BeautifulSoup, post: Post) -> bool:
    try:
        shown = datetime.fromisoformat(_meta(soup, "article:published_time"))
    except ValueError:
        return False
    return shown.tzinfo is not None and abs(shown - post.date) < timedelta(minutes=1)


def _slug(soup: BeautifulSoup, reply: Reply) -> str | None:
    for address in _own_addresses(soup, reply):
        if match := _TEXT_ADDRESS.fullmatch(address):
            slug = unquote(match[1])
            is_whole = slug.isprintable() and "\N{REPLACEMENT CHARACTER}" not in slug
            if is_whole and len(slug.encode()) <= _LONGEST_SLUG_BYTES:
                return slug
    return None


def _own_addresses(soup: BeautifulSoup, reply: Reply) -> Iterator[str]:
    if canonical := soup.select_one("link[rel=canonical][href]"):
        yield str(canonical["href"]).strip()
    yield _meta(soup, "og:url")
    yield reply.url
    if share_button := soup.select_one("[data-relative-pc-url]"):
        yield str(share_button["data-relative-pc-url"])


def _meta(soup: BeautifulSoup, name: str) -> str:
    tag = soup.select_one(f'meta[property="{name}"][content]')
    return str(tag["content"]).strip() if tag else ""
