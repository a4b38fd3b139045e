"""The output folder, held by one run at a time."""

import errno
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from migrator.errors import UserError
from migrator.i18n import _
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
        raise UserError(_("{path} is a file; --out needs a folder.").format(path=folder))
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with (
            exclusively(folder / ".lock", folder),
            closing(open_store(folder / STATE_FILE)) as db,
            logging_to(folder / "log.jsonl", verbose=verbose),
        ):
            yield Workspace(folder, db)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", "") == "SQLITE_FULL":
            raise OSError(errno.ENOSPC, str(error)) from error
        message = _(
            "state.sqlite in the output folder cannot be used ({reason}); move it away and run again."
        )
        raise UserError(message.format(reason=error)) from error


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
