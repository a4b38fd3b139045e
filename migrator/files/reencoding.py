"""Shrinks or converts each picture once, and keeps the result in `out/cache/` for later runs."""

import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from migrator.disk import whole_file
from migrator.errors import RunStoppedError, disk_trouble
from migrator.files.naming import CONVERTED, derived_stem
from migrator.model import MediaFile, SourceFile
from processors.notes import Note, NoteKind

DAMAGED = NoteKind(
    "PictureNotShrunk", "{name} seems to be damaged, so it travels as it is.", needs_review=False
)
ENORMOUS = NoteKind(
    "PictureNotShrunk", "{name} is too large to shrink here, so it travels as it is.", needs_review=False
)

NOT_DRAWN_BY_BROWSERS = ("image/heic", "image/tiff")

_RESULT_TYPES = {"webp": "image/webp", "jpg": "image/jpeg", "png": "image/png"}
_SHRINKABLE_TYPES = {*_RESULT_TYPES.values(), *NOT_DRAWN_BY_BROWSERS, "image/gif", "image/bmp", "image/avif"}
_NO_RESULT = "kept"  # the extension of an empty file that spares later runs the attempt


class Reencoder:
    """Any thread may call it."""

    def __init__(self, cache: Path, max_width: int) -> None:
        self._cache = cache
        self._max_width = max_width
        self._locks = defaultdict[str, threading.Lock](threading.Lock)

    def shrunk_stem(self, original: MediaFile) -> str:
        return derived_stem(original.name, self._max_width)

    def shrink(self, original: MediaFile, *, webp: bool = True) -> MediaFile | Note | None:
        """None if it is not a still picture or would not get smaller; a note if it could not be shrunk."""
        if original.media_type not in _SHRINKABLE_TYPES:
            return None
        from migrator.files import pictures

        def make() -> pictures.Encoded | None:
            result = pictures.shrink(original.source, self._max_width, webp=webp)
            is_smaller = result and len(result.data) < original.source.size
            return result if is_smaller or original.media_type in NOT_DRAWN_BY_BROWSERS else None

        folder = self._cache / ("shrunk" if webp else "shrunk/without-webp")
        try:
            return self._cached(folder, self.shrunk_stem(original), original.source.name, make)
        except pictures.EnormousPictureError:
            return ENORMOUS(name=original.source.name)
        except pictures.UnreadablePictureError:
            return DAMAGED(name=original.source.name)

    def convert(self, original: MediaFile) -> MediaFile | None:
        """As a JPEG or PNG of the same size. None if that cannot be done."""
        from migrator.files import pictures

        source, stem = original.source, derived_stem(original.name, CONVERTED)
        with suppress(pictures.UnreadablePictureError):
            return self._cached(
                self._cache / "converted", stem, source.name, lambda: pictures.convert(source)
            )
        return None

    def _cached(
        self, folder: Path, stem: str, original_name: str, make: Callable[[], tuple[bytes, str] | None]
    ) -> MediaFile | None:
        candidates = [folder / f"{stem}.{extension}" for extension in (*_RESULT_TYPES, _NO_RESULT)]
        with self._locks[stem]:  # two posts may hold the same picture
            if not any(map(Path.is_file, candidates)):
                data, extension = make() or (b"", _NO_RESULT)
                try:
                    with whole_file(folder / f"{stem}.{extension}") as stream:
                        stream.write(data)
                except OSError as error:  # which would otherwise pass for damage in the backup
                    raise RunStoppedError(disk_trouble(error)) from None
        path = next(filter(Path.is_file, candidates))
        if not (media_type := _RESULT_TYPES.get(path.suffix[1:])):
            return None
        source = SourceFile(original_name, path.stat().st_size, lambda: path.open("rb"))
        return MediaFile(path.name, media_type, source)
