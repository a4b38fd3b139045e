"""The list of commands, and their help pages.

Typer's own pages are partly in English, and count a Hangul letter as one column instead of two.
"""

import shutil
import textwrap
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Annotated, Any, TypeVar
from unicodedata import east_asian_width

import typer
from typer.core import TyperCommand, TyperGroup

from migrator import __version__
from migrator.cli.options import Lang
from migrator.cli.terminal import say, warn
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.invocation import program

# Each command's module, in the order of the help page.
COMMANDS = {
    "ui": "blog",
    "init": "init",
    "migrate": "blog",
    "download": "blog",
    "explain": "blog",
    "check": "site",
    "verify": "site",
    "publish": "site",
    "finish": "site",
    "go-live": "site",
    "undo": "site",
    "unfurl": "links",
    "purge": "links",
    "extract": "links",
    "serve": "links",
}
HELP = N_("Move a Tistory blog to WordPress. If this is your first time, start with: {program} init")


Function = TypeVar("Function", bound=Callable[..., None])
_descriptions: dict[object, tuple[str, Sequence[str]]] = {}


def described(text: str, *examples: str) -> Callable[[Function], Function]:
    """Gives a command its help text, whose first line is also its line in the list of commands."""

    def describe(function: Function) -> Function:
        _descriptions[function] = text, examples
        return function

    return describe


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"tistory2wp {__version__}")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", callback=_show_version, is_eager=True, help=N_("Show the version and exit.")),
]


def _root(context: typer.Context, lang: Lang = None, version: Version = False) -> None:
    if not context.invoked_subcommand:
        warn(context.get_help())
        raise typer.Exit(UserError.exit_code)
    context.default_map = {name: {"lang": lang} for name in COMMANDS} if lang else None


def build_command(first_word: str = "") -> Any:
    """A command line that begins with a command's name needs no other command, and starts sooner."""
    app = typer.Typer(
        cls=Group,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback(help=HELP, invoke_without_command=True, subcommand_metavar="COMMAND [ARGS]...")(_root)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        function = getattr(import_module(f"migrator.cli.{COMMANDS[name]}"), name.replace("-", "_"))
        text, examples = _descriptions[function]
        epilog = "\n".join(f"{program()} {example}" for example in examples)
        app.command(name, cls=Command, help=text, epilog=epilog)(function)
    return typer.main.get_command(app)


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
