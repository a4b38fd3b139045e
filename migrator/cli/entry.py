"""Runs a command, and turns the way it ended into a message and an exit code."""

import errno
import io
import sqlite3
import sys
from collections.abc import Sequence

from typer import Abort, TyperException

from migrator.cli.app import build_command
from migrator.cli.language import chosen_language
from migrator.cli.mistakes import describe_mistake
from migrator.cli.output import warn
from migrator.errors import UserError
from migrator.i18n import _, use_language

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a CP949 console has no emoji
    use_language(chosen_language(sys.argv[1:] if arguments is None else arguments))
    sys.exit(_run(arguments))


def _run(arguments: Sequence[str] | None) -> int:
    try:
        code = build_command().main(arguments, prog_name="tistory2wp", standalone_mode=False) or 0
    except TyperException as error:
        warn(describe_mistake(error))
        return error.exit_code
    except Abort:  # the input ended at a question
        warn(_("Cancelled. Nothing was changed."))
        return UserError.exit_code
    except UserError as error:
        warn(str(error))
        return error.exit_code
    except (OSError, sqlite3.DatabaseError) as error:
        warn(_disk_trouble(error))
        return UserError.exit_code
    if code == INTERRUPTED:
        warn(_("Stopped. Run the same command again to go on."))
    return code


def _disk_trouble(error: OSError | sqlite3.DatabaseError) -> str:
    is_full = getattr(error, "sqlite_errorname", "") == "SQLITE_FULL"
    if is_full or getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
        return _(
            "The disk is full; free some space or choose another --out, then run the same command again."
        )
    if isinstance(error, OSError):
        message = _("{path} cannot be used ({reason}); close programs that hold it, or choose another place.")
        return message.format(path=error.filename or _("A file"), reason=error.strerror or error)
    message = _("state.sqlite in the output folder cannot be used ({reason}); move it away and run again.")
    return message.format(reason=error)
