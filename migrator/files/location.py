"""Removes from a picture or a video where it was taken, and leaves the rest of the file as it is.

Every format stores Exif and XMP in the same form, and so do the previews and clips that phones append to a
photo. So they are searched for in the whole file, with no need to know its layout. Bytes are overwritten and
never added or removed, which keeps every offset true.
"""

import hashlib
import io
import re
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import IO, Literal, NamedTuple

from migrator.model import SourceFile

GPS_DIRECTORY = 0x8825
COORDINATE_TAGS = (2, 4, 20, 22)  # latitude and longitude, of the camera and of the subject

_ByteOrder = Literal["little", "big"]

_JPEG, _PNG = b"\xff\xd8", b"\x89PNG"
_JPEG_SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)  # its kind and its length
_JPEG_COMMENT, _JPEG_PIXELS = b"\xfe", b"\xda"
_JPEG_PIXELS_END = re.compile(rb"\xff[\xd8\xd9\xe0-\xef\xfe]")  # pixels never hold such a marker
_PNG_PADDING = b"paDd"  # by its letter case an optional, private chunk, which readers skip
_PNG_RAW_PROFILE = re.compile(rb"(\s*[^\n]+\n *\d+\n)([0-9a-fA-F\n]+)")
_MAX_TEXT_BYTES = 8 << 20

_EXIF_HEADERS: dict[bytes, _ByteOrder] = {b"II*\0": "little", b"MM\0*": "big"}
_EXIF_HEADER_BYTES, _ENTRY_BYTES = 8, 12
_TYPE_BYTES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}
_MAX_EXIF_BLOCKS, _MAX_DIRECTORIES, _MAX_ENTRIES = 50, 200, 1000

_XMP_NAME = rb"[\w-]{1,40}:(?:GPS\w{1,40}|Latitude|Longt?itude)"  # drones misspell it
_XMP_TAG = re.compile(
    rb"""\s%s\s*=\s*(?:"[^"<]*"|'[^'<]*')|<(%s)(?:\s[^<>]*)?(?<!/)>.{0,2000}?</\1\s*>"""
    % (_XMP_NAME, _XMP_NAME),
    re.IGNORECASE | re.DOTALL,
)
_XMP_COORDINATE = re.compile(rb"[^=>]{0,80}(?:itude|position|coordinates)\b.{0,2000}?[1-9]", re.I | re.DOTALL)
_NAMED_COORDINATE = re.compile(rb"""(?:latitude|longt?itude)[\s"':=>+-]{1,9}\d{1,3}[.,][\d.,]+""", re.I)
_WORDS_NEAR_COORDINATES = (b"itude", b"ITUDE", b"GPSPosition", b"GPSCoordinates")
_NEAR_BYTES = 1 << 16
_IN_A_CLIP = re.compile(rb"[+-]\d\d\.\d{3,15}[+-]\d{3}\.\d{3,15}")  # ISO 6709
_IN_FREE_TEXT = re.compile(
    rb"""(?:latitude|longt?itude|coordinates|gps.?position|\b(?:gps|geo|lat|lo?ng?))[^a-z1-9]{1,20}[1-9]
    | (?<![\d.])\d{1,2}\.\d{4,16}[\sNS,;/+-]{1,5}\d{1,3}\.\d{4}  # 37.5665, 126.9780
    | \d(?:\xc2?\xb0|\ deg)\s?\d{1,2}(?:\.\d{1,16})?(?:'|\xe2\x80\xb2)  # degrees and minutes""",
    re.IGNORECASE | re.VERBOSE,
)
_MAY_HOLD_METADATA = re.compile(
    rb"\xff\xd8|\x89PNG|GIF8|RIFF....WEBP|II\*\0|MM\0\*|....ftyp(?:avi[fs]|he[iv][cxms]|m[is]f1)", re.DOTALL
)
_VIDEO_STARTS = (b"ftyp", b"moov", b"mdat", b"wide", b"free")  # the first box of an MP4, MOV or 3GP
_PLACE_BOX = re.compile(rb"\0\0(..)(?:\xa9xyz|loci)", re.DOTALL)  # with its size
_MAX_BOX_BYTES = 64 << 20


def without_location(source: SourceFile) -> SourceFile:
    """The very same source if it is no picture or video, or has no coordinates."""
    with source.open() as stream:
        if _MAY_HOLD_METADATA.match(head := stream.read(12)):
            if blank_location(_in_memory(source)):
                return SourceFile(source.name, source.size, partial(_blanked_picture, source))
        elif head[4:8] in _VIDEO_STARTS and (boxes := dict(_blanked_boxes(stream, source.size))):
            return SourceFile(source.name, source.size, partial(_with_boxes, source, boxes))
    return source


def _in_memory(source: SourceFile) -> io.BytesIO:
    with source.open() as stream:
        shutil.copyfileobj(stream, copy := io.BytesIO())
    copy.seek(0)
    return copy


