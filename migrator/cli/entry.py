"""Runs a command, and turns the way it ended into a message and an exit code."""

import atexit
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from glob import glob
from pathlib import Path

from typer import Abort, TyperException

from migrator.cli.app import build_command, usage
from migrator.cli.remedies import REMEDIES
from migrator.cli.terminal import warn
from migrator.config.loading import config_file
from migrator.errors import UserError, disk_trouble
from migrator.i18n import LANGUAGES, N_, _, system_language, use_language, use_remedies
from migrator.invocation import program

# Not parsed as TOML, so that a file with a mistake in it still has a language.
_LANG_LINE = re.compile(r"""^\s*lang\s*=\s*["'](\w+)["']""", re.IGNORECASE | re.MULTILINE)


def chosen_language(arguments: Sequence[str]) -> str:
    wishes = (_option("--lang", arguments), _configured(_option("--config", arguments)))
    return next((wish for wish in wishes if wish in LANGUAGES), None) or system_language()


def _option(name: str, arguments: Sequence[str]) -> str | None:
    found = re.findall(rf"(?:^|\0){name}[=\0]([^\0]*)", "\0".join(arguments))
    return found[-1] if found else None


def _configured(config: str | None) -> str | None:
    with suppress(OSError, UserError):  # reading the settings will report it
        text = config_file(Path(config) if config else None).read_text("utf-8-sig", errors="replace")
        if found := _LANG_LINE.search(text):
            return found[1].lower()
    return None


# The first that fits is used. A message that none fits is shown as it is.
_MESSAGES = (
    N_("No such command {name}. Did you mean {close}?"),
    N_("No such command {name}."),
    N_("No such option: {name} (Possible options: {close})"),
    N_("No such option: {name}"),
    N_("Missing option {name}."),
    N_("Missing argument {name}."),
    N_("Option {name} requires an argument."),
    N_("Option {name} does not take a value."),
    N_("Got unexpected extra argument(s) ({values})"),
    N_("Invalid value for {name}: {value} is not one of {choices}."),
    N_("Invalid value for {name}: {value} is not a valid int."),
    N_("Invalid value for {name}: {value} is not a valid int range."),
    N_("Invalid value for {name}: {value} is not in the range {range}."),
    N_("Invalid value for {name}: {reason}"),
)


def describe_mistake(error: TyperException) -> str:
    line = _("Error: {message}").format(message=_reworded(error.format_message()))
    if not (context := getattr(error, "ctx", None)):
        return line
    hint = _("Try '{command} --help' for help.").format(command=context.command_path)
    return f"{usage(context)}\n{hint}\n\n{line}"


def _reworded(english: str) -> str:
    for message in _MESSAGES:
        pattern = re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*?)", re.escape(message))
        if found := re.fullmatch(pattern, english, re.DOTALL):
            return _(message).format(**found.groupdict())
    return english


INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    _prepare_output()
    if arguments is None:
        _collect_garbage_rarely()
        arguments = _with_wildcards_expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:]
    use_language(chosen_language(arguments))
    use_remedies(REMEDIES)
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
