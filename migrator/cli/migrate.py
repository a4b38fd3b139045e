"""`tistory2wp migrate`"""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from migrator.cli import options
from migrator.cli.shell import commands
from migrator.cli.summary import show_next_steps, show_result
from migrator.cli.terminal import open_terminal
from migrator.config.selection import Selection
from migrator.config.settings import Bookmarks, Route, Settings, StatusChoice
from migrator.i18n import N_
from migrator.model import Outcome

if TYPE_CHECKING:
    from migrator.run.migrate import Request

HELP = N_(
    "Move the posts of a backup to WordPress.\n\n"
    "By default this writes files for WordPress's importer. With --to rest or --to xmlrpc it sends the posts "
    "straight to your site. A post stays a draft unless the old blog shows that it is public. "
    "You can stop at any moment; the same command goes on from there."
)
EXAMPLES = (
    "migrate backup.zip --site example.com --dry-run",
    "migrate backup.zip --site example.com",
    "migrate backup.zip --site example.com --to rest --user admin",
    "migrate --post 12 --post 30-45",
)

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
    bool | None, Option("--strip-location", help=N_("Remove GPS coordinates from photos."))
]
ShrinkPictures = Annotated[
    bool | None, Option("--shrink-pictures", help=N_("Make pictures narrower and lighter, without location."))
]
Force = Annotated[bool, Option("--force", help=N_("Overwrite posts that were edited on WordPress since."))]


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
    show_result(report, verbose=verbose)
    show_next_steps(report, settings, config, request.folder(settings), is_selection=bool(request.selection))
    return 1 if report.has_any(Outcome.FAILED) else 0
