"""Which posts a blog says that it has. Any of its lists may be missing, cut short or of another shape."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from html import unescape
from urllib.parse import quote, unquote

from migrator.tistory.blog_client import BlogClient
from migrator.tistory.comments import data_of
from migrator.tistory.live_post import korean_time
from migrator.web.errors import FetchError
from processors.dom import urls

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
    total: int = 0
    """How many posts the blog counts, or 0."""

    def add(self, number: int, path: str = "") -> None:
        is_page = path.startswith(("/notice/", "/pages/"))
        if is_page or number not in self.paths:
            self.paths[number] = quote(path) if is_page else f"/{number}"
        self.numbers[path] = number


def read_listing(blog: BlogClient) -> BlogListing:
    listing = BlogListing()
    for kind in ("POST", "NOTICE"):
        with suppress(FetchError):
            _read_mobile_list(blog, kind, listing)
    with suppress(FetchError):
        for address, modified in _sitemap_rows(blog):
            if found := _post_path(address):
                listing.modified[found[1]] = modified
                if found[2]:
                    listing.add(int(found[2]), found[1])
    return listing


def _read_mobile_list(blog: BlogClient, kind: str, listing: BlogListing) -> None:
    for page in range(_MOST_PAGES):
        data = data_of(blog.get(f"/m/api/entry/0/{kind}?page={page}&size=30"))
        if not isinstance(data, dict) or not isinstance(data.get("items"), list):
            return
        if not page and type(data.get("totalItems")) is int:
            listing.total += data["totalItems"]
        known = len(listing.paths)
        for item in data["items"]:
            if isinstance(item, dict) and (numbered := _post_path(f"/{item.get('id')}")) and numbered[2]:
                number, named = int(numbered[2]), _post_path(str(item.get("path")))
                listing.add(number, f"/notice/{number}" if kind == "NOTICE" else "")
                listing.add(number, named[1] if named else "")
        if data.get("isLast") is True or len(listing.paths) == known:
            return


def _sitemap_rows(blog: BlogClient) -> Iterator[tuple[str, datetime | None]]:
    """Not through an XML parser: one bare `&` or a cut-off end should not cost every row."""
    reply = blog.get("/sitemap.xml", _SITEMAP_BYTES)
    for row in reply.body.decode("utf-8", "replace").split("</url>") if reply.ok else ():
        if address := re.search(r"<loc>([^<]+)</loc>", row):
            modified = re.search(r"<lastmod>([^<]+)</lastmod>", row)
            yield unescape(address[1]), korean_time(modified[1]) if modified else None


def _post_path(address: str) -> re.Match[str] | None:
    """Only the path counts: a blog with its own domain lists that one, and no other host is to be asked."""
    return _POST_PATH.fullmatch(unquote(urls.split(address).path))
