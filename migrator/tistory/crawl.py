"""Goes through a blog: first what its lists name, then the numbers that they pass over."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from migrator import log
from migrator.backup.post_file import MAX_PAGE_BYTES
from migrator.backup.reading import Backup, PostCopy
from migrator.config.selection import Selection
from migrator.errors import PostError
from migrator.i18n import Message
from migrator.tistory.blog_client import FailureLimit
from migrator.tistory.download_folder import Result, Visit, VisitLog
from migrator.tistory.listing import BlogListing
from migrator.tistory.page import LivePost, PostPage
from migrator.tistory.records import Finding, PageRecord, Records
from migrator.tistory.saving import PostSaver
from migrator.web.errors import (
    BlockedAddressError,
    DisallowedError,
    FetchError,
    TooManyRedirectsError,
    status_error,
)
from migrator.wording import listed
from processors.dom.parsing import TooDeepError
from processors.notes import Note, NoteKind

UNRECOGNISED = NoteKind(
    "PageUnrecognised", "{url} does not show a whole public post in a form that is known."
)
ANOTHER_POST = NoteKind(
    "PageUnrecognised", "{url} is a different post from the backup's. {remedy.check_blog}"
)
CUT_DOWN = NoteKind("PageUnrecognised", "{url} has lost most of the post, so the copy that you have is kept.")

_MOST_NUMBERS_SHOWN = 30
_MOST_MISSES = 30  # numbers tried past the last post, and from either end of a very wide gap
_WIDEST_GAP = 500
# A private post may redirect to a login page that cannot be opened.
_SENT_ELSEWHERE = (BlockedAddressError, DisallowedError, TooManyRedirectsError)


@dataclass(frozen=True)
class Taken:
    result: Result
    digest: str = ""
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class PostDownload:
    """Saves a public post, unless the user has a copy of that very version."""

    backup: Backup
    saver: PostSaver
    records: Records
    listing: BlogListing
    is_same_blog: bool
    """The blog's name shows it to be the one that `backup` came from, so a post may have a new date."""

    def take(self, page: PostPage, number: int) -> Taken:
        finding = page.finding(number)
        if finding is Finding.READABLE and page.live_post:
            with suppress(TooDeepError, PostError):
                return self._take_public(page.live_post)
        self.records.expire("post", [number])  # it may have been public when it was last asked about
        if finding is Finding.PASSWORD_FORM:
            return Taken(Result.PROTECTED)
        if page.number == number:
            return Taken(Result.FAILED, notes=[UNRECOGNISED(url=page.url)])
        return Taken(Result.NOT_SHOWN)

    def _take_public(self, live: LivePost) -> Taken:
        time = datetime.now(UTC)
        if copy := self.backup.copies.get(live.post.number):
            if live.page.is_of(copy.post):
                live = live.as_version_of(copy)
                if not self._lacks_files(copy) and (proof := live.proof_of(copy)):
                    return Taken(Result.UNCHANGED, self._store(live, proof))
            elif not self.is_same_blog:
                return Taken(Result.FAILED, notes=[ANOTHER_POST(url=live.page.url)])
            if live.has_lost_most_of(copy):
                self.records.expire("post", [live.post.number])
                return Taken(Result.FAILED, notes=[CUT_DOWN(url=live.page.url)])
            time = max(time, copy.copied_at)  # the backup's clock may have been ahead
        files = self.saver.fetch_files(live.body)
        digest = self._store(live, live.proof_of_saved(self.saver.save(live.post, files, time)))
        return Taken(Result.LACKS_FILES if files.notes else Result.SAVED, digest, files.notes)

    def _lacks_files(self, copy: PostCopy) -> bool:
        """Whether an earlier download still points at something that can be fetched now."""
        files = self.saver.fetch_files(copy.body() if copy.is_downloaded else "")
        return bool(files.sources or files.notes)

    def _store(self, live: LivePost, proof: PageRecord) -> str:
        """As the survey would have, so that `migrate` need not ask again. Returns the copy's digest."""
        number = live.post.number
        self.records.save_blog(self.saver.blog.address, live.page.formulas(in_post=False))
        self.records.save_page(number, replace(proof, as_listed=self.listing.summary(number, proof.slug)))
        if proof.thumbnail and not proof.thumbnail.backup_path:
            self.saver.fetch(proof.thumbnail.url, embedded=False, cover=True)
        return proof.digest


