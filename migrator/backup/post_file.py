"""One post's page. Tistory pastes titles in unescaped and bodies unbalanced, so it is sliced, not parsed."""

import hashlib
import re
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from migrator.backup.layout import READ_ERRORS
from migrator.errors import PostError
from migrator.model import KOREAN_TIME, Post, PostType, SourceFile
from migrator.text import plain_line
from processors.notes import Note, NoteKind

MAX_PAGE_BYTES = 50 * 1024 * 1024
PAGE_CATEGORIES = (("공지사항",), ("페이지",))
NO_CATEGORY = "카테고리 없음"

POST_TOO_LARGE = NoteKind(
    "PostTooLarge", "The post has over 50 MB of HTML; split it on Tistory or move it by hand."
)
PAGE_UNREADABLE = NoteKind(
    "PageUnreadable", "{name} is damaged in the backup ({reason}); download the backup again."
)
NOT_A_POST_PAGE = NoteKind(
    "PageUnrecognised", "{name} lacks a post's title, date or body; download the backup again."
)
PAGE_CUT_SHORT = NoteKind(
    "PageCutShort", "The post's page ends too early, so its end and its tags may be missing."
)
BROKEN_CHARACTERS = NoteKind(
    "BrokenCharacters", "Some characters are damaged in the backup, or the page is not saved as UTF-8."
)

_DIGEST_LENGTH = 16
_TITLE_START = '<h2 class="title-article">'
_BODY_START = re.compile(r'<div class="[^"<>]*\bcontents_style\b[^"<>]*">')
_TAGS_START = '<div class="tags">'
_TITLE_END = re.compile(r'</h2>\s*<div class="box-info">')
_CATEGORY = re.compile(r'<p class="category">(.{0,1000}?)</p>\s*<p class="date">', re.S)
_DATE = re.compile(r'<p class="date">\s*([^<]{0,40}?)\s*</p>')
_BODY_END = re.compile(r"</div>\s*(?:<br\s*/?>\s*)?\Z")


@dataclass(frozen=True)
class PostFile:
    post: Post
    body: str
    notes: tuple[Note, ...]


class _Slices(NamedTuple):
    title: str
    header: str
    body: str
    ending: str | None
    """From the tags onwards. None if the page is cut short."""


def read_post_file(number: int, source: SourceFile) -> PostFile:
    text = _read(source)
    title, header, body, ending = _slice(text, source)
    category = _category(header)
    is_page = category in PAGE_CATEGORIES
    post = Post(
        number,
        plain_line(title),
        _date(header, source),
        PostType.PAGE if is_page else PostType.POST,
        () if is_page else category,
        _tags(ending or ""),
    )
    notes = [PAGE_CUT_SHORT()] if ending is None else []
    notes += [BROKEN_CHARACTERS()] if "\ufffd" in text else []
    return PostFile(post, body, tuple(notes))


def read_body(source: SourceFile) -> str:
    return _slice(_read(source), source).body


def _slice(text: str, source: SourceFile) -> _Slices:
    title_start = text.find(_TITLE_START)
    title_end = _TITLE_END.search(text, title_start + 1)
    body_start = title_end and _BODY_START.search(text, title_end.end())
    if title_start < 0 or not title_end or not body_start:
        raise PostError(NOT_A_POST_PAGE(name=source.name))
    title = text[title_start + len(_TITLE_START) : title_end.start()]
    header = text[title_end.end() : body_start.start()]
    start = body_start.end()
    if (tags_start := text.rfind(_TAGS_START, start)) < 0:
        return _Slices(title, header, text[start:].strip(), None)
    closing = _BODY_END.search(text, max(start, tags_start - 1000), tags_start)
    body = text[start : closing.start() if closing else tags_start]
    return _Slices(title, header, body.strip(), text[tags_start + len(_TAGS_START) :])


def _read(source: SourceFile) -> str:
    if source.size > MAX_PAGE_BYTES:
        raise PostError(POST_TOO_LARGE())
    try:
        with source.open() as stream:
            return stream.read().decode("utf-8", "replace")
    except READ_ERRORS as error:
        raise PostError(PAGE_UNREADABLE(name=source.name, reason=str(error))) from error


def _tags(ending: str) -> tuple[str, ...]:
    tags = map(plain_line, re.split(r"\s#", " " + ending.partition("</div>")[0]))
    return tuple(dict.fromkeys(filter(None, tags)))


def _category(header: str) -> tuple[str, ...]:
    found = _CATEGORY.search(header)
    return category_path(plain_line(found[1]) if found else "")


def category_path(label: str) -> tuple[str, ...]:
    if label == NO_CATEGORY:
        return ()
    # Tistory has two levels, so a further slash belongs to a name.
    return tuple(name.strip() for name in label.split("/", 1) if name.strip())


def _date(header: str, source: SourceFile) -> datetime:
    found = _DATE.search(header)
    try:
        date = datetime.fromisoformat(found[1] if found else "")
    except ValueError:
        raise PostError(NOT_A_POST_PAGE(name=source.name)) from None
    if not 1900 < date.year < 9999:
        raise PostError(NOT_A_POST_PAGE(name=source.name))
    return date.replace(tzinfo=date.tzinfo or KOREAN_TIME)


def source_digest(title: str, body: str, files: Mapping[str, SourceFile]) -> str:
    """The text's digest, and after it the files' if there are any. A zip and its unpacked folder agree.

    Stored answers and the markers of moved posts carry it, so its spelling must never change.
    """
    listing = "\n".join(f"{path} {file.size} {_checksum(file)}" for path, file in sorted(files.items()))
    return _digest(f"{title}\n{body}") + (_digest(listing) if files else "")


def have_same_text(one_digest: str, other_digest: str) -> bool:
    return one_digest[:_DIGEST_LENGTH] == other_digest[:_DIGEST_LENGTH]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:_DIGEST_LENGTH]


def _checksum(file: SourceFile) -> int:
    """CRC-32, because a zip lists it, so that gigabytes of pictures need not be unpacked."""
    if file.crc32 is not None:
        return file.crc32
    checksum = 0
    with suppress(OSError), file.open() as stream:  # an unreadable file is noted where it is used
        while chunk := stream.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
