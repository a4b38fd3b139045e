"""Files for WordPress's importer, and the `uploads/` folder that goes with them."""

import sqlite3
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from migrator.convert import ConvertedPost
from migrator.files.naming import is_usually_accepted, upload_path
from migrator.files.uploads import Uploads
from migrator.inputs import Inputs
from migrator.model import GUESTBOOK_NUMBER, MediaFile, Outcome, PlannedPost, PostType, TermKey, needed_by
from migrator.sync.plan import Existing, Plan
from migrator.sync.slugs import encoded, from_old_address
from migrator.targets.marking import first_marker
from migrator.targets.target import Delivery, Standing
from migrator.targets.wxr.written import Written
from migrator.wordpress import wxr
from migrator.wordpress.wxr import Parts, writing_parts
from processors.notes import Note, NoteKind
from processors.ports import FileAddress

OVERSIZE = NoteKind(
    "ImportFileTooLarge",
    "This post alone is over the size limit of an import file, so your host may refuse {name}.",
)
NOT_FOR_THE_LIBRARY = NoteKind(
    "FileRefused",
    "WordPress's importer refuses {name}; copy uploads/{path} to wp-content/uploads/{path} on your host.",
)


@dataclass
class _Declared:
    """Each file is imported by itself, so it declares again whatever its posts need."""

    terms: set[TermKey] = field(default_factory=set)
    attachment_ids: dict[str, int] = field(default_factory=dict)


class WxrTarget:
    def __init__(
        self, folder: Path, db: sqlite3.Connection, site: str, inputs: Inputs, *, whole: bool
    ) -> None:
        self._folder = folder
        self._written = Written(db, site, inputs.blog)
        self._site = site
        self._settings = inputs.settings
        self._whole = whole
        self._author = inputs.settings.user or "tistory"
        self._uploads = Uploads(folder, site)
        self._declared = _Declared()

    def existing(self) -> Existing:
        """Single posts join those that the last full run wrote, so they link by that run's slugs."""
        return Existing(written=self._written.numbers) if self._whole else self._written.as_existing()

    def expected_status(self, planned: PlannedPost) -> str:
        return planned.status

    def deliver(self, plan: Plan, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        opening = wxr.opening(plan.blog, plan.site, self._author)
        spare_id = max(plan.posts, default=0) + 1
        with writing_parts(self._folder / "wxr", opening, self._settings.wxr_max_bytes) as parts:
            for post in posts:
                markup = post.markup(self._address_of) if self._settings.media_url else post.blocks
                notes = (*self._save_files(post), *self._write(parts, plan, post, markup, spare_id))
                notes += tuple(self._written.notes(post.planned))
                spare_id += 1 + len(self._for_the_library(post))
                yield Delivery(post, Outcome.WRITTEN, post.planned.status, post.planned.slug, notes)
        self._uploads.remove_stale()
        if self._whole:
            self._written.replace_by(plan)

    def foresee(self, plan: Plan, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        return (Delivery(post, Outcome.PLANNED, post.planned.status, post.planned.slug) for post in posts)

    def without_conversion(self, planned: PlannedPost, *, dry_run: bool) -> Standing:
        return Standing()

    def saved_path(self, file: MediaFile) -> Path | None:
        return self._uploads.saved_path(file)

    def _save_files(self, post: ConvertedPost) -> Iterator[Note]:
        for file in (post.files_and_cover if self._settings.media_url else post.content_files).values():
            self._uploads.save(file)
            if self._settings.media_url and not is_usually_accepted(file.name):
                yield NOT_FOR_THE_LIBRARY(name=file.source.name, path=upload_path(file.name))

    def _for_the_library(self, post: ConvertedPost) -> list[MediaFile]:
        files = post.files_and_cover.values() if self._settings.media_url else ()
        return [file for file in files if is_usually_accepted(file.name)]

    def _address_of(self, name: str) -> FileAddress:
        if self._settings.media_url and is_usually_accepted(name):
            return FileAddress(f"{self._settings.media_url}/{upload_path(name)}")  # the importer replaces it
        return FileAddress(self._uploads.address_of(name))

    def _write(self, parts: Parts, plan: Plan, post: ConvertedPost, markup: str, spare_id: int) -> list[Note]:
        content = first_marker(plan.blog, post, markup).stamp(markup)
        piece = b"".join(self._pieces(plan, post, content, spare_id))
        if not parts.has_room_for(len(piece)):
            parts.begin_next()
            self._declared = _Declared()
            piece = b"".join(self._pieces(plan, post, content, spare_id))
        fits = parts.has_room_for(len(piece))
        parts.write(piece)
        return [] if fits else [OVERSIZE(name=parts.partial_paths[-1].stem)]

    def _pieces(self, plan: Plan, post: ConvertedPost, content: str, spare_id: int) -> Iterator[bytes]:
        source, ids, author = post.planned.post, self._declared.attachment_ids, self._author
        post_id = spare_id if source.number == GUESTBOOK_NUMBER else source.number
        new_terms = [key for key in dict.fromkeys(needed_by(source)) if key not in self._declared.terms]
        self._declared.terms.update(new_terms)
        yield wxr.terms(new_terms, plan.term_slugs)
        library = enumerate(self._for_the_library(post), spare_id + 1)
        new_files = {
            item_id: file for item_id, file in library if ids.setdefault(file.name, item_id) == item_id
        }
        meta = _meta(post, ids.get(post.cover.name) if ids and post.cover else None)
        yield wxr.post_item(
            post,
            post_id=post_id,
            title_html=self._written.title_html(post),
            content=content,
            author=author,
            term_slugs=plan.term_slugs,
            meta=meta,
        )
        # A single post replaces one whose files the importer has. Under a new date it takes them again.
        date = source.date if self._whole else datetime.now(UTC)
        for item_id, file in new_files.items():  # after their post, so that they are never unattached
            url, title = self._address_of(file.name).url, self._written.file_title_html(file, source.number)
            yield wxr.attachment_item(
                file, item_id=item_id, title_html=title, url=url, parent_id=post_id, author=author, date=date
            )


def _meta(post: ConvertedPost, cover_id: int | None) -> Iterator[tuple[str, object]]:
    planned = post.planned
    if planned.post.number != GUESTBOOK_NUMBER:
        yield "tistory_id", planned.post.number
    if cover_id:
        yield "_thumbnail_id", cover_id
    if planned.post.type is PostType.POST and not planned.answer.visibility.is_hidden:
        yield "_wp_old_slug", planned.post.number  # WordPress then redirects /123 by itself
        if (old := from_old_address(planned.answer.slug or "")) not in ("", planned.slug):
            yield "_wp_old_slug", encoded(old)
