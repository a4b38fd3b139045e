"""Looks at posts' pages, and stores what each showed."""

from dataclasses import replace
from itertools import islice

from migrator import log
from migrator.backup.reading import Backup
from migrator.errors import PostError
from migrator.model import Post, PostType
from migrator.oldblog.answers import Answers
from migrator.oldblog.blog_client import BlogClient
from migrator.oldblog.failure_limit import FailureLimit
from migrator.oldblog.post_page import read_sighting
from migrator.oldblog.sightings import PageFinding, Sighting
from migrator.web.client import MAX_PAGE_BYTES
from migrator.web.errors import FetchError, status_error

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
