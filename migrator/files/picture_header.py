"""What a picture says of itself, read without decoding its pixels."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from migrator.model import SourceFile

if TYPE_CHECKING:
    from PIL.ImageFile import ImageFile

MAX_PICTURE_BYTES = 64 << 20  # Pillow reads some formats whole, and any metadata

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF")
_ORIENTATION = 0x0112
_ON_ITS_SIDE = (5, 6, 7, 8)


class UnreadablePictureError(Exception):
    """The file is damaged, or is not a picture of a kind that browsers show."""


@dataclass(frozen=True)
class PictureHeader:
    """The width and height are those of the picture as it is shown, after any turn that EXIF asks for."""

    format: str
    width: int
    height: int
    orientation: int
    is_animated: bool

    @classmethod
    def of(cls, picture: ImageFile) -> PictureHeader:
        from PIL import Image

        is_jpeg = picture.format in ("JPEG", "MPO")  # a phone's second frame is a preview or a depth map
        # A PNG's own getexif() decodes every pixel, to look behind them.
        orientation = Image.Image.getexif(picture).get(_ORIENTATION, 1)
        if picture.format == "TIFF" or orientation not in range(1, 9):  # Pillow turns a TIFF by itself
            orientation = 1
        width, height = picture.size[::-1] if orientation in _ON_ITS_SIDE else picture.size
        is_animated = not is_jpeg and getattr(picture, "is_animated", False)
        return cls("JPEG" if is_jpeg else picture.format or "", width, height, orientation, is_animated)

    @property
    def is_on_its_side(self) -> bool:
        return self.orientation in _ON_ITS_SIDE


def read_header(source: SourceFile) -> PictureHeader | None:
    try:
        with open_picture(source) as picture:
            return PictureHeader.of(picture)
    except UnreadablePictureError:
        return None


@contextmanager
def open_picture(source: SourceFile) -> Iterator[ImageFile]:
    """Whatever goes wrong in the block counts as damage, since decoders raise errors of every kind."""
    from PIL import Image

    _set_up_pillow()
    if source.size > MAX_PICTURE_BYTES:
        raise UnreadablePictureError(source.name)
    try:
        with source.open() as stream, Image.open(stream, formats=_FORMATS) as picture:
            yield picture
    except Exception as error:
        raise UnreadablePictureError(source.name) from error


@cache
def _set_up_pillow() -> None:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None  # reencoding.py counts the memory that a picture really needs
    warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, which is not the user's concern
