"""A whole migration with --shrink-pictures, beside a Pillow loop that only shrinks the same photos.

python -m benchmarks.shrinking [PHOTOS]        needs Linux or macOS
"""

import os
import sys
import tempfile
from pathlib import Path

from benchmarks.scale import TOOL, run
from tests.support.backups import Entry, figure, members
from tests.support.pictures import encoded, photo

PHOTOS = 100
PHOTOS_A_POST = 5
LOOP = """
import pathlib, sys
from PIL import Image, ImageOps
for number, path in enumerate(pathlib.Path(sys.argv[1]).rglob("*.jpg")):
    with Image.open(path) as picture:
        picture.thumbnail((1600, 100_000), Image.Resampling.LANCZOS)
        ImageOps.exif_transpose(picture).save(f"{number}.webp", quality=80)
"""


def write_photo_blog(folder: Path, photos: int) -> None:
    for first in range(0, photos, PHOTOS_A_POST):
        seeds = range(first, min(first + PHOTOS_A_POST, photos))
        files = {f"img/{seed}.jpg": encoded(photo(seed, (4000, 3000)), "JPEG", quality=92) for seed in seeds}
        entry = Entry(first + 1, "".join(figure(f"./{path}") for path in files), files=files)
        for name, data in members([entry]):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


def main() -> None:
    photos = int(sys.argv[1]) if sys.argv[1:] else PHOTOS
    with tempfile.TemporaryDirectory() as folder:
        write_photo_blog(Path(folder), photos)
        backup = Path(folder, "myblog-1-1")
        loop, _ = run(sys.executable, "-c", LOOP, backup)
        seconds, megabytes = run(
            TOOL, "migrate", backup, "--site", "new.example", "--offline", "--shrink-pictures"
        )
    print(f"{photos} photos of 12 megapixels, {os.cpu_count()} cores")
    print(f"{'Pillow loop, one thread':<36}{loop:7.2f} s")
    print(f"{'tistory2wp':<36}{seconds:7.2f} s {loop / seconds:6.1f} x as fast {megabytes:6.0f} MB")


if __name__ == "__main__":
    main()
