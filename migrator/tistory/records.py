"""What the old blog answered, and the table `old_blog_answers` that keeps it."""

import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Literal, TypeVar

import msgspec

from migrator.model import Comment, Post
from migrator.text import digest

Delimiters = tuple[tuple[str, str, bool], ...]
"""What opens a formula, what closes it, and whether it is a block of its own."""
Subject = Literal["post", "comments"]
SUBJECTS: tuple[Subject, ...] = ("post", "comments")

_LIFETIME = timedelta(days=1)
_RECENT = timedelta(minutes=10)
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_Record = TypeVar("_Record")


class Finding(StrEnum):
    """What a post's address led to. The values are stored."""

    READABLE = "readable"
    CUT_DOWN = "cut_down"
    FILES_MISSING = "files_missing"
    ERROR_PAGE = "error_page"
    PASSWORD_FORM = "password_form"
    ANOTHER_POST = "another_post"
    UNRECOGNISED = "unrecognised"
    NO_ANSWER = "no_answer"

    @property
    def is_open(self) -> bool:
        """A visitor gets the post, though perhaps in no version that can move."""
        return self in (Finding.READABLE, Finding.CUT_DOWN, Finding.FILES_MISSING)

    @property
    def is_closed(self) -> bool:
        return self in (Finding.ERROR_PAGE, Finding.PASSWORD_FORM)


@dataclass(frozen=True)
class Thumbnail:
    backup_path: str | None
    """The same picture as the post's body names it, like `./img/img_1.png`."""
    url: str


@dataclass(frozen=True)
class PageRecord:
    """What one post's page showed."""

    finding: Finding
    slug: str | None = None
    thumbnail: Thumbnail | None = None
    digest: str = ""
    """Of the copy that the finding is about."""
    version: str = ""
    """That copy's `version_of`."""
    replaces: str = ""
    """The backup's version, where a copy saved from the page moves in its place."""
    blog_was_up: bool = False
    """Another post was open at the time. Without that, a closed post may be a closed blog."""
    modified: datetime | None = None
    formulas: Delimiters = ()
    missing_file: str = ""
    as_listed: str = ""
    """What the blog's lists said of the post then. While they say the same, the page has not changed."""

    @property
    def is_hidden(self) -> bool:
        return self.finding.is_closed and self.blog_was_up

    def shows(self, post: Post) -> bool:
        return self.finding is Finding.READABLE and self.version == version_of(post)


@dataclass(frozen=True)
class Thread:
    """The comments of a post or of the guestbook, and how many were left out."""

    comments: tuple[Comment, ...] = ()
    secret: int = 0
    removed: int = 0
    unreadable: int = 0
    as_listed: int | None = None
    """How many the blog's lists counted then."""
    withdrawn: frozenset[int] = frozenset()
    """The numbers of those that are secret or removed."""

    @property
    def is_empty(self) -> bool:
        return not (self.comments or self.secret or self.removed or self.unreadable)


@dataclass(frozen=True)
class BlogRecord:
    address: str = ""
    """Where a post of the backup was last found."""
    formulas: Delimiters = ()
    """Those that the skin draws."""


def version_of(post: Post) -> str:
    """Stands for all that a visitor sees of a post. Its digest alone leaves out category and tags."""
    return digest(post.digest, post.type, "/".join(post.category), *sorted(post.tags))