def _blanked_picture(source: SourceFile) -> IO[bytes]:
    with (copy := _in_memory(source)).getbuffer() as picture:
        _blank_picture(picture)
    return copy


def _blanked_boxes(video: IO[bytes], length: int) -> Iterator[tuple[int, bytes]]:
    """Each box that tells a location, blanked, with its offset. Frames and sound are not looked into."""
    start = 0
    while start + 8 <= length:
        video.seek(start)
        head = video.read(8)
        if (size := int.from_bytes(head[:4]) or length - start) == 1:  # too large for four bytes
            head += video.read(8)
            size = int.from_bytes(head[8:])
        if size < len(head):
            return
        if head[4:8] != b"mdat" and size <= _MAX_BOX_BYTES:
            box = head + video.read(size - len(head))
            blanked = bytearray(_zero_digits(_IN_A_CLIP, _blanked(box)))
            for place in _PLACE_BOX.finditer(box):
                if 8 < (place_size := int.from_bytes(place[1])) <= len(box) - place.start():
                    blanked[place.end() - 4 : place.start() + place_size] = b"free" + bytes(place_size - 8)
            if blanked != box:
                yield start, bytes(blanked)
        start += size


def _with_boxes(video: SourceFile, boxes: dict[int, bytes]) -> IO[bytes]:
    """A copy on disk, since a video may not fit into memory."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    with video.open() as stream:
        shutil.copyfileobj(stream, copy)
    for start, box in boxes.items():
        copy.seek(start)
        copy.write(box)
    copy.seek(0)
    return copy


def blank_location(file: io.BytesIO) -> bool:
    """In place, so that memory holds a large picture only once. Returns whether it had one."""
    with file.getbuffer() as picture:
        before = hashlib.sha256(picture).digest()  # a PNG's own checksums could cancel out in a CRC
        _blank_picture(picture)
        return hashlib.sha256(picture).digest() != before


def _blank_picture(picture: memoryview) -> None:
    if picture[:2] == _JPEG:
        _blank_jpeg(picture)
    elif picture[:4] == _PNG:
        _blank_png(picture)
    else:
        _blank_metadata(picture)


def _blank_jpeg(jpeg: memoryview) -> None:
    """A segment at a time, so that a damaged offset in one cannot reach the pixels."""
    end = 0
    while (segment := _JPEG_SEGMENT.search(jpeg, end)) and segment[1] != _JPEG_PIXELS:
        end = segment.end() + max(0, int.from_bytes(segment[2]) - 2)
        content = jpeg[segment.end() : end]
        if segment[1] == _JPEG_COMMENT and _IN_FREE_TEXT.search(content):
            content[:] = b" " * len(content)
        else:
            _blank_metadata(content)
    if after_pixels := _JPEG_PIXELS_END.search(jpeg, end):
        _blank_metadata(jpeg[after_pixels.start() :])


def _blank_png(png: memoryview) -> None:
    """A chunk at a time, since each has a checksum, and text may be compressed."""
    start = 8
    while (end := start + 12 + int.from_bytes(png[start : start + 4])) <= len(png):
        if not (kind := bytes(png[start + 4 : start + 8])).isalpha():
            break
        if kind not in (b"IDAT", b"fdAT"):
            content, is_text = bytes(png[start + 8 : end - 4]), kind in (b"iTXt", b"tEXt", b"zTXt")
            if (blanked := _blank_png_text(kind, content) if is_text else _blanked(content)) != content:
                chunk = _PNG_PADDING + bytes(len(content)) if blanked is None else kind + blanked
                png[start + 4 : end] = chunk + zlib.crc32(chunk).to_bytes(4)
        start = end
    _blank_metadata(png[start:])


def _blank_png_text(kind: bytes, chunk: bytes) -> bytes | None:
    """None if the whole chunk has to go."""
    keyword, _, rest = chunk.partition(b"\0")
    if keyword.startswith(b"exif:GPS") and keyword.endswith(b"itude"):  # ImageMagick repeats each tag
        return None
    stored = {b"tEXt": rest, b"zTXt": rest[1:], b"iTXt": rest[2:].split(b"\0", 2)[-1]}[kind]
    is_packed = kind == b"zTXt" or (kind == b"iTXt" and not rest.startswith(b"\0"))
    try:
        text = zlib.decompressobj().decompress(stored, _MAX_TEXT_BYTES) if is_packed else stored
    except zlib.error:
        return chunk

    if keyword == b"XML:com.adobe.xmp":
        blanked = _blanked(text)
    elif keyword.startswith(b"Raw profile type"):
        blanked = _blank_raw_profile(text)
    else:
        return None if _IN_FREE_TEXT.search(keyword + b"=" + text) else chunk
    if blanked == text:
        return chunk
    blanked = zlib.compress(blanked, 9) if is_packed else blanked
    head = chunk[: len(chunk) - len(stored)]
    return head + blanked.ljust(len(stored), b"\0") if len(blanked) <= len(stored) else None


def _blank_raw_profile(text: bytes, /) -> bytes:
    """Exif or XMP in lines of hexadecimal, as ImageMagick and GIMP store them."""
    if not (profile := _PNG_RAW_PROFILE.match(text)):
        return text
    digits = profile[2].replace(b"\n", b"").decode("ascii")
    data = bytes.fromhex(digits + "0" * (len(digits) % 2))
    if (blanked := _blanked(data)) == data:
        return text
    new_digits = iter(blanked.hex().encode("ascii"))
    lines = bytes(byte if byte == ord("\n") else next(new_digits) for byte in profile[2])
    return profile[1] + lines + text[profile.end() :]


def _blanked(metadata: bytes) -> bytes:
    _blank_metadata(copy := memoryview(bytearray(metadata)))
    return bytes(copy)


def _blank_metadata(data: memoryview) -> None:
    for header, order in _EXIF_HEADERS.items():
        for start in list(islice(_places_of(header, data), _MAX_EXIF_BLOCKS)):
            _blank_exif(data[start:], order)
    # Searching megabytes of pixels with these patterns would be slow, so they only look near such a word.
    if words := [place for word in _WORDS_NEAR_COORDINATES for place in _places_of(word, data)]:
        near = data[max(0, min(words) - _NEAR_BYTES) : max(words) + _NEAR_BYTES]
        near[:] = _zero_digits(_NAMED_COORDINATE, _blank_xmp(bytes(near)))
    if re.search(b"ftyp", data) and (clip := re.search(b"moov", data)):
        data[clip.start() :] = _zero_digits(_IN_A_CLIP, bytes(data[clip.start() :]))


def _places_of(word: bytes, data: memoryview) -> Iterator[int]:
    return (found.start() for found in re.finditer(re.escape(word), data))


def _blank_xmp(xmp: bytes) -> bytes:
    has_coordinates = any(_XMP_COORDINATE.match(tag[0]) for tag in _XMP_TAG.finditer(xmp))
    return _XMP_TAG.sub(lambda tag: b" " * len(tag[0]), xmp) if has_coordinates else xmp


def _zero_digits(pattern: re.Pattern[bytes], text: bytes) -> bytes:
    return pattern.sub(lambda found: re.sub(rb"\d", b"0", found[0]), text)


class _Entry(NamedTuple):
    tag: int
    place: slice
    value: slice


def _blank_exif(exif: memoryview, order: _ByteOrder) -> None:
    """Exif is a chain of directories, as is a TIFF, where each is a page."""
    header = bytes(exif[:_EXIF_HEADER_BYTES])
    offset = int.from_bytes(header[4:], order)
    for _ in range(_MAX_DIRECTORIES):
        if not (entries := _directory(exif, offset, order)):
            return
        end = entries[-1].place.stop
        link = bytes(exif[end : end + 4])
        if pointer := next((entry for entry in entries if entry.tag == GPS_DIRECTORY), None):
            gps = _directory(exif, int.from_bytes(exif[pointer.place][8:], order), order)
            if any(entry.tag in COORDINATE_TAGS and _has_numerator(exif[entry.value]) for entry in gps):
                kept = [bytes(exif[entry.place]) for entry in entries if entry is not pointer]
                for span in (span for entry in gps for span in (entry.place, entry.value)):
                    exif[span] = bytes(len(exif[span]))
                # Written last, so that a GPS entry that points astray cannot cost the orientation.
                directory = len(kept).to_bytes(2, order) + b"".join(kept) + link + bytes(_ENTRY_BYTES)
                exif[offset : offset + len(directory)] = directory
                exif[:_EXIF_HEADER_BYTES] = header
        offset = int.from_bytes(link, order)


def _directory(exif: memoryview, offset: int, order: _ByteOrder) -> list[_Entry]:
    def number(start: int, size: int) -> int:
        return int.from_bytes(exif[start : start + size], order)

    count = min(number(offset, 2), _MAX_ENTRIES) if offset >= _EXIF_HEADER_BYTES else 0
    end = min(offset + 2 + count * _ENTRY_BYTES, len(exif) - _ENTRY_BYTES + 1)
    entries = []
    for start in range(offset + 2, end, _ENTRY_BYTES):
        size = _TYPE_BYTES.get(number(start + 2, 2), 1) * number(start + 4, 4)
        value = start + 8 if size <= 4 else number(start + 8, 4)
        size = min(size, 1024)  # no GPS value is longer unless it is damaged
        place = slice(start, start + _ENTRY_BYTES)
        entries.append(_Entry(number(start, 2), place, slice(value, value + size)))
    return entries


def _has_numerator(rationals: memoryview) -> bool:
    """Phones that have no fix, or may not share it, write 0/1 or 0/0."""
    return any(any(rationals[start : start + 4]) for start in range(0, len(rationals), 8))
