"""The output folder, held by one run at a time."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from migrator.errors import UserError
from migrator.i18n import Message, _
from migrator.log import logging_to
from migrator.store import open_store

STATE_FILE = "state.sqlite"


@dataclass(frozen=True)
class Workspace:
    folder: Path
    db: sqlite3.Connection


@contextmanager
def open_workspace(folder: Path, *, verbose: bool = False) -> Iterator[Workspace]:
    if folder.is_file():
        raise UserError(Message("{path} is a file, not a folder. {remedy.other_out}", path=folder))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with (
            exclusively(folder / ".lock", folder),
            closing(open_store(folder / STATE_FILE)) as db,
            logging_to(folder / "log.jsonl", verbose=verbose),
        ):
            yield Workspace(folder, db)
    except sqlite3.DatabaseError as error:
        raise _store_trouble(error, folder / STATE_FILE) from error


def _store_trouble(error: sqlite3.DatabaseError, path: Path) -> Exception:
    """The store remembers which posts the user removed, so only a damaged one is to be given up."""
    cause = getattr(error, "sqlite_errorname", "")
    if cause.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
        message = _("{path} cannot be used ({reason}); move it away and run again.")
    elif cause == "SQLITE_FULL":
        return OSError(errno.ENOSPC, str(error))
    else:
        message = _(
            "{path} cannot be used just now ({reason}); keep the file, close the program that has it open, "
            "such as a database viewer or a sync tool, and run again."
        )
    return UserError(message.format(path=path, reason=error))


@contextmanager
def exclusively(lock_file: Path, subject: object) -> Iterator[None]:
    """The system drops the lock when its process ends, however it ends."""
    lock = FileLock(lock_file)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        message = _("Another tistory2wp is working on {subject}; wait for it to finish, or stop it.")
        raise UserError(message.format(subject=subject)) from None
    try:
        yield
    finally:
        lock.release()
