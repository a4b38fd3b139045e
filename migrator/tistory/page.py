"""Reads the reply to a post's address, from the parts that Tistory writes whatever the skin."""

import html
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any
from urllib.parse import unquote, urlsplit

from migrator.backup.layout import POST_NUMBER
from migrator.backup.post_file import PAGE_CATEGORIES, category_path
from migrator.backup.reading import PostCopy
from migrator.files.remote import original_of
from migrator.model import KOREAN_TIME, Post, PostType
from migrator.text import plain_line
from migrator.tistory.body_source import body_of
from migrator.tistory.content import Content, letters
from migrator.tistory.formula_setup import formula_delimiters
from migrator.tistory.records import Delimiters, Finding, PageRecord, Thumbnail, version_of
from migrator.web.address import web_address
from migrator.web.errors import FetchError, status_error
from migrator.web.html import WebPage, decoded_text

_ENTRY_INFO = r"\bT\.entryInfo\s*=\s*\{[^{}]*?\b"
_ENTRY_ID = re.compile(_ENTRY_INFO + r"""entryId["']?\s*:\s*["']?(\d+)\b""")
_OWNERS_VIEW = re.compile(_ENTRY_INFO + r"""isAuthor["']?\s*:\s*true""")
_NOT_SHOWN = re.compile(r"권한이\s*없|존재하지\s*않는\s*페이지")
_STATUSES_OF_ERROR_PAGE = (200, 401, 403, 404, 410)
_TEXT_ADDRESS = re.compile(r"(?:https?://[^/]+)?(?:/m)?/(?:entry|pages)/([^/?#]+)/?(?:[?#].*)?")
_LONGEST_SLUG_BYTES = 800
# Tistory's default picture, and the blog's own, which stands in for a post that has none.
_STAND_IN = re.compile(r"/tistory_admin/|/tistory/\d+/(attach|skin)/")
_MINUTE = timedelta(minutes=1)


@dataclass(frozen=True)
class PostPage(WebPage):
    @cached_property
    def number(self) -> int | None:
        """A protected post may tell it only in its password form."""
        numbers = _ENTRY_ID.findall(self._scripts)[:1] + self._locked_numbers
        return next((int(number) for number in numbers if POST_NUMBER.fullmatch(number)), None)

    def finding(self, number: int) -> Finding:
        """READABLE here means any public post of that number. Raises FetchError for a firewall's page."""
        status, entry = self.reply.status, _ENTRY_ID.search(self._scripts)
        # Tistory words maintenance and blocked visitors on this page too, and those say nothing of a post.
        errors = " ".join(self.tree.xpath("//*[contains(@class, 'tit_error')]//text()"))
        if not entry and status in _STATUSES_OF_ERROR_PAGE and _NOT_SHOWN.search(errors):
            return Finding.ERROR_PAGE
        if str(number) in self._locked_numbers:
            return Finding.PASSWORD_FORM
        if status in (401, 403):
            raise status_error(self.url, status)
        marks = self.tree.xpath("//@data-entry-visibility | //@data-category-visibility")
        is_public = not _OWNERS_VIEW.search(self._scripts) and all(it.lower() == "public" for it in marks)
        if status != 200 or self.reply.truncated or not entry or not is_public:
            return Finding.UNRECOGNISED
        if self.number != number:
            return Finding.ANOTHER_POST
        return Finding.READABLE if self.live_post else Finding.UNRECOGNISED

    def is_of(self, post: Post) -> bool:
        """By its time of publication, which a backup gives as the blog's clock showed it."""
        if (time := self._time("article:published_time")) is None:
            return False
        return any(abs(it - post.date) < _MINUTE for it in (time, time.replace(tzinfo=KOREAN_TIME)))

    @cached_property
    def slug(self) -> str | None:
        for found in filter(None, map(_TEXT_ADDRESS.fullmatch, self._own_addresses())):
            slug = unquote(found[1])
            is_whole = slug.isprintable() and "\N{REPLACEMENT CHARACTER}" not in slug
            if is_whole and len(slug.encode()) <= _LONGEST_SLUG_BYTES:
                return slug
        return None

    @cached_property
    def live_post(self) -> "LivePost | None":
        """None without a title, a body and a date. Only `finding` tells whether the post is public."""
        source, date = decoded_text(self.reply), self._time("article:published_time")
        if (body := body_of(source)) is None or date is None or self.number is None:
            return None
        entry = self._script_value("window.tiara").get("entry")
        entry = entry if isinstance(entry, dict) else {}
        if not (entry or self._meta("og:title")):
            return None
        label = entry.get("categoryName") or self._script_value("T.entryInfo").get("categoryLabel")
        if not isinstance(tags := entry.get("tags"), list):
            tags = ["".join(link.itertext()) for link in self.tree.xpath("//a[@rel='tag']")]
        post = Post(
            self.number,
            _title(self._meta("og:title"), entry.get("entryTitle")),
            date.astimezone(KOREAN_TIME),
            category=category_path(_text(label)),
            tags=tuple(filter(None, map(_text, tags))),
        )
        is_page = entry.get("entryType") in ("NOTICE", "PAGE") or re.search(
            r"//[^/]+/(notice|pages)/", self.url
        )
        if is_page or post.category in PAGE_CATEGORIES:
            post = replace(post, type=PostType.PAGE, category=())
        return LivePost(self, post, body, self._time("article:modified_time") or date, bool(entry))

    @property
    def thumbnail_url(self) -> str:
        url = _original(self._meta("og:image"), self.url)
        return "" if _STAND_IN.search(urlsplit(url).path) else url

    def formulas(self, *, in_post: bool) -> Delimiters:
        """Those that the skin draws, or also a script that the author pasted into the post."""
        where = "" if in_post else "[not(ancestor::*[contains(@class, 'contents_style')])]"
        return formula_delimiters(self.tree.xpath(f"//script{where}"))

    @cached_property
    def _scripts(self) -> str:
        return "\n".join(self.tree.xpath("//script/text()"))

    @property
    def _locked_numbers(self) -> list[str]:
        return re.findall(r"\bentry(\d+)password\b", " ".join(self.tree.xpath("//input/@id")))

    def _own_addresses(self) -> Iterator[str]:
        yield from map(str.strip, self.tree.xpath("//link[@rel='canonical']/@href")[:1])
        yield from (self._meta("og:url"), self.url)
        yield from self.tree.xpath("//@data-relative-pc-url")[:1]  # of the share button

    def _script_value(self, name: str) -> dict[str, Any]:
        for assignment in re.finditer(rf"\b{re.escape(name)}\s*=\s*(?=\{{)", self._scripts):
            try:
                return dict(json.JSONDecoder(strict=False).raw_decode(self._scripts, assignment.end())[0])
            except (ValueError, RecursionError):
                continue
        return {}

    def _meta(self, name: str) -> str:
        return self.meta.get(name, [""])[0]

    def _time(self, name: str) -> datetime | None:
        return read_time(self._meta(name))


