"""The commands that read the old blog and move it."""

import gc
import webbrowser
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from migrator.cli import options
from migrator.cli.app import described
from migrator.cli.options import command_line, commands
from migrator.cli.summary import show_report
from migrator.cli.terminal import open_terminal, say
from migrator.config.loading import config_file
from migrator.config.selection import Selection
from migrator.config.settings import Bookmarks, Route, Settings, StatusChoice
from migrator.i18n import N_, _
from migrator.model import Outcome

if TYPE_CHECKING:
    from migrator.run.migrate import Request

To = Annotated[
    Route | None, Option("--to", help=N_("Write import files (wxr, the default), or send to the site."))
]
DryRun = Annotated[bool, Option("--dry-run", help=N_("Convert and preview everything, but deliver nothing."))]
Offline = Annotated[
    bool | None,
    Option("--offline/--online", help=N_("Contact nothing but your WordPress site."), show_default=False),
]
Statuses = Annotated[
    StatusChoice | None,
    Option("--status", help=N_("The status that posts get. By default (auto) it follows the old blog.")),
]
Cards = Annotated[
    Bookmarks | None,
    Option("--bookmarks", help=N_("Draw link cards from the linked page (the default) or from the backup.")),
]
MediaUrl = Annotated[
    str | None,
    Option(
        "--media-url",
        metavar="URL",
        help=N_("A web folder from which the importer downloads pictures into the Media Library (wxr only)."),
    ),
]
StripLocation = Annotated[
    bool | None, Option("--strip-location", help=N_("Remove GPS coordinates from photos, as is the default."))
]
ShrinkPictures = Annotated[
    bool | None, Option("--shrink-pictures", help=N_("Make pictures narrower and lighter, without location."))
]
Force = Annotated[bool, Option("--force", help=N_("Overwrite posts that were edited on WordPress since."))]


@described(
    "Move the posts of a backup to WordPress.\n\n"
    "By default this writes files for WordPress's importer. With --to rest or --to xmlrpc it sends the posts "
    "straight to your site. A post is published only if the old blog shows that it is public. "
    "You can stop at any moment; the same command goes on from there.",
    "migrate backup.zip --site example.com --dry-run",
    "migrate backup.zip --site example.com",
    "migrate backup.zip --site example.com --to rest --user admin",
    "migrate --post 12 --post 30-45",
)
def migrate(
    context: Context,
    backup: options.Backups = None,
    to: To = None,
    site: options.Site = None,
    user: options.User = None,
    blog: options.Blogs = None,
    out: options.Out = None,
    post: options.Posts = None,
    dry_run: DryRun = False,
    offline: Offline = None,
    status: Statuses = None,
    bookmarks: Cards = None,
    remote_pictures: options.Remote = None,
    media_url: MediaUrl = None,
    strip_location: StripLocation = None,
    shrink_pictures: ShrinkPictures = None,
    refresh: options.Refresh = False,
    force: Force = False,
    workers: options.Workers = None,
    allow_hosts: options.AllowHosts = None,
    yes: options.Yes = False,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.migrate import Request

    settings = options.read_settings(context)
    request = Request(commands(settings, config), Selection.parse(post), dry_run, refresh, force)
    raise Exit(migrate_in_terminal(settings, request, config, yes=yes, verbose=verbose))


def migrate_in_terminal(
    settings: Settings, request: "Request", config: Path | None, *, yes: bool, verbose: bool = False
) -> int:
    from migrator.run.migrate import migrate

    gc.freeze()  # what the imports made lives to the end, so no collection need look through it
    with open_terminal(yes=yes, verbose=verbose) as terminal:
        report = migrate(settings, request, terminal)
    show_report(report, settings, config, request.folder(settings), verbose=verbose)
    return 1 if any(post.outcome is Outcome.FAILED for post in report.posts) else 0


Into = Annotated[
    Path,
    Option(
        "--into", metavar="FOLDER", help=N_("A new folder for the posts, or that of an earlier download.")
    ),
]


@described(
    "Save the blog's public posts, when the backup fails or is old.\n\n"
    "The folder works like a backup, alone or beside one. Given a backup, only new and changed posts are "
    "saved. Private and protected posts are not included.",
    "download --blog myblog.tistory.com --into downloaded",
    "download backup.zip --into newer",
)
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


OnePost = Annotated[list[str], Option("--post", metavar="N", help=N_("The number of the post."))]


@described(
    "Show how one post is converted, step by step.\n\n"
    "Prints what each processor changed, then the post's notes and its final markup. Nothing is delivered.",
    "explain backup.zip --post 12",
    "explain backup.zip --post 12 --offline",
)
def explain(
    context: Context,
    post: OnePost,
    backup: options.Backups = None,
    site: options.Site = None,
    blog: options.Blogs = None,
    out: options.Out = None,
    offline: Offline = None,
    bookmarks: Cards = None,
    remote_pictures: options.Remote = None,
    allow_hosts: options.AllowHosts = None,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.explain import explain

    settings = options.read_settings(context)
    with open_terminal(verbose=verbose) as terminal:
        raise Exit(0 if explain(settings, Selection.parse(post), terminal) else 1)


NoBrowser = Annotated[bool, Option("--no-browser", help=N_("Only print the address; open no browser."))]


@described(
    "Do the whole move in your browser.\n\nFive steps lead from the backup to the finished site, and you can "
    "leave and come back at any of them. Choices are saved in tistory2wp.toml; the password is not. The app "
    "answers only on this computer, until you press Ctrl+C.",
    "ui",
    "ui --port 9000 --no-browser",
)
def ui(
    port: options.Port = 0,
    no_browser: NoBrowser = False,
    config: options.Config = None,
    lang: options.Lang = None,
) -> None:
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
