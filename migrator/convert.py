"""Runs one post through the processors and gathers everything that travels with it."""

import re
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from lxml import etree

from migrator import log
from migrator.config.settings import FailedBookmarks, FeaturedImages, Formulas, Settings
from migrator.errors import PostError, UserError
from migrator.files.finder import FileFinder
from migrator.files.naming import upload_address
from migrator.files.post_files import PostFiles, choose_cover, titled
from migrator.model import GUESTBOOK_NUMBER, Comment, MediaFile, PlannedPost
from migrator.text import as_html
from migrator.tistory.answers import Answers
from processors.blocks.markup import shows_nothing
from processors.blocks.writer import write_blocks
from processors.chain import ChainOptions, build_chain, name_of
from processors.document import MAX_DEPTH, Document, parse
from processors.dom.parsing import MAX_TAGS, TooDeepError, TooManyTagsError
from processors.notes import Note, NoteKind
from processors.ports import AddressMap, FetchGist, FetchMetadata, FileAddress

TOO_DEEP = NoteKind(
    "PostTooDeep", "The post's HTML is nested over {limit} levels deep; simplify it or move it by hand."
)
TOO_MANY_TAGS = NoteKind(
    "PostTooLarge", "The post has over {limit} HTML tags; split it on Tistory or move it by hand."
)
OUT_OF_MEMORY = NoteKind(
    "OutOfMemory", "This computer ran out of memory on this post; close other programs and run it again."
)
CONVERSION_FAILED = NoteKind(
    "ConversionFailed",
    "A fault in tistory2wp stopped this post ({reason}). {remedy.report_fault}",
)
THUMBNAIL_NOT_COPIED = NoteKind(
    "ThumbnailNotCopied",
    "The thumbnail chosen on Tistory is not in the backup and was not downloaded.",
    False,
)
EMPTY = NoteKind(
    "PostEmpty",
    "The post has no text or picture that WordPress can show, so it is not made public. "
    "Fill it in, or delete it.",
)
DASH_IN_TITLE = NoteKind("DashInTitle", "WordPress shows the two hyphens in the title as one dash.", False)

_OPTION = re.compile(r"(?<![\w-])--[a-z]|[a-z]--(?![\w-])", re.A)

Watch = Callable[[str, Document], None]


@dataclass(frozen=True)
class ConvertedPost:
    """In its document, files are still names, not addresses."""

    planned: PlannedPost
    original: str
    document: Document
    blocks: str
    """Its markup, with each file at its address in `uploads/`."""
    files_by_address: Mapping[str, MediaFile]
    """The files in the content, by the address that the original gave them."""
    find_cover: Callable[[], MediaFile | None]
    comments: Sequence[Comment]
    notes: tuple[Note, ...]
    is_empty: bool
    """It has nothing that WordPress can show. The guestbook, whose content is its comments, never is."""

    @cached_property
    def cover(self) -> MediaFile | None:
        """Chosen only if a target asks, since that opens pictures to measure them."""
        return self.find_cover()

    @property
    def title_html(self) -> str:
        return as_html(self.planned.post.title)

    @property
    def content_files(self) -> dict[str, MediaFile]:
        return {file.name: file for file in self.files_by_address.values()}

    @property
    def files_and_cover(self) -> dict[str, MediaFile]:
        return self.content_files | ({self.cover.name: self.cover} if self.cover else {})

    def markup(self, address_of: Callable[[str], FileAddress], *, is_filtered: bool = False) -> str:
        return write_blocks(self.document, address_of, is_filtered=is_filtered)


def chain_options(settings: Settings) -> ChainOptions:
    return ChainOptions(
        extra_affiliate_hosts=settings.extra_affiliate_hosts,
        extra_frame_hosts=settings.extra_frame_hosts,
        saved_card_on_error=settings.failed_bookmarks is FailedBookmarks.SAVED,
        remove_elements=settings.remove_elements,
        remove_lines=settings.remove_lines,
        replace_text=settings.replace_text,
        code_language=settings.code_language,
        formula_blocks=settings.formulas is Formulas.BLOCKS,
    )


