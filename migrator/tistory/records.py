"""What one look at the old blog can find, and the table `old_blog_answers` that keeps it."""

import json
import sqlite3
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

from migrator.model import Comment


class PageFinding(StrEnum):
    """The values are stored."""

    READABLE = "readable"
    EDITED = "edited"
    ERROR_PAGE = "error_page"
    PASSWORD_FORM = "password_form"
    INCOMPLETE = "incomplete"
    ANOTHER_POST = "another_post"
    UNRECOGNISED = "unrecognised"
    NO_ANSWER = "no_answer"

    @property
    def is_readable(self) -> bool:
        return self in (PageFinding.READABLE, PageFinding.EDITED)

    @property
    def is_closed(self) -> bool:
        return self in (PageFinding.ERROR_PAGE, PageFinding.PASSWORD_FORM)


@dataclass(frozen=True)
class Thumbnail:
    backup_path: str | None
    """The same picture as the post's body names it, like `./img/img_1.png`."""
    url: str


@dataclass(frozen=True)
class Sighting:
    """One post's page."""

    finding: PageFinding
    slug: str | None = None
    thumbnail: Thumbnail | None = None
    digest: str = ""
    """Of the backup's post that the page was compared with."""
    blog_was_up: bool = False
    """Another post was readable at the time. Without that, a closed post may be a closed blog."""
    other_title: str | None = None
    """The page's title, where it is not the backup's."""

    @property
    def is_hidden(self) -> bool:
        return self.finding.is_closed and self.blog_was_up

    def shows(self, digest: str) -> bool:
        """Whether a visitor could read the source with that digest. It says nothing of any other."""
        return self.finding.is_readable and self.digest == digest != ""

    @property
    def is_settled(self) -> bool:
        return self.finding.is_readable or self.is_hidden


@dataclass(frozen=True)
class Thread:
    """The comments of a post or of the guestbook, and how many were left out."""

    comments: tuple[Comment, ...] = ()
    secret: int = 0
    removed: int = 0
    unreadable: int = 0


_LIFETIME = timedelta(days=1)
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)
_POST, _COMMENTS = "post:", "comments:"


class Records:
    def __init__(self, db: sqlite3.Connection, blog: str) -> None:
        self._db = db
        self._blog = blog
        self._fresh_since = datetime.now(UTC) - _LIFETIME  # fixed, so that nothing goes stale in mid-run
        # Most lookups of an offline run find nothing, and each would lock the file. Only `_write` adds rows.
        rows = db.execute("SELECT subject FROM old_blog_answers WHERE blog = ?", (blog,))
        self._subjects: set[str] = {subject for (subject,) in rows}

    def numbers(self) -> list[int]:
        """The posts that were asked about."""
        return sorted(int(each.removeprefix(_POST)) for each in self._subjects if each.startswith(_POST))

    def sighting(self, number: int) -> Sighting | None:
        if (fields := self._read(f"{_POST}{number}")) is None:
            return None
        fields["finding"] = PageFinding(fields["finding"])
        fields["thumbnail"] = fields["thumbnail"] and Thumbnail(**fields["thumbnail"])
        return Sighting(**fields)

    def thread(self, number: int) -> Thread | None:
        if (fields := self._read(f"{_COMMENTS}{number}")) is None:
            return None
        fields["comments"] = tuple(
            Comment(**item | {"date": datetime.fromisoformat(item["date"])}) for item in fields["comments"]
        )
        return Thread(**fields)

    def has_fresh_sighting(self, number: int) -> bool:
        return self._is_fresh(f"{_POST}{number}")

    def has_fresh_thread(self, number: int) -> bool:
        return self._is_fresh(f"{_COMMENTS}{number}")

    def save_sighting(self, number: int, new: Sighting) -> None:
        """A worse answer never erases what a better one taught."""
        if old := self.sighting(number):
            if old.is_hidden and not new.is_settled:
                return
            if not new.finding.is_readable:
                new = replace(new, slug=new.slug or old.slug, thumbnail=old.thumbnail)
        self._write(f"{_POST}{number}", new)

    def save_thread(self, number: int, thread: Thread) -> None:
        self._write(f"{_COMMENTS}{number}", thread)

    def expire(self, *numbers: int) -> None:
        query = "UPDATE old_blog_answers SET asked_at = ? WHERE blog = ? AND subject IN (?, ?)"
        rows = [(_LONG_AGO.isoformat(), self._blog, f"{_POST}{n}", f"{_COMMENTS}{n}") for n in numbers]
        self._db.executemany(query, rows)

    def _is_fresh(self, subject: str) -> bool:
        query = "SELECT asked_at FROM old_blog_answers WHERE blog = ? AND subject = ?"
        row = self._db.execute(query, (self._blog, subject)).fetchone()
        # An answer from the future was stored under a wrong clock, so its age is unknown.
        latest = datetime.now(UTC) + timedelta(hours=1)
        return row is not None and self._fresh_since <= datetime.fromisoformat(row[0]) <= latest

    def _read(self, subject: str) -> dict[str, Any] | None:
        if subject not in self._subjects:
            return None
        query = "SELECT answer FROM old_blog_answers WHERE blog = ? AND subject = ?"
        row = self._db.execute(query, (self._blog, subject)).fetchone()
        return json.loads(row[0]) if row else None

    def _write(self, subject: str, value: Sighting | Thread) -> None:
        answer = json.dumps(asdict(value), default=datetime.isoformat)
        row = (self._blog, subject, answer, datetime.now(UTC).isoformat())
        self._db.execute("INSERT OR REPLACE INTO old_blog_answers VALUES (?, ?, ?, ?)", row)
        self._subjects.add(subject)
