"""The outcome of a run, from which every form of report is written."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from migrator.model import Outcome, Visibility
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


@dataclass(frozen=True)
class Commands:
    """Command lines that repeat this run's choices, quoted for the user's shell, to take `--post N`."""

    migrate: str
    publish: str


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

    @property
    def outcomes(self) -> Counter[Outcome]:
        return Counter(post.outcome for post in self.posts)

    @property
    def statuses(self) -> Counter[str]:
        return Counter(post.status for post in self.posts if post.status)

    def notes_by_kind(self) -> dict[NoteKind, list[tuple[PostReport, Note]]]:
        """One entry for each kind's name: those that need review first, then the rarest."""
        kinds: dict[str, NoteKind] = {}
        groups: dict[NoteKind, list[tuple[PostReport, Note]]] = {}
        for post in self.posts:
            for note in post.notes:
                groups.setdefault(kinds.setdefault(note.kind.name, note.kind), []).append((post, note))
        return dict(sorted(groups.items(), key=lambda group: (not group[0].needs_review, len(group[1]))))