@dataclass(frozen=True)
class Converter:
    finder: FileFinder
    answers: Answers
    addresses: AddressMap
    fetch_metadata: FetchMetadata | None
    options: ChainOptions
    fetch_gist: FetchGist | None = None
    featured_images: FeaturedImages = FeaturedImages.AUTO
    follows_old_formulas: bool = False
    """Formulas become math wherever the old blog drew them."""

    def convert(self, planned: PlannedPost, watch: Watch | None = None) -> ConvertedPost:
        """One post fails alone, with PostError, unless the trouble is this computer's disk or the run's.

        `watch` is shown the document as parsed, under no name, and after each processor.
        """
        try:
            return self._convert(planned, watch or (lambda _name, _document: None))
        except (OSError, sqlite3.Error, UserError, PostError):
            raise
        except TooManyTagsError:
            note = TOO_MANY_TAGS(limit=f"{MAX_TAGS:,}")
        except (TooDeepError, RecursionError):
            note = TOO_DEEP(limit=MAX_DEPTH)
        except Exception as error:
            log.warning("conversion_failed", error, id=planned.post.number)
            note = OUT_OF_MEMORY() if _is_out_of_memory(error) else CONVERSION_FAILED(reason=repr(error))
        raise PostError(note)

    def _convert(self, planned: PlannedPost, watch: Watch) -> ConvertedPost:
        number, backup = planned.post.number, self.finder.backup
        original = "" if number == GUESTBOOK_NUMBER else backup.body(number)
        files = PostFiles(number, self.finder)
        document = self._process(number, original, files, watch)
        blocks = write_blocks(document, lambda name: FileAddress(upload_address(self.addresses.home, name)))
        is_empty = shows_nothing(blocks) and number != GUESTBOOK_NUMBER
        in_content = dict(files.by_address)
        thumbnail, thumbnail_notes = self._thumbnail(number, files)
        by_name = titled(files.by_address.values(), planned)
        in_content = {address: by_name[file.name] for address, file in in_content.items()}
        pictures = [by_name[name] for name in document.pictures if by_name[name].is_picture]
        find_cover = partial(
            choose_cover, self.featured_images, thumbnail and by_name[thumbnail.name], pictures
        )
        notes = (
            *backup.notes(number),
            *planned.answer.notes,
            *planned.notes,
            *([EMPTY()] if is_empty else []),
            *([DASH_IN_TITLE()] if _OPTION.search(planned.post.title) else []),
            *document.notes,
            *files.notes(),
            *thumbnail_notes,
        )
        comments = self.answers.comments(number)
        return ConvertedPost(
            planned, original, document, blocks, in_content, find_cover, comments, notes, is_empty
        )

    def _process(self, number: int, body: str, files: PostFiles, watch: Watch) -> Document:
        drawn = self.answers.formula_delimiters(number) if self.follows_old_formulas else None
        chain = build_chain(
            take_file=files.take,
            fetch_metadata=self.fetch_metadata,
            fetch_gist=self.fetch_gist,
            addresses=self.addresses,
            options=replace(self.options, drawn_formulas=drawn) if drawn else self.options,
        )
        document = parse(number, body)
        watch("", document)
        for processor in chain:
            processor(document)
            watch(name_of(processor), document)
        return document

    def _thumbnail(self, number: int, files: PostFiles) -> tuple[MediaFile | None, tuple[Note, ...]]:
        shown = self.featured_images is not FeaturedImages.NONE and self.answers.thumbnail(number)
        file = files.find(shown.backup_path or shown.url, embedded=True, cover=True) if shown else None
        thumbnail = file if file and file.is_picture else None
        return thumbnail, (THUMBNAIL_NOT_COPIED(),) if shown and not thumbnail else ()


def _is_out_of_memory(error: Exception) -> bool:
    """lxml reports it as a fault in the document, and only its log tells the two apart."""
    entries = error.error_log if isinstance(error, etree.LxmlError) else ()
    return isinstance(error, MemoryError) or any("MEMORY" in entry.type_name for entry in entries)
