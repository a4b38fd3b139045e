"""Brings a live site in step with the plan. This thread keeps the records, and workers make the requests."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from migrator import log
from migrator.convert import ConvertedPost
from migrator.errors import UserError
from migrator.files.uploads import Uploads
from migrator.inputs import Inputs
from migrator.model import MediaFile, Outcome, PlannedPost, Status, TermKey
from migrator.sync import tidying
from migrator.sync.apply import Executor
from migrator.sync.copies import Receipt, Receipts
from migrator.sync.decide import Verb
from migrator.sync.outcomes import EXPOSED, MADE_PRIVATE, POST_REFUSED, SENDING_FAILED, Outcomes
from migrator.sync.plan import Options, Plan
from migrator.sync.target import Delivery
from migrator.wordpress.api import SEOUL_HOURS
from migrator.wordpress.connect import site_gave_out
from migrator.wordpress.errors import REFUSALS, SiteError
from migrator.wordpress.site import Site
from processors.notes import Note, NoteKind

TIME_ZONE_REFUSED = NoteKind(
    "OtherTimeZone",
    "The site refused a time zone ({reason}), so early posts show under the day before. Choose Seoul under "
    "Settings > General. {remedy.migrate_again}",
)

_POSTS_AHEAD_PER_WORKER = 4
_POSTS_BEGUN_TOGETHER = 10
_FAILURES_IN_A_ROW = 5


@dataclass
class Tally:
    """The sum of a run's actions, before any is carried out."""

    outcomes: dict[int, Outcome] = field(default_factory=dict)
    statuses: dict[int, str | None] = field(default_factory=dict)
    newly_public: int = 0
    newly_hidden: list[int] = field(default_factory=list)
    terms: set[TermKey] = field(default_factory=set)
    comments: int = 0
    """Of the posts whose comments are sent. The site may have some of them already."""
    uploads: dict[str, MediaFile] = field(default_factory=dict)
    addresses_in_use: set[str] = field(default_factory=set)
    """Of files that the posts show now, and will not afterwards."""


