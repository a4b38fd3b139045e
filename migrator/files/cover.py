"""Chooses a post's featured image."""

from collections.abc import Sequence

from migrator.config.settings import FeaturedImages
from migrator.files.picture_header import read_header
from migrator.model import MediaFile

_LEAST_WIDTH = 400  # themes stretch a featured image across the column, or the whole page


def choose_cover(
    choice: FeaturedImages, thumbnail: MediaFile | None, pictures: Sequence[MediaFile]
) -> MediaFile | None:
    """`thumbnail` is what the old blog showed for the post: its first picture, unless the author chose."""
    if choice is not FeaturedImages.AUTO:
        return thumbnail if choice is FeaturedImages.CHOSEN else None
    if thumbnail and not (pictures and thumbnail.name == pictures[0].name):
        return thumbnail
    return next((picture for picture in pictures if not _is_small(picture)), None)


def _is_small(picture: MediaFile) -> bool:
    header = read_header(picture.source)
    return header is not None and header.width < _LEAST_WIDTH
