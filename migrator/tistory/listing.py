"""What a blog's lists and sitemap say of its posts. Any of them may be missing, cut short or odd."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from html import unescape
from typing import Any
from urllib.parse import quote, unquote

from migrator.text import digest
from migrator.tistory.blog_client import BlogClient
from migrator.tistory.comments import data_of
from migrator.tistory.page import read_time
from migrator.tistory.records import PageRecord
from migrator.web.errors import FetchError, FetchTimeoutError
from processors.dom import urls

POSTS_A_PAGE = 30
_MOST_PAGES = 2000
_SITEMAP_BYTES = 50 * 2**20
_POST_PATH = re.compile(r"(?:/m)?(/(?:notice/)?([1-9][0-9]{0,8})|/(?:entry|pages)/[^/]+)/?")


@dataclass
class BlogListing:
    """Paths are decoded."""

    paths: dict[int, str] = field(default_factory=dict)
    """Where to ask for each post whose number is known."""
    numbers: dict[str, int] = field(default_factory=dict)
    """The number behind each path, as far as it is known."""
    modified: dict[str, datetime | None] = field(default_factory=dict)
    """Every path that the sitemap names."""
    items: dict[int, dict[str, Any]] = field(default_factory=dict)
    """The rows of the mobile lists."""
    total: int = 0
    """How many posts the blog counts, or 0."""
    is_whole: bool = False
    """The list of posts was read to its end, so a post that is not in it is not public."""

    def add(self, number: int, path: str = "") -> None:
        is_page = path.startswith(("/notice/", "/pages/"))
        if is_page or number not in self.paths:
            self.paths[number] = quote(path) if is_page else f"/{number}"
        self.numbers[path] = number

    def comment_count(self, number: int) -> int | None:
        count = self.items.get(number, {}).get("commentCount")
        return count if type(count) is int and count >= 0 else None

    def summary(self, number: int, slug: str | None) -> str:
        """Changes when the post does. Empty unless it is listed as public, with a time of modification."""
        item = self.items.get(number, {})
        paths = (f"/{number}", f"/notice/{number}", f"/entry/{slug}")
        modified = next(filter(None, map(self.modified.get, paths)), None)
        # A date with no time of day would hide a second change on that day.
        if item.get("visibility") != "PUBLIC" or modified is None or modified.time() == datetime.min.time():
            return ""
        return digest(modified.timestamp(), *map(item.get, ("title", "path", "categoryName", "tags")))

    def shows_change(self, number: int, record: PageRecord) -> bool | None:
        """Since that answer. None where the lists cannot tell."""
        if not self.is_whole:
            return None
        if record.is_hidden:
            is_locked = self.items.get(number, {}).get("visibility") in ("PROTECTED", "PRIVATE")
            is_listed = number in self.paths or f"/pages/{record.slug}" in self.modified
            return is_listed and not is_locked
        return self.summary(number, record.slug) != record.as_listed if record.as_listed else None


def read_listing(blog: BlogClient) -> BlogListing:
    listing = BlogListing()
    for read in (partial(_read_mobile_list, "POST"), partial(_read_mobile_list, "NOTICE"), _read_sitemap):
        try:
            read(blog, listing)
        except FetchTimeoutError:
            break
        except FetchError:
            continue
    return listing


def _read_mobile_list(kind: str, blog: BlogClient, listing: BlogListing) -> None:
    for page in range(_MOST_PAGES):
        data = data_of(blog.get(f"/m/api/entry/0/{kind}?page={page}&size={POSTS_A_PAGE}"))
        if not isinstance(data, dict) or not isinstance(data.get("items"), list):
            return
        if not page and type(data.get("totalItems")) is int:
            listing.total += data["totalItems"]
        known = len(listing.items)
        for item in data["items"]:
            if isinstance(item, dict) and (numbered := post_path(f"/{item.get('id')}")) and numbered[2]:
                number, named = int(numbered[2]), post_path(str(item.get("path")))
                listing.items[number] = item
                listing.add(number, f"/notice/{number}" if kind == "NOTICE" else "")
                listing.add(number, named[1] if named else "")
        if data.get("isLast") is True and kind == "POST":
            listing.is_whole = len(listing.items) >= max(listing.total, 1)
        if data.get("isLast") is True or len(listing.items) == known:
            return


def _read_sitemap(blog: BlogClient, listing: BlogListing) -> None:
    for address, modified in _sitemap_rows(blog):
        if found := post_path(address):
            listing.modified[found[1]] = modified
            if found[2]:
                listing.add(int(found[2]), found[1])


def _sitemap_rows(blog: BlogClient) -> Iterator[tuple[str, datetime | None]]:
    """Not through an XML parser: one bare `&` or a cut-off end should not cost every row."""
    reply = blog.get("/sitemap.xml", _SITEMAP_BYTES)
    for row in reply.body.decode("utf-8", "replace").split("</url>") if reply.ok else ():
        if address := re.search(r"<loc>([^<]+)</loc>", row):
            modified = re.search(r"<lastmod>([^<]+)</lastmod>", row)
            yield unescape(address[1]), read_time(modified[1]) if modified else None


def post_path(address: str) -> re.Match[str] | None:
    """The path of a post's address, and the number if that has one.

    Only the path counts: a blog with its own domain lists that one, and no other host is to be asked.
    """
    return _POST_PATH.fullmatch(unquote(urls.split(address).path))
