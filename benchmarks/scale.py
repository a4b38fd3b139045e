"""Time and memory of an offline migration, beside a process that only parses and serialises the same posts.

python -m benchmarks.scale [BACKUP.zip]        needs Linux or macOS
"""

import random
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.blog import generated_posts, paragraphs, table
from tests.support.backups import Entry, figure, members, picture, write_zip

POSTS = 185
RUNS = 5
TOOL = Path(sys.executable).with_name("tistory2wp")
BASELINE = """
import sys, zipfile
from lxml import html
backup = zipfile.ZipFile(sys.argv[1])
with open("pages", "wb") as pages:
    pages.writelines(html.tostring(html.fromstring(backup.read(name).decode()), encoding="utf-8")
                     for name in backup.namelist() if name.endswith(".html"))
"""
# A small process of its own, because a child's peak memory starts from its parent's.
STOPWATCH = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - began, peak / (2**20 if sys.platform == "darwin" else 2**10))
"""


def run(*command: object) -> tuple[float, float]:
    """Seconds and peak megabytes, in an empty folder."""
    with tempfile.TemporaryDirectory() as folder:
        said = subprocess.check_output([sys.executable, "-c", STOPWATCH, *map(str, command)], cwd=folder)
    seconds, megabytes = map(float, said.split())
    return seconds, megabytes


def measure(label: str, backup: Path) -> None:
    """The two take turns, so that a slow spell of the machine falls on both."""
    migration = (TOOL, "migrate", backup, "--site", "https://new.example", "--offline")
    turns = [(run(*migration), run(sys.executable, "-c", BASELINE, backup)) for _ in range(RUNS)]
    (seconds, megabytes), (baseline, _) = map(min, zip(*turns, strict=True))
    print(f"{label:<36}{seconds:7.2f} s {seconds / baseline:6.1f} x baseline {megabytes:6.0f} MB", flush=True)


def cases() -> Iterable[tuple[str, Iterable[Entry]]]:
    for count in (POSTS, 10 * POSTS):
        yield f"{count} posts", generated_posts(count)
    for factor in (1, 3):  # four times as much is past the limit of tags
        chance = random.Random(1)
        body = table(chance, 5_000 * factor) + paragraphs(chance, 20_000 * factor)
        yield f"{5_000 * factor} rows, {20_000 * factor} paragraphs", [Entry(1, body)]
    large = (picture(number) + bytes(200 * 2**20) for number in range(1, 6))
    yield (
        "5 pictures of 200 MB",
        (Entry(n, figure("./img/a.png"), files={"img/a.png": data}) for n, data in enumerate(large, 1)),
    )


def main() -> None:
    print(f"{'--help':<36}{min(run(TOOL, '--help') for _ in range(RUNS))[0]:7.2f} s")
    if given := sys.argv[1:]:
        measure(Path(given[0]).name, Path(given[0]).resolve())
        return
    with tempfile.TemporaryDirectory() as folder:
        for label, entries in cases():
            measure(label, write_zip(Path(folder, "myblog-1-1.zip"), members(entries)))


if __name__ == "__main__":
    main()
