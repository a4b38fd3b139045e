"""The way a post travels: selected, planned, converted, delivered. Few posts are held at a time."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing

from migrator.backup.reading import Backup
from migrator.config.selection import EVERY_POST, Selection
from migrator.convert import ConvertedPost, Converter
from migrator.errors import PostError, UserError
from migrator.i18n import _
from migrator.inputs import Inputs
from migrator.model import GUESTBOOK_NUMBER, Outcome, PlannedPost
from migrator.report.recorder import Recorder
from migrator.run.front_end import Advance
from migrator.sync.plan import Plan, find_gaps, make_plan, noting_gaps
from migrator.targets.target import Target
from migrator.wording import listed
from processors.notes import Note, NoteKind

PLACEHOLDER_SITE = "https://example.com"
LEFT_THE_BACKUP = NoteKind(
    "LeftTheBackup",
    "These posts are on the site but not in this backup: {numbers}. They stay, and so do their redirects. "
    "If you deleted one on Tistory, delete it on WordPress too.",
)
LEFT_THE_IMPORT_FILES = NoteKind(
    "LeftTheBackup",
    "These posts were in the last import files but are not in this backup: {numbers}. If you imported one "
    "and have deleted it on Tistory, delete it on WordPress too.",
)
_BURST_SECONDS = 0.15


def selected_numbers(backup: Backup, selection: Selection) -> set[int]:
    numbers = {post.number for post in backup.posts} | {entry.number for entry in backup.left_out}
    numbers.add(GUESTBOOK_NUMBER)
    if absent := selection.unmatched(numbers):
        message = _("The backup has no post {numbers}; a post's number is the name of its folder.")
        raise UserError(message.format(numbers=absent))
    return {number for number in numbers if not selection or number in selection}


def plan_run(inputs: Inputs, target: Target, site: str, selection: Selection = EVERY_POST) -> Plan:
    return make_plan(
        inputs.posts(),
        inputs.answers,
        target.existing(),
        choices=inputs.choices,
        status_choice=inputs.settings.status,
        blog=inputs.blog,
        old_addresses=inputs.settings.blog,
        site=site,
        selection=selection,
    )


def departures(inputs: Inputs, plan: Plan) -> list[Note]:
    in_backup = {post.number for post in inputs.backup.posts} | {it.number for it in inputs.backup.left_out}
    known = {LEFT_THE_BACKUP: plan.departed, LEFT_THE_IMPORT_FILES: plan.existing.written}
    absent = {kind: sorted(set(numbers) - in_backup - {GUESTBOOK_NUMBER}) for kind, numbers in known.items()}
    return [kind(numbers=listed(numbers)) for kind, numbers in absent.items() if numbers]


def deliver_posts(
    inputs: Inputs,
    plan: Plan,
    selected: set[int],
    target: Target,
    recorder: Recorder,
    advance: Advance,
    *,
    dry_run: bool,
) -> None:
    for entry in inputs.backup.left_out:
        if entry.number in selected:
            outcome = Outcome.FAILED if entry.is_damaged else Outcome.SKIPPED
            recorder.not_delivered(entry.number, entry.title, outcome, (entry.note,))
    for post, note in plan.excluded.items():
        if post.number in selected:
            recorder.not_delivered(post.number, post.title, Outcome.SKIPPED, (note,), post.category)
    posts = plan.only(selected)
    total = len(recorder.posts) + len(posts)
    converted = _convert_each(inputs.converter(plan.addresses), posts, target, recorder, dry_run=dry_run)
    if not inputs.settings.is_live:  # there the site is what takes the time, and must not be kept waiting
        converted = _in_bursts(converted)
    if gaps := find_gaps(plan, selected):
        converted = (noting_gaps(post, gaps) for post in converted)
    with closing((target.foresee if dry_run else target.deliver)(plan, converted)) as deliveries:
        for delivery in deliveries:
            recorder.delivered(delivery, target.saved_path)
            advance(len(recorder.posts), total)


def _convert_each(
    converter: Converter, posts: Sequence[PlannedPost], target: Target, recorder: Recorder, *, dry_run: bool
) -> Iterator[ConvertedPost]:
    for planned in posts:
        try:
            yield converter.convert(planned)
        except PostError as error:
            post, (status, notes) = planned.post, target.without_conversion(planned, dry_run=dry_run)
            recorder.not_delivered(
                post.number, post.title, Outcome.FAILED, (error.note, *notes), post.category, status
            )


def _in_bursts(posts: Iterator[ConvertedPost]) -> Iterator[ConvertedPost]:
    """A stage that runs again at once finds its code in the CPU's caches. A slow or large post goes alone."""
    while True:
        ends = time.monotonic() + _BURST_SECONDS
        burst = []
        for post in posts:
            burst.append(post)
            if time.monotonic() > ends:
                break
        if not burst:
            return
        yield from burst
