"""Everything that Pillow does with a picture: reading its size, making it lighter, changing its format.

Pillow is slow to import, so other modules import this one where they use it.
"""

import ctypes
import io
import platform
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from pi_heif.as_plugin import register_heif_opener
from PIL import Image, ImageChops, ImageCms, ImageStat
from PIL.ImageFile import ImageFile

from migrator.files.location import COORDINATE_TAGS, GPS_DIRECTORY
from migrator.model import SourceFile

PIXEL_BYTES = 300 << 20
"""The memory that all threads together may use for decoded pictures."""

_MAX_FILE_BYTES = 64 << 20  # Pillow reads some formats whole, and any metadata
_MAX_CONVERTED_PIXELS = 110_000_000  # a phone's 108 megapixels
_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "BMP", "TIFF", "AVIF", "HEIF")
_WEBP_LONGEST_SIDE = 16383
_PHOTO_QUALITY, _SCREENSHOT_QUALITY, _CONVERTED_QUALITY = 80, 88, 90
_PALETTE_SIZES = (64, 160)
_ORIENTATION_TAG = 0x0112
_ON_ITS_SIDE = (5, 6, 7, 8)
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
Image.MAX_IMAGE_PIXELS = None  # the memory that a picture really needs is counted here instead
warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd metadata, which is not the user's concern


class UnreadablePictureError(Exception):
    """The file is damaged, or is not a picture of a known format."""


class EnormousPictureError(UnreadablePictureError):
    """Decoding it would take too much memory."""


class Encoded(NamedTuple):
    data: bytes
    extension: str


def shown_width(source: SourceFile) -> int | None:
    """After any turn that its Exif asks for. None if it cannot be read."""
    with suppress(UnreadablePictureError), _opened(source) as picture:
        return _shown_width(picture)
    return None


def has_coordinates(source: SourceFile) -> bool:
    """As Pillow reads its Exif, which follows layouts that a search through the bytes does not."""
    with suppress(UnreadablePictureError), _opened(source) as picture:
        gps = _exif(picture).get_ifd(GPS_DIRECTORY)
        return any(part > 0 for tag in COORDINATE_TAGS for part in gps.get(tag, ()))
    return False


def shrink(source: SourceFile, max_width: int, *, webp: bool) -> Encoded | None:
    """Narrower, upright, in sRGB and without metadata.

    None for an animation, since WordPress's smaller copies of a WebP would stand still in its place.
    """
    with _opened(source) as picture:
        if _has_several_frames(picture):
            return None
        scale = min(1, max_width / _shown_width(picture))
        size = max(1, round(picture.width * scale)), max(1, round(picture.height * scale))
        # A progressive JPEG is held whole, at two bytes a sample, however small it is drawn.
        samples = picture.width * picture.height * len(picture.getbands()) * ("progressive" in picture.info)
        picture.draft(None, size)  # a JPEG decodes at a half, a quarter or an eighth of its size
        needed = source.size + samples * 2 + _bytes_to_decode(picture) + size[0] * size[1] * 24
        if needed > PIXEL_BYTES and (picture.format != "HEIF" or _is_too_large_to_convert(picture)):
            raise EnormousPictureError(source.name)
        with memory_for_pixels(needed):
            orientation, profile = _orientation(picture), picture.info.get("icc_profile")
            pixels = _in_full_colour(picture).resize(size, Image.Resampling.LANCZOS)
            picture.close()
            pixels = _upright(_in_srgb(pixels, profile), orientation)
            return _encode(pixels, webp=webp and max(pixels.size) <= _WEBP_LONGEST_SIDE)


