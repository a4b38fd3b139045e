"""Blanks the GPS tags in one piece of a picture's metadata, keeping its length.

Metadata without coordinates, or too damaged to find them in, comes back as it was.
"""

import re
import zlib
from typing import Literal, NamedTuple

MAX_METADATA_BYTES = 8 << 20

_BYTE_ORDERS: dict[bytes, Literal["little", "big"]] = {b"II": "little", b"MM": "big"}
_TIFF_HEADER_BYTES, _ENTRY_BYTES = 8, 12
_GPS_DIRECTORY = 0x8825
_COORDINATE_TAGS = {2, 4, 20, 22}  # latitude and longitude, of the camera and of the subject
_TYPE_BYTES = {3: 2, 4: 4, 5: 8, 8: 2, 9: 4, 10: 8, 11: 4, 12: 8}

_XMP_NAME = rb"[\w-]{1,40}:(?:GPS\w{1,40}|Latitude|Longt?itude)"  # drones misspell it
_XMP_TAG = re.compile(
    rb"""\s%s\s*=\s*(?:"[^"<]*"|'[^'<]*')|<(%s)(?:\s[^<>]*)?(?<!/)>.{0,2000}?</\1\s*>"""
    % (_XMP_NAME, _XMP_NAME),
    re.IGNORECASE | re.DOTALL,
)
_XMP_COORDINATE = re.compile(rb"[^=>]{0,80}itude\b.{0,2000}?[1-9]", re.IGNORECASE | re.DOTALL)
_IN_FREE_TEXT = re.compile(
    rb"""(?:latitude|longt?itude|coordinates|gps.?position|\b(?:gps|geo|lat|lo?ng?))[^a-z1-9]{1,20}[1-9]
    | (?<![\d.])\d{1,2}\.\d{4,16}[\sNS,;/+-]{1,5}\d{1,3}\.\d{4}  # 37.5665, 126.9780
    | \d(?:\xc2?\xb0|\ deg)\s?\d{1,2}(?:\.\d{1,16})?(?:'|\xe2\x80\xb2)  # degrees and minutes""",
    re.IGNORECASE | re.VERBOSE,
)
_PNG_RAW_PROFILE = re.compile(rb"(\s*[^\n]+\n *\d+\n)([0-9a-fA-F\n]+)")


class _Entry(NamedTuple):
    tag: int
    place: slice
    value: slice


def blank_exif(exif: bytes) -> bytes:
    prefix = exif[:6] if exif.startswith(b"Exif") else b""
    tiff = exif[len(prefix) :]
    if not (order := _BYTE_ORDERS.get(tiff[:2])):
        return exif
    main_offset = int.from_bytes(tiff[4:8], order)
    main = _directory(tiff, main_offset, order)
    if not (pointer := next((entry for entry in main if entry.tag == _GPS_DIRECTORY), None)):
        return exif
    gps = _directory(tiff, int.from_bytes(tiff[pointer.place][8:], order), order)
    if not any(entry.tag in _COORDINATE_TAGS and _has_numerator(tiff[entry.value]) for entry in gps):
        return exif

    blanked = bytearray(tiff)
    for span in (span for entry in gps for span in (entry.place, entry.value)):
        blanked[span] = bytes(len(blanked[span]))
    # Written last, so that a GPS entry that points astray cannot cost the picture its orientation.
    kept = [tiff[entry.place] for entry in main if entry is not pointer]
    next_directory = tiff[main[-1].place.stop :][:4]
    directory = len(kept).to_bytes(2, order) + b"".join(kept) + next_directory + bytes(_ENTRY_BYTES)
    blanked[main_offset : main_offset + len(directory)] = directory
    blanked[:_TIFF_HEADER_BYTES] = tiff[:_TIFF_HEADER_BYTES]
    return prefix + blanked


def _directory(tiff: bytes, offset: int, order: Literal["little", "big"]) -> list[_Entry]:
    def number(start: int, size: int) -> int:
        return int.from_bytes(tiff[start : start + size], order)

    entries = []
    end = min(offset + 2 + number(offset, 2) * _ENTRY_BYTES, len(tiff) - _ENTRY_BYTES + 1)
    for start in range(offset + 2, end, _ENTRY_BYTES):
        size = _TYPE_BYTES.get(number(start + 2, 2), 1) * number(start + 4, 4)
        value = start + 8 if size <= 4 else number(start + 8, 4)
        size = min(size, 1024)  # no GPS value is longer unless it is damaged
        entries.append(
            _Entry(number(start, 2), slice(start, start + _ENTRY_BYTES), slice(value, value + size))
        )
    return entries


def _has_numerator(rationals: bytes) -> bool:
    """Phones that have no fix, or may not share it, write 0/1 or 0/0."""
    return any(any(rationals[start : start + 4]) for start in range(0, len(rationals), 8))


def blank_xmp(xmp: bytes, /) -> bytes:
    if b"itude" not in xmp or not any(_XMP_COORDINATE.match(tag[0]) for tag in _XMP_TAG.finditer(xmp)):
        return xmp
    return _XMP_TAG.sub(lambda tag: b" " * len(tag[0]), xmp)


def holds_coordinates(text: bytes) -> bool:
    """For free text, which programs fill in every way."""
    return bool(_IN_FREE_TEXT.search(text))


def blank_png_text(kind: bytes, chunk: bytes) -> bytes | None:
    """None if the whole chunk has to go."""
    keyword, _, rest = chunk.partition(b"\0")
    if keyword.startswith(b"exif:GPS") and keyword.endswith(b"itude"):  # ImageMagick repeats each tag
        return None
    stored = {b"tEXt": rest, b"zTXt": rest[1:], b"iTXt": rest[2:].split(b"\0", 2)[-1]}[kind]
    is_packed = kind == b"zTXt" or (kind == b"iTXt" and not rest.startswith(b"\0"))
    try:
        text = zlib.decompressobj().decompress(stored, MAX_METADATA_BYTES) if is_packed else stored
    except zlib.error:
        return chunk

    if keyword == b"XML:com.adobe.xmp":
        blanked = blank_xmp(text)
    elif keyword.startswith(b"Raw profile type"):
        blanked = _blank_raw_profile(text)
    else:
        return None if holds_coordinates(keyword + b"=" + text) else chunk
    if blanked == text:
        return chunk
    blanked = zlib.compress(blanked, 9) if is_packed else blanked
    head = chunk[: len(chunk) - len(stored)]
    return head + blanked.ljust(len(stored), b"\0") if len(blanked) <= len(stored) else None


def _blank_raw_profile(text: bytes, /) -> bytes:
    """EXIF or XMP in lines of hexadecimal, as ImageMagick and GIMP store them."""
    if not (profile := _PNG_RAW_PROFILE.match(text)):
        return text
    digits = profile[2].replace(b"\n", b"").decode("ascii")
    data = bytes.fromhex(digits + "0" * (len(digits) % 2))
    if (blanked := blank_xmp(blank_exif(data))) == data:
        return text
    new_digits = iter(blanked.hex().encode("ascii"))
    lines = bytes(byte if byte == ord("\n") else next(new_digits) for byte in profile[2])
    return profile[1] + lines + text[profile.end() :]
