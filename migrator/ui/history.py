"""`app.json` in the output folder: how the last preview and move ended, and the posts ticked to publish.

It lets the app go on at the right step after a restart. Without it, only the preview is made again.
"""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec

from migrator.config.settings import Settings
from migrator.disk import discard, write_text
from migrator.errors import UserError
from migrator.i18n import Message, note_text, title_of
from migrator.report.model import RunReport, Totals
from migrator.text import digest
from migrator.ui.job import News

VERSION = 2
_FILE = "app.json"
_TICKS_OF_VERSION_1 = "app-ticks.json"
_NO_BEARING_ON_POSTS = ("lang", "user", "workers", "rate_limit_per_worker", "allow_http")
_lock = threading.RLock()


@dataclass(frozen=True)
class PastPost:
    status: str | None
    has_preview: bool
    concerns: list[str]


@dataclass(frozen=True)
class PastRun:
    settings_key: str
    ended: datetime
    totals: Totals
    posts: dict[int, PastPost]
    note_kinds: set[str]
    run_notes: dict[str, str]
    """The text of each, by its kind."""
    repeated_lines: dict[str, int]
    warnings: list[str]
    remarks: list[str]

    @classmethod
    def of(cls, report: RunReport, settings: Settings, news: Sequence[News]) -> "PastRun":
        told = [*news, *(News(note_text(note), note.kind.needs_review) for note in report.notes)]
        warnings = list(dict.fromkeys(str(text) for text, is_warning in told if is_warning))
        remarks = dict.fromkeys(text for text, _ in told if isinstance(text, str) and text not in warnings)
        posts = {}
        for post in report.posts:
            concerns = dict.fromkeys(title_of(note.kind) for note in post.notes if note.kind.needs_review)
            posts[post.number] = PastPost(post.status, post.has_preview, list(concerns))
        return cls(
            settings_key(settings),
            datetime.now().astimezone(),
            report.totals,
            posts,
            {kind.name for kind in report.notes_by_kind()},
            {note.kind.name: note_text(note) for note in report.notes},
            dict(report.repeated_lines),
            warnings,
            list(remarks),
        )


@dataclass(frozen=True)
class History:
    version: int = VERSION
    preview: PastRun | None = None
    move: PastRun | None = None
    is_move_unfinished: bool = False
    wordpress_addresses: dict[str, str] = field(default_factory=dict)
    """By the site's address. They differ where WordPress lies in a folder of its own."""
    ticks: set[int] = field(default_factory=set)
    """A browser's own storage would lose them, since it goes by the port, which is new at each start."""


def stamps_of(paths: tuple[Path, ...]) -> tuple[int, ...]:
    """They differ once a backup has been replaced under the same name."""
    return tuple(path.stat().st_mtime_ns if path.exists() else 0 for path in paths)


def settings_key(settings: Settings) -> str:
    """Changes with whatever could change what a run makes of the posts."""
    bearing = {key: value for key, value in vars(settings).items() if key not in _NO_BEARING_ON_POSTS}
    return digest(bearing, stamps_of(settings.backup))


def read_history(settings: Settings) -> History:
    path = settings.out / _FILE
    with _lock, suppress(OSError, msgspec.MsgspecError, AttributeError, KeyError, TypeError):
        stored = msgspec.json.decode(path.read_bytes(), type=dict)
        if stored.get("version", 1) > VERSION:
            raise UserError(Message("{path} was written by a newer tistory2wp; update the tool.", path=path))
        if "version" not in stored:
            _upgrade(stored, settings.out)
        return msgspec.convert(
            stored, History, str_keys=True, dec_hook=lambda counter, counts: counter(counts)
        )
    return History()


def _upgrade(stored: dict[str, Any], folder: Path) -> None:
    """Version 1 had no number, kept a run's counts beside its other fields, and had a file for the ticks."""
    for name in ("preview", "move"):
        if run := stored.get(name):
            counts = {"posts": sum(run["outcomes"].values()), "unproven": run["unproven_drafts"]}
            failed = {"posts": count} if (count := run["outcomes"].get("failed")) else {}
            run["totals"] = run | counts | {"missing": failed, "is_dry_run": name == "preview"}
    with suppress(OSError, msgspec.DecodeError):
        stored["ticks"] = msgspec.json.decode((folder / _TICKS_OF_VERSION_1).read_bytes(), type=set[int])


def update_history(settings: Settings, **changes: Any) -> None:
    with _lock:
        history = replace(read_history(settings), **changes)
        write_text(settings.out / _FILE, msgspec.json.encode(history).decode())
        discard(settings.out / _TICKS_OF_VERSION_1)


def forget_runs(settings: Settings) -> None:
    update_history(settings, preview=None, move=None, is_move_unfinished=False)


def change_ticks(settings: Settings, numbers: Iterable[int], *, on: bool) -> None:
    with _lock:
        ticks = read_history(settings).ticks
        update_history(settings, ticks=ticks.union(numbers) if on else ticks.difference(numbers))
