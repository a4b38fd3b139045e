"""What the stored answers mean today. Nothing here uses the network."""

import sqlite3
from collections.abc import Iterable, Iterator
from datetime import datetime

from migrator.backup.post_file import have_same_text
from migrator.model import GUESTBOOK_NUMBER, Answer, Comment, Post, Visibility
from migrator.tistory.records import PageFinding, Records, Sighting, Thread, Thumbnail
from processors.notes import Note, NoteKind

EDITED = NoteKind(
    "EditedSinceBackup",
    "This post was edited a little on Tistory after the backup was made. The backup's version is moved.",
)
OUT_OF_DATE = NoteKind(
    "VisibilityUnknown",
    "This was public when the old blog last answered, but that answer is out of date. "
    "Run again without --offline while the old blog is up.",
)
OTHER_VERSION = NoteKind(
    "VisibilityUnknown",
    "The old blog's answer is about another version of this post. "
    "Run again without --offline while the old blog is up.",
)
MANY_OUT_OF_DATE = NoteKind(
    "OldBlogAnswersOutOfDate",
    "Posts that do not count as public, because the old blog's answer about them is out of date: {count}. "
    "Run again without --offline or --post while the old blog is up.",
)
MAYBE_GONE = NoteKind(
    "VisibilityUnknown",
    "The old blog did not show this post, nor any other, so it is not known whether the post was private.",
)
_DOUBTS = {
    PageFinding.ERROR_PAGE: MAYBE_GONE,
    PageFinding.PASSWORD_FORM: MAYBE_GONE,
    PageFinding.INCOMPLETE: NoteKind(
        "VisibilityUnknown",
        "The old blog shows this post without some of the text or pictures that the backup holds. "
        "Read it before you publish it, or make a new backup.",
    ),
    PageFinding.ANOTHER_POST: NoteKind(
        "VisibilityUnknown",
        "The old blog shows a different post under this number, so it is not known whether this one was "
        "public. Check that the first --blog address is your blog.",
    ),
    PageFinding.UNRECOGNISED: NoteKind(
        "VisibilityUnknown",
        "The old blog answered with something other than this post's page, "
        "so it is not known whether the post was public.",
    ),
    PageFinding.NO_ANSWER: NoteKind(
        "VisibilityUnknown",
        "The old blog gave no answer about this post, so it is not known whether it was public. "
        "Run the same command again later.",
    ),
}
COMMENTS_NOT_READ = NoteKind(
    "CommentsNotRead", "The comments could not be read from the old blog. Run the same command again later."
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
        return self.answer(post.number, post.digest)

    def was_asked(self, number: int) -> bool:
        return self.records.sighting(number) is not None

    def modified(self, number: int) -> datetime | None:
        """When the post was last changed on the old blog."""
        return None

    def formula_delimiters(self) -> tuple[tuple[str, str, bool], ...] | None:
        """Each opening, closing, and whether it makes a block. None where the old blog drew no formulas."""
        return None

    def answer(self, number: int, digest: str) -> Answer:
        """About the source that has this digest."""
        if number == GUESTBOOK_NUMBER:
            return self._guestbook()
        sighting = self.records.sighting(number)
        if sighting is None:
            return Answer()
        visibility, notes = self._verdict(number, sighting, digest)
        if thread := self.records.thread(number):
            notes += _left_out(thread)
        elif visibility is Visibility.PUBLIC:
            notes.append(COMMENTS_NOT_READ())
        return Answer(
            visibility,
            sighting.slug,
            tuple(notes),
            was_readable=sighting.shows(digest),
            other_title=sighting.other_title if sighting.shows(digest) else None,
            is_exact=visibility is Visibility.PUBLIC and sighting.finding is PageFinding.READABLE,
        )

    def comments(self, number: int) -> list[Comment]:
        """Flat, with parents before their replies."""
        thread = self.records.thread(number)
        return list(thread.comments) if thread else []

    def thumbnail(self, number: int) -> Thumbnail | None:
        sighting = self.records.sighting(number)
        return sighting.thumbnail if sighting else None

    def are_about(self, posts: Iterable[Post]) -> bool:
        """Whether the old blog was asked about the text of any of these posts."""
        seen = ((post, self.records.sighting(post.number)) for post in posts)
        return any(sighting and have_same_text(sighting.digest, post.digest) for post, sighting in seen)

    def run_notes(self) -> list[Note]:
        count = sum(not self.records.has_fresh_sighting(number) for number in self.once_readable())
        return [MANY_OUT_OF_DATE(count=count)] if count else []

    def once_readable(self) -> Iterator[int]:
        """The posts that were readable when last seen, however long ago."""
        for number in self.records.numbers():
            if (sighting := self.records.sighting(number)) and sighting.finding.is_readable:
                yield number

    def _verdict(self, number: int, sighting: Sighting, digest: str) -> tuple[Visibility, list[Note]]:
        if sighting.is_hidden:
            is_protected = sighting.finding is PageFinding.PASSWORD_FORM
            return Visibility.PROTECTED if is_protected else Visibility.PRIVATE, []
        if not sighting.finding.is_readable:
            return Visibility.UNKNOWN, [_DOUBTS[sighting.finding]()]
        if not sighting.shows(digest):
            return Visibility.UNKNOWN, [OTHER_VERSION()]
        if not self.records.has_fresh_sighting(number):
            return Visibility.UNKNOWN, [OUT_OF_DATE()]
        return Visibility.PUBLIC, [EDITED()] if sighting.finding is PageFinding.EDITED else []

    def _guestbook(self) -> Answer:
        thread = self.records.thread(GUESTBOOK_NUMBER)
        if thread is None:
            return Answer()
        if not self.records.has_fresh_thread(GUESTBOOK_NUMBER):
            return Answer(notes=(OUT_OF_DATE(), *_left_out(thread)))
        return Answer(Visibility.PUBLIC, notes=tuple(_left_out(thread)), is_exact=True)


def _left_out(thread: Thread) -> list[Note]:
    counts = {
        SECRET_COMMENTS: thread.secret,
        REMOVED_COMMENTS: thread.removed,
        UNREADABLE_COMMENTS: thread.unreadable,
    }
    return [kind(count=count) for kind, count in counts.items() if count]
