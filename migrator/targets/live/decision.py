"""The table by which a run decides what to do with a post. A real run, a dry run and `verify` all ask it."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto

from migrator.backup.post_file import have_same_text
from migrator.model import Status
from migrator.sync.marker import Marker
from migrator.targets.live.additions import Additions


class Presence(Enum):
    ABSENT = auto()
    LOOKALIKE = auto()
    """The site has an unmarked post with this title and time."""
    REMOVED = auto()
    """It was delivered, and the user has trashed or deleted it."""
    PRESENT = auto()


class Step(Enum):
    CREATE = auto()
    UPDATE = auto()
    NOTHING = auto()
    LEAVE_LOOKALIKE = auto()
    LEAVE_REMOVED = auto()
    LEAVE_EDITED = auto()
    LEAVE_UNPROVEN = auto()


@dataclass(frozen=True)
class Situation:
    presence: Presence
    force: bool = False
    is_named: bool = False
    """By `--post`."""
    is_edited: bool = False
    is_current: bool = False
    would_show_unproven: bool = False
    """It is public and would stay so, and the new version holds something that is not known to be public."""


def decide(it: Situation) -> Step:
    """The first row that applies."""
    table = (
        (it.presence is Presence.LOOKALIKE and not it.force, Step.LEAVE_LOOKALIKE),
        (it.presence is Presence.REMOVED and not (it.force or it.is_named), Step.LEAVE_REMOVED),
        (it.presence is not Presence.PRESENT, Step.CREATE),
        (it.is_edited and not it.force, Step.LEAVE_EDITED),
        (it.would_show_unproven, Step.LEAVE_UNPROVEN),
        (it.is_current, Step.NOTHING),
    )
    return next((step for applies, step in table if applies), Step.UPDATE)


@dataclass(frozen=True)
class Evidence:
    """About a public post and its new version."""

    marker: Marker
    is_edited: bool
    source: str
    fingerprint: str
    is_on_old_blog: bool
    """A visitor can read the new version's text there, to the letter."""


def is_proven(it: Evidence, read_additions: Callable[[], Additions]) -> bool:
    """Whether the new version may replace the public one. `read_additions` costs a request."""
    marker = it.marker
    was_proven = marker.proven if marker.source else marker.status == Status.PUBLISH
    # A user who edits a draft and publishes it has not published what she took out.
    was_shown_whole = was_proven or not it.is_edited
    if was_shown_whole and (marker.source == it.source or marker.hash == it.fingerprint):
        return True
    if was_shown_whole and marker.source and not it.is_on_old_blog:
        return False
    added = read_additions()
    if it.is_on_old_blog:  # its pictures are only counted, so it cannot tell a replaced one from the old
        has_new_text = added.text and not have_same_text(marker.source, it.source)
        return has_new_text or added.more_files or not added.files
    return not (added.words or added.files)
