"""The table `old_blog_answers`: a row for each post's page, and one for its comments."""

import json
import sqlite3
from dataclasses import asdict, replace
from datetime import UTC, datetime, timedelta
from typing import Any

from migrator.model import Comment
from migrator.oldblog.sightings import PageFinding, Sighting, Thread, Thumbnail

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
