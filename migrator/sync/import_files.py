"""Files for WordPress's importer, and the `uploads/` folder that goes with them."""

import re
import sqlite3
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from migrator.convert import ConvertedPost
from migrator.files.naming import is_usually_accepted, upload_path
from migrator.files.uploads import Uploads
from migrator.inputs import Inputs
from migrator.model import (
    GUESTBOOK_NUMBER,
    MediaFile,
    Outcome,
    PlannedPost,
    PostType,
    Status,
    TermKey,
    needed_by,
)
from migrator.sync.marker import Marker
from migrator.sync.merge import excerpt_digest, excerpt_for
from migrator.sync.plan import Plan, numbered_slug, status_for
from migrator.sync.slugs import encoded, from_old_address
from migrator.sync.state import State
from migrator.sync.target import LOCATION_ON_HOST, Delivery
from migrator.sync.terms import with_tag_line
from migrator.text import as_html, digest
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
MAY_BE_IMPORTED_TWICE = NoteKind(
    "MayBeImportedTwice",
    "Its title, time or type is not what the last import files had, so the importer takes it for a new post. "
    "If you imported those, delete the earlier copy for good first.",
)

# The first release wrote these as character references in a title.
_ONCE_REFERENCED = re.compile(r"""['"`]|(?<=-)-|(?<= )-(?= )|(?<=\.)\.|(?<=\d)x(?=\d)""")


class Written:
    """The table `written_slugs`: what the last full run wrote, which the user may have imported since."""

    def __init__(self, db: sqlite3.Connection, site: str, blog: str) -> None:
        self._db = db
        self._key = site, blog
        query = "SELECT * FROM written_slugs WHERE site = ? AND blog = ?"
        self._rows = {row["number"]: row for row in db.execute(query, self._key)}

    def as_state(self) -> State:
        return State(
            imported_slugs={number: (row["slug"], row["is_public"]) for number, row in self._rows.items()}
        )

    def title_html(self, post: ConvertedPost) -> str:
        """The importer knows a post by the exact spelling of its title, so an early one is kept."""
        if not self._has_early_title(post.planned.post.number):
            return post.title_html
        return _ONCE_REFERENCED.sub(lambda found: f"&#{ord(found[0]):03};", post.title_html)

    def file_title_html(self, file: MediaFile, number: int) -> str:
        """It knows a file by title and date too. The number keeps two posts' files of one name apart."""
        if self._has_early_title(number):
            return f"{file.name} ({number})"
        return f"{as_html(file.title or file.name)} #{number}"

    def notes(self, planned: PlannedPost) -> list[Note]:
        row = self._rows.get(planned.post.number)
        return [MAY_BE_IMPORTED_TWICE()] if row and row["known_by"] not in ("", _known_by(planned)) else []

    def replace_by(self, plan: Plan) -> None:
        rows = (
            (*self._key, n, it.slug, it.status is Status.PUBLISH, _known_by(it), self._has_early_title(n))
            for n, it in plan.posts.items()
        )
        with self._db:
            self._db.execute("BEGIN")
            self._db.execute("DELETE FROM written_slugs WHERE site = ? AND blog = ?", self._key)
            self._db.executemany("INSERT INTO written_slugs VALUES (?, ?, ?, ?, ?, ?, ?)", rows)

    def _has_early_title(self, number: int) -> bool:
        return number in self._rows and bool(self._rows[number]["has_early_title"])


def _known_by(planned: PlannedPost) -> str:
    """To the importer."""
    return digest(planned.post.title, planned.post.date.isoformat(), planned.post.type)


@dataclass
class _Declared:
    """Each file is imported by itself, so it declares again whatever its posts need."""

    terms: set[TermKey] = field(default_factory=set)
    attachment_ids: dict[str, int] = field(default_factory=dict)


