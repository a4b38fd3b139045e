"""The help pages. Typer's own are partly in English, and count a Hangul letter as one column, not two."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any
from unicodedata import east_asian_width

from typer.core import TyperCommand, TyperGroup

from migrator.i18n import N_, _
from migrator.invocation import program

# Typer supplies these words, and they are translated like ours.
_TYPER_WORDS = (N_("Show this message and exit."), N_("required"), N_("default: {default}"))
_NARROWEST, _WIDEST, _WIDEST_NAME = 50, 100, 24
_SECOND_COLUMN = "\0"


class Command(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        examples = _("Examples:") + "\n" + textwrap.indent(self.epilog or "", "  ")
        return "\n\n".join([*_sections(ctx), examples])


class Group(TyperGroup):
    def get_help(self, ctx: Any) -> str:
        rows = [(name, _(str(command.help)).partition("\n")[0]) for name, command in self.commands.items()]
        return "\n\n".join([*_sections(ctx), _listing(_("Commands"), rows)])


def usage(context: Any) -> str:
    return " ".join([_("Usage:"), context.command_path, *context.command.collect_usage_pieces(context)])


def _sections(context: Any) -> Iterator[str]:
    yield usage(context)
    for paragraph in _(context.command.help).replace("{program}", program()).split("\n\n"):
        yield _wrap(paragraph, "  ")
    arguments, options = [], []
    for parameter in context.command.get_params(context):
        parameter.help = _(parameter.help)
        name, text = parameter.get_help_record(context)
        if parameter.param_type_name == "argument":
            arguments.append((parameter.metavar, text))  # `name` would show its Python type
        else:
            options.append((name, text))
    if arguments:
        yield _listing(_("Arguments"), arguments)
    yield _listing(_("Options"), options)


def _listing(heading: str, rows: Sequence[tuple[str, str]]) -> str:
    longest = max(len(name) for name, _text in rows if len(name) <= _WIDEST_NAME)
    indent = " " * (longest + 4)
    lines = [f"{heading}:"]
    for name, text in rows:
        start = f"  {name:<{longest}}  " if len(name) <= longest else f"  {name}\n{indent}"
        lines.append(start + _wrap(text, indent).lstrip())
    return "\n".join(lines)


def _wrap(text: str, indent: str) -> str:
    width = max(min(shutil.get_terminal_size().columns, _WIDEST) - 2, _NARROWEST)
    columns = "".join(each + _SECOND_COLUMN * (east_asian_width(each) == "W") for each in text)
    lines = textwrap.fill(
        columns, width, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
    return lines.replace(_SECOND_COLUMN, "")
