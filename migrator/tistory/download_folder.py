"""The folder that a download goes into: its name, and the log of what each number led to."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from pathlib import Path

import msgspec

from migrator.backup.layout import DOWNLOAD_LOG, is_litter
from migrator.backup.reading import Backup
from migrator.config.typed_addresses import tistory_name
from migrator.disk import whole_file
from migrator.errors import UserError
from migrator.i18n import Message
from migrator.tistory.blog_client import BlogClient
from migrator.web.html import decoded_text

_LIFETIME = timedelta(days=1)
_HEADER = b'{"format": 2}'
_LINES = msgspec.json.Encoder()
_TISTORY_ADDRESS = re.compile(r"""\btistoryUrl["']?\s*:\s*["']([^"']+)""")


class Result(StrEnum):
    """The values are stored."""

    SAVED = "saved"
    UNCHANGED = "unchanged"
    PROTECTED = "protected"
    NOT_SHOWN = "not_shown"
    """Private, deleted or never used: a visitor cannot tell."""
    EXCLUDED = "excluded"
    LACKS_FILES = "lacks_files"
    FAILED = "failed"


@dataclass(frozen=True)
class Visit:
    number: int
    result: Result
    time: float
    digest: str = ""
    """Of the copy that was saved or compared."""
    path: str = ""
    """Its text address, if the post was found by that."""

    @property
    def is_fresh(self) -> bool:
        return 0 <= datetime.now(UTC).timestamp() - self.time < _LIFETIME.total_seconds()


class VisitLog:
    """A line of JSON with the format's number, then one for each visit.

    The file also marks the folder as one that `download` may write in.
    """

    def __init__(self, folder: Path) -> None:
        self._path = folder / DOWNLOAD_LOG
        self.visits: dict[int, Visit] = {}
        header, *lines = _upgraded(self._path.read_bytes().splitlines() if self._path.exists() else [])
        if header != _HEADER:
            message = Message(
                "{path} was written by a newer tistory2wp; update the tool. {remedy.other_into}",
                path=self._path,
            )
            raise UserError(message)
        for line in lines:
            with suppress(msgspec.DecodeError):  # a run may have ended in mid-line
                visit = msgspec.json.decode(line, type=Visit)
                self.visits[visit.number] = visit
        with whole_file(self._path) as file:
            file.write(_HEADER + b"\n" + _LINES.encode_lines(self.visits.values()))

    def add(self, visit: Visit) -> None:
        self.visits[visit.number] = visit
        with self._path.open("ab") as file:
            file.write(_LINES.encode_lines([visit]))


def _upgraded(lines: list[bytes]) -> list[bytes]:
    """Format 1 had the same visits, and no line that names it."""
    return lines if lines and lines[0].startswith(b'{"format"') else [_HEADER, *lines]


def holds_posts(folder: Path) -> bool:
    return any(page.parent.name.isdecimal() for page in folder.rglob("*.html"))


def require_own_folder(folder: Path, out: Path) -> None:
    if out.resolve().is_relative_to(folder.resolve()):
        raise UserError(
            Message(
                "{out}, the folder for results, lies within {folder}. {remedy.separate_into}",
                out=out,
                folder=folder,
            )
        )
    is_used = folder.is_file() or any(not is_litter(path.name) for path in folder.glob("*"))
    if is_used and not (folder / DOWNLOAD_LOG).is_file():
        raise UserError(Message("{folder} already holds something else. {remedy.other_into}", folder=folder))


def blog_name(blog: BlogClient, addresses: tuple[str, ...], copies: Backup) -> tuple[str, bool]:
    """The name, or an empty one, and whether the blog itself confirms that `copies` came from it."""
    own = tistory_name(blog.address)
    if not own and (found := _TISTORY_ADDRESS.search(decoded_text(blog.get("/")))):
        own = tistory_name(found[1].replace("\\/", "/").rstrip("/"))
    if own and copies.name and own != copies.name:
        raise UserError(
            Message(
                "{blog} is the blog {name}, but the backup or the folder is of {other}. {remedy.check_blog}",
                blog=blog.address,
                name=own,
                other=copies.name,
            )
        )
    given = next(filter(None, map(tistory_name, addresses)), "")
    # Posts that were moved from a nameless backup would count as another blog's under a new name.
    name = copies.name or given or ("" if copies.posts else own or "")
    return name, bool(own and own == copies.name)
