"""Reads the site back, and tells how it differs from the backup."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace

from migrator.compare.verifier import Verdict, Verifier
from migrator.config.selection import EVERY_POST, Selection
from migrator.config.settings import Settings
from migrator.copies.inventory import Inventory
from migrator.i18n import _, note_text
from migrator.inputs import Inputs
from migrator.model import GUESTBOOK_NUMBER
from migrator.report.model import note_as_json
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.run.live_site import open_planned_site
from migrator.run.old_address_check import check_old_addresses
from migrator.run.stages import departures, selected_numbers
from migrator.sync.plan import Plan
from migrator.targets.live.live_target import LiveTarget
from migrator.targets.live.strays import listed_orphans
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
    missed_old_addresses: int

    @property
    def is_clean(self) -> bool:
        return not self.missed_old_addresses and not any(verdict.differences for verdict in self.verdicts)

    def totals(self) -> dict[str, int]:
        posts = [verdict for verdict in self.verdicts if verdict.number != GUESTBOOK_NUMBER]
        return {
            "posts": len(posts),
            "posts_arrived": sum(not verdict.differences for verdict in posts),
            "pictures": sum(verdict.pictures for verdict in posts),
            "pictures_arrived": sum(verdict.pictures_arrived for verdict in posts),
        }

    def as_json(self) -> dict[str, object]:
        differences = [
            {"post": verdict.number, "title": verdict.title, **note_as_json(note)}
            for verdict in self.verdicts
            for note in verdict.differences
        ]
        return {
            "ok": self.is_clean,
            **self.totals(),
            "differences": differences,
            "missed_old_addresses": self.missed_old_addresses,
            "notes": list(map(note_as_json, self.notes)),
        }


def verify(
    settings: Settings, front: FrontEnd, selection: Selection = EVERY_POST, *, old_addresses: bool = False
) -> Verification:
    # Pictures are compared by their originals, whatever a migration made of them.
    with (
        open_planned_site(replace(settings, shrink_pictures=False, strip_location=False), front) as (
            target,
            inputs,
            plan,
        ),
        ThreadPoolExecutor(settings.workers) as pool,
    ):
        selected = selected_numbers(inputs.backup, selection)
        verdicts = _compare(target, inputs, plan, selected, pool, front)
        _tell_differences(verdicts, front)

        notes = [] if selection else [*departures(inputs, plan), *_orphaned_files(target.holdings.inventory)]
        for note in notes:
            front.tell(note_text(note))
        for post, note in plan.excluded.items():
            if post.number in selected and (selection or note.kind.needs_review):
                front.tell(f"#{post.number} {note_text(note)}")
                notes.append(note)

        misses = check_old_addresses(target, inputs, plan, pool, front) if old_addresses else 0
    verification = Verification(verdicts, notes, misses)
    message = _("{posts_arrived} of {posts} posts and {pictures_arrived} of {pictures} pictures arrived")
    front.tell(message.format(**verification.totals()))
    return verification


def _compare(
    target: LiveTarget,
    inputs: Inputs,
    plan: Plan,
    selected: set[int],
    pool: ThreadPoolExecutor,
    front: FrontEnd,
) -> list[Verdict]:
    posts, verdicts = plan.only(selected), []
    with cancellable_progress(front, _("Comparing posts")) as advance:
        for verdict in Verifier(target.assessor(plan), inputs, plan, pool).verdicts(posts):
            verdicts.append(verdict)
            advance(len(verdicts), len(posts))
    damaged = (it for it in inputs.backup.left_out if it.is_damaged and it.number in selected)
    verdicts += [Verdict(it.number, it.title, [it.note]) for it in damaged]
    return sorted(verdicts, key=lambda verdict: verdict.number)


def _tell_differences(verdicts: list[Verdict], front: FrontEnd) -> None:
    for verdict in verdicts:
        if verdict.differences:
            front.tell(_("Post {number} ({title}):").format(number=verdict.number, title=verdict.title))
        shown = verdict.differences if front.verbose else verdict.differences[:_DIFFERENCES_SHOWN]
        for difference in shown:
            front.tell(f"    {note_text(difference)}")
        if more := len(verdict.differences) - len(shown):
            front.tell("    " + _("And {count} more; -v shows all.").format(count=more))


def _orphaned_files(inventory: Inventory) -> list[Note]:
    return [ORPHANED_FILE(url=item.url) for item in listed_orphans(inventory.media, inventory)]
