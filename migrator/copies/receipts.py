"""The table `deliveries`: what the site answered when each post was delivered."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

from migrator.sync.marker import Marker, fingerprint
from migrator.wordpress.resources import SitePost


@dataclass(frozen=True)
class Receipt:
    post_id: int
    date: datetime
    marker: Marker
    fingerprint: str
    """Of the post as WordPress stored it, which its filters can make differ from what was sent."""
    is_undone: bool = False
    """`undo` set out to remove the post, so its absence is no decision of the user's."""

    @classmethod
    def of(cls, post: SitePost, marker: Marker) -> "Receipt":
        return cls(post.id, post.date, marker, fingerprint(post.title_html, post.content))

    def is_for(self, post: SitePost, marker: Marker | None) -> bool:
        """An id alone could be that of another site, or of this one before it was reset."""
        ours = self.marker
        is_same_delivery = marker is not None and (marker.migration, marker.post) == (
            ours.migration,
            ours.post,
        )
        return post.id == self.post_id and (is_same_delivery or post.date == self.date)


class Receipts:
    def __init__(self, db: sqlite3.Connection, site: str) -> None:
        self._db = db
        self._site = site

    def newest_first(self, site: str | None = None) -> list[Receipt]:
        query = "SELECT * FROM deliveries WHERE site = ifnull(?, site) ORDER BY rowid DESC"
        return [
            Receipt(
                row["post_id"],
                datetime.fromisoformat(row["date_gmt"]),
                marker,
                row["fingerprint"],
                bool(row["is_undone"]),
            )
            for row in self._db.execute(query, (site,))
            if (marker := Marker.from_dict(json.loads(row["marker"])))
        ]

    def keep(self, receipt: Receipt) -> None:
        marker = receipt.marker
        self._db.execute(
            "INSERT OR REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (
                self._site,
                marker.blog,
                marker.post,
                receipt.post_id,
                receipt.date.isoformat(),
                json.dumps(marker.as_dict()),
                receipt.fingerprint,
                datetime.now(UTC).isoformat(),
                marker.migration,
            ),
        )

    def mark_undone(self, markers: Iterable[Marker]) -> None:
        keys = [(marker.migration, marker.post) for marker in markers]
        self._db.executemany("UPDATE deliveries SET is_undone = 1 WHERE migration = ? AND number = ?", keys)
