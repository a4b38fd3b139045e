"""Finds where a photo says it was taken, and blanks that as the photo streams by.

Bytes are only overwritten, never added or removed, so the size and every offset in the file stay true.
"""

import io
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from PIL import Image
from PIL.ImageFile import ImageFile

from migrator.files.gps_tags import (
    MAX_METADATA_BYTES,
    blank_exif,
    blank_png_text,
    blank_xmp,
    holds_coordinates,
)
from migrator.files.picture_header import UnreadablePictureError, open_picture
from migrator.model import SourceFile

_PATCH_BYTES = 256
_JPEG_APP1, _JPEG_COMMENT, _JPEG_SCAN = 0xE1, 0xFE, 0xDA
_JPEG_NO_SEGMENT = {0x00, 0x01, 0xFF, *range(0xD0, 0xD9)}  # after 0xFF, these have no length or content
_MOST_STRAY_BYTES = 1 << 16
_PNG_PADDING = b"paDd"  # by its letter case an optional, private chunk, which readers skip
_WEBP_HAS_METADATA = 0b1100

_Rewrite = tuple[int, bytes, bytes]  # an offset, the bytes there, and the same without the location


@dataclass(frozen=True, slots=True)
class Patch:
    offset: int
    data: bytes


def without_location(source: SourceFile) -> SourceFile:
    """The very same source if it has no coordinates."""
    with source.open() as stream:
        patches = location_patches(stream)
    return (
        SourceFile(source.name, source.size, lambda: patched(source.open(), patches)) if patches else source
    )


def location_patches(stream: IO[bytes]) -> tuple[Patch, ...]:
    """Empty unless the stream, read forwards from its start, is a JPEG, PNG or WebP with coordinates."""
    reader = _Reader(stream)
    rewrites = {b"\xff\xd8": _jpeg, b"\x89P": _png, b"RI": _webp}.get(reader.read(2))
    if not rewrites:
        return ()
    return tuple(
        Patch(offset + start, piece)
        for offset, old, new in rewrites(reader)
        if new != old
        for start in range(0, len(old), _PATCH_BYTES)
        if (piece := new[start : start + _PATCH_BYTES]) != old[start : start + _PATCH_BYTES]
    )


def patched(stream: IO[bytes], patches: tuple[Patch, ...]) -> IO[bytes]:
    """The same stream with the patches applied. Closing it closes the original."""
    return io.BufferedReader(_Patched(stream, patches))


class _Reader:
    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream
        self.offset = 0

    def read(self, size: int) -> bytes:
        data = self._stream.read(size)
        self.offset += len(data)
        return data

    def skip(self, size: int) -> None:
        if self._stream.seekable():
            self.offset = self._stream.seek(size, io.SEEK_CUR)
            return
        while size and (data := self.read(min(size, 1 << 16))):
            size -= len(data)


def _jpeg(reader: _Reader) -> Iterator[_Rewrite]:
    while (marker := _next_marker(reader)) != _JPEG_SCAN and (
        size := int.from_bytes(reader.read(2)) - 2
    ) >= 0:
        if marker not in (_JPEG_APP1, _JPEG_COMMENT):
            reader.skip(size)
            continue
        offset, data = reader.offset, reader.read(size)
        if marker == _JPEG_APP1:
            yield offset, data, blank_exif(data) if data.startswith(b"Exif") else blank_xmp(data)
        elif holds_coordinates(data):
            yield offset, data, b" " * len(data)


def _next_marker(reader: _Reader) -> int:
    """Passes over stray bytes between segments, as decoders do. The end of the file counts as the scan."""
    previous = b""
    for _ in range(_MOST_STRAY_BYTES):
        if not (byte := reader.read(1)):
            break
        if previous == b"\xff" and byte[0] not in _JPEG_NO_SEGMENT:
            return byte[0]
        previous = byte
    return _JPEG_SCAN


