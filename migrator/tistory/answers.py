"""What the stored answers mean today. Nothing here uses the network."""

import sqlite3
from collections.abc import Iterable
from datetime import datetime

from migrator.backup.post_file import have_same_text
from migrator.model import GUESTBOOK_NUMBER, Answer, Comment, Post, Visibility
from migrator.tistory.records import Delimiters, Finding, Records, Thread, Thumbnail, version_of
from processors.notes import Note, NoteKind

OUT_OF_DATE = NoteKind(
    "VisibilityUnknown",
    "This was public when the old blog last answered, but that answer is out of date. {remedy.ask_old_blog}",
)
OTHER_VERSION = NoteKind(
    "VisibilityUnknown", "The old blog's answer is about another version of this post. {remedy.ask_old_blog}"
)
MANY_OUT_OF_DATE = NoteKind(
    "OldBlogAnswersOutOfDate",
    "Posts that do not count as public, because the old blog's answer about them is out of date: {count}. "
    "{remedy.ask_old_blog}",
)
MAYBE_GONE = NoteKind(
    "VisibilityUnknown",
    "The old blog did not show this post, nor any other, so it is not known whether the post was private.",
)
_DOUBTS = {
    Finding.ERROR_PAGE: MAYBE_GONE,
    Finding.PASSWORD_FORM: MAYBE_GONE,
    Finding.CUT_DOWN: NoteKind(
        "VisibilityUnknown",
        "The old blog's page has lost most of this post, so the page's version is not taken, and the rest "
        "does not count as public. {remedy.take_page}",
    ),
    Finding.FILES_MISSING: NoteKind(
        "VisibilityUnknown",
        "The old blog shows another version of this post, which is not taken because {url} could not be "
        "downloaded, or your settings forbid that. {remedy.run_later}",
    ),
    Finding.ANOTHER_POST: NoteKind(
        "VisibilityUnknown",
        "The old blog shows a post of another time under this number, so it is not known whether this one "
        "was public. {remedy.check_blog}",
    ),
    Finding.UNRECOGNISED: NoteKind(
        "VisibilityUnknown",
        "The old blog answered with something other than this post's page, "
        "so it is not known whether the post was public.",
    ),
    Finding.NO_ANSWER: NoteKind(
        "VisibilityUnknown",
        "The old blog gave no answer about this post, so it is not known whether it was public. "
        "{remedy.run_later}",
    ),
}
COMMENTS_NOT_READ = NoteKind(
    "CommentsNotRead", "The comments could not be read from the old blog. {remedy.run_later}"
)
SECRET_COMMENTS = NoteKind(
    "SecretComments",
    "Secret comments, which a visitor cannot read, were not copied: {count}.",
    needs_review=False,
)
REMOVED_COMMENTS = NoteKind(
    "RemovedComments", "Comments that Tistory had removed were not copied: {count}.", needs_review=False
)
UNREADABLE_COMMENTS = NoteKind(
    "UnreadableComments",
    "Comments that the old blog withheld or sent in an unknown form were not copied: {count}. "
    "Copy them from the old blog yourself if you want them.",
)


class Answers:
    def __init__(self, db: sqlite3.Connection, blog: str) -> None:
        self.records = Records(db, blog)

    def about(self, post: Post) -> Answer:
        """Public only if the old blog shows this very title, category, tags and body."""
        return self._answer(post.number, post.digest, post)

    def answer(self, number: int, digest: str) -> Answer:
        """For a command that has no backup, only the digest of the source that was moved."""
        return self._answer(number, digest, None)

    def was_asked(self, number: int) -> bool:
        return self.records.page(number) is not None

    def modified(self, number: int) -> datetime | None:
        """When the post was last changed on the old blog."""
        record = self.records.page(number)
        return record.modified if record else None

    def formula_delimiters(self, number: int | None = None) -> Delimiters | None:
        """Those of that post's page, else those of the skin. None where the old blog drew no formulas."""
        record = self.records.page(number) if number else None
        return (record and record.formulas) or self.records.blog.formulas or None

    def comments(self, number: int) -> list[Comment]:
        """Flat, with parents before their replies."""
        thread = self.records.thread(number)
        return list(thread.comments) if thread else []

    def withdrawn_comments(self) -> set[int]:
        """Those that are secret or removed by Tistory. Not the absent: she may be clearing the old blog."""
        threads = self.records.threads()
        shown = {comment.id for thread in threads for comment in thread.comments}
        return {number for thread in threads for number in thread.withdrawn} - shown

    def thumbnail(self, number: int) -> Thumbnail | None:
        record = self.records.page(number)
        return record.thumbnail if record else None

    def are_about(self, posts: Iterable[Post]) -> bool:
        """Whether the old blog was asked about the text of any of these posts."""
        seen = ((post, self.records.page(post.number)) for post in posts)
        return any(
            record and (have_same_text(record.digest, post.digest) or record.replaces == version_of(post))
            for post, record in seen
        )

    def run_notes(self, selected: Iterable[int]) -> list[Note]:
        stale = (self.records.page(it) for it in selected if not self.records.is_current("post", it))
        count = sum(record is not None and record.finding is Finding.READABLE for record in stale)
        return [MANY_OUT_OF_DATE(count=count)] if count else []

    def _answer(self, number: int, digest: str, post: Post | None) -> Answer:
        if number == GUESTBOOK_NUMBER:
            return self._guestbook()
        if (record := self.records.page(number)) is None:
            return Answer()
        has_its_text = record.finding is Finding.READABLE and record.digest == digest != ""
        was_readable = has_its_text and (post is None or record.shows(post))
        visibility, notes = Visibility.UNKNOWN, []
        if record.is_hidden:
            is_protected = record.finding is Finding.PASSWORD_FORM
            visibility = Visibility.PROTECTED if is_protected else Visibility.PRIVATE
        elif record.finding is not Finding.READABLE:
            notes.append(_DOUBTS[record.finding](number=number, url=record.missing_file))
        elif has_its_text and not self.records.is_current("post", number):
            notes.append(OUT_OF_DATE())
        elif not was_readable:
            notes.append(OTHER_VERSION())
        else:
            visibility = Visibility.PUBLIC
        if thread := self.records.thread(number):
            notes += _left_out(thread)
        elif visibility is Visibility.PUBLIC:
            notes.append(COMMENTS_NOT_READ())
        return Answer(visibility, record.slug, tuple(notes), was_readable)

    def _guestbook(self) -> Answer:
        thread = self.records.thread(GUESTBOOK_NUMBER)
        if thread is None:
            return Answer()
        if not self.records.is_fresh("comments", GUESTBOOK_NUMBER):
            return Answer(notes=(OUT_OF_DATE(), *_left_out(thread)))
        return Answer(Visibility.PUBLIC, notes=tuple(_left_out(thread)))


def _left_out(thread: Thread) -> list[Note]:
    counts = {
        SECRET_COMMENTS: thread.secret,
        REMOVED_COMMENTS: thread.removed,
        UNREADABLE_COMMENTS: thread.unreadable,
    }
    return [kind(count=count) for kind, count in counts.items() if count]
