"""What the report says of each step, once it is taken or in a dry run."""

from collections.abc import Sequence
from dataclasses import replace

from migrator.convert import ConvertedPost
from migrator.copies.inventory import Migrated
from migrator.copies.status import EXPOSED, is_exposed
from migrator.files.naming import upload_path
from migrator.files.uploads import Uploads
from migrator.model import MediaFile, Outcome, Status
from migrator.targets.live import notes as told
from migrator.targets.live.assessor import Assessor
from migrator.targets.live.decision import Step
from migrator.targets.target import Delivery
from migrator.wordpress.resources import SitePost
from processors.notes import Note, NoteKind

_REASONS = {
    Step.LEAVE_LOOKALIKE: told.LOOKALIKE,
    Step.LEAVE_REMOVED: told.REMOVED,
    Step.LEAVE_EDITED: told.EDITED,
    Step.LEAVE_UNPROVEN: told.UNPROVEN,
}


def delivery_of(post: ConvertedPost, outcome: Outcome, found: SitePost, notes: Sequence[Note]) -> Delivery:
    is_released = post.planned.answer.visibility.is_hidden and found.status == Status.PUBLISH
    all_notes = (*notes, *([EXPOSED()] if is_released else []))
    return Delivery(
        post, outcome, found.status, found.slug, all_notes, wordpress_id=found.id, permalink=found.link
    )


def left_alone(assessor: Assessor, post: ConvertedPost, copy: Migrated | None, step: Step) -> Delivery:
    number = post.planned.post.number
    if step is Step.NOTHING:
        absent = assessor.absent_files(post)
        outcome = Outcome.UNCHANGED
        notes = [about_file(told.FILE_REFUSED_EARLIER, file, assessor.uploads) for file in absent]
    else:
        outcome, notes = Outcome.SKIPPED, [_REASONS[step](number=number)]
    listed = copy or assessor.holdings.lookalikes.get(number)
    if listed is None or listed.is_trashed:
        return Delivery(post, outcome, None, None, tuple(notes))
    return delivery_of(post, outcome, listed.post, notes)


def made_private(delivery: Delivery) -> Delivery:
    return replace(delivery, outcome=Outcome.UPDATED, notes=(told.MADE_PRIVATE(), *delivery.notes))


def foreseen(assessor: Assessor, post: ConvertedPost, copy: Migrated | None) -> Delivery:
    """What `Sender.send` would report, as far as that can be told without sending."""
    if copy and is_exposed(post.planned, copy):
        hidden = replace(copy, post=replace(copy.post, status=Status.PRIVATE))
        delivery = made_private(_expected(assessor, post, hidden))
    else:
        delivery = _expected(assessor, post, copy)
    return replace(delivery, outcome=Outcome.PLANNED, would_be=delivery.outcome)


def _expected(assessor: Assessor, post: ConvertedPost, copy: Migrated | None) -> Delivery:
    step, planned = assessor.step(post, copy), post.planned
    if step is Step.CREATE:
        return Delivery(post, Outcome.CREATED, planned.status, planned.slug)
    if copy and step is Step.UPDATE:
        outcome = Outcome.CREATED if copy.marker.is_unfinished else Outcome.UPDATED
        after = replace(copy.post, status=assessor.revision(post, copy).status, slug=planned.slug)
        return delivery_of(post, outcome, after, ())
    return left_alone(assessor, post, copy, step)


def about_file(kind: NoteKind, file: MediaFile, uploads: Uploads, **values: str) -> Note:
    path = upload_path(file.name)
    return kind(name=file.source.name, saved=uploads.folder / path, path=path, **values)
