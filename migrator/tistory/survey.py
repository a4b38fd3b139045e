"""Asks the old blog whatever the store and its lists cannot tell: each post's page, then its comments."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import count, islice
from urllib.parse import quote

from migrator import log
from migrator.backup.post_file import MAX_PAGE_BYTES
from migrator.config.settings import Settings
from migrator.errors import PostError
from migrator.model import GUESTBOOK_NUMBER, PostType
from migrator.tistory.blog_client import BarredError, FailureLimit
from migrator.tistory.comments import UnknownShapeError, read_thread
from migrator.tistory.listing import POSTS_A_PAGE, BlogListing, post_path, read_listing
from migrator.tistory.page import LivePost, PostPage
from migrator.tistory.profile import update_profile
from migrator.tistory.records import SUBJECTS, Finding, PageRecord, Records, Subject, Thread, version_of
from migrator.tistory.saving import PostSaver
from migrator.tistory.versions import Versions
from migrator.web.errors import FetchError
from processors.dom.parsing import TooDeepError
from processors.notes import Note, NoteKind

BARRED = NoteKind(
    "OldBlogBusy",
    "The old blog at {blog} asked for a pause (too many requests), so it was asked no further. Posts not yet "
    "checked do not count as public. {remedy.run_after}",
)
GAVE_UP = NoteKind(
    "OldBlogUnreachable",
    "The old blog kept failing, so it was asked no further, and posts not yet checked do not count as "
    "public. {reason} {remedy.check_blog} {remedy.run_later}",
)
SOME_FAILED = NoteKind(
    "OldBlogUnreachable",
    "Posts that the old blog gave no answer about: {count}. {reason} {remedy.run_later}",
)
NOTHING_READABLE = NoteKind(
    "OldBlogUnreadable",
    "No post of the backup can be read at {blog}, so none counts as public. The blog may be closed, private "
    "or moved, or that is another blog's address. {remedy.check_blog}",
)
COMMENTS_FAILED = NoteKind(
    "CommentsNotRead",
    "Posts whose comments could not be read from the old blog: {count}. {remedy.run_later}",
)
GUESTBOOK_FAILED = NoteKind(
    "GuestbookNotRead", "The guestbook could not be read from the old blog. It may be switched off there."
)
_MOST_WITNESSES = 10
_COUNTS_SAMPLED = 3
_COUNT_IS_TRUSTED = timedelta(days=7)  # a comment that is made secret changes no count


@dataclass(frozen=True)
class Scope:
    """What one run wants to know."""

    selected: Collection[int]
    excluded: Collection[int] = ()
    refresh: bool = False
    forced: Collection[int] = ()
    """These move as their page has them, even if it has lost most of the post."""
    to_publish: Collection[int] | None = None
    """The posts that are not public on the site yet, or None where that is not known."""


class PageChecker:
    """Decides which version of a post moves.

    A closed post looks like a closed blog, so it counts as hidden only once another post was open.
    """

    def __init__(self, versions: Versions, records: Records, saver: PostSaver, scope: Scope) -> None:
        self._versions = versions
        self._records = records
        self._saver = saver
        self._blog = saver.blog
        self._scope = scope
        self._failure_limit = FailureLimit()
        self._unconfirmed: dict[int, PageRecord] = {}
        self.listing = BlogListing()
        self._is_up = False
        self.asked: set[int] = set()
        self.errors: list[FetchError] = []

    def check(self, number: int, page: PostPage | None = None) -> None:
        """Raises FetchError when the blog is not worth asking any more."""
        try:
            self._save(number, self._look(number, page))
        except PostError:
            return  # a damaged post is reported where it is converted
        except FetchError as error:
            log.warning("old_blog_failed", error, post=number, url=error.url, message=error.message)
            self._records.save_page(number, PageRecord(Finding.NO_ANSWER))
            self.errors.append(error)
            if self._failure_limit.allows_more_after(error):
                return
            if not self.find_witness(among_new=False):
                raise
        self._failure_limit.reset()

    def confirm_closed_posts(self) -> None:
        if self._unconfirmed:
            self.find_witness(among_new=True)

    def find_witness(self, *, among_new: bool) -> bool:
        """Whether a post that was open before still is, or else one that was never asked about."""
        records = {number: self._records.page(number) for number in self._versions.copies}
        known = [number for number, record in records.items() if record and record.finding.is_open]
        new = [number for number, record in records.items() if among_new and not record]
        # From all over the blog, since its first posts are often private.
        for number in islice((*known, *new[:: -(len(new) // _MOST_WITNESSES + 1)]), _MOST_WITNESSES):
            try:
                record = self._look(number)
            except (FetchError, PostError):
                return False
            self._save(number, record)
            if record.finding.is_open:
                return True
        return False

    def _look(self, number: int, page: PostPage | None = None) -> PageRecord:
        self.asked.add(number)
        copy = self._versions.original.copies[number]
        page = page or PostPage(self._blog.get(f"/{number}", MAX_PAGE_BYTES))
        if copy.post.type is PostType.PAGE and page.finding(number) is not Finding.READABLE:
            notice = PostPage(self._blog.get(f"/notice/{number}", MAX_PAGE_BYTES))
            page = notice if notice.number == number else page
        finding = page.finding(number)
        if finding is not Finding.READABLE or not page.live_post:
            is_hers = finding is Finding.PASSWORD_FORM and page.is_of(copy.post)
            record = PageRecord(finding, page.slug if is_hers else None)
        elif not page.is_of(copy.post):
            record = PageRecord(Finding.ANOTHER_POST)
        else:
            self._records.save_blog(self._blog.address, page.formulas(in_post=False))
            try:
                record = self._choose_version(page.live_post.as_version_of(copy))
            except TooDeepError:
                record = PageRecord(Finding.UNRECOGNISED)
        log.info("old_blog_answered", post=number, finding=record.finding, statusCode=page.reply.status)
        return replace(record, as_listed=self.listing.summary(number, record.slug))

    def _choose_version(self, live: LivePost) -> PageRecord:
        """The backup's if the page shows that very version, and otherwise the page's, if it can be had."""
        number, versions = live.post.number, self._versions
        original, saved = versions.original.copies[number], versions.saved(number)
        if proof := live.proof_of(original):
            self._saver.remove(number)
            versions.forget_saved(number)
            return proof
        if not (saved and (proof := live.proof_of(saved))):
            current = versions.chosen(number)
            if number not in self._scope.forced and live.has_lost_most_of(current):
                return live.record(Finding.CUT_DOWN, current)
            files = self._saver.fetch_files(live.body)
            if missing := files.missing_beside(original.body()):
                return replace(live.record(Finding.FILES_MISSING, current), missing_file=missing[0])
            proof = live.proof_of_saved(self._saver.save(live.post, files, live.modified))
            versions.forget_saved(number)
        return replace(proof, replaces=version_of(original.post))

    def _save(self, number: int, record: PageRecord) -> None:
        self._is_up = self._is_up or record.finding.is_open
        self._records.save_page(number, replace(record, blog_was_up=self._is_up))
        if self._is_up:
            while self._unconfirmed:
                closed_number, closed = self._unconfirmed.popitem()
                self._records.save_page(closed_number, replace(closed, blog_was_up=True))
        elif record.finding.is_closed:
            self._unconfirmed[number] = record


class Survey:
    """Stores each answer as it comes, so that a run which is stopped goes on from there."""

    def __init__(
        self, versions: Versions, records: Records, saver: PostSaver, scope: Scope, settings: Settings
    ) -> None:
        self._versions = versions
        self._records = records
        self._saver = saver
        self._blog = saver.blog
        self._scope = scope
        self._settings = settings
        self._checker = PageChecker(versions, records, saver, scope)
        self._wanted = sorted(set(scope.selected) - set(scope.excluded))
        self._posts = [number for number in self._wanted if number in versions.copies]

    def run(self, on_progress: Callable[[int, int], None], listing: BlogListing | None = None) -> list[Note]:
        """Returns the notes for the run's summary."""
        # First, so that nothing in doubt is relied on if the run stops before it is replaced.
        for subject in SUBJECTS:
            self._records.expire(subject, [it for it in self._wanted if self._is_in_doubt(subject, it)])
        notes: list[Note] = []
        try:
            notes += self._ask(on_progress, listing)
        except BarredError as bar:
            notes.append(BARRED(blog=self._blog.address, time=bar.local_time))
        except FetchError as error:
            notes.append(GAVE_UP(reason=error.note))
        finally:
            self._versions.reload()
        return notes

    def _ask(self, on_progress: Callable[[int, int], None], listing: BlogListing | None) -> Iterator[Note]:
        checker, is_whole_blog = self._checker, self._versions.copies.keys() <= set(self._scope.selected)
        pages_of_lists = max(1, len(self._versions.copies) / POSTS_A_PAGE)
        if listing or len(self._due_posts()) > pages_of_lists:
            checker.listing = listing or read_listing(self._blog)
            self._confirm_unchanged()
        pages, steps = self._due_pages(), count(1)
        total = len(pages) + 1 + sum(checker.listing.comment_count(it) != 0 for it in self._due_posts())

        def step() -> None:
            on_progress(min(next(steps), total), total)

        for number in pages:
            checker.check(number)
            step()
        if not is_whole_blog:
            self._check_linked_posts()
        checker.confirm_closed_posts()
        if checker.errors:
            yield SOME_FAILED(count=len(checker.errors), reason=checker.errors[-1].note)

        threads = self._due_threads(self._wanted)
        if self._is_her_blog() or (threads and not checker.asked and checker.find_witness(among_new=True)):
            yield from self._read_threads(threads, step)
            if is_whole_blog:
                out, remote = self._settings.out, self._saver.remote
                yield from update_profile(out, self._blog, remote, refresh=self._scope.refresh)
        elif len(checker.errors) < len(checker.asked):
            yield NOTHING_READABLE(blog=self._blog.address)
        on_progress(total, total)

    def _is_her_blog(self) -> bool:
        """Otherwise its guestbook and its accounts may be a stranger's."""
        has_open_post = any(map(self._is_open, self._versions.copies))
        return has_open_post and self._records.blog.address == self._blog.address

    def _is_open(self, number: int) -> bool:
        return (record := self._records.page(number)) is not None and record.finding.is_open

    def _settled(self, number: int) -> PageRecord | None:
        """The stored answer, unless asking again may tell more even of a blog that has not changed."""
        if (record := self._records.page(number)) is None or record.is_hidden:
            return record
        stays_cut_down = record.finding is Finding.CUT_DOWN and number not in self._scope.forced
        is_same_version = record.version == version_of(self._versions.chosen(number).post)
        return record if is_same_version and (record.finding is Finding.READABLE or stays_cut_down) else None

    def _is_due(self, number: int) -> bool:
        return not (self._settled(number) and self._records.is_current("post", number))

    def _is_in_doubt(self, subject: Subject, number: int) -> bool:
        """For what this run may publish, the lists can vouch only within a day of its page."""
        record, to_publish = self._records.page(number), self._scope.to_publish
        is_readable = record is not None and record.finding is Finding.READABLE
        may_publish = is_readable and (to_publish is None or number in to_publish)
        return self._scope.refresh or (may_publish and not self._records.is_fresh(subject, number))

    def _due_pages(self) -> list[int]:
        """Those that failed before come last, so that they cannot hold up every run."""

        def has_failed(number: int) -> bool:
            return (record := self._records.page(number)) is not None and record.finding is Finding.NO_ANSWER

        return sorted(filter(self._is_due, self._posts), key=has_failed)

    def _due_posts(self) -> set[int]:
        return {*self._due_pages(), *self._due_threads(self._posts)}

    def _due_threads(self, numbers: Sequence[int]) -> list[int]:
        readable = (number for number in numbers if number == GUESTBOOK_NUMBER or self._is_open(number))
        return [number for number in readable if not self._records.is_current("comments", number)]

    def _confirm_unchanged(self) -> None:
        records, listing = self._records, self._checker.listing
        settled = {number: record for number in self._posts if (record := self._settled(number))}
        changes = {number: listing.shows_change(number, record) for number, record in settled.items()}
        records.expire("post", (number for number, change in changes.items() if change))
        records.confirm("post", (number for number, change in changes.items() if change is False))
        records.confirm("comments", filter(self._has_the_same_comments, self._posts))

    def _has_the_same_comments(self, number: int) -> bool:
        thread, listed = self._records.thread(number), self._checker.listing.comment_count(number)
        if thread is None or listed is None or thread.as_listed != listed:
            return False
        return not thread.comments or self._records.is_fresh("comments", number, _COUNT_IS_TRUSTED)

    def _check_linked_posts(self) -> None:
        """A link needs its post's slug, and whether that may be told."""
        versions, blogs = self._versions, self._settings.blog
        versions.reload()
        if not all(map(self._records.page, versions.copies)):
            paths = filter(None, map(post_path, versions.own_links(self._posts, blogs)))
            for path in sorted({found[1] for found in paths if not found[2]}):
                if path.rpartition("/")[2] not in versions.slugs():
                    self._check_text_address(path)
        for number in sorted(versions.linked_posts(self._posts, blogs) - self._checker.asked):
            if number not in self._scope.excluded and self._is_due(number):
                self._checker.check(number)

    def _check_text_address(self, path: str) -> None:
        """Only its page tells which post it is: a title may have changed since."""
        with suppress(FetchError):
            page = PostPage(self._blog.get(quote(path), MAX_PAGE_BYTES))
            if page.number is not None and page.number in self._versions.copies:
                self._checker.check(page.number, page)

    def _read_threads(self, numbers: list[int], step: Callable[[], None]) -> Iterator[Note]:
        listing, failure_limit, unread = self._checker.listing, FailureLimit(), set(numbers)

        def read(number: int) -> bool:
            """Returns whether the blog is worth asking for more."""
            step()
            try:
                thread = replace(read_thread(number, self._blog.get), as_listed=listing.comment_count(number))
            except UnknownShapeError as error:
                log.warning("old_blog_comments_failed", error, post=number, message="unknown shape")
                return True
            except FetchError as error:
                log.warning("old_blog_comments_failed", error, post=number, message=error.message)
                return failure_limit.allows_more_after(error)
            self._records.save_threads({number: thread})
            unread.remove(number)
            failure_limit.reset()
            return True

        quiet = [it for it in numbers if listing.comment_count(it) == 0 and self._has_no_comments(it)]
        # A list that counts no comment on any post may simply not count them, so a few posts are tried.
        counts_some = any(map(listing.comment_count, listing.items))
        sample = [] if counts_some else quiet[:: len(quiet) // _COUNTS_SAMPLED + 1]
        if all(map(read, sample)):
            if all(map(self._has_no_comments, sample)):
                self._records.save_threads(dict.fromkeys(quiet, Thread(as_listed=0)))
                unread.difference_update(quiet)
            for number in sorted(unread):
                if not read(number):
                    break
        if GUESTBOOK_NUMBER in unread:
            yield GUESTBOOK_FAILED()
        if failed := unread - {GUESTBOOK_NUMBER}:
            yield COMMENTS_FAILED(count=len(failed))

    def _has_no_comments(self, number: int) -> bool:
        return (self._records.thread(number) or Thread()).is_empty
