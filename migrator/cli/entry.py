"""Runs a command, and turns the way it ended into a message and an exit code."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from glob import glob

from typer import Abort, TyperException

from migrator.cli.app import build_command
from migrator.cli.language import chosen_language
from migrator.cli.mistakes import describe_mistake
from migrator.cli.output import warn
from migrator.errors import UserError, disk_trouble
from migrator.i18n import _, use_language
from migrator.invocation import program

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    _prepare_output()
    if arguments is None:
        _collect_garbage_rarely()
        arguments = _with_wildcards_expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    use_language(chosen_language(arguments))
    sys.exit(_run(arguments))


def _collect_garbage_rarely() -> None:
    """A run makes few cycles, and at its end the system takes all memory back faster than Python would."""
    gc.set_threshold(20_000)
    atexit.register(gc.freeze)


def _prepare_output() -> None:
    """Into a pipe or a file Windows would write its code page, which has no emoji and perhaps no Hangul."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            is_chosen = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")


def _with_wildcards_expanded(arguments: Sequence[str]) -> list[str]:
    """Windows leaves `*.zip` to the program. Typer would also expand `~`, `%X%` and `[1]` in a name."""
    expanded = []
    for argument in arguments:
        is_pattern = "*" in argument or "?" in argument
        matches = glob(argument.replace("[", "[[]")) if is_pattern else []  # noqa: PTH207
        expanded += sorted(matches) or [argument]
    return expanded


def _run(arguments: Sequence[str]) -> int:
    try:
        command = build_command(*arguments[:1])
        code = command.main(arguments, prog_name=program(), standalone_mode=False) or 0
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