def convert(source: SourceFile) -> Encoded | None:
    """At full size and upright, with its colour profile and no other metadata. None for an animation."""
    with _opened(source) as picture:
        if _has_several_frames(picture):
            return None
        if _is_too_large_to_convert(picture):
            raise EnormousPictureError(source.name)
        with memory_for_pixels(_bytes_to_decode(picture)):
            orientation, profile = _orientation(picture), picture.info.get("icc_profile")
            pixels = _in_full_colour(picture)
            if pixels.mode == "CMYK":
                pixels, profile = _in_srgb(pixels, profile), None
            pixels = _upright(pixels, orientation)
            if picture.format in ("PNG", "TIFF") or pixels.mode.endswith("A"):
                return Encoded(_saved(pixels, "PNG", icc_profile=profile), "png")
            return Encoded(_saved(pixels, "JPEG", quality=_CONVERTED_QUALITY, icc_profile=profile), "jpg")


@contextmanager
def _opened(source: SourceFile) -> Iterator[ImageFile]:
    """Whatever goes wrong in the block counts as damage, since decoders raise errors of every kind."""
    if source.size > _MAX_FILE_BYTES:
        raise EnormousPictureError(source.name)
    try:
        with source.open() as stream, Image.open(stream, formats=_FORMATS) as picture:
            yield picture
    except EnormousPictureError:
        raise
    except Exception as error:
        raise UnreadablePictureError(source.name) from error


_memory_freed = threading.Condition()
_reserved: list[int] = []


@contextmanager
def memory_for_pixels(size: int) -> Iterator[None]:
    """Waits until other threads leave that much. Whoever needs more than PIXEL_BYTES works alone."""
    with _memory_freed:
        _memory_freed.wait_for(lambda: not _reserved or sum(_reserved) + size <= PIXEL_BYTES)
        _reserved.append(size)
    try:
        yield
    finally:
        if platform.libc_ver()[0] == "glibc":  # it keeps what a thread has freed for that thread alone
            ctypes.CDLL(None).malloc_trim(0)
        with _memory_freed:
            _reserved.remove(size)
            _memory_freed.notify_all()


def _bytes_to_decode(picture: ImageFile) -> int:
    """Pillow keeps four bytes a pixel, and makes copies to convert and to resize them."""
    usual = 2 if picture.mode == "RGB" else 3
    copies = {"JPEG": 2, "MPO": 2, "WEBP": 5, "AVIF": 5, "HEIF": 3}.get(picture.format or "", usual)
    return picture.width * picture.height * 4 * copies


def _is_too_large_to_convert(picture: ImageFile) -> bool:
    return picture.width * picture.height > _MAX_CONVERTED_PIXELS


def _has_several_frames(picture: ImageFile) -> bool:
    """A phone's second frame does not count: it is a preview, a depth map or the rest of a burst."""
    return picture.format not in ("MPO", "HEIF") and getattr(picture, "is_animated", False)


def _exif(picture: ImageFile) -> Image.Exif:
    return Image.Image.getexif(picture)  # a PNG's own getexif() decodes every pixel, to look behind them


def _orientation(picture: ImageFile) -> int:
    """The decoders of TIFF and HEIF turn a picture by themselves."""
    return 1 if picture.format in ("TIFF", "HEIF") else _exif(picture).get(_ORIENTATION_TAG, 1)


def _shown_width(picture: ImageFile) -> int:
    return picture.height if _orientation(picture) in _ON_ITS_SIDE else picture.width


def _upright(pixels: Image.Image, orientation: int) -> Image.Image:
    """And without metadata, which Pillow would otherwise write again."""
    pixels.load()
    pixels.info = {}
    return pixels.transpose(_TURNS[orientation]) if orientation in _TURNS else pixels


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
        return Encoded(_saved(exact, "WEBP", lossless=True, quality=50, method=3), "webp")
    if webp:
        return Encoded(_saved(pixels, "WEBP", quality=quality), "webp")
    if exact or pixels.mode == "RGBA":
        return Encoded(_saved(exact or pixels, "PNG"), "png")
    return Encoded(_saved(pixels, "JPEG", quality=quality, subsampling=0 if is_screenshot else 2), "jpg")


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


def _saved(pixels: Image.Image, kind: str, **options: object) -> bytes:
    buffer = io.BytesIO()
    pixels.save(buffer, kind, **options)
    return buffer.getvalue()
