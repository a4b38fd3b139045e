"""The ways in which a post on the site can differ from what the backup converts to."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping

from migrator.copies.inventory import Migrated
from migrator.copies.status import EXPOSED, is_exposed
from migrator.copies.visible import Visible
from migrator.files.naming import HASH_IN_NAME
from migrator.model import KOREAN_TIME, PlannedPost, Status, TermKey, assigned_to
from migrator.wordpress.resources import SiteTerm
from processors.notes import Note, NoteKind
from processors.own_links import own_links_in

ABSENT = NoteKind("Absent", "It is not on the site, or it is in the trash.")
UNMARKED = NoteKind(
    "Unmarked",
    "A post with this title and time is on the site, but its first block, which held tistory2wp's mark, is "
    "gone or was never there.",
)
DUPLICATED = NoteKind("Duplicated", "It is on the site {count} times.")
UNFINISHED = NoteKind("Unfinished", "Its delivery was not finished; run migrate again.")
TITLE_DIFFERS = NoteKind("TitleDiffers", "Its title on the site is: {title}")
DATE_DIFFERS = NoteKind("DateDiffers", "Its date is {found}, not {expected}.")
STATUS_DIFFERS = NoteKind("StatusDiffers", "Its status is {found}, not {expected}.")
TERM_MISSING = NoteKind("TermMissing", "It lacks the category or tag {name}.")
TEXT_MISSING = NoteKind("TextMissing", "Text is missing or changed: {text}")
TEXT_ADDED = NoteKind("TextAdded", "Text was added: {text}")
PICTURES_MISSING = NoteKind("PicturesMissing", "Pictures missing from the post: {count}.")
LINKS_MISSING = NoteKind("LinksMissing", "Links, files or cards missing from the post: {count}.")
FRAMES_MISSING = NoteKind("FramesMissing", "Frames, such as maps, missing from the post: {count}.")

# An address in the text may be an own link, spelled for whichever site and blog a run was given.
_ADDRESS = re.compile(r"(https?://|(?<![\w.-])[\w-]+\.tistory\.com)\S*", re.A)


def differences_in_details(
    planned: PlannedPost, copy: Migrated, terms: Mapping[TermKey, SiteTerm]
) -> Iterator[Note]:
    post, found = planned.post, copy.post
    if copy.title != post.title:
        yield TITLE_DIFFERS(title=copy.title)
    if found.date != post.date:
        dates = (
            date.astimezone(KOREAN_TIME).strftime("%Y-%m-%d %H:%M:%S") for date in (found.date, post.date)
        )
        yield DATE_DIFFERS(**dict(zip(("found", "expected"), dates, strict=True)))
    if found.status == Status.PUBLISH:
        if is_exposed(planned, copy):
            yield EXPOSED()
    elif copy.marker.status not in (found.status, Status.DRAFT if found.status == "pending" else None):
        yield STATUS_DIFFERS(found=found.status, expected=copy.marker.status)
    on_site = {_folded(key) for key, term in terms.items() if term.id in found.all_term_ids}
    yield from (
        TERM_MISSING(name="/".join(key.path)) for key in assigned_to(post) if _folded(key) not in on_site
    )


def differences_in_content(expected: Visible, found: Visible, own: tuple[str, ...]) -> Iterator[Note]:
    before, after = ([_ADDRESS.sub("", line) for line in side.lines] for side in (expected, found))
    changes = difflib.SequenceMatcher(None, before, after).get_opcodes() if before != after else []
    for change, start, _end, found_start, _found_end in changes:
        if change in ("delete", "replace"):
            yield TEXT_MISSING(text=expected.lines[start][:80])
        elif change == "insert":
            yield TEXT_ADDED(text=found.lines[found_start][:80])
    lacking = {
        LINKS_MISSING: _missing_links(expected.links, found.links, own)
        + _missing_links(expected.card_links, found.card_links, own),
        FRAMES_MISSING: len(expected.frames) - len(found.frames),
    }
    yield from (kind(count=count) for kind, count in lacking.items() if count > 0)


def missing_pictures(
    expected: Visible, found: Visible, hash_at: Callable[[str], str | None], *, by_content: bool
) -> int:
    """A picture is known by its hash, unless its coordinates may have been removed on the way."""
    wanted, present = (Counter(filter(None, map(hash_at, side.pictures))) for side in (expected, found))
    replaced = (wanted - present).total() if by_content else 0
    return max(replaced, len(expected.pictures) - len(found.pictures))


def _missing_links(expected: list[str], found: list[str], own: tuple[str, ...]) -> int:
    """An outside link must be as it was. One that starts with one of `own` need only be there."""

    def is_own(link: str) -> bool:
        return bool(own_links_in(link) or HASH_IN_NAME.search(link)) or link.startswith(own)

    wanted, present = Counter(expected), Counter(found)
    changed = sum(not is_own(link) for link in (wanted - present).elements())
    # What is outside to this run may have been the blog's own to a migration that was told more addresses.
    became_own = sum(map(is_own, (present - wanted).elements()))
    return max(changed - became_own, len(expected) - len(found), 0)


def _folded(key: TermKey) -> tuple[str, ...]:
    return key.taxonomy, *map(str.casefold, key.path)
