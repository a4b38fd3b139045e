"""The space that files will take on the host, and what shrinking would save.

WordPress's smaller copies of a picture weigh from a quarter to five times as much as the picture, so no one
factor will do. They are made here for a sample, which stands for the other pictures of its format.
"""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from migrator.backup.layout import READ_ERRORS
from migrator.files.naming import content_hash
from migrator.files.picture_header import read_header
from migrator.files.shrinking import Shrinker, all_cores
from migrator.files.thumbnail_bytes import encoding, thumbnail_bytes, thumbnail_sizes
from migrator.model import MediaFile, SourceFile

_SAMPLE_SIZE = 24

_Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Space:
    file_bytes: int
    disk_bytes: int
    """With the smaller copies, if the files go into the Media Library."""
    disk_bytes_if_shrunk: int | None


class _Picture(NamedTuple):
    source: SourceFile
    encoding: str
    bytes_per_pixel: float
    weight: float
    """Roughly in proportion to the bytes of its copies."""


def space_needed(
    sources: Iterable[SourceFile], *, in_library: bool, trial: Shrinker | None, on_progress: _Progress
) -> Space:
    """`trial` shrinks the sample, to tell what shrinking them all would save."""

    def on_disk(source: SourceFile) -> int:
        return source.size + (thumbnail_bytes(source) if in_library else 0)

    def measure(source: SourceFile) -> tuple[int, int]:
        now, shrunk = on_disk(source), trial and trial.shrink(source)
        return now - source.size, on_disk(shrunk.source) if isinstance(shrunk, MediaFile) else now

    files = list(_distinct(sources))
    pictures = list(_pictures(files)) if in_library or trial else []
    sample, copies, shrunk = _sample(pictures), 0.0, 0.0
    with all_cores() as pool:
        for done, (share, measured) in enumerate(
            zip(sample.values(), pool.map(measure, sample), strict=True), 1
        ):
            copies += share * measured[0]
            shrunk += share * measured[1]
            on_progress(done, len(sample))
    file_bytes = sum(source.size for source in files)
    other_bytes = file_bytes - sum(picture.source.size for picture in pictures)
    return Space(file_bytes, file_bytes + round(copies), other_bytes + round(shrunk) if trial else None)


def _distinct(sources: Iterable[SourceFile]) -> Iterator[SourceFile]:
    """Equal files are stored once. Only those of one size need reading to tell."""
    by_size = defaultdict[int, list[SourceFile]](list)
    for source in sources:
        by_size[source.size].append(source)
    for group in by_size.values():
        with suppress(*READ_ERRORS):
            group = list({content_hash(source): source for source in group}.values()) if group[1:] else group
        yield from group


def _pictures(files: Iterable[SourceFile]) -> Iterator[_Picture]:
    for source in files:
        if header := read_header(source):
            density = source.size / (header.width * header.height)
            pixels = sum(width * height for width, height in thumbnail_sizes(header)) or 150 * 150
            yield _Picture(source, encoding(source, header), density, pixels * density**0.6)


def _sample(pictures: Sequence[_Picture]) -> dict[SourceFile, float]:
    """Each chosen picture, and how many like it it stands for. Heavy ones are chosen more often."""
    shares = defaultdict[SourceFile, float](float)
    for kind, count in Counter(picture.encoding for picture in pictures).items():
        alike = sorted((it for it in pictures if it.encoding == kind), key=lambda it: it.bytes_per_pixel)
        if count <= _SAMPLE_SIZE:
            shares.update((picture.source, 1) for picture in alike)
            continue
        ends = list(accumulate(picture.weight for picture in alike))
        step = ends[-1] / _SAMPLE_SIZE
        for index in range(_SAMPLE_SIZE):
            chosen = alike[bisect(ends, (index + 0.5) * step)]
            shares[chosen.source] += step / chosen.weight
    return shares
