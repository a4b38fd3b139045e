"""Gives each file the form and the name in which it travels."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from migrator.backup.layout import READ_ERRORS
from migrator.backup.reading import Backup
from migrator.config.settings import Settings
from migrator.files.location import without_location
from migrator.files.naming import content_hash, hash_of, identify, original_hash_of
from migrator.files.reencoding import NOT_DRAWN_BY_BROWSERS, Reencoder
from migrator.files.remote import RemoteFiles
from migrator.model import MediaFile, SourceFile
from processors.notes import Note, NoteKind

HAS_LOCATION = NoteKind(
    "PhotoLocation", "Photos that tell where they were taken: {count}. {remedy.strip_location}"
)
LOCATION_REMOVED = NoteKind("LocationRemoved", "Photos whose coordinates were removed: {count}.", False)
LOCATION_MAY_REMAIN = NoteKind(
    "LocationMayRemain",
    "{name} may still tell where it was taken; remove its location in a photo app, or leave it out.",
)
NOT_CONVERTED = NoteKind(
    "PictureNotConverted", "{name} could not be converted, and most browsers cannot show it as it is."
)
ON_ANOTHER_HOST = NoteKind(
    "PicturesOnAnotherHost",
    "Pictures in these posts are still loaded from {host}, and vanish if it removes them: {posts}. "
    "{remedy.copy_remote_pictures}",
)

_POSTS_NAMED = 20


class Loaded(NamedTuple):
    file: MediaFile
    notes: list[Note]
    location: NoteKind | None
    """What became of its coordinates, if it had any. A post counts its photos under each such kind."""


class FileFinder:
    """What all posts of a run share."""

    def __init__(self, backup: Backup, remote: RemoteFiles, settings: Settings) -> None:
        self.backup = backup
        self.remote = remote
        self.loaded: dict[str, MediaFile] = {}
        """By name, the files of the posts that have been converted."""
        self.posts_by_other_host = defaultdict[str, set[int]](set)
        self._reencoder = Reencoder(remote.folder, settings.max_picture_width)
        self._shrinks = settings.shrink_pictures
        self._strips_location = settings.strip_location or settings.shrink_pictures
        self._shrunk: dict[SourceFile, MediaFile | Note | None] = {}
        self._hashes: dict[str, frozenset[str]] = {}
        self._located_hashes: dict[str, str | None] = {}

    def load(self, source: SourceFile, *, is_shown: bool) -> Loaded:
        """A picture that is only offered for download loses its location, and is otherwise left alone."""
        original = identify(source, is_shown=is_shown)
        blanked = without_location(source)
        clean = original if blanked is source else identify(blanked, is_shown=is_shown)
        still_tells = _has_coordinates(clean)
        file = unconverted = clean if self._strips_location else original
        notes: list[Note] = []
        if is_shown:
            must_convert = file.media_type in NOT_DRAWN_BY_BROWSERS or (still_tells and self._strips_location)
            file, notes = self._for_showing(original, unconverted, must_convert=must_convert)

        location = None
        if file is unconverted and still_tells and self._strips_location:
            notes.append(LOCATION_MAY_REMAIN(name=source.name))
        elif clean is not original or still_tells:
            location = HAS_LOCATION if file is original else LOCATION_REMOVED
        if not file.is_picture:
            file = self._under_first_name(file)

        self.loaded[file.name] = file
        forms = (file.name, original.name, clean.name, self._reencoder.shrunk_stem(original))
        self._hashes[file.name] = self.hashes_of(file.name).union(filter(None, map(hash_of, forms)))
        if location is LOCATION_REMOVED:
            self._located_hashes[file.name] = hash_of(original.name)
        return Loaded(file, notes, location)

    def hashes_of(self, name: str) -> frozenset[str]:
        """Of each form in which a loaded file may be on a site: as it was, without its location, shrunk."""
        return self._hashes.get(name, frozenset())

    def located_hash(self, name: str) -> str | None:
        """The hash that a loaded file had before its location was removed. None if it had none."""
        return self._located_hashes.get(name)

    def notes(self) -> list[Note]:
        """About all the posts that have been converted."""
        return [
            ON_ANOTHER_HOST(host=host, posts=_listed(sorted(posts)))
            for host, posts in sorted(self.posts_by_other_host.items())
        ]

    def shrink_ahead(self, numbers: Iterable[int], on_progress: Callable[[int, int], None]) -> None:
        """On all cores: Pillow lets other threads run while it works."""

        def attempt(source: SourceFile) -> None:
            with suppress(*READ_ERRORS):  # met again, and reported, when its post is converted
                self._shrink(identify(source, is_shown=True))

        sources, pool = self._in_folders(numbers), ThreadPoolExecutor(os.cpu_count())
        try:
            for done, _result in enumerate(pool.map(attempt, sources), 1):
                on_progress(done, len(sources))
        finally:
            pool.shutdown(cancel_futures=True)

    def hashes_before_shrinking(self) -> set[frozenset[str | None]]:
        """For each picture that was made smaller: its hash with its location, and without."""
        return {
            frozenset({original_hash_of(shrunk.name), content_hash(without_location(source))})
            for source, shrunk in self._shrunk.items()
            if isinstance(shrunk, MediaFile)
        }

    def _in_folders(self, numbers: Iterable[int]) -> list[SourceFile]:
        return [source for number in numbers for source in self.backup.files(number)]

    def _shrink(self, original: MediaFile) -> MediaFile | Note | None:
        if original.source not in self._shrunk:
            self._shrunk[original.source] = self._reencoder.shrink(original)
        return self._shrunk[original.source]

    def _for_showing(
        self, original: MediaFile, unconverted: MediaFile, *, must_convert: bool
    ) -> tuple[MediaFile, list[Note]]:
        def full_size() -> MediaFile:
            return (self._reencoder.convert(original) if must_convert else None) or unconverted

        def without_webp() -> MediaFile:
            """Under the same hash, so that a later run finds the upload in whichever form the site took."""
            if isinstance(result := self._reencoder.shrink(original, webp=False), MediaFile):
                return result
            file = full_size()
            return replace(file, name=self._reencoder.shrunk_stem(original) + PurePosixPath(file.name).suffix)

        shrunk = self._shrink(original) if self._shrinks else None
        if isinstance(shrunk, MediaFile):
            return replace(shrunk, fallback=without_webp if shrunk.media_type == "image/webp" else None), []
        file, notes = full_size(), [shrunk] if shrunk else []
        if file.media_type in NOT_DRAWN_BY_BROWSERS:
            notes.append(NOT_CONVERTED(name=original.source.name))
        return file, notes

    def _under_first_name(self, file: MediaFile) -> MediaFile:
        """Equal attachments share the name of the first in the backup, whichever posts are run."""
        for other in self._by_size.get(file.source.size, ()):
            if other is file.source or other.name == file.source.name:
                break
            with suppress(*READ_ERRORS):  # its own post reports that
                if hash_of((earlier := identify(other, is_shown=False)).name) == hash_of(file.name):
                    return replace(earlier, source=file.source)
        return file

    @cached_property
    def _by_size(self) -> dict[int, list[SourceFile]]:
        sources: dict[int, list[SourceFile]] = {}
        for source in self._in_folders(post.number for post in self.backup.posts):
            sources.setdefault(source.size, []).append(source)
        return sources


def _has_coordinates(file: MediaFile) -> bool:
    if not file.is_picture:
        return False
    from migrator.files.pictures import has_coordinates

    return has_coordinates(file.source)


def _listed(numbers: Sequence[int]) -> str:
    return ", ".join(map(str, numbers[:_POSTS_NAMED])) + (", …" if numbers[_POSTS_NAMED:] else "")
