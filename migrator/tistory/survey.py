"""Asks the old blog whatever the store cannot tell: first who may read each post, then the comments."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from itertools import count, islice

from migrator import log
from migrator.backup.reading import Backup
from migrator.errors import PostError
from migrator.model import GUESTBOOK_NUMBER, Post, PostType
from migrator.tistory.answers import Answers
from migrator.tistory.blog_client import BarredError, BlogClient, FailureLimit
from migrator.tistory.comments import UnknownShapeError, read_thread
from migrator.tistory.post_page import read_sighting
from migrator.tistory.records import PageFinding, Records, Sighting
from migrator.web.client import MAX_PAGE_BYTES, WebClient
from migrator.web.errors import FetchError, status_error
from processors.notes import Note, NoteKind

_MOST_WITNESSES = 10


class PostChecker:
    """A closed post looks like a closed blog, so it counts as hidden only once another post was readable."""

    def __init__(self, backup: Backup, answers: Answers, blog: BlogClient) -> None:
        self._backup = backup
        self._answers = answers
        self._blog = blog
        self._failure_limit = FailureLimit()
        self._unconfirmed: dict[int, Sighting] = {}
        self._is_up = False
        self.failures = 0
        self.last_error: FetchError | None = None

    def check(self, post: Post) -> None:
        """Raises FetchError when the blog is not worth asking any more."""
        try:
            self._save(post.number, self._look(post))
        except PostError:
            return  # a damaged post is reported where it is converted
        except FetchError as error:
            log.warning("old_blog_failed", error, post=post.number, url=error.url, message=error.message)
            self._answers.records.save_sighting(post.number, Sighting(PageFinding.NO_ANSWER))
            self.failures, self.last_error = self.failures + 1, error
            if self._failure_limit.allows_more_after(error):
                return
            if not self._find_witness():
                raise
        self._failure_limit.reset()

    def confirm_closed_posts(self) -> None:
        if self._unconfirmed:
            self._find_witness()

    def _find_witness(self) -> bool:
        """Whether a post that was readable before still is."""
        posts = {post.number: post for post in self._backup.posts}
        known = (number for number in self._answers.once_readable() if number in posts)
        for number in islice(known, _MOST_WITNESSES):
            try:
                sighting = self._look(posts[number])
            except (FetchError, PostError):
                return False
            self._save(number, sighting)
            if sighting.finding.is_readable:
                return True
        return False

    def _look(self, post: Post) -> Sighting:
        body = self._backup.body(post.number)
        room = MAX_PAGE_BYTES + 2 * len(body.encode())
        reply = self._blog.get(f"/{post.number}", room)
        sighting = read_sighting(reply, post, body)
        if post.type is PostType.PAGE and not sighting.finding.is_readable:
            notice = read_sighting(self._blog.get(f"/notice/{post.number}", room), post, body)
            sighting = notice if notice.finding.is_readable else sighting
        if sighting.finding is PageFinding.UNRECOGNISED and reply.status in (401, 403):
            raise status_error(reply.url, reply.status)  # perhaps a firewall
        log.info("old_blog_answered", post=post.number, finding=sighting.finding, statusCode=reply.status)
        return replace(sighting, digest=post.digest)

    def _save(self, number: int, sighting: Sighting) -> None:
        records = self._answers.records
        self._is_up = self._is_up or sighting.finding.is_readable
        records.save_sighting(number, replace(sighting, blog_was_up=self._is_up))
        if self._is_up:
            while self._unconfirmed:
                closed_number, closed = self._unconfirmed.popitem()
                records.save_sighting(closed_number, replace(closed, blog_was_up=True))
        elif sighting.finding.is_closed:
            self._unconfirmed[number] = sighting


BARRED = NoteKind(
    "OldBlogBusy",
    "The old blog at {blog} asked for a pause (too many requests), so it was asked no further. Posts not yet "
    "checked do not count as public. Run the same command again after {time}; it goes on where it stopped.",
)
GAVE_UP = NoteKind(
    "OldBlogUnreachable",
    "The old blog kept failing, so it was asked no further, and posts not yet checked do not count as "
    "public. {reason} Check the first --blog address, and run the same command again when the blog answers.",
)
SOME_FAILED = NoteKind(
    "OldBlogUnreachable",
    "Posts that the old blog gave no answer about: {count}. {reason} Run the same command again later.",
)
NOTHING_READABLE = NoteKind(
    "OldBlogUnreadable",
    "No post of the backup can be read at {blog}, so none counts as public. The blog may be closed, private "
    "or moved, or that is another blog's address: check the first --blog address.",
)
COMMENTS_FAILED = NoteKind(
    "CommentsNotRead",
    "Posts whose comments could not be read from the old blog: {count}. Run the same command again later.",
)
GUESTBOOK_FAILED = NoteKind(
    "GuestbookNotRead", "The guestbook could not be read from the old blog. It may be switched off there."
)


def survey(
    backup: Backup,
    answers: Answers,
    client: WebClient,
    address: str,
    *,
    selected: Collection[int],
    refresh: bool,
    on_progress: Callable[[int, int], None],
) -> list[Note]:
    """Stores each answer as it comes, and returns the notes for the run's summary."""
    records, chosen = answers.records, set(selected)
    blog = BlogClient(client, address)
    checker = PostChecker(backup, answers, blog)
    # Expired first, so that an answer in doubt is not relied on if the run stops before it is replaced.
    if refresh:
        records.expire(*chosen)
    posts = _due_posts(backup.posts, records, chosen)
    threads = [number for number in sorted(chosen) if not records.has_fresh_thread(number)]
    done = count(1)

    def step() -> None:
        on_progress(next(done), len(posts) + len(threads))

    notes: list[Note] = []
    try:
        for post in posts:
            checker.check(post)
            step()
        checker.confirm_closed_posts()
        if checker.last_error:
            notes.append(SOME_FAILED(count=checker.failures, reason=checker.last_error.note))
        if any(answers.once_readable()):  # otherwise the guestbook may be a stranger's
            notes += _read_threads(threads, records, blog, step)
        elif checker.failures < len(posts):
            notes.append(NOTHING_READABLE(blog=address))
    except BarredError as bar:
        notes.append(BARRED(blog=address, time=f"{bar.until.astimezone():%Y-%m-%d %H:%M}"))
    except FetchError as error:
        notes.append(GAVE_UP(reason=error.note))
    return notes


