"""Shrinks each picture once, on all cores, and keeps the results for later runs."""

import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from migrator.backup.layout import READ_ERRORS
from migrator.disk import whole_file
from migrator.errors import RunStoppedError, disk_trouble
from migrator.files.location import without_location
from migrator.files.naming import identify, shrunk_stem
from migrator.files.picture_header import UnreadablePictureError
from migrator.model import MediaFile, SourceFile
from processors.notes import Note, NoteKind

DAMAGED = NoteKind(
    "PictureNotShrunk", "{name} seems to be damaged, so it travels as it is.", needs_review=False
)
ENORMOUS = NoteKind(
    "PictureNotShrunk", "{name} is too large to shrink here, so it travels as it is.", needs_review=False
)

CACHE = "cache/shrunk"

_RESULT_TYPES = {"webp": "image/webp", "jpg": "image/jpeg", "png": "image/png"}
_SHRINKABLE_TYPES = {*_RESULT_TYPES.values(), "image/gif", "image/bmp", "image/tiff", "image/avif"}
_NO_GAIN = "kept"  # the extension of an empty file that spares later runs the attempt


class Shrinker:
    """Any thread may call it."""

    def __init__(self, folder: Path, max_width: int) -> None:
        self._folder = folder
        self._max_width = max_width
        self._results: dict[SourceFile, MediaFile | Note | None] = {}
        self._locks = defaultdict[str, threading.Lock](threading.Lock)

    def shrink_ahead(self, sources: Sequence[SourceFile], on_progress: Callable[[int, int], None]) -> None:
        def attempt(source: SourceFile) -> None:
            with suppress(*READ_ERRORS):  # met again, and reported, when its post is converted
                self.shrink(source)

        with all_cores() as pool:
            for done, _result in enumerate(pool.map(attempt, sources), 1):
                on_progress(done, len(sources))

    def known_result(self, source: SourceFile) -> SourceFile:
        """What an earlier call made of it, or else the source itself."""
        result = self._results.get(source)
        return result.source if isinstance(result, MediaFile) else source

    def result_names(self) -> list[str]:
        """Of the pictures that earlier calls made smaller."""
        return [result.name for result in self._results.values() if isinstance(result, MediaFile)]

    def shrink(self, source: SourceFile) -> MediaFile | Note | None:
        """None if it is not a still picture or would not get smaller; a note if it could not be shrunk."""
        if source not in self._results:
            original = identify(source, is_shown=True)
            self._results[source] = (
                self._shrunk(original) if original.media_type in _SHRINKABLE_TYPES else None
            )
        return self._results[source]

    def _shrunk(self, original: MediaFile) -> MediaFile | Note | None:
        from migrator.files.reencoding import EnormousPictureError

        stem = shrunk_stem(original.name, self._max_width)
        try:
            file = self._cached(original.source, stem, webp=True)
        except UnreadablePictureError:
            return DAMAGED(name=original.source.name)
        except EnormousPictureError:
            return ENORMOUS(name=original.source.name)
        if file and file.media_type == "image/webp":
            return replace(file, fallback=partial(self._without_webp, original, stem))
        return file

    def _without_webp(self, original: MediaFile, stem: str) -> MediaFile:
        """Under the same hash, so that a later run finds the upload in whichever form the site took it."""
        name = stem + Path(original.name).suffix
        unchanged = MediaFile(name, original.media_type, without_location(original.source))
        return self._cached(original.source, stem, webp=False) or unchanged

    def _cached(self, source: SourceFile, stem: str, *, webp: bool) -> MediaFile | None:
        from migrator.files.reencoding import lighter

        folder = self._folder if webp else self._folder / "without-webp"
        candidates = [folder / f"{stem}.{extension}" for extension in (*_RESULT_TYPES, _NO_GAIN)]
        with self._locks[stem]:  # two posts may hold the same picture
            if not any(map(Path.is_file, candidates)):
                result = lighter(source, self._max_width, webp=webp)
                data, extension = result if result and len(result.data) < source.size else (b"", _NO_GAIN)
                _keep(folder / f"{stem}.{extension}", data)
        path = next(filter(Path.is_file, candidates))
        if not (media_type := _RESULT_TYPES.get(path.suffix[1:])):
            return None
        result_file = SourceFile(source.name, path.stat().st_size, lambda: path.open("rb"))
        return MediaFile(path.name, media_type, result_file)


def _keep(path: Path, data: bytes) -> None:
    try:
        with whole_file(path) as stream:
            stream.write(data)
    except OSError as error:  # which would otherwise pass for damage in the backup
        raise RunStoppedError(disk_trouble(error)) from None


@contextmanager
def all_cores() -> Iterator[ThreadPoolExecutor]:
    """Pillow lets other threads run while it works, and threads, unlike processes, start anywhere."""
    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