@dataclass(frozen=True)
class LivePost:
    """A post as its page has it. Comparing it with a copy raises PostError or TooDeepError."""

    page: PostPage
    post: Post
    body: str
    modified: datetime
    tells_terms: bool
    """The page has Tistory's own data on its category and tags, and not only what the skin prints."""

    def as_version_of(self, copy: PostCopy) -> "LivePost":
        """With the copy's date, and its category and tags where the page does not tell them."""
        post, saved = replace(self.post, date=copy.post.date), copy.post
        if not self.tells_terms and post.type is PostType.POST:
            tags = post.tags or (() if self._is_after(copy) else saved.tags)
            post = replace(post, type=saved.type, category=post.category or saved.category, tags=tags)
        return replace(self, post=post)

    def proof_of(self, copy: PostCopy) -> PageRecord | None:
        """None unless the page shows that very version. Only its time tells of a changed link or picture."""
        if self._is_after(copy) or _names(self.post) != _names(copy.post):
            return None
        return self._proof_of_body(copy)

    def proof_of_saved(self, copy: PostCopy) -> PageRecord:
        """Of a copy that was made from this page."""
        return self._proof_of_body(copy) or self.record(Finding.READABLE, copy)

    def has_lost_most_of(self, copy: PostCopy) -> bool:
        return self._content.has_lost_most_of(Content(copy.body()))

    def record(self, finding: Finding, copy: PostCopy, thumbnail_path: str | None = None) -> PageRecord:
        url = self.page.thumbnail_url if finding is Finding.READABLE else ""
        return PageRecord(
            finding,
            self.page.slug,
            Thumbnail(thumbnail_path, url) if url else None,
            copy.post.digest,
            version_of(copy.post),
            modified=self.modified.astimezone(KOREAN_TIME),
            formulas=self.page.formulas(in_post=True),
        )

    def _proof_of_body(self, copy: PostCopy) -> PageRecord | None:
        saved = Content(copy.body())
        if (drawn := self._content.showing(saved)) is None:
            return None
        # Every live picture is called `img.png`, so only its place among the others tells which one it is.
        files = (_file(_original(picture.source, self.page.url)) for picture in drawn)
        paths = dict(zip(files, (picture.source for picture in saved.media), strict=True))
        path = paths.get(_file(self.page.thumbnail_url), "")
        return self.record(Finding.READABLE, copy, path if path.startswith("./") else None)

    @cached_property
    def _content(self) -> Content:
        return Content(self.body)

    def _is_after(self, copy: PostCopy) -> bool:
        return self.modified > max(copy.copied_at, self.post.date + _MINUTE)


def read_time(text: str) -> datetime | None:
    """In the zone that it names, else in Korea's."""
    try:
        time = datetime.fromisoformat(text.strip())
    except ValueError:
        return None
    return time.replace(tzinfo=time.tzinfo or KOREAN_TIME) if 1900 < time.year < 9999 else None


def _names(post: Post) -> object:
    """A page or a backup may escape a name once or twice more than the other does."""
    title, category, tags = (
        [letters(html.unescape(html.unescape(name))) for name in names]
        for names in ([post.title], post.category, post.tags)
    )
    return post.type, title, category, set(tags)


def _title(in_meta: str, in_script: object) -> str:
    """Either of the two may be escaped once too often."""
    in_meta, in_script = _text(in_meta), _text(in_script)
    if not in_script:
        return html.unescape(in_meta)
    return in_meta if html.unescape(in_script) == in_meta else in_script


def _text(value: object) -> str:
    return plain_line(value) if isinstance(value, str) else ""


def _original(address: str, page_url: str) -> str:
    try:
        return address and web_address(original_of(web_address(address, page_url)))
    except FetchError:
        return ""


def _file(url: str) -> str:
    return unquote(urlsplit(url).path)
