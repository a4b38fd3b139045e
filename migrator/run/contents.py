"""What a backup holds, for someone who is choosing one or choosing within it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from migrator.backup.reading import open_backup
from migrator.config.settings import CategoryPath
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
    def categories(self) -> Counter[CategoryPath]:
        """A category counts the posts of those under it too."""
        paths = (post.category for post in self.posts)
        return Counter(path[:depth] for path in paths for depth in range(1, len(path) + 1))


def read_contents(paths: Sequence[Path]) -> BackupContents:
    with open_backup(paths) as backup:
        sizes = [file.size for post in backup.posts for file in backup.files(post.number)]
        damaged = [entry.number for entry in backup.left_out if entry.is_damaged]
        return BackupContents(backup.name, backup.posts, damaged, len(sizes), sum(sizes))
