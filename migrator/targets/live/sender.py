"""Brings one post on the site up to date. Runs on a worker, so it only makes requests.

The order is: an empty draft, its files and terms, its comments, and last, in one request, the content
and the status. The marker in that content is the record that the post is finished.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from migrator.convert import ConvertedPost
from migrator.copies.inventory import Migrated
from migrator.copies.receipts import Receipt
from migrator.copies.status import is_exposed, set_status
from migrator.files.naming import hash_of
from migrator.model import MediaFile, Outcome, Status
from migrator.targets.live import notes as told
from migrator.targets.live.assessor import Assessor
from migrator.targets.live.comments import send_comments
from migrator.targets.live.decision import Step
from migrator.targets.live.drafts import Drafts, under_title
from migrator.targets.live.library import Library, Refusal
from migrator.targets.live.outcomes import about_file, delivery_of, left_alone, made_private
from migrator.targets.live.revision import Revision
from migrator.targets.live.terms import Terms
from migrator.targets.target import Delivery
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.resources import PostFields, SitePost
from migrator.wordpress.site import Site
from processors.notes import Note


@dataclass(frozen=True)
class Sent:
    delivery: Delivery
    receipt: Receipt | None = None
    to_save: Sequence[MediaFile] = ()


class Gaps(NamedTuple):
    """The parts that did not arrive. The marker gets no digest of them, so that the next run tries again."""

    files: bool
    comments: bool


@dataclass(frozen=True)
class Sender:
    site: Site
    migration: str
    library: Library
    terms: Terms
    drafts: Drafts
    assessor: Assessor

    def send(self, post: ConvertedPost, copy: Migrated | None) -> Sent:
        """A public post that the old blog hides is made private first, whatever else is decided."""
        if not (copy and is_exposed(post.planned, copy)):
            return self._take_step(post, copy)
        hidden = copy.as_now(set_status(self.site, copy, Status.PRIVATE, known_private=True))
        sent = self._take_step(post, hidden)
        return replace(sent, delivery=made_private(sent.delivery))

    def _take_step(self, post: ConvertedPost, copy: Migrated | None) -> Sent:
        step = self.assessor.step(post, copy)
        if copy and step is Step.UPDATE:  # a long run leaves the user time to edit or publish
            now = copy.as_now(self.site.post(copy.post.type, copy.post.id))
            copy, step = now, (step if now == copy else self.assessor.step(post, now))
        if step is Step.CREATE:
            return self._fill(post, self.drafts.for_post(post), is_new=True)
        if copy and step is Step.UPDATE:
            return self._fill(post, copy, is_new=False)
        delivery = left_alone(self.assessor, post, copy, step)
        to_save = self.assessor.absent_files(post) if step is Step.NOTHING else ()
        return Sent(delivery, self._receipt_for(copy) if copy else None, to_save)

    def _receipt_for(self, copy: Migrated) -> Receipt | None:
        """For a post that this run did not write, so that a new output folder learns of it too."""
        if copy.is_trashed or (copy.receipt and not copy.receipt.is_undone):
            return None
        stored = copy.receipt.fingerprint if copy.receipt else copy.marker.hash
        return Receipt(copy.post.id, copy.post.date, copy.marker, stored)

    def _fill(self, post: ConvertedPost, copy: Migrated, *, is_new: bool) -> Sent:
        before = self.assessor.revision(post, copy)
        if copy.is_public and before.status != Status.PUBLISH:  # or visitors would see its new files first
            set_status(self.site, copy, Status(before.status), known_private=False)
        results = [(file, self.library.ensure(file, copy.post.id)) for file in post.files_and_cover.values()]
        refusals = {file: result for file, result in results if isinstance(result, Refusal)}
        uploads = self.assessor.uploads
        notes = [
            about_file(told.FILE_REFUSED, it, uploads, reason=why.reason) for it, why in refusals.items()
        ]
        notes += self.terms.ensure(before.retagging.lacking)
        comment_notes = (
            send_comments(self.site, copy, post.comments, is_new=is_new) if before.adds_comments else []
        )

        revision = self.assessor.revision(post, copy)
        for item in self.assessor.files_to_hide(revision):
            self.site.update_media(item.id, {"status": Status.PRIVATE})
        gaps = Gaps(files=any(why.may_pass for why in refusals.values()), comments=bool(comment_notes))
        notes += comment_notes
        try:
            sent = self._finish(revision, gaps)
        except REFUSALS as error:
            if "title" not in revision.fields():
                raise
            sent = self._finish(self.assessor.revision(under_title(post, copy.title), copy), gaps)
            notes.append(told.TITLE_REFUSED(title=copy.title, reason=str(error)))
        delivery = replace(sent.delivery, post=post, notes=(*notes, *sent.delivery.notes))
        return Sent(delivery, sent.receipt, tuple(refusals))

    def _finish(self, revision: Revision, gaps: Gaps) -> Sent:
        post, copy = revision.post, revision.copy
        if revision.is_as_stored and not any(gaps):  # all that was new in it has been refused again
            return Sent(delivery_of(post, Outcome.UNCHANGED, copy.post, ()), self._receipt_for(copy))
        marker = replace(
            revision.marker,
            migration=self.migration,
            sent="" if gaps.files else revision.marker.sent,
            comments="" if gaps.comments else revision.marker.comments,
        )
        fields: PostFields = {**revision.fields(), "content": marker.stamp(revision.markup)}
        stored = self.site.update(copy.post.type, copy.post.id, fields)

        receipt = Receipt.of(stored, marker)
        outcome = Outcome.CREATED if copy.marker.is_unfinished else Outcome.UPDATED
        return Sent(
            delivery_of(post, outcome, stored, [*self._surprises(post, copy, stored, receipt)]), receipt
        )

    def _surprises(
        self, post: ConvertedPost, copy: Migrated, stored: SitePost, receipt: Receipt
    ) -> Iterator[Note]:
        if receipt.fingerprint != receipt.marker.hash:
            yield told.FILTERED()
        if stored.slug != post.planned.slug:
            yield told.SLUG_CHANGED(slug=stored.slug)
        in_use = set(map(hash_of, post.files_and_cover))
        for item in self.library.named_by(copy.mentions):
            if item.hash not in in_use:
                yield told.FILE_NO_LONGER_USED(url=item.url)
