"""Delivers to a live site by either route. This thread keeps the records; workers make the requests."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from migrator import log
from migrator.config.selection import Selection
from migrator.convert import ConvertedPost
from migrator.copies.holdings import Holdings
from migrator.copies.inventory import Inventory, Migrated
from migrator.copies.receipts import Receipts
from migrator.copies.status import EXPOSED, is_exposed, set_status
from migrator.errors import UserError
from migrator.files.uploads import Uploads
from migrator.model import MediaFile, Outcome, PlannedPost, Status
from migrator.sync.plan import Existing, Plan
from migrator.targets.live.assessor import Assessor
from migrator.targets.live.drafts import Drafts
from migrator.targets.live.library import Library
from migrator.targets.live.notes import MADE_PRIVATE, POST_REFUSED, SENDING_FAILED
from migrator.targets.live.outcomes import delivery_of, foreseen
from migrator.targets.live.refused_drafts import remove_refused_drafts
from migrator.targets.live.revision import statuses
from migrator.targets.live.sender import Sender, Sent
from migrator.targets.live.strays import remove_spare_drafts, remove_strays
from migrator.targets.live.terms import Terms
from migrator.targets.target import Delivery, Standing
from migrator.wordpress.connect import site_gave_out
from migrator.wordpress.errors import REFUSALS, SiteError
from migrator.wordpress.site import Site
from processors.notes import Note

_POSTS_AHEAD_PER_WORKER = 4  # converted, bookmarks and all, while the workers upload
_POSTS_BEGUN_TOGETHER = 10
_FAILURES_IN_A_ROW = 5


class _Failed(NamedTuple):
    post: ConvertedPost
    error: SiteError
    new_draft: Migrated | None


class LiveTarget:
    def __init__(
        self,
        site: Site,
        receipts: Receipts,
        holdings: Holdings,
        folder: Path,
        *,
        workers: int,
        force: bool,
        selection: Selection,
    ) -> None:
        self.site = site
        self.holdings = holdings
        self._receipts = receipts
        self._uploads = Uploads(folder, site.wordpress_url)
        self._workers = workers
        self._force = force
        self._selection = selection
        self._post_ids = {number: copy.post.id for number, copy in holdings.copies.items()}
        self._failures_in_a_row = 0
        self._refused_draft_ids: set[int] = set()

    def existing(self) -> Existing:
        return self.holdings.as_existing(force=self._force)

    def deliver(self, plan: Plan, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        site, migration, assessor = self.site, self.holdings.migration, self.assessor(plan)
        drafts = Drafts(site, plan.blog, migration, assessor)
        sender = Sender(site, migration, assessor.library, assessor.terms, drafts, assessor)
        # First, since a spare draft holds its post's slug, and WordPress would publish the post with "-2".
        before = self.holdings.inventory
        remove_spare_drafts(site, self.holdings, before.posts, self._post_ids, before.media)
        running: set[Future[Sent | _Failed]] = set()
        with ThreadPoolExecutor(self._workers) as pool:
            try:
                for post, begun in _begun_ahead(posts, drafts, pool):
                    running.add(pool.submit(self._send, sender, post, begun))
                    yield from self._collect(running, until_at_most=self._workers * _POSTS_AHEAD_PER_WORKER)
                yield from self._collect(running, until_at_most=0)
            except BaseException:
                self.site.connection.stopping.set()
                pool.shutdown(cancel_futures=True)
                raise
        remove_strays(self.site, self.holdings, assessor.library, self._post_ids)
        if self._refused_draft_ids:
            remove_refused_drafts(site, Inventory.read(site, self._receipts), self._refused_draft_ids)

    def foresee(self, plan: Plan, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        assessor = self.assessor(plan)
        return (
            foreseen(assessor, post, self.holdings.copies.get(post.planned.post.number)) for post in posts
        )

    def expected_status(self, planned: PlannedPost) -> str:
        copy = self.holdings.copies.get(planned.post.number)
        if copy is None:
            return planned.status
        if is_exposed(planned, copy):
            return Status.PRIVATE
        if copy.is_edited and not self._force:
            return copy.post.status
        return statuses(planned.status, copy.post.status, copy.marker).to_send

    def without_conversion(self, planned: PlannedPost, *, dry_run: bool) -> Standing:
        copy = self.holdings.copies.get(planned.post.number)
        if not (copy and is_exposed(planned, copy)):
            return Standing()
        if not dry_run:
            with suppress(SiteError):
                set_status(self.site, copy, Status.PRIVATE, known_private=True)
                return Standing(Status.PRIVATE, (MADE_PRIVATE(),))
        return Standing(notes=(EXPOSED(),))

    def assessor(self, plan: Plan) -> Assessor:
        site, holdings = self.site, self.holdings
        library, terms = Library(site, holdings.inventory), Terms(site, holdings, plan.term_slugs)
        return Assessor(site, holdings, library, terms, self._uploads, self._force, self._selection)

    def saved_path(self, file: MediaFile) -> Path | None:
        return self._uploads.saved_path(file)

    def _send(self, sender: Sender, post: ConvertedPost, begun: Future[None]) -> Sent | _Failed:
        """One post fails alone, whatever stops it, unless the trouble is the whole site or this computer."""
        number = post.planned.post.number
        try:
            begun.result()
            return sender.send(post, self.holdings.copies.get(number))
        except SiteError as error:
            if error.status in (429, 507, 509) or not self.site.is_up():
                raise site_gave_out(error) from None
            return _Failed(post, error, sender.drafts.made.get(number))
        except (OSError, UserError):
            raise
        except Exception as error:
            log.warning("sending_failed", error, id=number)
            return Sent(self._failed(post, SENDING_FAILED(reason=repr(error))))

    def _collect(self, running: set[Future[Sent | _Failed]], until_at_most: int) -> Iterator[Delivery]:
        while True:
            done = {future for future in running if future.done()}
            running -= done
            for future in sorted(done, key=lambda each: each.exception() is not None):
                result = future.result()
                yield self._record(result) if isinstance(result, Sent) else self._fail(*result)
            if len(running) <= until_at_most:
                return
            wait(running, 0.5, FIRST_COMPLETED)  # on Windows, Ctrl-C cannot end a wait without a time-out

    def _record(self, sent: Sent) -> Delivery:
        if sent.receipt:
            self._failures_in_a_row = 0
            self._receipts.keep(sent.receipt)
            self._post_ids[sent.receipt.marker.post] = sent.receipt.post_id
        for file in sent.to_save:
            self._uploads.save(file)
        return sent.delivery

    def _fail(self, post: ConvertedPost, error: SiteError, new_draft: Migrated | None) -> Delivery:
        """The site is up, so one post fails alone. If it refuses every post, the run ends."""
        copy = self.holdings.copies.get(post.planned.post.number)
        earlier_draft = copy if copy and copy.marker.is_unfinished else None
        if isinstance(error, REFUSALS) and (draft := new_draft or earlier_draft):
            self._refused_draft_ids.add(draft.post.id)  # the site takes posts, and minds only this content
        elif not earlier_draft:  # or the same few posts would end every later run
            self._failures_in_a_row += 1
        if self._failures_in_a_row >= _FAILURES_IN_A_ROW:
            raise site_gave_out(error)
        return self._failed(post, POST_REFUSED(reason=str(error)))

    def _failed(self, post: ConvertedPost, note: Note) -> Delivery:
        """An earlier version stays on the site, and keeps its redirect."""
        copy = self.holdings.copies.get(post.planned.post.number)
        if copy and not copy.marker.is_unfinished:
            return delivery_of(post, Outcome.FAILED, copy.post, [note])
        return Delivery(post, Outcome.FAILED, None, None, (note,))


def _begun_ahead(
    posts: Iterable[ConvertedPost], drafts: Drafts, pool: ThreadPoolExecutor
) -> Iterator[tuple[ConvertedPost, Future[None]]]:
    """Each group's drafts and terms are made while the other workers fill the group before it."""
    remaining, size = iter(posts), 2  # small groups first, so that the workers soon have work
    waiting: list[tuple[ConvertedPost, Future[None]]] = []
    while group := list(islice(remaining, size)):
        begun = pool.submit(drafts.make_together, group)
        yield from waiting
        waiting, size = [(post, begun) for post in group], min(2 * size, _POSTS_BEGUN_TOGETHER)
    yield from waiting
