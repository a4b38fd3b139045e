"""The table `url_metadata`."""

import json
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

from migrator.links.page_metadata import Metadata
from migrator.web import errors
from migrator.web.errors import FetchError
from processors.ports import PageMetadata

_ANSWERED = (errors.ParseError, errors.MetadataMissingError)
_NOT_SEEN = (
    errors.AddressTooLongError,
    errors.AffiliateRedirectError,
    errors.BlockedAddressError,
    errors.DisallowedError,
    errors.RateLimitedError,
    errors.StandInError,
)
_CLOSED_TO_PROGRAMS = (401, 403, 999)  # 999 is no standard status, but is in use for just that


class Health(StrEnum):
    ALIVE = "alive"
    DEAD = "dead"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Link:
    """One row. `metadata` is from the last success, and `error` from the last attempt: both may be there."""

    url: str
    metadata: Metadata | None
    error: FetchError | None
    status_code: int | None
    fetched_at: datetime
    created_at: datetime

    @property
    def health(self) -> Health:
        """For a reader who follows the link, which is not the same as whether a card can be drawn."""
        if self.error is None or isinstance(self.error, _ANSWERED):
            return Health.ALIVE
        is_unknown = isinstance(self.error, _NOT_SEEN) or self.status_code in _CLOSED_TO_PROGRAMS
        return Health.UNKNOWN if is_unknown else Health.DEAD

    def page_metadata(self) -> PageMetadata:
        fetched_at = _text(self.fetched_at)
        if not (found := self.metadata):
            note = self.error.note if self.error else None
            return PageMetadata(
                self.url,
                fetched_at=fetched_at,
                status_code=self.status_code,
                error=note,
                is_stand_in=isinstance(self.error, errors.StandInError),
            )
        return PageMetadata(
            url=str(found.tags.get("og:url", self.url)),
            title=found.title,
            description=found.description,
            image_url=found.image_url,
            favicon_url=found.favicon_url,
            site_name=found.site_name,
            fetched_at=fetched_at,
            status_code=self.status_code,
        )

    def columns(self) -> dict[str, object]:
        found = self.metadata or Metadata(title="")
        return {
            "url": self.url,
            "title": found.title or None,
            "description": found.description or None,
            "image_url": found.image_url or None,
            "favicon_url": found.favicon_url or None,
            "metadata": found.tags,
            "last_fetch_at": _text(self.fetched_at),
            "fetch_status_code": self.status_code,
            "fetch_error": self.error.code() if self.error else None,
            "created_at": _text(self.created_at),
            "updated_at": _text(self.fetched_at),
        }


class MetadataStore:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def get(self, url: str) -> Link | None:
        row = self._db.execute("SELECT * FROM url_metadata WHERE url = ?", (url,)).fetchone()
        return _link(row) if row else None

    def put(self, link: Link) -> None:
        row = link.columns()
        row["metadata"] = json.dumps(row["metadata"], ensure_ascii=False)
        names, values = ", ".join(row), ", ".join(f":{name}" for name in row)
        self._db.execute(f"INSERT OR REPLACE INTO url_metadata ({names}) VALUES ({values})", row)

    def urls(self) -> set[str]:
        return {url for (url,) in self._db.execute("SELECT url FROM url_metadata")}

    def delete(self, urls: Iterable[str]) -> None:
        with self._db:
            self._db.execute("BEGIN")
            self._db.executemany("DELETE FROM url_metadata WHERE url = ?", ((url,) for url in urls))


def _link(row: sqlite3.Row) -> Link:
    url, status, code = row["url"], row["fetch_status_code"], row["fetch_error"]
    metadata = Metadata(
        title=row["title"] or url,
        description=row["description"] or "",
        image_url=row["image_url"] or "",
        favicon_url=row["favicon_url"] or "",
        tags=json.loads(row["metadata"] or "{}"),
    )
    return Link(
        url=url,
        metadata=metadata if row["title"] or not code else None,
        error=FetchError.from_code(code, url, status) if code else None,
        status_code=status,
        fetched_at=_time(row["last_fetch_at"] or row["updated_at"]),
        created_at=_time(row["created_at"]),
    )


def _text(time: datetime) -> str:
    return time.isoformat(timespec="seconds")


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text).astimezone(UTC)
