"""The way a post travels: selected, planned, converted, delivered."""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from migrator.backup.reading import Backup
from migrator.config.selection import Selection
from migrator.convert import ConvertedPost, Converter
from migrator.errors import PostError, UserError
from migrator.i18n import Message
from migrator.inputs import Inputs
from migrator.model import GUESTBOOK_NUMBER, Outcome, PlannedPost
from migrator.report.recorder import Recorder
from migrator.run.front_end import Advance
from migrator.sync.plan import Options, Plan, dead_ends
from migrator.sync.target import Target
from processors.notes import Note

PLACEHOLDER_SITE = "https://example.com"

_BURST_SECONDS = 0.15
_KEPT_CHARACTERS = 5_000_000  # a converted post takes some twenty times its size in memory


def select(backup: Backup, selection: Selection, *, force: bool = False) -> Options:
    numbers = {GUESTBOOK_NUMBER, *(it.number for it in backup.posts), *(it.number for it in backup.left_out)}
    if absent := selection.unmatched(numbers):
        raise UserError(Message("The backup has no post {numbers}. {remedy.find_number}", numbers=absent))
    selected = {number for number in numbers if not selection or number in selection}
    return Options(selected, set(filter(selection.names_singly, selected)), force, is_whole=not selection)


class Conversions:
    """Each selected post as it is converted, or the note on why it cannot be.

    A live run goes through them twice, to count before consent and to send, and keeps what it can afford.
    """

    def __init__(self, converter: Converter, plan: Plan, selected: Collection[int], *, keep: bool) -> None:
        self.posts = plan.only(selected)
        self._converter = converter
        self._dead_ends = dead_ends(plan, selected)
        self._kept: dict[int, ConvertedPost] = {}
        self._room = _KEPT_CHARACTERS if keep else 0

    def __iter__(self) -> Iterator[tuple[PlannedPost, ConvertedPost | Note]]:
        for planned in self.posts:
            try:
                number = planned.post.number
                yield planned, self._kept.pop(number) if number in self._kept else self._convert(planned)
            except PostError as error:
                yield planned, error.note
        self._room = 0

    def _convert(self, planned: PlannedPost) -> ConvertedPost:
        post = self._converter.convert(planned)
        if self._dead_ends:
            links = dict.fromkeys(
                link.get("href", "").partition("#")[0] for link in post.document.root.iter("a")
            )
            post = replace(post, notes=(*post.notes, *filter(None, map(self._dead_ends.get, links))))
        if len(post.original) < self._room:
            self._kept[planned.post.number], self._room = post, self._room - len(post.original)
        return post


def record_left_out(inputs: Inputs, plan: Plan, selected: Collection[int], recorder: Recorder) -> None:
    for entry in inputs.backup.left_out:
        if entry.number in selected:
            recorder.not_delivered(entry.number, entry.title, Outcome.FAILED, (entry.note,))
    for post, note in plan.excluded.items():
        if post.number in selected:
            recorder.not_delivered(post.number, post.title, Outcome.SKIPPED, (note,), post.category)


def deliver_posts(
    conversions: Conversions, target: Target, recorder: Recorder, advance: Advance, *, dry_run: bool
) -> None:
    def converted() -> Iterator[ConvertedPost]:
        for planned, result in conversions:
            if isinstance(result, ConvertedPost):
                yield result
            else:
                post, (status, notes) = planned.post, target.without_conversion(planned, dry_run=dry_run)
                recorder.not_delivered(
                    post.number, post.title, Outcome.FAILED, (result, *notes), post.category, status
                )

    total = len({*recorder.posts, *(it.post.number for it in conversions.posts)} - {GUESTBOOK_NUMBER})
    posts = _in_bursts(converted())
    with closing(
        (target.preview(post) for post in posts) if dry_run else target.deliver(posts)
    ) as deliveries:
        for delivery in deliveries:
            recorder.delivered(delivery, target.saved_path)
            advance(len(recorder.posts) - (GUESTBOOK_NUMBER in recorder.posts), total)


def _in_bursts(posts: Iterable[ConvertedPost]) -> Iterator[ConvertedPost]:
    """A stage that runs again at once finds its code in the CPU's caches. A slow or large post goes alone."""
    burst, ends = [], time.monotonic() + _BURST_SECONDS
    for post in posts:
        burst.append(post)
        if time.monotonic() > ends:
            yield from burst
            burst, ends = [], time.monotonic() + _BURST_SECONDS
    yield from burst
