"""The commands that read the old blog and move it."""

import gc
import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Exit, Option

from migrator.cli import options
from migrator.cli.app import command
from migrator.cli.options import command_line, commands
from migrator.cli.summary import show_report
from migrator.cli.terminal import Terminal, say
from migrator.config.loading import config_file
from migrator.config.selection import Selection
from migrator.config.settings import Route, Settings
from migrator.i18n import N_, _

To = Annotated[
    Route | None, Option("--to", help=N_("Write import files (wxr, the default), or send to the site."))
]
DryRun = Annotated[bool, Option("--dry-run", help=N_("Convert and preview everything, but deliver nothing."))]
Force = Annotated[bool, Option("--force", help=N_("Overwrite posts that were edited on WordPress since."))]


@command(
    "Move the posts of a backup to WordPress.\n\n"
    "By default this writes files for WordPress's importer. With --to rest or --to xmlrpc it sends the posts "
    "straight to your site. A post is published only if the old blog shows that it is public. "
    "You can stop at any moment; the same command goes on from there.",
    "migrate backup.zip --site example.com --dry-run",
    "migrate backup.zip --site example.com",
    "migrate backup.zip --site example.com --to rest --user admin",
    "migrate --post 12 --post 30-45",
    shared="backup site user blog out offline status bookmarks remote_pictures "
    "media_url strip_location shrink_pictures workers allow_hosts yes verbose",
)
def migrate(
    settings: Settings,
    terminal: Terminal,
    to: To = None,
    post: options.Posts = None,
    dry_run: DryRun = False,
    refresh: options.Refresh = False,
    force: Force = False,
    config: options.Config = None,
) -> None:
    from migrator.run import migrate as engine

    gc.freeze()  # what the imports made lives to the end, so no collection need look through it
    request = engine.Request(commands(settings, config), Selection.parse(post), dry_run, refresh, force)
    report = engine.migrate(settings, request, terminal)
    show_report(report, settings, config, request.folder(settings), verbose=terminal.verbose)
    raise Exit(1 if report.has_failures else 0)


Into = Annotated[
    Path,
    Option(
        "--into", metavar="FOLDER", help=N_("A new folder for the posts, or that of an earlier download.")
    ),
]


@command(
    "Save the blog's public posts, when the backup fails or is old.\n\n"
    "The folder works like a backup, alone or beside one. Given a backup, only new and changed posts are "
    "saved. Private and protected posts are not included.",
    "download --blog myblog.tistory.com --into downloaded",
    "download backup.zip --into newer",
    shared="backup blog remote_pictures allow_hosts out verbose",
)
def download(
    settings: Settings,
    terminal: Terminal,
    into: Into,
    refresh: options.Refresh = False,
    config: options.Config = None,
) -> None:
    from migrator.run.download import download as download_blog

    downloaded = download_blog(settings, into, terminal, refresh=refresh)
    if downloaded.backup:
        preview = command_line("migrate", replace(settings, backup=downloaded.backup), config)
        say(_("Next, preview the move: {command}").format(command=f"{preview} --dry-run"))
    raise Exit(0 if downloaded.is_complete else 1)


OnePost = Annotated[list[str], Option("--post", metavar="N", help=N_("The number of the post."))]


@command(
    "Show how one post is converted, step by step.\n\n"
    "Prints what each processor changed, then the post's notes and its final markup. Nothing is delivered.",
    "explain backup.zip --post 12",
    "explain backup.zip --post 12 --offline",
    shared="backup site blog out offline bookmarks remote_pictures allow_hosts verbose",
)
def explain(settings: Settings, terminal: Terminal, post: OnePost) -> None:
    from migrator.run.explain import explain

    raise Exit(0 if explain(settings, Selection.parse(post), terminal) else 1)


NoBrowser = Annotated[bool, Option("--no-browser", help=N_("Only print the address; open no browser."))]


@command(
    "Do the whole move in your browser.\n\nFive steps lead from the backup to the finished site, and you can "
    "leave and come back at any of them. Choices are saved in tistory2wp.toml; the password is not. The app "
    "answers only on this computer, until you press Ctrl+C.",
    "ui",
    "ui --port 9000 --no-browser",
)
def ui(port: options.Port = 0, no_browser: NoBrowser = False, config: options.Config = None) -> None:
    from migrator.ui.launch import run_app

    def announce(address: str, is_new: bool) -> None:
        if is_new:
            say(_("The app is at {address}").format(address=address))
            say(_("Keep this window open while you use it. To end it, close the window or press Ctrl+C."))
        else:
            say(_("The app is already running at {address}").format(address=address))
        if not no_browser:
            webbrowser.open(address)

    run_app(config_file(config), port, announce)
