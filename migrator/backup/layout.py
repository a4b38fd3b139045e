"""Finds the posts' folders among the files of a backup, however deep it was packed again."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from migrator.backup.containers import Member
from migrator.model import SourceFile

VISIT_LOG = "tistory2wp-download.jsonl"
POST_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
_BLOG_NAME = re.compile(r"([a-z0-9][a-z0-9-]*)-[1-9]-[1-9](?:-article.*|[ (._].*)?")
_FILE_FOLDERS = ("img", "file")
_ROOT_FILES = ("style.css", VISIT_LOG)
_DOWNLOADED_PAGE = re.compile(r"\d+-downloaded-(\d{8}T\d{6}Z)\.html")


@dataclass
class PostFolder:
    pages: list[SourceFile] = field(default_factory=list)
    files: dict[str, SourceFile] = field(default_factory=dict)

    @property
    def downloaded_at(self) -> datetime | None:
        """From the page's name, which copying leaves as it is. None for a folder of Tistory's own backup."""
        with suppress(ValueError):
            for found in filter(None, (_DOWNLOADED_PAGE.fullmatch(page.name) for page in self.pages)):
                return datetime.fromisoformat(found[1])
        return None

    @property
    def copied_at(self) -> datetime:
        modified = self.pages[0].modified if self.pages else 0
        return self.downloaded_at or datetime.fromtimestamp(max(modified, 0), UTC)


def downloaded_page_name(number: int, time: datetime) -> str:
    """Rounded up, so that it is never before `time`."""
    return f"{number}-downloaded-{time.astimezone(UTC) + timedelta(seconds=1):%Y%m%dT%H%M%SZ}.html"


@dataclass
class Layout:
    blog_names: set[str] = field(default_factory=set)
    holds_zips: bool = False
    _found: dict[int, list[PostFolder]] = field(default_factory=dict)

    @property
    def folders(self) -> dict[int, PostFolder]:
        return {number: _newest(found) for number, found in self._found.items()}

    def add(self, container_name: str, members: Iterable[Member]) -> bool:
        """Says whether this zip or folder held anything of a post."""
        found: dict[tuple[str, ...], PostFolder] = {}
        for parts, source in members:
            self.holds_zips |= source.name.lower().endswith(".zip")
            if (depth := _depth_of_post_folder(parts)) is None:
                continue
            folder = found.setdefault(parts[: depth + 1], PostFolder())
            if depth == len(parts) - 2 and _is_html(source.name):
                folder.pages.append(source)
            else:
                folder.files.setdefault("/".join(parts[depth + 1 :]), source)
        for path, folder in found.items():
            self._found.setdefault(int(path[-1]), []).append(folder)
        roots = {path[:-1] for path in found}
        for root in roots:
            names = filter(None, map(blog_named_in, reversed((container_name, *root))))
            if name := next(names, None):
                self.blog_names.add(name)
        return bool(roots)


def _newest(found: list[PostFolder]) -> PostFolder:
    """The parts of a backup add up, while a download stands alone: both have an `img/img.png`."""
    backup = PostFolder()
    for part in (folder for folder in found if not folder.downloaded_at):
        backup = PostFolder(backup.pages + part.pages, part.files | backup.files)
    downloads = [folder for folder in found if folder.downloaded_at]
    return max([*downloads, backup], key=lambda folder: folder.copied_at)


def _depth_of_post_folder(parts: tuple[str, ...]) -> int | None:
    """The outermost numbered folder that holds this file as Tistory would put it."""
    for depth, part in enumerate(parts[:-1]):
        if POST_NUMBER.fullmatch(part) and (depth == len(parts) - 2 or parts[depth + 1] in _FILE_FOLDERS):
            return None if parts[depth + 1] in _ROOT_FILES else depth  # the root may be numbered too
    return None


def _is_html(name: str) -> bool:
    return name.lower().endswith((".html", ".htm"))


def blog_named_in(name: str) -> str | None:
    """If the zip or folder is named as Tistory names a backup."""
    found = _BLOG_NAME.fullmatch(name)
    return found[1] if found else None
