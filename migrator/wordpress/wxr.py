"""WXR 1.2 files for WordPress's importer, written piece by piece so that each stays under a size."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import IO, NamedTuple

from lxml import etree

from migrator.disk import PARTIAL_SUFFIX, discard, replace_together
from migrator.model import KOREAN_TIME, Comment, MediaFile, Post, Taxonomy, TermKey, assigned_to
from migrator.text import as_html, with_emoji_as_references
from processors.characters import xml_safe

_NAMESPACES = {
    "content": "http://purl.org/rss/1.0/modules/content/",
    "dc": "http://purl.org/dc/elements/1.1/",
    "excerpt": "http://wordpress.org/export/1.2/excerpt/",
    "wp": "http://wordpress.org/export/1.2/",
}
ENDING = b"</channel>\n</rss>\n"

NAME_PATTERN = "tistory-[0-9][0-9][0-9]*.xml"

Fields = Mapping[str, object]


class PostTexts(NamedTuple):
    title_html: str
    slug: str
    """Percent-encoded, as are those of terms."""
    status: str
    content: str
    excerpt_html: str


def opening(blog: str, site: str, author: str) -> bytes:
    """Has no `wp:base_site_url`, which would make the importer rewrite the posts' markup."""
    channel = _channel()
    _fill(channel, {"title": blog or "Tistory", "link": site, "language": "ko-KR", "wp:wxr_version": "1.2"})
    _add(
        channel, "wp:author", {"wp:author_id": 1, "wp:author_login": author, "wp:author_display_name": author}
    )
    declarations = "".join(f' xmlns:{prefix}="{name}"' for prefix, name in _NAMESPACES.items())
    start = f'<?xml version="1.0" encoding="UTF-8"?>\n<rss version="2.0"{declarations}>\n<channel>\n'
    return start.encode() + _children(channel)


def terms(keys: Iterable[TermKey], slugs: Mapping[TermKey, str]) -> bytes:
    channel = _channel()
    for key in keys:
        _add_term(channel, key, slugs)
    return _children(channel)


def _add_term(channel: etree._Element, key: TermKey, slugs: Mapping[TermKey, str]) -> None:
    name, slug = _storable(key.name), slugs[key]
    if key.taxonomy is Taxonomy.TAG:
        _add(channel, "wp:tag", {"wp:tag_slug": slug, "wp:tag_name": name})
    else:
        parent = slugs[key.parent] if key.parent else ""
        _add(
            channel,
            "wp:category",
            {"wp:category_nicename": slug, "wp:category_parent": parent, "wp:cat_name": name},
        )


def post_item(
    post: Post,
    texts: PostTexts,
    comments: Iterable[Comment],
    *,
    post_id: int,
    author: str,
    term_slugs: Mapping[TermKey, str],
    meta: Iterable[tuple[str, object]],
) -> bytes:
    channel = _channel()
    fields = {
        "title": _findable(texts.title_html),
        "excerpt:encoded": with_emoji_as_references(texts.excerpt_html),
    }
    fields |= {"wp:post_name": texts.slug, "wp:status": texts.status, "wp:post_type": post.type}
    item = _add(
        channel, "item", {**_common(post_id, post.date, author), **fields, "wp:comment_status": "open"}
    )
    etree.SubElement(item, _qualified("content:encoded")).text = etree.CDATA(xml_safe(texts.content))
    for key in assigned_to(post):
        assignment = etree.SubElement(item, "category", domain=key.taxonomy, nicename=term_slugs[key])
        assignment.text = _storable(key.name)
    for name, value in meta:
        _add(item, "wp:postmeta", {"wp:meta_key": name, "wp:meta_value": value})
    for comment in comments:
        _add(item, "wp:comment", _comment(comment))
    return _children(channel)


def attachment_item(
    file: MediaFile,
    *,
    item_id: int,
    title_html: str,
    url: str,
    parent_id: int,
    author: str,
    date: datetime,
    is_private: bool,
) -> bytes:
    channel, status = _channel(), "private" if is_private else "inherit"
    fields = {"title": _findable(title_html), "wp:post_name": file.name.rpartition(".")[0]}
    fields |= {"wp:comment_status": "closed", "wp:status": status, "wp:post_type": "attachment"}
    links = {"wp:post_parent": parent_id, "wp:attachment_url": url, "content:encoded": ""}
    _add(channel, "item", {**_common(item_id, date, author), **fields, **links})
    return _children(channel)


