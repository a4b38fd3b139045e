"""The outcome of a run, and `report.json`. Programs read that, so a field is only ever added."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from migrator.disk import write_text
from migrator.i18n import note_text
from migrator.model import GUESTBOOK_NUMBER, Outcome, Status, Visibility
from processors.notes import Note, NoteKind


@dataclass(frozen=True, slots=True)
class PostReport:
    """`status` is WordPress's word for it. It and `url` are None for a post that does not travel."""

    number: int
    title: str
    outcome: Outcome
    status: str | None = None
    url: str | None = None
    date: datetime | None = None
    visibility: Visibility = Visibility.UNKNOWN
    notes: tuple[Note, ...] = ()
    has_preview: bool = False
    category: tuple[str, ...] = ()
    wordpress_id: int | None = None
    permalink: str | None = None
    would_be: Outcome | None = None
    """What a real run would do, as a dry run against a live site can tell."""

    @property
    def needs_review(self) -> bool:
        return self.outcome is Outcome.FAILED or any(note.kind.needs_review for note in self.notes)

    @property
    def can_be_published(self) -> bool:
        is_draft = self.status == Status.DRAFT and self.outcome is not Outcome.FAILED
        return is_draft and not self.visibility.is_hidden


@dataclass(frozen=True)
class Totals:
    """Counts of the backup's posts, skipped and failed ones too. The guestbook is not one of them."""

    posts: int
    outcomes: Counter[Outcome]
    statuses: Counter[str]
    to_review: int
    hidden: int
    """Known to be private or protected on Tistory."""
    unproven_drafts: int
    """Drafts of which nobody knows whether they were public."""

    @classmethod
    def of(cls, entries: Sequence[PostReport]) -> Self:
        posts = [post for post in entries if post.number != GUESTBOOK_NUMBER]
        drafts = (post for post in posts if post.status == Status.DRAFT)
        return cls(
            len(posts),
            Counter(post.outcome for post in posts),
            Counter(post.status for post in posts if post.status),
            to_review=sum(post.needs_review for post in posts),
            hidden=sum(post.visibility.is_hidden for post in posts),
            unproven_drafts=sum(post.visibility is Visibility.UNKNOWN for post in drafts),
        )


@dataclass(frozen=True)
class Commands:
    """Command lines that repeat this run's choices, quoted for the user's shell, to take `--post N`.

    The app, which has buttons instead, gives None. Its report shows no command, and hands ticks to the app.
    """

    migrate: str
    publish: str


class RuleHits(NamedTuple):
    setting: str
    value: str
    hits: int


class RepeatedLine(NamedTuple):
    text: str
    posts: int


@dataclass(frozen=True)
class RunReport:
    site: str
    blog: str | None
    dry_run: bool
    posts: Sequence[PostReport]
    notes: Sequence[Note]
    """About the run as a whole."""
    files: int
    file_bytes: int
    still_on_kakao: int
    """Pictures and files that posts still load from Kakao's hosts."""
    fetch_times_ms: Sequence[float] = ()
    rule_hits: Sequence[RuleHits] = ()
    repeated_lines: Sequence[RepeatedLine] = ()
    """Lines that close many posts, and that `remove_lines` could remove."""

    @cached_property
    def totals(self) -> Totals:
        return Totals.of(self.posts)

    @property
    def guestbook(self) -> PostReport | None:
        return next((post for post in self.posts if post.number == GUESTBOOK_NUMBER), None)

    def has_any(self, state: Outcome | Status) -> bool:
        """Unlike the totals, this takes in the guestbook."""
        return any(state in (post.outcome, post.status) for post in self.posts)

    def notes_by_kind(self) -> dict[NoteKind, list[tuple[PostReport, Note]]]:
        """One entry for each kind's name: those that need review first, then the rarest."""
        kinds: dict[str, NoteKind] = {}
        groups: dict[NoteKind, list[tuple[PostReport, Note]]] = {}
        for post in self.posts:
            for note in post.notes:
                groups.setdefault(kinds.setdefault(note.kind.name, note.kind), []).append((post, note))
        return dict(sorted(groups.items(), key=lambda group: (not group[0].needs_review, len(group[1]))))


VERSION = 1


def write_report_json(folder: Path, report: RunReport) -> None:
    totals = report.totals
    document = {
        "version": VERSION,
        "site": report.site,
        "blog": report.blog,
        "dry_run": report.dry_run,
        "totals": {
            "posts": totals.posts,
            "outcomes": {outcome: totals.outcomes[outcome] for outcome in Outcome},
            "statuses": totals.statuses,
            "to_review": totals.to_review,
            "notes": {kind.name: len(notes) for kind, notes in report.notes_by_kind().items()},
            "files": report.files,
            "file_bytes": report.file_bytes,
            "still_on_kakao": report.still_on_kakao,
        },
        "notes": [note_as_json(note) for note in report.notes],
        "rules": [rule._asdict() for rule in report.rule_hits],
        "repeated_lines": [line._asdict() for line in report.repeated_lines],
        "posts": [_post(post) for post in report.posts if post.number != GUESTBOOK_NUMBER],
        "guestbook": report.guestbook and _post(report.guestbook),
    }
    write_text(folder / "report.json", json.dumps(document, ensure_ascii=False, indent=1) + "\n")


def _post(post: PostReport) -> dict[str, object]:
    return {
        "id": post.number,
        "title": post.title,
        "status": post.status,
        "visibility": post.visibility,
        "url": post.url,
        "outcome": post.outcome,
        "would_be": post.would_be,
        "category": "/".join(post.category) or None,
        "wordpress_id": post.wordpress_id,
        "permalink": post.permalink,
        "notes": [note_as_json(note) for note in post.notes],
    }


def note_as_json(note: Note) -> dict[str, str]:
    return {"kind": note.kind.name, "message": note_text(note)}
