"""What happened to each post in a run, and the totals."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from migrator.i18n import note_text
from migrator.model import GUESTBOOK_NUMBER, Outcome, Status, Visibility
from processors.notes import Note, NoteKind

# The kinds of note that tell of something that did not arrive, and what they count as.
_MISSING = {
    "CommentRefused": "refused_comments",
    "TermRefused": "refused_terms",
    "FileRefused": "refused_files",
    "CommentsNotRead": "unread_threads",
    "UnreadableComments": "unreadable_comments",
    "FileMissing": "lost_files",
    "FileUnreadable": "lost_files",
    "FileTooLarge": "lost_files",
    "StillOnKakao": "still_on_kakao",
}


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
    checksum: str = ""
    """By which the plugin tells that nobody has edited the post."""

    @property
    def needs_review(self) -> bool:
        return self.outcome is Outcome.FAILED or any(note.kind.needs_review for note in self.notes)

    @property
    def can_be_published(self) -> bool:
        is_waiting = self.status in (Status.PENDING, Status.DRAFT) and self.outcome is not Outcome.FAILED
        return is_waiting and not self.visibility.is_hidden


@dataclass(frozen=True)
class Totals:
    """The one count of a run. Posts are the backup's, skipped and failed ones too, but not the guestbook."""

    posts: int
    outcomes: Counter[Outcome]
    statuses: Counter[str]
    to_review: int
    unproven: int
    """Posts that wait unpublished, and of which nobody knows whether they were public."""
    files: int
    file_bytes: int = 0
    hidden: int = 0
    """Known to be private or protected on Tistory."""
    missing: Counter[str] = field(default_factory=Counter)
    """What did not arrive, with the guestbook's comments."""
    is_dry_run: bool = False
    is_stopped: bool = False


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
    is_complete: bool = True
    fetch_times_ms: Sequence[float] = ()
    rule_hits: Sequence[RuleHits] = ()
    repeated_lines: Sequence[RepeatedLine] = ()
    """Lines that close many posts, and that `remove_lines` could remove."""

    @cached_property
    def totals(self) -> Totals:
        posts = [post for post in self.posts if post.number != GUESTBOOK_NUMBER]
        return Totals(
            len(posts),
            Counter(post.outcome for post in posts),
            Counter(post.status for post in posts if post.status),
            to_review=sum(post.needs_review for post in posts),
            unproven=sum(post.can_be_published and post.visibility is Visibility.UNKNOWN for post in posts),
            files=self.files,
            file_bytes=self.file_bytes,
            hidden=sum(post.visibility.is_hidden for post in posts),
            missing=self._missing(),
            is_dry_run=self.dry_run,
            is_stopped=not self.is_complete,
        )

    def _missing(self) -> Counter[str]:
        failed = (post.number for post in self.posts if post.outcome is Outcome.FAILED)
        missing = Counter("guestbook" if number == GUESTBOOK_NUMBER else "posts" for number in failed)
        refused: set[tuple[str, object]] = set()  # many posts may share one tag or file
        for note in (note for post in self.posts for note in post.notes):
            if (key := _MISSING.get(note.kind.name)) in ("refused_terms", "refused_files"):
                refused.add((str(key), note.values.get("path") or note.values.get("name")))
            elif key:
                missing[key] += int(str(note.values.get("count", 1)))
        return missing + Counter(key for key, _name in refused)

    @property
    def has_failures(self) -> bool:
        return any(post.outcome is Outcome.FAILED for post in self.posts)

    @property
    def guestbook(self) -> PostReport | None:
        return next((post for post in self.posts if post.number == GUESTBOOK_NUMBER), None)

    def notes_by_kind(self) -> dict[NoteKind, list[tuple[PostReport, Note]]]:
        """One entry for each kind's name: those that need review first, then the rarest."""
        kinds: dict[str, NoteKind] = {}
        groups: dict[NoteKind, list[tuple[PostReport, Note]]] = {}
        for post in self.posts:
            for note in post.notes:
                groups.setdefault(kinds.setdefault(note.kind.name, note.kind), []).append((post, note))
        return dict(sorted(groups.items(), key=lambda group: (not group[0].needs_review, len(group[1]))))


def note_as_json(note: Note) -> dict[str, str]:
    return {"kind": note.kind.name, "message": note_text(note)}