class LiveTarget:
    def __init__(
        self, site: Site, receipts: Receipts, inputs: Inputs, plan: Plan, options: Options, folder: Path
    ) -> None:
        self.executor = Executor(site, plan.existing, options, plan.term_slugs)
        self.plan = plan
        self.tally = Tally()
        self.notes: list[Note] = []
        """About the site as a whole, once the posts are delivered."""
        self._site = site
        self._receipts = receipts
        self._kept = {number: copy.receipt for number, copy in plan.existing.copies.items()}
        self._inputs = inputs
        self._uploads = Uploads(folder, site.wordpress_url)
        self._outcomes = Outcomes(self.executor, inputs.finder, self._uploads)
        self._with_location: set[str | None] = set()
        self._refused_posts: set[int] = set()
        self._failures_in_a_row = 0

    def count(self, planned: PlannedPost, post: ConvertedPost | None) -> None:
        """Every post is counted before `deliver`, which needs to know those to create."""
        tally, executor = self.tally, self.executor
        number, action = planned.post.number, executor.decide(planned, post)
        tally.outcomes[number], tally.statuses[number] = action.outcome, action.status
        was_public, is_public = number in executor.state.public, action.status == Status.PUBLISH
        tally.newly_public += is_public and not was_public
        if was_public and not is_public:
            tally.newly_hidden.append(number)
        self._with_location.update(self._outcomes.located(post) if post else ())
        if post and action.verb in (Verb.CREATE, Verb.UPDATE):
            new = (each for key in action.new_terms for each in key.with_parents())
            tally.terms.update(key for key in new if key.label not in executor.terms.ids)
            tally.comments += len(post.comments) * action.sends_comments
            tally.uploads.update((name, post.files_and_cover[name]) for name in action.uploads)
            tally.addresses_in_use.update(item.url for item in self._outcomes.no_longer_used(post))
            if number not in executor.copies:
                executor.to_create[number] = planned, bool(post.comments)

    def preview(self, post: ConvertedPost) -> Delivery:
        action = self.executor.decide(post.planned, post)
        delivery = self._outcomes.delivery(post, action)
        if action.verb in (Verb.CREATE, Verb.UPDATE):
            delivery = replace(delivery, slug=post.planned.slug)
        return replace(delivery, outcome=Outcome.PLANNED, would_be=delivery.outcome)

    def without_conversion(self, planned: PlannedPost, *, dry_run: bool) -> tuple[str | None, list[Note]]:
        action = self.executor.decide(planned, None)
        if action.amendment and not dry_run:
            with suppress(SiteError):
                self.executor.carry_out(planned.post.number, action)
                return action.status, [MADE_PRIVATE()] * action.was_exposed
        return None, [EXPOSED()] * action.was_exposed

    def saved_path(self, file: MediaFile) -> Path | None:
        return self._uploads.saved_path(file)

    def deliver(self, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        executor, workers = self.executor, self._inputs.settings.workers
        has_seoul_time = self._set_time_zone() or self._site.account.utc_offset == SEOUL_HOURS
        tidying.remove_spare_shells(executor)
        running: set[Future[Delivery]] = set()
        with ThreadPoolExecutor(workers) as pool, ThreadPoolExecutor(workers) as uploaders:
            executor.map_uploads = uploaders.map
            try:
                for post, begun in self._begun_ahead(posts, pool):
                    running.add(pool.submit(self._send, post, begun))
                    yield from self._collect(running, until_at_most=workers * _POSTS_AHEAD_PER_WORKER)
                yield from self._collect(running, until_at_most=0)
            except BaseException:
                self._site.connection.stopping.set()
                pool.shutdown(cancel_futures=True)
                raise
        tidying.hide_second_copies(executor, self.plan)
        if has_seoul_time:
            tidying.send_dates_again(executor)
        for number in executor.copies:
            self._keep_receipt(number)
        self.notes += tidying.remove_leftovers(executor, self.plan, self._refused_posts, self._with_location)
        tidying.remove_comments(executor, self._inputs.answers.withdrawn_comments())

    def _set_time_zone(self) -> bool:
        if needs_time_zone(self._site):
            try:
                self._site.set_seoul_time()
                self.executor.marker_overrides["set_time_zone"] = True
            except REFUSALS as error:
                self.notes.append(TIME_ZONE_REFUSED(reason=str(error)))
        return bool(self.executor.marker_overrides)

    def _begun_ahead(
        self, posts: Iterable[ConvertedPost], pool: ThreadPoolExecutor
    ) -> Iterator[tuple[ConvertedPost, Future[None]]]:
        """Each group's shells and terms are made while the other workers fill the group before it."""
        remaining, size = iter(posts), 2  # small groups first, so that the workers soon have work
        waiting: list[tuple[ConvertedPost, Future[None]]] = []
        while group := list(islice(remaining, size)):
            begun = pool.submit(self.executor.make_shells, group)
            yield from waiting
            waiting, size = [(post, begun) for post in group], min(2 * size, _POSTS_BEGUN_TOGETHER)
        yield from waiting

    def _send(self, post: ConvertedPost, begun: Future[None]) -> Delivery:
        """One post fails alone, whatever stops it, unless the trouble is the whole site or this computer."""
        executor, number = self.executor, post.planned.post.number
        try:
            begun.result()
            action = executor.decide(post.planned, post)
            if action.verb is Verb.UPDATE and executor.read_again(number):
                action = executor.decide(post.planned, post)
            result = executor.carry_out(number, action, post)
        except SiteError as error:
            if error.status in (429, 507, 509) or not self._site.is_up():
                raise site_gave_out(error) from None
            self._count_failure(number, error)
            return self._outcomes.failed(post, POST_REFUSED(reason=str(error)))
        except (OSError, UserError):
            raise
        except Exception as error:
            log.warning("sending_failed", error, id=number)
            return self._outcomes.failed(post, SENDING_FAILED(reason=repr(error)))
        if result.is_written:
            self._failures_in_a_row = 0
        elif result.action.verb is Verb.UPDATE:  # the site has refused all that was new in it
            result.action = replace(action, verb=Verb.KEEP)
        return self._outcomes.delivery(post, result.action, result)

    def _count_failure(self, number: int, error: SiteError) -> None:
        """The site is up, so one post fails alone. If it refuses every post, the run ends."""
        copy = self.executor.copies.get(number)
        if isinstance(error, REFUSALS) and copy and copy.is_shell:
            self._refused_posts.add(number)  # the site takes posts, and minds only this content
        elif not (copy and copy.is_shell and number in self.plan.existing.copies):
            # Posts that failed in an earlier run do not count, or the same few would end every run.
            self._failures_in_a_row += 1
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            raise site_gave_out(error)

    def _collect(self, running: set[Future[Delivery]], until_at_most: int) -> Iterator[Delivery]:
        while True:
            done = {future for future in running if future.done()}
            running -= done
            for future in sorted(done, key=lambda each: each.exception() is not None):
                self._record(delivery := future.result())
                yield delivery
            if len(running) <= until_at_most:
                return
            wait(running, 0.5, FIRST_COMPLETED)  # on Windows, Ctrl-C cannot end a wait without a time-out

    def _record(self, delivery: Delivery) -> None:
        self._keep_receipt(delivery.post.planned.post.number)
        if delivery.outcome not in (Outcome.SKIPPED, Outcome.FAILED):
            for file in self._outcomes.absent_files(delivery.post):
                self._uploads.save(file)

    def _keep_receipt(self, number: int) -> None:
        """Also for a post that this run did not write, so that a new output folder learns of it."""
        copy = self.executor.copies.get(number)
        if copy and not copy.is_shell:
            receipt = replace(copy.receipt or Receipt.learned(copy), is_undone=False)
            if self._kept.get(number) != receipt:
                self._receipts.keep(receipt)
                self._kept[number] = receipt


def needs_time_zone(site: Site) -> bool:
    """Without one, a post of the early morning shows under the day before."""
    return not site.account.has_time_zone and site.may("manage_options")
