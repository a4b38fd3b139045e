"""`app.json` in the output folder: what the last preview and the last move came to.

It lets the app go on at the right step after a restart. Without it, only the preview is made again.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

import msgspec

from migrator.config.settings import Settings
from migrator.disk import write_text
from migrator.i18n import note_text, title_of
from migrator.model import Outcome
from migrator.report.model import RunReport
from migrator.text import digest
from migrator.ui.job import News
from migrator.ui.state import stamps_of

_FILE = "app.json"
_NO_BEARING_ON_POSTS = ("lang", "user", "workers", "rate_limit_per_worker", "allow_http")


@dataclass(frozen=True)
class PostSummary:
    status: str | None
    has_preview: bool
    concerns: list[str]


@dataclass(frozen=True)
class RunSummary:
    settings_key: str
    ended: datetime
    posts: dict[int, PostSummary]
    statuses: dict[str, int]
    outcomes: dict[Outcome, int]
    to_review: int
    unproven_drafts: int
    files: int
    note_kinds: set[str]
    run_notes: dict[str, str]
    """The text of each, by its kind."""
    repeated_lines: dict[str, int]
    warnings: list[str]
    remarks: list[str]

    @classmethod
    def of(cls, report: RunReport, settings: Settings, news: Sequence[News]) -> "RunSummary":
        warnings = [note_text(note) for note in report.notes if note.kind.needs_review]
        warnings += [str(each.content) for each in news if each.is_warning]
        said = [each.content for each in news if isinstance(each.content, str)]
        said += map(note_text, report.notes)
        posts = {
            post.number: PostSummary(
                post.status,
                post.has_preview,
                list(dict.fromkeys(title_of(note.kind) for note in post.notes if note.kind.needs_review)),
            )
            for post in report.posts
        }
        return cls(
            settings_key(settings),
            datetime.now().astimezone(),
            posts,
            dict(report.totals.statuses),
            dict(report.totals.outcomes),
            report.totals.to_review,
            report.totals.unproven,
            report.files,
            {kind.name for kind in report.notes_by_kind()},
            {note.kind.name: note_text(note) for note in report.notes},
            dict(report.repeated_lines),
            warnings=list(dict.fromkeys(warnings)),
            remarks=[text for text in dict.fromkeys(said) if text not in warnings],
        )


@dataclass(frozen=True)
class Milestones:
    preview: RunSummary | None = None
    move: RunSummary | None = None
    is_move_unfinished: bool = False
    wordpress_addresses: dict[str, str] = field(default_factory=dict)
    """By the site's address. They differ where WordPress lies in a folder of its own."""


def settings_key(settings: Settings) -> str:
    """Changes with whatever could change what a run makes of the posts."""
    bearing = {key: value for key, value in vars(settings).items() if key not in _NO_BEARING_ON_POSTS}
    return digest(bearing, stamps_of(settings.backup))


def read_milestones(settings: Settings) -> Milestones:
    try:
        return msgspec.json.decode((settings.out / _FILE).read_bytes(), type=Milestones)
    except (OSError, msgspec.DecodeError):
        return Milestones()


def update_milestones(settings: Settings, **changes: Any) -> None:
    milestones = replace(read_milestones(settings), **changes)
    write_text(settings.out / _FILE, msgspec.json.encode(milestones).decode())


def forget_runs(settings: Settings) -> None:
    update_milestones(settings, preview=None, move=None, is_move_unfinished=False)