def _due_posts(posts: list[Post], records: Records, chosen: set[int]) -> list[Post]:
    """The chosen first. Those that failed before come last, so that they cannot hold up every run."""
    due = []
    for post in posts:
        sighting, is_chosen = records.sighting(post.number), post.number in chosen
        is_stale = is_chosen and not records.has_fresh_sighting(post.number)
        if sighting is None or not (sighting.is_hidden or sighting.shows(post.digest)) or is_stale:
            has_failed = sighting is not None and sighting.finding is PageFinding.NO_ANSWER
            due.append((not is_chosen, has_failed, post))
    return [post for *_, post in sorted(due, key=lambda entry: entry[:2])]


def _read_threads(
    numbers: list[int], records: Records, blog: BlogClient, step: Callable[[], None]
) -> Iterator[Note]:
    failure_limit, is_worth_asking = FailureLimit(), True
    wanted = {number for number in numbers if _is_open(number, records)}
    for number in numbers:
        if is_worth_asking and number in wanted:
            try:
                records.save_thread(number, read_thread(number, blog.get))
                wanted.remove(number)
                failure_limit.reset()
            except UnknownShapeError as error:
                log.warning("old_blog_comments_failed", error, post=number, message="unknown shape")
            except FetchError as error:
                log.warning("old_blog_comments_failed", error, post=number, message=error.message)
                is_worth_asking = failure_limit.allows_more_after(error)
        step()
    if GUESTBOOK_NUMBER in wanted:
        yield GUESTBOOK_FAILED()
    if failed := wanted - {GUESTBOOK_NUMBER}:
        yield COMMENTS_FAILED(count=len(failed))


def _is_open(number: int, records: Records) -> bool:
    if number == GUESTBOOK_NUMBER:
        return True
    sighting = records.sighting(number)
    return sighting is not None and (
        sighting.finding.is_readable or sighting.finding is PageFinding.INCOMPLETE
    )
