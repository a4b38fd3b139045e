"""Reads the site back, and tells how it differs from the backup."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from migrator.config.selection import EVERY_POST, Selection
from migrator.config.settings import Settings
from migrator.i18n import Message, _
from migrator.inputs import Inputs
from migrator.model import GUESTBOOK_NUMBER
from migrator.report.model import note_as_json
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.run.live_site import open_planned_site
from migrator.run.redirecting import OldAddressCheck, check_old_addresses
from migrator.sync.compare import Verdict, Verifier
from migrator.sync.live import LiveTarget
from migrator.sync.removal import listed_orphans
from processors.notes import Note, NoteKind

ORPHANED_FILE = NoteKind(
    "OrphanedFile", "Its post was deleted, so this file is now listed to the public: {url}"
)
_DIFFERENCES_SHOWN = 5


@dataclass(frozen=True)
class Verification:
    verdicts: list[Verdict]
    notes: list[Note]
    """About the site as a whole. They are no differences."""
    old_addresses: OldAddressCheck | None = None

    @property
    def missed_old_addresses(self) -> int:
        return self.old_addresses.missed if self.old_addresses else 0

    @property
    def is_clean(self) -> bool:
        has_redirects = self.old_addresses is None or self.old_addresses.passed
        return has_redirects and not any(verdict.differences for verdict in self.verdicts)

    def totals(self) -> dict[str, int]:
        posts = [verdict for verdict in self.verdicts if verdict.number != GUESTBOOK_NUMBER]
        return {
            "posts": len(posts),
            "posts_arrived": sum(not verdict.differences for verdict in posts),
            "pictures": sum(verdict.pictures for verdict in posts),
            "pictures_arrived": sum(verdict.pictures_arrived for verdict in posts),
        }

    def as_json(self) -> dict[str, object]:
        def about(verdict: Verdict, notes: list[Note]) -> list[dict[str, object]]:
            return [{"post": verdict.number, "title": verdict.title, **note_as_json(note)} for note in notes]

        return {
            "ok": self.is_clean,
            **self.totals(),
            "differences": [
                each for verdict in self.verdicts for each in about(verdict, verdict.differences)
            ],
            "news": [each for verdict in self.verdicts for each in about(verdict, verdict.news)],
            "missed_old_addresses": self.missed_old_addresses,
            "notes": list(map(note_as_json, self.notes)),
        }


def verify(
    settings: Settings, front: FrontEnd, selection: Selection = EVERY_POST, *, old_addresses: bool = False
) -> Verification:
    with (
        open_planned_site(replace(settings, shrink_pictures=False), front, selection) as (target, inputs),
        ThreadPoolExecutor(settings.workers) as pool,
    ):
        site, plan, state = target.executor.site, target.plan, target.plan.existing
        verdicts = _compare(target, inputs, pool, front)
        for verdict in verdicts:
            _tell_verdict(verdict, front)

        orphans = listed_orphans(state.media, state.copies.values())
        notes = [] if selection else [*plan.notes, *(ORPHANED_FILE(url=item.url) for item in orphans)]
        for note in notes:
            front.tell(note)
        for post, note in plan.excluded.items():
            if post.number in target.executor.options.selected and (selection or note.kind.needs_review):
                front.tell(Message("#{number} {note}", number=post.number, note=note))
                notes.append(note)

        links = {it: state.copies[it].post.link for it in state.public if not selection or it in selection}
        redirects = check_old_addresses(site, inputs, plan, links, pool, front) if old_addresses else None
    return Verification(verdicts, notes, redirects)


def _compare(target: LiveTarget, inputs: Inputs, pool: ThreadPoolExecutor, front: FrontEnd) -> list[Verdict]:
    selected = target.executor.options.selected
    posts, verdicts = target.plan.only(selected), []
    with cancellable_progress(front, _("Comparing posts")) as advance:
        for verdict in Verifier(target.executor, inputs, target.plan, pool).verdicts(posts):
            verdicts.append(verdict)
            advance(len(verdicts), len(posts))
    verdicts += [
        Verdict(it.number, it.title, [it.note]) for it in inputs.backup.left_out if it.number in selected
    ]
    return sorted(verdicts, key=lambda verdict: verdict.number)


def _tell_verdict(verdict: Verdict, front: FrontEnd) -> None:
    about = {"number": verdict.number, "title": verdict.title}
    for heading, notes in (
        (Message("Post {number} ({title}):", **about), verdict.differences),
        (Message("Post {number} ({title}), as you changed it on WordPress:", **about), verdict.news),
    ):
        shown = notes if front.verbose else notes[:_DIFFERENCES_SHOWN]
        more = [Message("And {count} more. {remedy.show_all}", count=len(notes) - len(shown))] * (
            shown != notes
        )
        if notes:
            front.tell(heading)
        for note in (*shown, *more):
            front.tell(Message("    {note}", note=note))