def _common(item_id: int, date: datetime, author: str) -> Fields:
    return {
        "title": "",
        "dc:creator": author,
        "excerpt:encoded": "",
        "wp:post_id": item_id,
        **_dates("wp:post_date", date),
        "wp:ping_status": "closed",
        "wp:post_parent": 0,
        "wp:menu_order": 0,
        "wp:post_password": "",
        "wp:is_sticky": 0,
    }


def _comment(comment: Comment) -> Fields:
    return {
        "wp:comment_id": comment.id,
        "wp:comment_author": _findable(_storable(comment.author)),
        "wp:comment_author_email": comment.email,
        "wp:comment_author_url": comment.homepage,
        "wp:comment_author_IP": "",
        **_dates("wp:comment_date", comment.date),
        "wp:comment_content": _storable(comment.text),
        "wp:comment_approved": 1,
        "wp:comment_type": "comment",
        "wp:comment_parent": comment.parent_id or 0,
        "wp:comment_user_id": 0,
    }


def _storable(text: str) -> str:
    """On an older database the importer drops a term or comment with emoji, and says nothing."""
    return with_emoji_as_references(as_html(text))


def _findable(markup: str) -> str:
    """The importer looks for what it has without the backslashes, finds nothing, and imports it again."""
    return markup.replace("\\", "&#092;")


def _dates(name: str, date: datetime) -> Fields:
    """Without the GMT date, a draft would get the date of the day on which it is published."""
    spelling = "%Y-%m-%d %H:%M:%S"
    return {
        name: date.astimezone(KOREAN_TIME).strftime(spelling),
        f"{name}_gmt": date.astimezone(UTC).strftime(spelling),
    }


def _channel() -> etree._Element:
    channel = etree.Element("channel", nsmap=_NAMESPACES)
    channel.text = "\n"
    return channel


def _children(channel: etree._Element) -> bytes:
    whole = etree.tostring(channel, encoding="utf-8")
    return whole[whole.index(b"\n") + 1 : -len(b"</channel>")]


def _add(parent: etree._Element, name: str, fields: Fields) -> etree._Element:
    element = etree.SubElement(parent, _qualified(name))
    element.text = element.tail = "\n"
    _fill(element, fields)
    return element


def _fill(element: etree._Element, fields: Fields) -> None:
    for name, value in fields.items():
        child = etree.SubElement(element, _qualified(name))
        child.text, child.tail = xml_safe(str(value)), "\n"


@cache
def _qualified(name: str) -> str:
    prefix, _colon, local = name.rpartition(":")
    return f"{{{_NAMESPACES[prefix]}}}{local}" if prefix else name


class Parts:
    def __init__(self, folder: Path, opening: bytes, max_bytes: int) -> None:
        self.partial_paths: list[Path] = []
        self._folder = folder
        self._opening = opening
        self._max_bytes = max_bytes
        self._stream: IO[bytes] | None = None

    def has_room_for(self, size: int) -> bool:
        return self._stream is not None and self._stream.tell() + size + len(ENDING) < self._max_bytes

    def begin_next(self) -> None:
        self.close()
        self.partial_paths.append(
            self._folder / f"tistory-{len(self.partial_paths) + 1:03}.xml{PARTIAL_SUFFIX}"
        )
        self._stream = self.partial_paths[-1].open("wb")
        self._stream.write(self._opening)

    def write(self, piece: bytes) -> None:
        assert self._stream is not None
        self._stream.write(piece)

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            with stream:
                stream.write(ENDING)


@contextmanager
def writing_parts(folder: Path, opening: bytes, max_bytes: int) -> Iterator[Parts]:
    folder.mkdir(parents=True, exist_ok=True)
    parts = Parts(folder, opening, max_bytes)
    try:
        yield parts
        parts.close()
        replace_together(folder.glob(NAME_PATTERN), parts.partial_paths)
    finally:
        with suppress(OSError):  # the error that brought us here is the one to tell
            parts.close()
        for leftover in list(folder.glob(NAME_PATTERN + PARTIAL_SUFFIX)):
            discard(leftover)
