"""Finds the posts' folders among the files of a backup, however deep it was packed again."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from migrator.backup.containers import Member
from migrator.model import SourceFile

_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
_BLOG_NAME = re.compile(r"([a-z0-9][a-z0-9-]*)-[1-9]-[1-9](?:-article.*|[ (._].*)?")
_FILE_FOLDERS = ("img", "file")


@dataclass
class PostFolder:
    pages: list[SourceFile] = field(default_factory=list)
    files: dict[str, SourceFile] = field(default_factory=dict)


@dataclass
class Layout:
    folders: dict[int, PostFolder] = field(default_factory=dict)
    blog_names: set[str] = field(default_factory=set)
    holds_zips: bool = False

    def add(self, container_name: str, members: Iterable[Member]) -> bool:
        """Says whether this zip or folder held anything of a post."""
        roots: set[tuple[str, ...]] = set()
        for parts, source in members:
            self.holds_zips |= source.name.lower().endswith(".zip")
            if (depth := _depth_of_post_folder(parts)) is None:
                continue
            roots.add(parts[:depth])
            folder = self.folders.setdefault(int(parts[depth]), PostFolder())
            if depth == len(parts) - 2 and _is_html(source.name):
                folder.pages.append(source)
            else:
                folder.files.setdefault("/".join(parts[depth + 1 :]), source)
        for root in roots:
            names = filter(None, map(_BLOG_NAME.fullmatch, reversed((container_name, *root))))
            if name := next(names, None):
                self.blog_names.add(name[1])
        return bool(roots)


def _depth_of_post_folder(parts: tuple[str, ...]) -> int | None:
    """The outermost numbered folder that holds this file as Tistory would put it."""
    for depth, part in enumerate(parts[:-1]):
        if _NUMBER.fullmatch(part) and (depth == len(parts) - 2 or parts[depth + 1] in _FILE_FOLDERS):
            return None if parts[depth + 1] == "style.css" else depth  # it lies in the root, numbered or not
    return None


def _is_html(name: str) -> bool:
    return name.lower().endswith((".html", ".htm"))
