"""Runs a command, and turns the way it ended into a message and an exit code."""

import io
import sys
from collections.abc import Sequence

from typer import Abort, TyperException

from migrator.cli.app import build_command
from migrator.cli.language import chosen_language
from migrator.cli.mistakes import describe_mistake
from migrator.cli.output import warn
from migrator.errors import UserError, disk_trouble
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
    except OSError as error:
        warn(disk_trouble(error))
        return UserError.exit_code
    if code == INTERRUPTED:
        warn(_("Stopped. Run the same command again to go on."))
    return code
