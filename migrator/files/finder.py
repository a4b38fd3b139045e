"""Gives each file the form and the name in which it travels."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from migrator.backup.layout import READ_ERRORS
from migrator.backup.reading import Backup
from migrator.files.location import without_location
from migrator.files.naming import hash_of, identify
from migrator.files.remote import RemoteFiles
from migrator.files.shrinking import Shrinker
from migrator.model import MediaFile, SourceFile
from processors.notes import Note, NoteKind

HAS_LOCATION = NoteKind(
    "PhotoLocation",
    "Photos that tell where they were taken: {count}. --strip-location removes the coordinates.",
)
LOCATION_REMOVED = NoteKind("LocationRemoved", "Photos whose coordinates were removed: {count}.", False)
LOCATION_MAY_REMAIN = NoteKind(
    "LocationMayRemain",
    "{name} may still tell where it was taken; remove its location in a photo app, or leave it out.",
)


class Loaded(NamedTuple):
    file: MediaFile
    notes: list[Note]
    location: NoteKind | None
    """What became of its coordinates, if it had any. A post counts its photos under each such kind."""


class FileFinder:
    """What all posts of a run share."""

    def __init__(
        self, backup: Backup, remote: RemoteFiles, shrinker: Shrinker | None = None, *, strip_location: bool
    ) -> None:
        self.backup = backup
        self.remote = remote
        self.shrinker = shrinker
        self.loaded: dict[str, MediaFile] = {}
        """By name, the files of the posts that have been converted."""
        self._strips_location = strip_location or shrinker is not None

    def load(self, source: SourceFile, *, is_shown: bool) -> Loaded:
        """A picture that is only offered for download is not shrunk."""
        blanked = without_location(source)
        location = None if blanked is source else LOCATION_REMOVED if self._strips_location else HAS_LOCATION
        file = self.shrinker.shrink(source) if self.shrinker and is_shown else None
        notes = [file] if isinstance(file, Note) else []
        if not isinstance(file, MediaFile):
            file = identify(blanked if self._strips_location else source, is_shown=is_shown)
            if not file.is_picture:
                file = self._under_first_name(file)
            elif self._strips_location and _may_still_tell_location(file):
                notes.append(LOCATION_MAY_REMAIN(name=source.name))
                location = None
        self.loaded[file.name] = file
        return Loaded(file, notes, location)

    def in_folders(self, numbers: Iterable[int]) -> list[SourceFile]:
        return [source for number in numbers for source in self.backup.files(number)]

    def as_they_will_travel(self, numbers: Iterable[int]) -> list[SourceFile]:
        sources = self.in_folders(numbers)
        return list(map(self.shrinker.known_result, sources)) if self.shrinker else sources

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
        for source in self.in_folders(post.number for post in self.backup.posts):
            sources.setdefault(source.size, []).append(source)
        return sources


def _may_still_tell_location(picture: MediaFile) -> bool:
    from migrator.files.location import may_tell_location

    return picture.media_type != "image/svg+xml" and may_tell_location(picture.source)
