"""Brings a live site in step with the plan. This thread keeps the records, and workers make the requests."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path

from migrator import log
from migrator.convert import ConvertedPost
from migrator.errors import UserError
from migrator.files.naming import hash_of, upload_path
from migrator.files.uploads import Uploads
from migrator.inputs import Inputs
from migrator.model import MediaFile, Outcome, PlannedPost, Status, TermKey, needed_by
from migrator.sync.apply import Executor, Request, Result
from migrator.sync.copies import Copy, Receipt, Receipts
from migrator.sync.decide import Action, Reason, Verb
from migrator.sync.merge import Amendment
from migrator.sync.plan import Options, Plan
from migrator.sync.removal import Candidates, leftovers, placeholders, spare_shells
from migrator.sync.target import LOCATION_ON_HOST, Delivery
from migrator.wordpress.api import SEOUL_HOURS
from migrator.wordpress.connect import site_gave_out
from migrator.wordpress.errors import REFUSALS, SiteError
from migrator.wordpress.resources import SiteMedia
from migrator.wordpress.site import Site
from processors.notes import Note, NoteKind

EDITED = NoteKind("EditedOnSite", "It was edited on WordPress, so it is left alone. {remedy.overwrite}")
REMOVED = NoteKind(
    "RemovedOnSite", "It was trashed or deleted on WordPress, so it is not sent again. {remedy.send_post}"
)
UNPROVEN = NoteKind(
    "ChangeNotProven",
    "It is public, and nothing proves that this backup's changes to it are too, so it stays as it was. "
    "{remedy.ask_old_blog} {remedy.send_as_public}",
)
LOOKALIKE = NoteKind(
    "AlreadyOnSite",
    "The site has a post with this title and time but without tistory2wp's mark, which is in the first "
    "block. It is left alone. {remedy.add_beside}",
)
MADE_PRIVATE = NoteKind(
    "MadePrivate", "It was public on your site, but the old blog hides it, so it is now private."
)
EXPOSED = NoteKind("PrivatePostIsPublic", "It is public on the site, but the old blog hides it.")
NOT_REPUBLISHED = NoteKind(
    "StatusKept",
    "It is public on the old blog, but you may have taken it back on WordPress, so it is not published. "
    "{remedy.publish_by_number}",
)
POST_REFUSED = NoteKind(
    "PostRefused",
    "The site refused this post ({reason}). A firewall may dislike code in it; pause it and run again.",
)
SENDING_FAILED = NoteKind(
    "SendingFailed", "A fault in tistory2wp kept this post from the site ({reason}). {remedy.report_fault}"
)
FILE_REFUSED = NoteKind(
    "FileRefused",
    "The site refused {name} ({reason}); copy {saved} to wp-content/uploads/{path} on your host.",
)
FILE_REFUSED_EARLIER = NoteKind(
    "FileRefused",
    "{name} is not in the Media Library; unless you have done so, copy {saved} to wp-content/uploads/{path} "
    "on your host.",
)
FILE_NO_LONGER_USED = NoteKind(
    "FileNoLongerUsed", "The post no longer uses {url}, which stays in the Media Library until you delete it."
)
LOCATION_STAYS = NoteKind(
    "PhotoLocation",
    "{name} is on the site as an earlier run sent it, and tells where it was taken. This post is left alone, "
    "so replace that picture on WordPress and delete the file.",
)
LOCATION_IN_USE = NoteKind(
    "PhotoLocation",
    "{url} tells where it was taken, and stays because something else on the site may show it. Replace it "
    "there, and delete the file.",
)
FILTERED = NoteKind(
    "ChangedByWordPress",
    "WordPress or a plugin changed the post when it was saved, as it does to frames unless you are an "
    "Administrator. {remedy.verify}",
)
SLUG_CHANGED = NoteKind(
    "SlugChanged", "The site gave it the slug {slug}; run again to correct the links to it."
)

_OUTCOMES = {
    Verb.CREATE: Outcome.CREATED,
    Verb.UPDATE: Outcome.UPDATED,
    Verb.KEEP: Outcome.UNCHANGED,
    Verb.SKIP: Outcome.SKIPPED,
}
_REASONS = {
    Reason.LOOKALIKE: LOOKALIKE,
    Reason.REMOVED: REMOVED,
    Reason.EDITED: EDITED,
    Reason.UNPROVEN: UNPROVEN,
}
_POSTS_AHEAD_PER_WORKER = 4
_POSTS_BEGUN_TOGETHER = 10
_FAILURES_IN_A_ROW = 5


@dataclass
class Tally:
    """The sum of a run's actions, before any is carried out."""

    verbs: dict[int, Verb] = field(default_factory=dict)
    statuses: dict[int, str | None] = field(default_factory=dict)
    newly_public: int = 0
    terms: set[TermKey] = field(default_factory=set)
    comments: Counter[int] = field(default_factory=Counter)
    """Of the posts to create or update."""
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
        self._inputs = inputs
        self._uploads = Uploads(folder, site.wordpress_url)
        self._with_location: set[str | None] = set()
        self._refused_posts: set[int] = set()
        self._failures_in_a_row = 0

    def count(self, planned: PlannedPost, post: ConvertedPost | None) -> None:
        """Every post is counted before `deliver`, which needs to know those to create."""
        tally, executor = self.tally, self.executor
        number, action = planned.post.number, executor.decide(planned, post)
        tally.verbs[number], tally.statuses[number] = action.verb, action.status
        tally.newly_public += action.status == Status.PUBLISH and number not in executor.state.public
        self._with_location.update(self._located(post) if post else ())
        if post and action.verb in (Verb.CREATE, Verb.UPDATE):
            tally.terms.update(key for key in needed_by(planned.post) if key.label not in executor.terms.ids)
            tally.comments[number] = len(post.comments)
            tally.uploads.update((name, post.files_and_cover[name]) for name in action.uploads)
            tally.addresses_in_use.update(item.url for item in self._no_longer_used(post))
            if number not in executor.copies:
                executor.coming[number] = planned, bool(post.comments)

    def preview(self, post: ConvertedPost) -> Delivery:
        action = self.executor.decide(post.planned, post)
        delivery = self._delivery(post, action)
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
        if is_seoul_time_needed := needs_time_zone(self._site):
            self._site.set_seoul_time()
            executor.in_every_marker["set_time_zone"] = True
        # First, since a spare shell may hold its post's slug, and WordPress would publish the post with "-2".
        self._remove(
            Candidates.of_shells(spare_shells(executor.state.all_copies, executor.copies, ()), self._media)
        )
        running: set[Future[Delivery]] = set()
        with ThreadPoolExecutor(workers) as pool, ThreadPoolExecutor(workers) as uploaders:
            executor.each = uploaders.map
            try:
                for post, begun in self._begun_ahead(posts, pool):
                    running.add(pool.submit(self._send, post, begun))
                    yield from self._collect(running, until_at_most=workers * _POSTS_AHEAD_PER_WORKER)
                yield from self._collect(running, until_at_most=0)
            except BaseException:
                self._site.connection.stopping.set()
                pool.shutdown(cancel_futures=True)
                raise
        if is_seoul_time_needed or self._site.account.utc_offset == SEOUL_HOURS:
            self._send_dates_again()
        self._tidy()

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
            return self._failed(post, POST_REFUSED(reason=str(error)))
        except (OSError, UserError):
            raise
        except Exception as error:
            log.warning("sending_failed", error, id=number)
            return self._failed(post, SENDING_FAILED(reason=repr(error)))
        if result.is_written:
            self._failures_in_a_row = 0
        elif action.verb is Verb.UPDATE:  # all that was new in it has been refused again
            action = replace(action, verb=Verb.KEEP)
        return self._delivery(post, action, result)

    def _count_failure(self, number: int, error: SiteError) -> None:
        """The site is up, so one post fails alone. If it refuses every post, the run ends."""
        copy = self.executor.copies.get(number)
        if isinstance(error, REFUSALS) and copy and copy.is_shell:
            self._refused_posts.add(number)  # the site takes posts, and minds only this content
        elif not (copy and copy.is_shell and number in self.plan.existing.copies):
            self._failures_in_a_row += 1  # not for an earlier run's, or the same few would end every run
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
            for file in self._absent_files(delivery.post):
                self._uploads.save(file)

    def _keep_receipt(self, number: int) -> None:
        """Also for a post that this run did not write, so that a new output folder learns of it."""
        copy, before = self.executor.copies.get(number), self.plan.existing.copies.get(number)
        if copy is None or copy.is_shell:
            return
        if copy.receipt is None:
            self._receipts.keep(Receipt(copy.post.id, copy.post.date, copy.marker, copy.marker.hash))
        elif copy.receipt.is_undone or not before or copy.receipt != before.receipt:
            self._receipts.keep(copy.receipt)

    def _delivery(self, post: ConvertedPost, action: Action, result: Result | None = None) -> Delivery:
        """An action as the report tells it, with its `result` unless the run is a dry one."""
        number = post.planned.post.number
        copy = self.executor.copies.get(number)
        found = copy.post if copy else self.plan.existing.lookalikes.get(number)
        is_amended = action.was_exposed or (action.amendment and action.verb is Verb.KEEP)
        outcome = Outcome.UPDATED if is_amended else _OUTCOMES[action.verb]
        notes = (*self._notes_on(post, action), *self._notes_on_files(post, action, result))
        if result and copy:
            notes += (*result.notes, *(_surprises(post, copy) if result.is_written else ()))
        if found is None or (copy is None and action.verb is Verb.CREATE):
            return Delivery(post, outcome, action.status, None, notes)
        status = found.status if result else action.status or found.status
        return Delivery(post, outcome, status, found.slug, notes, found.id, found.link)

    def _failed(self, post: ConvertedPost, note: Note) -> Delivery:
        """An earlier version stays on the site, and keeps its redirect."""
        copy = self.executor.copies.get(post.planned.post.number)
        if copy is None or copy.is_shell:
            return Delivery(post, Outcome.FAILED, None, None, (note,))
        return Delivery(
            post, Outcome.FAILED, copy.post.status, copy.post.slug, (note,), copy.post.id, copy.post.link
        )

    def _notes_on(self, post: ConvertedPost, action: Action) -> Iterator[Note]:
        planned = post.planned
        if action.was_exposed:
            yield MADE_PRIVATE()
        if action.reason in _REASONS:
            yield _REASONS[action.reason](number=planned.post.number)
        elif planned.status is Status.PUBLISH and action.status != Status.PUBLISH and not post.is_empty:
            yield NOT_REPUBLISHED()
        if planned.answer.visibility.is_hidden and action.status == Status.PUBLISH:
            yield EXPOSED()

    def _notes_on_files(self, post: ConvertedPost, action: Action, result: Result | None) -> Iterator[Note]:
        before = self.plan.existing.copies.get(post.planned.post.number)
        shown = self._hashes_in(before) if before else set()
        for file_hash, file in self._located(post).items():
            if file_hash in shown and action.verb is Verb.SKIP:
                yield LOCATION_STAYS(name=file.source.name)
            elif file_hash in shown and file_hash not in self.executor.library.ids_by_hash:
                yield LOCATION_ON_HOST(name=file.source.name, path=upload_path(f"t2w-{file_hash}.*"))
        if action.verb is Verb.SKIP:
            return
        for file in self._absent_files(post):
            path = upload_path(file.name)
            values = {"name": file.source.name, "saved": self._uploads.folder / path, "path": path}
            if result and file in result.refused:
                yield FILE_REFUSED(reason=result.refused[file].reason, **values)
            elif file.name not in action.uploads:
                yield FILE_REFUSED_EARLIER(**values)
        if action.verb is Verb.UPDATE:
            yield from (FILE_NO_LONGER_USED(url=item.url) for item in self._no_longer_used(post))

    def _absent_files(self, post: ConvertedPost) -> list[MediaFile]:
        return [file for name, file in post.files_and_cover.items() if not self.executor.library.find(name)]

    def _located(self, post: ConvertedPost) -> dict[str, MediaFile]:
        """Its photos, by the hash that each had while it still told where it was taken."""
        files = post.files_and_cover.items()
        return {it: file for name, file in files if (it := self._inputs.finder.located_hash(name))}

    def _hashes_in(self, copy: Copy) -> set[str | None]:
        items = filter(None, map(self.executor.library.items.get, copy.files.media_ids))
        return {*copy.mentions.hashes, *(item.hash for item in items)}

    def _no_longer_used(self, post: ConvertedPost) -> list[SiteMedia]:
        before, library = self.plan.existing.copies.get(post.planned.post.number), self.executor.library
        gone = self._hashes_in(replace(before, post=replace(before.post, cover_id=0))) if before else set()
        gone -= {*map(hash_of, post.files_and_cover), *self._located(post)}
        ids = library.ids_by_hash if gone else {}
        return [library.items[media_id] for media_id in sorted(ids[it] for it in gone if it in ids)]

    @property
    def _media(self) -> Sequence[SiteMedia]:
        return list(self.executor.library.items.values())

    def _send_dates_again(self) -> None:
        """WordPress works out a post's local time when it is saved, so a new time zone changes none."""
        for number, copy in list(self.executor.copies.items()):
            if copy.post.is_dated_in_utc and not copy.is_shell:
                with suppress(*REFUSALS):
                    self.executor.amend(number, Amendment())
                self._keep_receipt(number)

    def _tidy(self) -> None:
        """Clears up after stopped runs and late requests. What the site refuses to remove stays."""
        executor, site, state = self.executor, self._site, self.plan.existing
        copies, shells = executor.copies, list(executor.copies.values())
        if any(copy is not state.copies.get(number) for number, copy in copies.items()):  # something was sent
            parents = None if state.is_whole else [copy.post.id for copy in copies.values()]
            executor.library.items.update((item.id, item) for item in site.media(parents))
            shells = [it for it in executor.shells_on_site() if it.marker.migration in self._migrations()]
        given_up = self._refused_posts | (copies.keys() - self.plan.posts.keys())
        may_go = leftovers(
            spare_shells(shells, copies, given_up),
            [*copies.values(), *(copy for copy in state.all_copies if copy.is_trashed)],
            self._media,
            executor.library.ids_by_hash,
            self._with_location,
            executor.terms.on_site.values(),
            {executor.terms.ids.get(key.label) for key in self.plan.term_slugs},
        )
        deleted = self._remove(may_go)
        located = (it for it in may_go.files if it.hash in self._with_location and it.id not in deleted)
        self.notes += (LOCATION_IN_USE(url=item.url) for item in located)
        _try_each(executor.setting_files_right())
        if state.is_whole and site.may("moderate_comments"):
            with suppress(*REFUSALS):  # a plugin has switched comments off
                ids = {copy.post.id for copy in copies.values()}
                for comment in placeholders(site.all_comments("@tistory.invalid"), ids):
                    site.delete_comment(comment.id)

    def _migrations(self) -> set[str]:
        state = self.plan.existing
        return {state.migration, *(copy.marker.migration for copy in state.all_copies)}

    def _remove(self, may_go: Candidates) -> set[int]:
        """Returns the ids of the files that were to be deleted."""
        removal = self.executor.plan_removal(may_go)
        _try_each(chain.from_iterable(self.executor.removing(removal)))
        return {item.id for item in removal.files}


def needs_time_zone(site: Site) -> bool:
    """Without one, a post of the early morning shows under the day before."""
    return not site.account.has_time_zone and site.may("manage_options")


def _surprises(post: ConvertedPost, copy: Copy) -> Iterator[Note]:
    if copy.receipt and copy.receipt.fingerprint != copy.marker.hash:
        yield FILTERED()
    if copy.post.slug != post.planned.slug:
        yield SLUG_CHANGED(slug=copy.post.slug)


def _try_each(requests: Iterable[Request]) -> None:
    for name, request in requests:
        with suppress(*REFUSALS):
            request()
            log.info("tidied", subject=name)
