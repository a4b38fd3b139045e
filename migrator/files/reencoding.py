"""Makes one picture lighter: narrower, upright, in sRGB and without metadata."""

import ctypes
import io
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from PIL import Image, ImageChops, ImageCms, ImageStat
from PIL.ImageFile import ImageFile

from migrator.files.picture_header import MAX_PICTURE_BYTES, PictureHeader, open_picture
from migrator.model import SourceFile

PIXEL_BYTES = 300 << 20

_changed = threading.Condition()
_reserved: list[int] = []


@contextmanager
def memory_for_pixels(size: int) -> Iterator[None]:
    """Waits until other threads leave that much."""
    with _changed:
        _changed.wait_for(lambda: sum(_reserved) + size <= PIXEL_BYTES)
        _reserved.append(size)
    try:
        yield
    finally:
        if platform.libc_ver()[0] == "glibc":  # it keeps what a thread has freed for that thread alone
            ctypes.CDLL(None).malloc_trim(0)
        with _changed:
            _reserved.remove(size)
            _changed.notify_all()


_WEBP_LONGEST_SIDE = 16383
_PHOTO_QUALITY, _SCREENSHOT_QUALITY = 80, 88
_PALETTE_SIZES = (64, 160)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}


class EnormousPictureError(Exception):
    """Decoding it would take more memory than all threads together may use."""


class Encoded(NamedTuple):
    data: bytes
    extension: str


def lighter(source: SourceFile, max_width: int, *, webp: bool) -> Encoded | None:
    """None for an animation, since WordPress's smaller copies of a WebP would stand still in its place."""
    if source.size <= MAX_PICTURE_BYTES:
        with open_picture(source) as picture:
            header = PictureHeader.of(picture)
            if header.is_animated:
                return None
            with decoded(picture, source, max_width) as pixels:
                if pixels:
                    return _encode(pixels, webp=webp and max(pixels.size) <= _WEBP_LONGEST_SIDE)
    raise EnormousPictureError(source.name)


@contextmanager
def decoded(picture: ImageFile, source: SourceFile, max_width: int) -> Iterator[Image.Image | None]:
    """RGB or RGBA, or None if it is enormous. Waits until other threads leave the memory for it."""
    header = PictureHeader.of(picture)
    scale = min(1, max_width / header.width)
    size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
    picture.draft(None, size)  # a JPEG decodes at a half, a quarter or an eighth of its size
    needed = source.size + _bytes_to_decode(picture, header) + _bytes_to_encode(size)
    if needed > PIXEL_BYTES:
        yield None
        return
    with memory_for_pixels(needed):
        pixels = _in_full_colour(picture).resize(size, Image.Resampling.LANCZOS)
        profile = picture.info.get("icc_profile")
        picture.close()
        pixels = _in_srgb(pixels, profile)
        pixels.info.clear()
        yield pixels.transpose(_TURNS[header.orientation]) if header.orientation in _TURNS else pixels


def _bytes_to_decode(picture: ImageFile, header: PictureHeader) -> int:
    """Pillow keeps four bytes a pixel, and makes copies to convert and to resize them."""
    copies = {"JPEG": 2, "WEBP": 5, "AVIF": 5}.get(header.format, 2 if picture.mode == "RGB" else 3)
    # A progressive JPEG is held whole, at two bytes a sample, however small it is drawn.
    samples = header.width * header.height * len(picture.getbands()) if "progressive" in picture.info else 0
    return picture.width * picture.height * 4 * copies + samples * 2


def _bytes_to_encode(size: tuple[int, int]) -> int:
    return size[0] * size[1] * 24


def _in_full_colour(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I"):  # 16 bits of grey, which convert() would cut off at 255
        return picture.convert("I").point(lambda value: value / 257).convert("L")
    if picture.has_transparency_data:
        mode = "LA" if picture.mode in ("L", "LA") else "RGBA"
    else:
        mode = picture.mode if picture.mode in ("L", "CMYK") else "RGB"
    return picture if picture.mode == mode else picture.convert(mode)


def _in_srgb(pixels: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = pixels.getchannel("A") if pixels.mode.endswith("A") else None
    colours = pixels.convert(pixels.mode.removesuffix("A")) if alpha else pixels
    if profile:
        with suppress(ImageCms.PyCMSError):  # browsers too ignore a profile that is damaged or does not fit
            srgb = ImageCms.createProfile("sRGB")
            colours = (
                ImageCms.profileToProfile(colours, io.BytesIO(profile), srgb, outputMode="RGB") or colours
            )
    colours = colours if colours.mode == "RGB" else colours.convert("RGB")
    if alpha and alpha.getextrema() != (255, 255):
        colours.putalpha(alpha)
    return colours


def _encode(pixels: Image.Image, *, webp: bool) -> Encoded:
    """A screenshot is stored without loss in few colours, since lossy formats smear coloured text."""
    is_screenshot = _is_mostly_flat(pixels)
    exact = _in_few_colours(pixels) if is_screenshot else None
    quality = _SCREENSHOT_QUALITY if is_screenshot else _PHOTO_QUALITY
    if webp and exact:
        return Encoded(saved(exact, "WEBP", lossless=True, quality=50, method=3), "webp")
    if webp:
        return Encoded(saved(pixels, "WEBP", quality=quality), "webp")
    if exact or pixels.mode == "RGBA":
        return Encoded(saved(exact or pixels, "PNG"), "png")
    return Encoded(saved(pixels, "JPEG", quality=quality, subsampling=0 if is_screenshot else 2), "jpg")


def _is_mostly_flat(pixels: Image.Image) -> bool:
    """Whether a few colours cover half of it, as they do in a screenshot or a diagram and in no photo."""
    sample = pixels.resize((100, 100), Image.Resampling.NEAREST)
    counts = sorted((count for count, _colour in sample.getcolors(10_000) or ()), reverse=True)
    return sum(counts[:8]) > 5_000


def _in_few_colours(pixels: Image.Image) -> Image.Image | None:
    """None if the eye could tell: by bands in a gradient, or by a small mark that changed its colour."""
    colours = pixels.convert("RGB") if pixels.mode == "RGBA" else pixels
    for count in _PALETTE_SIZES:
        # Maximum coverage keeps rare colours, and one round of k-means brings the backgrounds back to theirs.
        reduced = colours.quantize(count, Image.Quantize.MAXCOVERAGE, kmeans=pixels.width * pixels.height)
        errors = ImageStat.Stat(ImageChops.difference(colours, reduced.convert("RGB")))
        if max(errors.rms) <= 2 and max(worst for _least, worst in errors.extrema) <= 32:
            if pixels.mode == "RGBA":
                reduced = reduced.convert("RGB")
                reduced.putalpha(pixels.getchannel("A"))
            return reduced
    return None


def saved(pixels: Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    pixels.save(buffer, kind, **options)
    return buffer.getvalue()