class Crawl:
    """Raises BarredError, or FetchError when the blog is not worth asking any more."""

    def __init__(
        self, posts: PostDownload, visit_log: VisitLog, *, excluded: Selection, refresh: bool
    ) -> None:
        self._blog = posts.saver.blog
        self._listing = listing = posts.listing
        self._visit_log = visit_log
        self._posts = posts
        self._excluded = excluded
        self._refresh = refresh
        self._failure_limit = FailureLimit()
        self.results: dict[int, Result] = {}
        self.troubles: dict[int | str, list[Note]] = {}
        """By the post's number, or by its path where the number could not be learnt."""
        for visit in visit_log.visits.values():
            if visit.path in listing.modified:
                listing.add(visit.number, visit.path)

    def visit_listed(self, on_progress: Callable[[int, int], None]) -> None:
        listing = self._listing
        modified = {listing.numbers.get(path): time for path, time in listing.modified.items()}
        unnumbered = [path for path in listing.modified if path not in listing.numbers]
        total = len(listing.paths) + len(unnumbered)
        for done, number in enumerate(sorted(listing.paths), 1):
            self._visit(number, modified.get(number))
            on_progress(done, total)
        for done, path in enumerate(unnumbered, total - len(unnumbered) + 1):
            self._ask(None, path)
            on_progress(done, total)

    def try_other_numbers(self, on_progress: Callable[[int, int], None]) -> None:
        """Each post that is found this way opens up the numbers after it."""
        total = 0
        while untried := sorted(set(self._candidates()) - self.results.keys()):
            for done, number in enumerate(untried, total + 1):
                self._visit(number, None)
                on_progress(done, total + len(untried))
            total += len(untried)

    @property
    def saved(self) -> list[int]:
        return self.numbers(Result.SAVED, Result.LACKS_FILES)

    def numbers(self, *results: Result) -> list[int]:
        return sorted(number for number, result in self.results.items() if result in results)

    def wide_gaps(self) -> list[range]:
        """The numbers between two posts that are not tried."""
        return [gap[_MOST_MISSES:-_MOST_MISSES] for gap in self._gaps() if len(gap) > _WIDEST_GAP]

    def _known(self) -> list[int]:
        missed = (Result.NOT_SHOWN, Result.FAILED, Result.EXCLUDED)
        found = (number for number, result in self.results.items() if result not in missed)
        return sorted({0, *found, *self._listing.paths, *self._posts.backup.copies})

    def _gaps(self) -> list[range]:
        return [range(before + 1, after) for before, after in pairwise(self._known())]

    def _candidates(self) -> Iterator[int]:
        yield from self._posts.backup.copies
        for gap in self._gaps():
            yield from gap if len(gap) <= _WIDEST_GAP else (*gap[:_MOST_MISSES], *gap[-_MOST_MISSES:])
        last = self._known()[-1]
        yield from range(last + 1, last + 1 + _MOST_MISSES)

    def _visit(self, number: int, modified: datetime | None) -> None:
        earlier = None if self._refresh else self._visit_log.visits.get(number)
        if number in self._excluded:
            self.results[number] = Result.EXCLUDED
        elif earlier and self._still_holds(earlier, modified):
            self.results[number] = Result.UNCHANGED if earlier.result is Result.SAVED else earlier.result
        else:
            self._ask(number, self._listing.paths.get(number, f"/{number}"))

    def _still_holds(self, visit: Visit, modified: datetime | None) -> bool:
        if not visit.is_fresh or (modified and modified.timestamp() > visit.time):
            return False
        if visit.result in (Result.SAVED, Result.UNCHANGED):
            copy = self._posts.backup.copies.get(visit.number)
            return copy is not None and copy.post.digest == visit.digest
        is_listed = visit.number in self._listing.paths
        return visit.result is Result.PROTECTED or (visit.result is Result.NOT_SHOWN and not is_listed)

    def _ask(self, number: int | None, path: str) -> None:
        """Without a number, `path` is a text address from the sitemap."""
        text_address, time = "" if number else path, datetime.now(UTC).timestamp()
        is_listed = number is None or number in self._listing.paths
        try:
            page = PostPage(self._blog.get(path if number else quote(path), MAX_PAGE_BYTES))
            number = number or page.number
            if number in self.results:  # the lists named it twice
                return
            taken = self._take(page, number, is_listed=is_listed)
            self._failure_limit.reset()
        except FetchError as error:
            taken = self._after_error(error, is_listed=is_listed)
        if taken.notes:
            self.troubles[number or path] = taken.notes
        if number:
            self.results[number] = taken.result
            self._visit_log.add(Visit(number, taken.result, time, taken.digest, text_address))
            log.info("download_visited", post=number, result=taken.result)

    def _take(self, page: PostPage, number: int | None, *, is_listed: bool) -> Taken:
        if number and number in self._excluded:
            return Taken(Result.EXCLUDED)
        taken = self._posts.take(page, number) if number else Taken(Result.NOT_SHOWN)
        if taken.result is Result.NOT_SHOWN and is_listed:
            return Taken(Result.FAILED, notes=[UNRECOGNISED(url=page.url)])
        return taken

    def _after_error(self, error: FetchError, *, is_listed: bool) -> Taken:
        if isinstance(error, _SENT_ELSEWHERE) and not is_listed:
            return Taken(Result.NOT_SHOWN)
        log.warning("download_failed", error, url=error.url, message=error.message)
        if not self._failure_limit.allows_more_after(error):
            if not (home := self._blog.get("/")).ok:  # else it was only a row of broken posts
                raise status_error(home.url, home.status)
            self._failure_limit.reset()
        return Taken(Result.FAILED, notes=[error.note])


def news_of(crawl: Crawl, folder: Path) -> Iterator[Note]:
    yield Message(
        "Posts saved in {folder}: {saved}. Unchanged, and so not saved again: {unchanged}.",
        folder=folder,
        saved=len(crawl.saved),
        unchanged=len(crawl.numbers(Result.UNCHANGED)),
    )
    yield Message(
        "Private and protected posts are not included, since a visitor cannot read them. "
        "Only Tistory's own backup holds those."
    )
    if protected := crawl.numbers(Result.PROTECTED):
        yield Message("Protected with a password: {numbers}", numbers=listed(protected, _MOST_NUMBERS_SHOWN))
    for gap in crawl.wide_gaps():
        yield Message(
            "The blog lists no post from {first} to {last}, so those numbers were not tried.",
            first=gap[0],
            last=gap[-1],
        )


def shortfalls_of(crawl: Crawl, counted: int) -> Iterator[Note]:
    """Every sign that a public post is missing or not whole. `counted` is the blog's own total."""
    for post, notes in crawl.troubles.items():
        yield from (Message("Post {post}: {trouble}", post=post, trouble=note) for note in notes)
    seen = len(crawl.results) - len(crawl.numbers(Result.NOT_SHOWN))
    if not crawl.saved and not crawl.numbers(Result.UNCHANGED):
        yield Message("No public post was found. {remedy.check_blog}")
    elif seen < counted:
        yield Message("The blog counts {total} posts, but only {seen} were found.", total=counted, seen=seen)
