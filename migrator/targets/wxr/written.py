"""The table `written_slugs`: what the last full run wrote, which the user may have imported since."""

import re
import sqlite3

from migrator.convert import ConvertedPost
from migrator.model import MediaFile, PlannedPost, Status
from migrator.sync.plan import Existing, Plan
from migrator.text import as_html, digest
from processors.notes import Note, NoteKind

MAY_BE_IMPORTED_TWICE = NoteKind(
    "MayBeImportedTwice",
    "Its title, time or type is not what the last import files had, so the importer takes it for a new post. "
    "If you imported those, delete the earlier copy for good first.",
)

# The first release wrote these as character references in a title.
_ONCE_REFERENCED = re.compile(r"""['"`]|(?<=-)-|(?<= )-(?= )|(?<=\.)\.|(?<=\d)x(?=\d)""")


class Written:
    def __init__(self, db: sqlite3.Connection, site: str, blog: str) -> None:
        self._db = db
        self._key = site, blog
        query = "SELECT * FROM written_slugs WHERE site = ? AND blog = ?"
        self._rows = {row["number"]: row for row in db.execute(query, self._key)}
        self.numbers = frozenset(self._rows)

    def as_existing(self) -> Existing:
        return Existing(
            delivered_slugs={number: row["slug"] for number, row in self._rows.items()},
            settled_slugs={number for number, row in self._rows.items() if row["is_public"]},
        )

    def title_html(self, post: ConvertedPost) -> str:
        """The importer knows a post by the exact spelling of its title, so an early one is kept."""
        if not self._has_early_title(post.planned.post.number):
            return post.title_html
        return _ONCE_REFERENCED.sub(lambda found: f"&#{ord(found[0]):03};", post.title_html)

    def file_title_html(self, file: MediaFile, number: int) -> str:
        """It knows a file by title and date too. The number keeps two posts' files of one name apart."""
        if self._has_early_title(number):
            return f"{file.name} ({number})"
        return f"{as_html(file.title or file.name)} #{number}"

    def notes(self, planned: PlannedPost) -> list[Note]:
        row = self._rows.get(planned.post.number)
        return [MAY_BE_IMPORTED_TWICE()] if row and row["known_by"] not in ("", _known_by(planned)) else []

    def replace_by(self, plan: Plan) -> None:
        rows = (
            (*self._key, n, it.slug, it.status is Status.PUBLISH, _known_by(it), self._has_early_title(n))
            for n, it in plan.posts.items()
        )
        with self._db:
            self._db.execute("BEGIN")
            self._db.execute("DELETE FROM written_slugs WHERE site = ? AND blog = ?", self._key)
            self._db.executemany("INSERT INTO written_slugs VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def _has_early_title(self, number: int) -> bool:
        return number in self._rows and bool(self._rows[number]["has_early_title"])


def _known_by(planned: PlannedPost) -> str:
    """To the importer."""
    return digest(planned.post.title, planned.post.date.isoformat(), planned.post.type)
