"""The list of commands, and their help pages.

Typer's own pages are partly in English, and count a Hangul letter as one column instead of two.
"""

import shutil
import textwrap
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, NamedTuple
from unicodedata import east_asian_width

import typer
from typer.core import TyperCommand, TyperGroup

from migrator import __version__
from migrator.cli import options
from migrator.cli.terminal import open_terminal, say, warn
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


_PROVIDED = ("settings", "terminal")

Action = Callable[..., None]


class Command(NamedTuple):
    run: Action
    text: str
    examples: Sequence[str]


def command(text: str, *examples: str, shared: str = "") -> Callable[[Action], Command]:
    """Makes a function a command. The first line of `text` is also its line in the list of commands.

    It takes the options in the function's signature, those of `options.SHARED` that `shared` names, and
    --config and --lang. Parameters called `settings` and `terminal` are given what the options come to.
    """

    def make(action: Action) -> Command:
        own = signature(action).parameters

        def run(context: typer.Context, **given: Any) -> None:
            if "settings" in own:
                given["settings"] = options.read_settings(context)
            yes, verbose, is_aside = (
                bool(given.get("yes")),
                bool(given.get("verbose")),
                given.get("form") == "json",
            )
            with open_terminal(yes=yes, verbose=verbose, is_aside=is_aside) as terminal:
                given["terminal"] = terminal
                action(**{name: given[name] for name in own})

        names = [name for name in (*shared.split(), "config", "lang") if name not in own]
        parameters = [
            Parameter("context", Parameter.KEYWORD_ONLY, annotation=typer.Context),
            *(it.replace(kind=Parameter.KEYWORD_ONLY) for it in own.values() if it.name not in _PROVIDED),
            *(
                Parameter(it, Parameter.KEYWORD_ONLY, default=None, annotation=options.SHARED[it])
                for it in names
            ),
        ]
        run.__signature__ = Signature(parameters)  # type: ignore[attr-defined]  # Typer reads the options there
        run.__annotations__ = {}
        return Command(run, text, examples)

    return make


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"tistory2wp {__version__}")
        raise typer.Exit


Version = Annotated[
    bool,
    typer.Option("--version", callback=_show_version, is_eager=True, help=N_("Show the version and exit.")),
]


def _root(context: typer.Context, lang: options.Lang = None, version: Version = False) -> None:
    if not context.invoked_subcommand:
        warn(context.get_help())
        raise typer.Exit(UserError.exit_code)
    context.default_map = {name: {"lang": lang} for name in COMMANDS} if lang else None


def build_command(first_word: str = "") -> Any:
    """A command line that begins with a command's name needs no other command, and starts sooner."""
    app = typer.Typer(
        cls=_GroupHelp,
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback(help=HELP, invoke_without_command=True, subcommand_metavar="COMMAND [ARGS]...")(_root)
    for name in [first_word] if first_word in COMMANDS else COMMANDS:
        run, text, examples = getattr(import_module(f"migrator.cli.{COMMANDS[name]}"), name.replace("-", "_"))
        epilog = "\n".join(f"{program()} {example}" for example in examples)
        app.command(name, cls=_CommandHelp, help=text, epilog=epilog)(run)
    return typer.main.get_command(app)


# Typer supplies these words, and they are translated like ours.
_TYPER_WORDS = (N_("Show this message and exit."), N_("required"), N_("default: {default}"))
_NARROWEST, _WIDEST, _WIDEST_NAME = 50, 100, 24
_SECOND_COLUMN = "\0"


class _CommandHelp(TyperCommand):
    def get_help(self, ctx: Any) -> str:
        examples = _("Examples:") + "\n" + textwrap.indent(self.epilog or "", "  ")
        return "\n\n".join([*_sections(ctx), examples])


class _GroupHelp(TyperGroup):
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
