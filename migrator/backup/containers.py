"""Lists the files of a zip or a folder under the names that Tistory gave them, and unpacks nothing."""

import lzma
import os
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO

from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import SourceFile

# What reading one member of a damaged zip can raise.
READ_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError, OSError)

_UTF8_NAME, _ENCRYPTED = 0x800, 0x1
_READABLE_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_SYSTEM_FILES = frozenset({"__macosx", ".ds_store", "thumbs.db", "desktop.ini"})

Member = tuple[tuple[str, ...], SourceFile]
_Listed = tuple[str, int, Callable[[], IO[bytes]], int | None, float]


def list_members(path: Path, resources: ExitStack) -> Iterator[Member]:
    if not path.exists():
        raise UserError(
            _("There is no file or folder {path}; check the name of the backup.").format(path=path)
        )
    listed = _in_folder(path) if path.is_dir() else _in_zip(_open_zip(path, resources), path.stat().st_mtime)
    for name, size, opener, crc32, modified in listed:
        parts = tuple(part for part in unicodedata.normalize("NFC", name).split("/") if part not in ("", "."))
        if parts and not any(map(is_litter, parts)):
            yield parts, SourceFile(parts[-1], size, opener, crc32, modified)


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
