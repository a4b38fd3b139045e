"""Brings one post on the site up to date. Runs on a worker, so it only makes requests.

The order is: an empty draft, its files and terms, its comments, and last, in one request, the content
and the status. The marker in that content is the record that the post is finished.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from migrator.convert import ConvertedPost
from migrator.files.naming import hash_of, upload_path
from migrator.files.uploads import Uploads
from migrator.identity import Marker, fingerprint
from migrator.model import MediaFile, Outcome, Status
from migrator.site.api import PostFields, SitePost
from migrator.site.inventory import Migrated
from migrator.site.receipts import Receipt
from migrator.site.site import Site
from migrator.site.status import EXPOSED, is_exposed, set_status
from migrator.targets.live import notes as told
from migrator.targets.live.comments import send_comments
from migrator.targets.live.library import Library, Refusal
from migrator.targets.live.revision import Revision
from migrator.targets.live.terms import Terms
from migrator.targets.target import Delivery
from processors.blocks.writer import write_blocks
from processors.document import parse
from processors.notes import Note, NoteKind
from processors.ports import FileAddress


@dataclass(frozen=True)
class Sent:
    delivery: Delivery
    receipt: Receipt | None = None
    to_save: Sequence[MediaFile] = ()


@dataclass(frozen=True)
class Sender:
    site: Site
    blog: str
    migration: str
    library: Library
    terms: Terms
    uploads: Uploads
    force: bool

    def create(self, post: ConvertedPost) -> Sent:
        source = post.planned.post
        empty = write_blocks(parse(source.number, ""), self._address_of)
        # Terms are claimed before they exist, so that `undo` knows of them wherever the run stops.
        claims = tuple(self.terms.claims_of(source))
        marker = Marker(
            self.blog,
            source.number,
            fingerprint(post.title_html, empty),
            migration=self.migration,
            terms=claims,
        )
        fields: PostFields = {
            "title": post.title_html,
            "content": marker.stamp(empty),
            "slug": post.planned.slug,
            "date": source.date,
            "status": Status.DRAFT,
        }
        draft = self.site.create_unfinished(source.type, marker, fields)
        return self._fill(post, Migrated.of_marked(draft, marker), is_new=True)

    def update(self, post: ConvertedPost, copy: Migrated, *, retry_refused: bool) -> Sent:
        if not is_exposed(post.planned, copy):
            return self._bring_up_to_date(post, copy, retry_refused)
        hidden = copy.as_now(set_status(self.site, copy, Status.PRIVATE, known_private=True))
        sent = self._bring_up_to_date(post, hidden, retry_refused)
        notes = (told.MADE_PRIVATE(), *sent.delivery.notes)
        return replace(sent, delivery=replace(sent.delivery, outcome=Outcome.UPDATED, notes=notes))

    def _bring_up_to_date(self, post: ConvertedPost, copy: Migrated, retry_refused: bool) -> Sent:
        if self._may_overwrite(copy):
            absent = [file for name, file in post.content_files.items() if not self.library.find(name)]
            if self._is_current(post, copy) and not (absent and retry_refused):
                reminders = [self._about_file(told.FILE_REFUSED_EARLIER, file) for file in absent]
                return Sent(_delivery(post, Outcome.UNCHANGED, copy.post, reminders), to_save=absent)
            copy = copy.as_now(self.site.post(copy.post.type, copy.post.id))  # a long run leaves time to edit
        if self._may_overwrite(copy):
            return self._fill(post, copy, is_new=False)
        return Sent(_delivery(post, Outcome.SKIPPED, copy.post, [told.EDITED()]))

    def _may_overwrite(self, copy: Migrated) -> bool:
        return not copy.is_trashed and (self.force or not copy.is_edited)

    def _is_current(self, post: ConvertedPost, copy: Migrated) -> bool:
        source, found = post.planned.post, copy.post
        has_drifted = found.date != source.date or not self.terms.are_on(source, found)
        return not (self.force and has_drifted) and self._revision(post, copy).changes_nothing

    def _revision(self, post: ConvertedPost, copy: Migrated) -> Revision:
        cover = self.library.find(post.cover.name) if post.cover else None
        return Revision.of(
            post, copy, post.markup(self._address_of), cover, self.terms.claims_of(post.planned.post)
        )

    def _fill(self, post: ConvertedPost, copy: Migrated, *, is_new: bool) -> Sent:
        files = post.files_and_cover.values()
        results = [(file, self.library.ensure(file, copy.post.id)) for file in files]
        refusals = {file: result for file, result in results if isinstance(result, Refusal)}
        notes = [
            self._about_file(told.FILE_REFUSED, file, reason=why.reason) for file, why in refusals.items()
        ]

        revision = self._revision(post, copy)
        fields, term_notes = self._fields(revision)
        comment_notes = (
            send_comments(self.site, copy.post, post.comments, is_new=is_new)
            if revision.adds_comments
            else []
        )
        # A digest is left out where its part did not arrive, so that the next run tries that part again.
        marker = replace(
            revision.marker,
            migration=self.migration,
            sent="" if any(why.may_pass for why in refusals.values()) else revision.marker.sent,
            details="" if term_notes else revision.marker.details,
            comments="" if comment_notes else revision.marker.comments,
        )
        fields["content"] = marker.stamp(revision.markup)
        stored = self.site.update(copy.post.type, copy.post.id, fields)

        receipt = Receipt.of(stored, marker)
        notes += [*term_notes, *comment_notes, *self._surprises(post, copy, stored, receipt)]
        outcome = Outcome.CREATED if copy.marker.is_unfinished else Outcome.UPDATED
        return Sent(_delivery(post, outcome, stored, notes), receipt, tuple(refusals))

    def _fields(self, revision: Revision) -> tuple[PostFields, list[Note]]:
        """A date, terms or featured image chosen on WordPress stay, unless the backup's have changed."""
        source, found = revision.post.planned.post, revision.copy.post
        fields: PostFields = {"title": revision.post.title_html, "status": revision.status}
        notes: list[Note] = []
        if self.force or revision.changes_details:
            fields["date"] = source.date
            fields["term_ids"], notes = self.terms.ensure(source)
        else:
            fields["date"], fields["term_ids"] = found.date, found.term_ids
        could_not_have_one = not (revision.copy.marker.sent and revision.copy.file_names)
        is_ours_to_set = self.library.holds(found.cover_id) if found.cover_id else could_not_have_one
        if revision.cover and (self.force or is_ours_to_set):
            fields["cover_id"] = revision.cover.id
        return fields, notes

    def _surprises(
        self, post: ConvertedPost, copy: Migrated, stored: SitePost, receipt: Receipt
    ) -> Iterator[Note]:
        if receipt.fingerprint != receipt.marker.hash:
            yield told.FILTERED()
        if stored.slug != post.planned.slug:
            yield told.SLUG_CHANGED(slug=stored.slug)
        in_use = set(map(hash_of, post.files_and_cover))
        for name in sorted(copy.file_names):
            if hash_of(name) not in in_use and (item := self.library.find(name)):
                yield told.FILE_NO_LONGER_USED(url=item.url)

    def _address_of(self, name: str) -> FileAddress:
        found = self.library.find(name)
        return FileAddress(found.url, found.id) if found else FileAddress(self.uploads.address_of(name))

    def _about_file(self, kind: NoteKind, file: MediaFile, **values: str) -> Note:
        path = upload_path(file.name)
        return kind(name=file.source.name, saved=self.uploads.folder / path, path=path, **values)


def _delivery(post: ConvertedPost, outcome: Outcome, found: SitePost, notes: list[Note]) -> Delivery:
    is_released = post.planned.answer.visibility.is_hidden and found.status == Status.PUBLISH
    return Delivery(post, outcome, found.status, found.slug, (*notes, *([EXPOSED()] if is_released else [])))