class Records:
    """An answer is fresh for a day. It is current while it is fresh, or the lists have confirmed it today."""

    def __init__(self, db: sqlite3.Connection, blog: str) -> None:
        self._db = db
        self.blog_key = blog
        self._opened = datetime.now(UTC)  # fixed, so that nothing goes stale in mid-run
        rows = db.execute("SELECT subject, asked_at FROM old_blog_answers WHERE blog = ?", (blog,))
        self._times = {subject: datetime.fromisoformat(time) for subject, time in rows}
        self._pages: dict[int, PageRecord | None] = {}
        self._must_be_recent: set[str] = set()
        self.blog = self._read("blog", BlogRecord) or BlogRecord()

    def page(self, number: int) -> PageRecord | None:
        if number not in self._pages:
            self._pages[number] = self._read(f"post:{number}", PageRecord)
        return self._pages[number]

    def thread(self, number: int) -> Thread | None:
        return self._read(f"comments:{number}", Thread)

    def threads(self) -> list[Thread]:
        names = (name for name in self._times if name.startswith("comments:"))
        return [thread for name in names if (thread := self._read(name, Thread))]

    def is_fresh(self, subject: Subject, number: int, lifetime: timedelta = _LIFETIME) -> bool:
        return self._is_fresh(f"{subject}:{number}", lifetime)

    def is_current(self, subject: Subject, number: int) -> bool:
        name = f"{subject}:{number}"
        lifetime = _RECENT if name in self._must_be_recent else _LIFETIME
        return self._is_fresh(name, lifetime) or self._is_fresh(f"unchanged {name}", lifetime)

    def require_recent(self, numbers: Iterable[int]) -> None:
        """For a run that can ask before it publishes: a post may have been made private since the morning."""
        shown = (it for it in numbers if (record := self.page(it)) and record.finding is Finding.READABLE)
        self._must_be_recent = {f"post:{number}" for number in shown}

    def save_page(self, number: int, new: PageRecord) -> None:
        """A worse answer never erases what a better one taught."""
        if (old := self.page(number)) and new.finding is not Finding.READABLE:
            if old.is_hidden and not new.is_hidden:
                return
            new = replace(
                new,
                slug=new.slug or old.slug,
                thumbnail=old.thumbnail,
                replaces=old.replaces,
                modified=old.modified,
                formulas=old.formulas,
            )
        self._write({f"post:{number}": new})
        self._pages[number] = new

    def save_threads(self, threads: Mapping[int, Thread]) -> None:
        self._write({f"comments:{number}": thread for number, thread in threads.items()})

    def save_blog(self, address: str, formulas: Delimiters) -> None:
        """A skin that is stripped after the move does not take the formulas off the new site."""
        if (record := BlogRecord(address, formulas or self.blog.formulas)) != self.blog:
            self._write({"blog": record})
            self.blog = record

    def confirm(self, subject: Subject, numbers: Iterable[int]) -> None:
        self._write({f"unchanged {subject}:{number}": {} for number in numbers})

    def expire(self, subject: Subject, numbers: Iterable[int]) -> None:
        """These count for nothing until they are asked for again, whatever the lists say."""
        names = (f"{prefix}{subject}:{number}" for number in numbers for prefix in ("", "unchanged "))
        stored = [name for name in names if name in self._times]
        self._execute(
            "UPDATE old_blog_answers SET asked_at = ?, answer = json_remove(answer, '$.as_listed') "
            "WHERE blog = ? AND subject = ?",
            [(_LONG_AGO.isoformat(), self.blog_key, name) for name in stored],
        )
        self._times |= dict.fromkeys(stored, _LONG_AGO)
        self._pages.clear()

    def _is_fresh(self, name: str, lifetime: timedelta) -> bool:
        # An answer from the future was stored under a wrong clock, so its age is unknown.
        latest = datetime.now(UTC) + timedelta(hours=1)
        return self._opened - lifetime <= self._times.get(name, _LONG_AGO) <= latest

    def _read(self, name: str, kind: type[_Record]) -> _Record | None:
        if name not in self._times:
            return None
        query = "SELECT answer FROM old_blog_answers WHERE blog = ? AND subject = ?"
        return msgspec.json.decode(self._db.execute(query, (self.blog_key, name)).fetchone()[0], type=kind)

    def _write(self, records: Mapping[str, object]) -> None:
        now = datetime.now(UTC)
        answers = ((name, msgspec.json.encode(record).decode()) for name, record in records.items())
        rows = [(self.blog_key, name, answer, now.isoformat()) for name, answer in answers]
        self._execute("INSERT OR REPLACE INTO old_blog_answers VALUES (?, ?, ?, ?)", rows)
        self._times |= dict.fromkeys(records, now)

    def _execute(self, statement: str, rows: Iterable[tuple[str, ...]]) -> None:
        with self._db:  # one transaction, or each row would wait for the disk
            self._db.execute("BEGIN")
            self._db.executemany(statement, rows)
