"""Looks for coordinates in a file that should have none. It shares no code with what removed them."""

import re
from collections.abc import Iterator
from itertools import islice

from PIL import Image
from PIL.ImageFile import ImageFile

from migrator.files.picture_header import UnreadablePictureError, open_picture
from migrator.model import SourceFile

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