def _png(reader: _Reader) -> Iterator[_Rewrite]:
    if reader.read(6) != b"NG\r\n\x1a\n":
        return
    # Editors also write metadata after the pixels, so this goes on to the end.
    while len(head := reader.read(8)) == 8 and head[4:].isalpha() and head[4:] != b"IEND":
        size, kind = int.from_bytes(head[:4]), head[4:]
        if kind not in (b"eXIf", b"iTXt", b"tEXt", b"zTXt") or size > MAX_METADATA_BYTES:
            reader.skip(size + 4)
            continue
        offset, data, checksum = reader.offset - 4, reader.read(size), reader.read(4)
        blanked = blank_exif(data) if kind == b"eXIf" else blank_png_text(kind, data)
        if blanked != data:
            chunk = _PNG_PADDING + bytes(len(data)) if blanked is None else kind + blanked
            yield offset, kind + data + checksum, chunk + zlib.crc32(chunk).to_bytes(4)[: len(checksum)]


def _webp(reader: _Reader) -> Iterator[_Rewrite]:
    head = reader.read(28)  # the rest of the RIFF header, and the chunk that announces metadata
    if len(head) < 28 or head[6:14] != b"WEBPVP8X" or not head[18] & _WEBP_HAS_METADATA:
        return
    while len(head := reader.read(8)) == 8 and head[:3].isalnum():
        size = int.from_bytes(head[4:], "little")
        blank = {b"EXIF": blank_exif, b"XMP ": blank_xmp}.get(head[:4])
        if blank and size <= MAX_METADATA_BYTES:
            offset, data = reader.offset, reader.read(size)
            yield offset, data, blank(data)
            reader.skip(size % 2)
        else:
            reader.skip(size + size % 2)


class _Patched(io.RawIOBase):
    def __init__(self, stream: IO[bytes], patches: tuple[Patch, ...]) -> None:
        self._stream = stream
        self._patches = patches
        self._offset = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        for patch in self._patches:
            start = patch.offset - self._offset
            first, last = max(start, 0), min(start + len(patch.data), len(data))
            if first < last:
                buffer[first:last] = patch.data[first - start : last - start]
        self._offset += len(data)
        return len(data)

    def close(self) -> None:
        self._stream.close()
        super().close()


_GPS_DIRECTORY, _COORDINATE_TAGS = 0x8825, (2, 4, 20, 22)
_EXIF = re.compile(rb"Exif\0\0(?:II\*\0|MM\0\*)")
_MOST_EXIF_BLOCKS, _EXIF_BYTES = 50, 1 << 16
_MOST_PNG_PIXELS = 40_000_000
_NAMED = re.compile(rb"""(?:latitude|longt?itude|gps.?position)[\s"':=>+0.,/-]{1,20}[1-9]""", re.I)
_IN_A_CLIP = re.compile(rb"[+-]\d\d\.\d{3,9}[+-]\d{3}\.\d{3}")  # ISO 6709, in the video behind a motion photo


def may_tell_location(source: SourceFile) -> bool:
    """Also true of a file that cannot be read well enough to be sure."""
    try:
        with open_picture(source) as picture, source.open() as stream:
            return any(_signs_in_bytes(stream.read())) or any(_signs_in_metadata(picture))
    except UnreadablePictureError:
        return True


def _signs_in_metadata(picture: ImageFile) -> Iterator[object]:
    if picture.format == "PNG":  # text may follow the pixels, which Pillow decodes to get there
        yield picture.width * picture.height > _MOST_PNG_PIXELS
        picture.load()
    yield _has_coordinates(picture.getexif())
    for name, value in picture.info.items():
        if str(name).startswith("Raw profile type"):
            yield from _signs_in_bytes(bytes.fromhex("".join(value.split("\n")[3:])))
        elif isinstance(value, str):
            yield from _signs_in_bytes(f"{name}={value}".encode(errors="replace"))


def _signs_in_bytes(data: bytes) -> Iterator[object]:
    yield _NAMED.search(data) or _IN_A_CLIP.search(data)
    for found in islice(_EXIF.finditer(data), _MOST_EXIF_BLOCKS):  # a phone's preview has tags of its own
        exif = Image.Exif()
        exif.load(data[found.start() : found.start() + _EXIF_BYTES])
        yield _has_coordinates(exif)


def _has_coordinates(exif: Image.Exif) -> bool:
    gps = exif.get_ifd(_GPS_DIRECTORY)
    return any(part > 0 for tag in _COORDINATE_TAGS for part in gps.get(tag, ()))
