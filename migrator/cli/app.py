"""The list of commands. Each has a module with its function, its HELP and its EXAMPLES."""

from importlib import import_module
from typing import Annotated, Any

import typer

from migrator import __version__
from migrator.cli.help import Command, Group
from migrator.cli.options import Lang
from migrator.cli.terminal import say, warn
from migrator.errors import UserError
from migrator.i18n import N_
from migrator.invocation import program

COMMANDS = (
    "ui",
    "init",
    "migrate",
    "download",
    "explain",
    "check",
    "verify",
    "publish",
    "undo",
    "unfurl",
    "purge",
    "extract",
    "serve",
)
HELP = N_("Move a Tistory blog to WordPress. If this is your first time, start with: {program} init")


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
        module = import_module(f"migrator.cli.{name}")
        examples = "\n".join(f"{program()} {example}" for example in module.EXAMPLES)
        app.command(name, cls=Command, help=module.HELP, epilog=examples)(getattr(module, name))
    return typer.main.get_command(app)
