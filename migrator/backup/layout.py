"""Lists the files of a zip or a folder, and finds the posts' folders among them, however they are packed."""

import lzma
import os
import re
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import IO

from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import SourceFile

# What reading one member of a damaged zip can raise.
READ_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError)

DOWNLOAD_LOG = "tistory2wp-download.jsonl"
POST_NUMBER = re.compile(r"[1-9][0-9]{0,8}")
SAVED_PAGES = "from-old-blog"
"""The part of the output folder that holds the posts which move as their live page has them."""

_BLOG_NAME = re.compile(r"([a-z0-9][a-z0-9-]*)-[1-9]-[1-9](?:-article.*|[ (._].*)?")
_FILE_FOLDERS = ("img", "file")
_ROOT_FILES = ("style.css", DOWNLOAD_LOG)
_DOWNLOADED_PAGE = re.compile(r"\d+-downloaded-(\d{8}T\d{6}Z)\.html")
_OUTPUT_FILES = ("state.sqlite", "log.jsonl", "report.json")
_OUTPUT_FOLDERS = (SAVED_PAGES, "uploads", "preview", "selected", "cache")
_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_READABLE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_SYSTEM_FILES = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini"})

Member = tuple[tuple[str, ...], SourceFile]
_Listed = tuple[str, int, Callable[[], IO[bytes]], int | None, float]


def list_members(path: Path, resources: ExitStack) -> list[Member]:
    if not path.exists():
        raise UserError(
            _("There is no file or folder {path}; check the name of the backup.").format(path=path)
        )
    listed = _in_folder(path) if path.is_dir() else _in_zip(_open_zip(path, resources), path.stat().st_mtime)
    members = []
    for name, size, opener, crc32, modified in listed:
        parts = tuple(part for part in unicodedata.normalize("NFC", name).split("/") if part not in ("", "."))
        if parts and not any(map(is_litter, parts)):
            members.append((parts, SourceFile(parts[-1], size, opener, crc32, modified)))
    return _without_output(members)


def _without_output(members: list[Member]) -> list[Member]:
    """A run inside an unpacked backup leaves its output there, and some of that is in numbered folders."""
    outputs = {parts[:-1] for parts, source in members if source.name in _OUTPUT_FILES}
    outputs = {folder for folder in outputs if not (folder and folder[-1] in _FILE_FOLDERS)}

    def is_output(parts: tuple[str, ...]) -> bool:
        # The output folder may be the backup's own, so only what a run writes in it is passed over.
        return parts[:-1] in outputs or any(
            name in _OUTPUT_FOLDERS and parts[:depth] in outputs for depth, name in enumerate(parts)
        )

    return [member for member in members if not is_output(member[0])] if outputs else members


def is_litter(part: str) -> bool:
    return part == ".." or part.startswith("._") or part.lower() in _SYSTEM_FILES


def _in_folder(root: Path) -> Iterator[_Listed]:
    def refuse(error: OSError) -> None:
        raise error

    root = root.resolve()
    for folder, _subfolders, names in os.walk(root, onerror=refuse):
        for path in (Path(folder, name) for name in names):
            if path.is_file() and not path.is_symlink():  # a link could lead out of the backup
                name = f"{root.name}/{path.relative_to(root).as_posix()}"
                status = path.stat()
                yield name, status.st_size, partial(_open_file, path), None, status.st_mtime


def _open_file(path: Path) -> IO[bytes]:
    return path.open("rb")


def _in_zip(archive: zipfile.ZipFile, saved_at: float) -> Iterator[_Listed]:
    """A zip's times have no zone, but none can be later than the zip itself."""
    for info in archive.infolist():
        name = _name_of(info).replace("\\", "/")
        if not name.endswith("/"):
            yield (
                name,
                info.file_size,
                partial(archive.open, info),
                info.CRC,
                min(time.mktime((*info.date_time, 0, 0, -1)), saved_at),
            )


def _name_of(info: zipfile.ZipInfo) -> str:
    """Windows writes names in CP949 and macOS in UTF-8, and neither says so."""
    if info.flag_bits & _UTF8_NAME or info.orig_filename.isascii():
        return info.filename
    from bs4 import UnicodeDammit

    return UnicodeDammit(info.orig_filename.encode("cp437"), ["utf-8", "cp949"]).unicode_markup or ""


def _open_zip(path: Path, resources: ExitStack) -> zipfile.ZipFile:
    try:
        archive = resources.enter_context(zipfile.ZipFile(path))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise UserError(_why_not_a_zip(path).format(path=path)) from None
    if any(info.flag_bits & _ENCRYPTED for info in archive.infolist()):
        raise UserError(
            _("{path} is locked with a password; unpack it and give the folder.").format(path=path)
        )
    if any(info.compress_type not in _READABLE_METHODS for info in archive.infolist()):
        message = _(
            "{path} is compressed in a way that tistory2wp cannot read, as Windows does for big folders; "
            "unpack it and give the folder."
        )
        raise UserError(message.format(path=path))
    return archive


def _why_not_a_zip(path: Path) -> str:
    with path.open("rb") as stream:
        start = stream.read(2048)
    if start.startswith(b"PK") or not start:
        return _("{path} is cut short or damaged; download the backup from Tistory again.")
    if b"<blog" in start and b"tattertools" in start.lower():
        return _("{path} is a TTXML file, Tistory's format before 2016; make a new backup, which is a zip.")
    return _(
        "{path} is not a Tistory backup; give the zip from Tistory's backup page, or its unpacked folder."
    )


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
