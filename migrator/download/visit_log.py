"""What each number led to, kept in the download's folder so that a run goes on where the last one stopped."""

import json
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

from migrator.backup.layout import VISIT_LOG
from migrator.disk import write_text

_LIFETIME = timedelta(days=1)


class Result(StrEnum):
    """The values are stored."""

    SAVED = "saved"
    UNCHANGED = "unchanged"
    PROTECTED = "protected"
    NOT_SHOWN = "not_shown"
    """Private, deleted or never used: a visitor cannot tell."""
    EXCLUDED = "excluded"
    LACKS_FILES = "lacks_files"
    FAILED = "failed"


@dataclass(frozen=True)
class Visit:
    number: int
    result: Result
    time: float
    digest: str = ""
    """Of the copy that was saved or compared."""
    path: str = ""
    """Its text address, if the post was found by that."""

    @property
    def is_fresh(self) -> bool:
        return 0 <= datetime.now(UTC).timestamp() - self.time < _LIFETIME.total_seconds()


class VisitLog:
    """A line of JSON for each visit. The file also marks the folder as one that `download` may write in."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / VISIT_LOG
        self.visits: dict[int, Visit] = {}
        lines = self._path.read_bytes().splitlines() if self._path.exists() else []
        for line in lines:
            with suppress(ValueError, TypeError, KeyError):  # a run may have ended in mid-line
                fields = json.loads(line)
                self.visits[fields["number"]] = Visit(**fields | {"result": Result(fields["result"])})
        write_text(self._path, "".join(map(_line, self.visits.values())))

    def add(self, visit: Visit) -> None:
        self.visits[visit.number] = visit
        with self._path.open("a", encoding="utf-8") as file:
            file.write(_line(visit))


def _line(visit: Visit) -> str:
    return json.dumps(asdict(visit)) + "\n"
