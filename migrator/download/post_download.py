"""Looks at one post's page, and saves the post unless a backup or an earlier download already has it."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from migrator.backup.reading import Backup, open_backup
from migrator.download.live_post import LivePost, number_on, read_live_post
from migrator.download.saving import PostSaver
from migrator.download.visit_log import Result
from migrator.model import Post
from migrator.oldblog.post_page import read_sighting
from migrator.oldblog.records import Records
from migrator.oldblog.sightings import PageFinding
from migrator.web.errors import status_error
from migrator.web.html import WebPage
from processors.notes import Note, NoteKind

UNRECOGNISED = NoteKind(
    "PageUnrecognised", "{url} does not show a whole public post in a form that is known."
)
ANOTHER_POST = NoteKind(
    "PageUnrecognised", "{url} is a different post from the backup's. Check that --blog is your blog."
)


@dataclass(frozen=True)
class Taken:
    result: Result
    digest: str = ""
    notes: list[Note] = field(default_factory=list)


class PostDownload:
    def __init__(self, copies: Backup, saver: PostSaver, records: Records, *, is_same_blog: bool) -> None:
        """`is_same_blog` says that the blog's name shows it to be the one that `copies` came from."""
        self._copies = copies
        self._saver = saver
        self._records = records
        self._is_same_blog = is_same_blog
        self.posts = {post.number: post for post in copies.posts}

    def take(self, page: WebPage, number: int) -> Taken:
        finding = read_sighting(page.reply, Post(number, "", datetime.now(UTC)), "").finding
        is_its_page = number_on(page) == number
        is_open = not finding.is_closed and finding is not PageFinding.UNRECOGNISED
        if is_its_page and is_open and not page.reply.truncated and (live := read_live_post(page, number)):
            return self._take_public(page, live)
        self._records.expire(number)  # it may have been public when it was last asked about
        if finding is PageFinding.PASSWORD_FORM:
            return Taken(Result.PROTECTED)
        if finding is PageFinding.UNRECOGNISED and page.reply.status in (401, 403):
            raise status_error(page.url, page.reply.status)  # perhaps a firewall
        if is_its_page:
            return Taken(Result.FAILED, notes=[UNRECOGNISED(url=page.url)])
        return Taken(Result.NOT_SHOWN)

    def _take_public(self, page: WebPage, live: LivePost) -> Taken:
        number, now = live.post.number, datetime.now(UTC)
        if (copy := self.posts.get(number)) is None:
            return self._save(page, live, now)
        body, copied_at = self._copies.body(number), self._copies.copied_at(number)
        is_partial = self._copies.is_downloaded(number) and self._saver.lacks_files(body)
        if not (is_partial or live.differs_from(copy, body, copied_at)):
            self._store_answer(page, copy, body)
            return Taken(Result.UNCHANGED, copy.digest)
        may_be_another = not self._is_same_blog and live.post.date != copy.date
        if may_be_another and read_sighting(page.reply, copy, body).finding is PageFinding.ANOTHER_POST:
            return Taken(Result.FAILED, notes=[ANOTHER_POST(url=page.url)])
        return self._save(page, live, max(now, copied_at))  # the backup's clock may have been ahead

    def _save(self, page: WebPage, live: LivePost, time: datetime) -> Taken:
        folder, notes = self._saver.save(live, time)
        with open_backup([folder]) as saved:
            [post] = saved.posts
            self._store_answer(page, post, saved.body(post.number))
        return Taken(Result.LACKS_FILES if notes else Result.SAVED, post.digest, notes)

    def _store_answer(self, page: WebPage, post: Post, body: str) -> None:
        """As the survey would have, so that `migrate` need not ask again."""
        sighting = read_sighting(page.reply, post, body)
        self._records.save_sighting(post.number, replace(sighting, digest=post.digest, blog_was_up=True))
        if sighting.thumbnail and not sighting.thumbnail.backup_path:
            self._saver.fetch(sighting.thumbnail.url, embedded=False, cover=True)
