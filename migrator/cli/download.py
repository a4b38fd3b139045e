"""`tistory2wp download`"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Context, Exit, Option

from migrator.cli import options
from migrator.cli.shell import command_line
from migrator.cli.terminal import open_terminal, say
from migrator.i18n import N_, _

HELP = N_(
    "Save the blog's public posts, when the backup fails or is old.\n\n"
    "The folder works like a backup, alone or beside one. Given a backup, only new and changed posts are "
    "saved. Private and protected posts are not included."
)
EXAMPLES = ("download --blog myblog.tistory.com --into downloaded", "download backup.zip --into newer")

Into = Annotated[
    Path,
    Option(
        "--into", metavar="FOLDER", help=N_("A new folder for the posts, or that of an earlier download.")
    ),
]


def download(
    context: Context,
    into: Into,
    backup: options.Backups = None,
    blog: options.Blogs = None,
    remote_pictures: options.Remote = None,
    refresh: options.Refresh = False,
    allow_hosts: options.AllowHosts = None,
    out: options.Out = None,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.download import download as download_blog

    settings = options.read_settings(context)
    with open_terminal(verbose=verbose) as terminal:
        downloaded = download_blog(settings, into, terminal, refresh=refresh)
    if downloaded.backup:
        preview = command_line("migrate", replace(settings, backup=downloaded.backup), config)
        say(_("Next, preview the move: {command}").format(command=f"{preview} --dry-run"))
    raise Exit(0 if downloaded.is_complete else 1)
