"""Goes through a blog: first what its lists name, then the numbers that they pass over."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from urllib.parse import quote

from migrator import log
from migrator.backup.post_file import MAX_PAGE_BYTES
from migrator.config.selection import Selection
from migrator.i18n import _, note_text
from migrator.tistory.blog_client import BlogClient, FailureLimit
from migrator.tistory.download_folder import Result, Visit, VisitLog
from migrator.tistory.listing import BlogListing
from migrator.tistory.live_post import number_on
from migrator.tistory.saving import UNRECOGNISED, PostDownload, Taken
from migrator.web.errors import (
    BlockedAddressError,
    DisallowedError,
    FetchError,
    TooManyRedirectsError,
    status_error,
)
from migrator.web.html import WebPage
from migrator.wording import listed
from processors.notes import Note

_MOST_MISSES = 30  # numbers tried past the last post, and from either end of a very wide gap
_WIDEST_GAP = 500
# A private post may redirect to a login page that cannot be opened.
_SENT_ELSEWHERE = (BlockedAddressError, DisallowedError, TooManyRedirectsError)


class Crawl:
    """Raises BarredError, or FetchError when the blog is not worth asking any more."""

    def __init__(
        self,
        blog: BlogClient,
        listing: BlogListing,
        visit_log: VisitLog,
        posts: PostDownload,
        *,
        excluded: Selection,
        refresh: bool,
    ) -> None:
        self._blog = blog
        self._listing = listing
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
        return sorted({0, *found, *self._listing.paths, *self._posts.posts})

    def _gaps(self) -> list[range]:
        return [range(before + 1, after) for before, after in pairwise(self._known())]

    def _candidates(self) -> Iterator[int]:
        yield from self._posts.posts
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
            return (copy := self._posts.posts.get(visit.number)) is not None and copy.digest == visit.digest
        is_listed = visit.number in self._listing.paths
        return visit.result is Result.PROTECTED or (visit.result is Result.NOT_SHOWN and not is_listed)

    def _ask(self, number: int | None, path: str) -> None:
        """Without a number, `path` is a text address from the sitemap."""
        text_address, time = "" if number else path, datetime.now(UTC).timestamp()
        is_listed = number is None or number in self._listing.paths
        try:
            page = WebPage(self._blog.get(path if number else quote(path), MAX_PAGE_BYTES))
            number = number or number_on(page)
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

    def _take(self, page: WebPage, number: int | None, *, is_listed: bool) -> Taken:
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


_MOST_NUMBERS_SHOWN = 30


def news_of(crawl: Crawl, folder: Path) -> Iterator[str]:
    message = _("Posts saved in {folder}: {saved}. Unchanged, and so not saved again: {unchanged}.")
    yield message.format(
        folder=folder, saved=len(crawl.saved), unchanged=len(crawl.numbers(Result.UNCHANGED))
    )
    yield _(
        "Private and protected posts are not included, since a visitor cannot read them. "
        "Only Tistory's own backup holds those."
    )
    if protected := crawl.numbers(Result.PROTECTED):
        yield _("Protected with a password: {numbers}").format(numbers=listed(protected, _MOST_NUMBERS_SHOWN))
    for gap in crawl.wide_gaps():
        message = _("The blog lists no post from {first} to {last}, so those numbers were not tried.")
        yield message.format(first=gap[0], last=gap[-1])


def shortfalls_of(crawl: Crawl, counted: int) -> Iterator[str]:
    """Every sign that a public post is missing or not whole. `counted` is the blog's own total."""
    for post, notes in crawl.troubles.items():
        yield from (_("Post {post}: {trouble}").format(post=post, trouble=note_text(note)) for note in notes)
    seen = len(crawl.results) - len(crawl.numbers(Result.NOT_SHOWN))
    if not crawl.saved and not crawl.numbers(Result.UNCHANGED):
        yield _("No public post was found. Check the first --blog address.")
    elif seen < counted:
        yield _("The blog counts {total} posts, but only {seen} were found.").format(total=counted, seen=seen)
