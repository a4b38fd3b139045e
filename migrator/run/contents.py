"""What a backup holds, for someone who is choosing one or choosing within it."""

from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from migrator.backup.layout import Layout, list_members
from migrator.backup.reading import open_backup
from migrator.config.settings import CategoryPath
from migrator.errors import UserError
from migrator.model import Post


@dataclass(frozen=True)
class BackupContents:
    name: str | None
    """The blog's name on tistory.com, where the backup tells it."""
    posts: Sequence[Post]
    damaged: Sequence[int]
    files: int
    file_bytes: int

    @property
    def total(self) -> int:
        return len(self.posts) + len(self.damaged)

    @property
    def categories(self) -> Counter[CategoryPath]:
        """A category counts the posts of those under it too."""
        paths = (post.category for post in self.posts)
        return Counter(path[:depth] for path in paths for depth in range(1, len(path) + 1))


def read_contents(paths: Sequence[Path]) -> BackupContents:
    with open_backup(paths) as backup:
        sizes = [file.size for post in backup.posts for file in backup.files(post.number)]
        damaged = [entry.number for entry in backup.left_out]
        return BackupContents(backup.name, backup.posts, damaged, len(sizes), sum(sizes))


def parts_of(paths: Sequence[Path]) -> list[Path]:
    """The first of these zips and its other parts. One that mostly repeats their posts is another backup."""
    parts: list[Path] = []
    held: set[int] = set()
    for path in paths:
        numbers = _post_numbers(path)
        is_repeat = 2 * len(numbers & held) > min(len(numbers), len(held))
        if not parts or (numbers and not is_repeat):
            parts.append(path)
            held |= numbers
    return parts


def _post_numbers(path: Path) -> set[int]:
    layout = Layout()
    with suppress(UserError, OSError), ExitStack() as resources:
        layout.add(path.name, list_members(path, resources))
    return set(layout.folders)
