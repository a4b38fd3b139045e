"""How much the smaller copies weigh that WordPress makes of a picture, with its usual sizes and qualities."""

from contextlib import suppress
from typing import Any

from PIL import Image, ImageOps

from migrator.files.picture_header import PictureHeader, UnreadablePictureError, open_picture
from migrator.files.reencoding import decoded, saved
from migrator.model import SourceFile

_Size = tuple[int, int]

_SQUARE, _LARGEST = 150, 2560
_ANY_HEIGHT = 10**6
_BOXES = ((300, 300), (768, _ANY_HEIGHT), (1024, 1024), (1536, 1536), (2048, 2048), (_LARGEST, _LARGEST))
_OPTIONS: dict[str, dict[str, Any]] = {
    "JPEG": {"kind": "JPEG", "quality": 82},
    "WEBP": {"kind": "WEBP", "quality": 86},
    "lossless WEBP": {"kind": "WEBP", "lossless": True, "method": 1},
    "PNG": {"kind": "PNG"},
    "GIF": {"kind": "GIF"},
}


def encoding(source: SourceFile, header: PictureHeader) -> str:
    """WordPress writes the copies as the original is written."""
    with source.open() as stream:
        return "lossless WEBP" if stream.read(16).endswith(b"WEBPVP8L") else header.format


def thumbnail_sizes(header: PictureHeader) -> list[_Size]:
    width, height = header.width, header.height
    if header.format not in _OPTIONS or max(width, height) <= _SQUARE:
        return []
    scales = [min(box_width / width, box_height / height) for box_width, box_height in _BOXES]
    sizes = [(max(1, round(width * it)), max(1, round(height * it))) for it in scales if it < 1]
    if header.format == "JPEG" and header.orientation != 1 and max(width, height) <= _LARGEST:
        sizes.append((width, height))  # a copy that is turned upright
    return list(dict.fromkeys([(min(width, _SQUARE), min(height, _SQUARE)), *sizes]))


def thumbnail_bytes(source: SourceFile) -> int:
    """Found by making them. Of a picture that is damaged or enormous, WordPress makes none either."""
    with suppress(UnreadablePictureError), open_picture(source) as picture:
        header = PictureHeader.of(picture)
        if sizes := thumbnail_sizes(header):
            with decoded(picture, source, _LARGEST) as pixels:
                copies = (_resized(pixels, size, header.format) for size in sizes) if pixels else ()
                return sum(len(saved(copy, **_OPTIONS[encoding(source, header)])) for copy in copies)
    return 0


def _resized(pixels: Image.Image, size: _Size, kind: str) -> Image.Image:
    copy = ImageOps.fit(pixels, size, Image.Resampling.HAMMING)  # of Pillow's filters, the nearest to GD's
    return copy.convert("RGBA") if kind == "PNG" else copy