class ImportFiles:
    def __init__(self, folder: Path, written: Written, inputs: Inputs, plan: Plan, *, is_whole: bool) -> None:
        self._folder = folder
        self._written = written
        self._plan = plan
        self._finder = inputs.finder
        self._settings = inputs.settings
        self._whole = is_whole
        self._author = inputs.settings.user or "tistory"
        self._term_slugs = {key: encoded(slug) for key, slug in plan.term_slugs.items()}
        self._uploads = Uploads(folder, plan.site)
        self._declared = _Declared()

    def deliver(self, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        plan = self._plan
        opening = wxr.opening(plan.blog, plan.site, self._author)
        spare_id = max(plan.posts, default=0) + 1
        with writing_parts(self._folder / "wxr", opening, self._settings.wxr_max_bytes) as parts:
            for post in posts:
                notes = (
                    *self._save_files(post),
                    *self._write(parts, post, spare_id),
                    *self._written.notes(post.planned),
                )
                spare_id += 1 + len(self._for_the_library(post))
                yield Delivery(post, Outcome.WRITTEN, status_for(post), post.planned.slug, notes)
        self._uploads.remove_stale()
        if self._whole:
            self._written.replace_by(plan)

    def preview(self, post: ConvertedPost) -> Delivery:
        return Delivery(post, Outcome.PLANNED, status_for(post), post.planned.slug)

    def without_conversion(self, planned: PlannedPost, *, dry_run: bool) -> tuple[str | None, list[Note]]:
        return None, []

    def saved_path(self, file: MediaFile) -> Path | None:
        return self._uploads.saved_path(file)

    def _save_files(self, post: ConvertedPost) -> Iterator[Note]:
        for file in post.files_and_cover.values():
            self._uploads.save(file)
            if located := self._finder.located_hash(file.name):
                for earlier in self._uploads.folder.glob(upload_path(f"t2w-{located}.*")):
                    yield LOCATION_ON_HOST(name=file.source.name, path=upload_path(earlier.name))
            if self._settings.media_url and not is_usually_accepted(file.name):
                yield NOT_FOR_THE_LIBRARY(name=file.source.name, path=upload_path(file.name))

    def _for_the_library(self, post: ConvertedPost) -> list[MediaFile]:
        files = post.files_and_cover.values() if self._settings.media_url else ()
        return [file for file in files if is_usually_accepted(file.name)]

    def _address_of(self, name: str) -> FileAddress:
        if self._settings.media_url and is_usually_accepted(name):
            return FileAddress(f"{self._settings.media_url}/{upload_path(name)}")  # the importer replaces it
        return FileAddress(self._uploads.address_of(name))

    def _write(self, parts: Parts, post: ConvertedPost, spare_id: int) -> list[Note]:
        planned, status = post.planned, status_for(post)
        blocks = post.markup(self._address_of) if self._settings.media_url else post.blocks
        markup, excerpt = (
            with_tag_line(blocks, planned.tag_line),
            excerpt_for(blocks, status, planned.post.type),
        )
        marker = Marker.first(self._plan.blog, planned, status, post.title_html, markup)
        content = replace(marker, excerpt=excerpt_digest(excerpt)).stamp(markup)
        texts = wxr.PostTexts(
            self._written.title_html(post), encoded(planned.slug), status, content, as_html(excerpt)
        )
        piece = b"".join(self._pieces(post, texts, spare_id))
        if not parts.has_room_for(len(piece)):
            parts.begin_next()
            self._declared = _Declared()
            piece = b"".join(self._pieces(post, texts, spare_id))
        fits = parts.has_room_for(len(piece))
        parts.write(piece)
        return [] if fits else [OVERSIZE(name=parts.partial_paths[-1].stem)]

    def _pieces(self, post: ConvertedPost, texts: wxr.PostTexts, spare_id: int) -> Iterator[bytes]:
        source, ids, author = post.planned.post, self._declared.attachment_ids, self._author
        post_id = spare_id if source.number == GUESTBOOK_NUMBER else source.number
        new_terms = [key for key in dict.fromkeys(needed_by(source)) if key not in self._declared.terms]
        self._declared.terms.update(new_terms)
        yield wxr.terms(new_terms, self._term_slugs)
        library = enumerate(self._for_the_library(post), spare_id + 1)
        new_files = {
            item_id: file for item_id, file in library if ids.setdefault(file.name, item_id) == item_id
        }
        meta = self._meta(post, ids.get(post.cover.name) if ids and post.cover else None)
        yield wxr.post_item(
            source,
            texts,
            post.comments,
            post_id=post_id,
            author=author,
            term_slugs=self._term_slugs,
            meta=meta,
        )
        # A single post replaces one whose files the importer has. Under a new date it takes them again.
        date = source.date if self._whole else datetime.now(UTC)
        for item_id, file in new_files.items():  # after their post, so that they are never unattached
            url, title = self._address_of(file.name).url, self._written.file_title_html(file, source.number)
            yield wxr.attachment_item(
                file,
                item_id=item_id,
                title_html=title,
                url=url,
                parent_id=post_id,
                author=author,
                date=date,
                is_private=texts.status != Status.PUBLISH,
            )

    def _meta(self, post: ConvertedPost, cover_id: int | None) -> Iterator[tuple[str, object]]:
        planned, number = post.planned, post.planned.post.number
        if number != GUESTBOOK_NUMBER:
            yield "tistory_id", number
        if cover_id:
            yield "_thumbnail_id", cover_id
        elif not self._settings.media_url:  # for the plugin, since the importer sets none without a download
            yield "_tistory_cover", upload_path(post.cover.name) if post.cover else ""
        if planned.post.type is not PostType.POST:
            return
        if not planned.answer.visibility.is_hidden:
            yield "_wp_old_slug", number  # WordPress then redirects /123 by itself
            if (old := from_old_address(planned.answer.slug or "")) not in ("", planned.slug):
                yield "_wp_old_slug", encoded(old)
        yield "_wp_old_slug", numbered_slug(self._plan.blog, number)
