"""`tistory2wp verify`"""

from typing import Annotated

from typer import Context, Exit, Option

from migrator.cli import options
from migrator.cli.terminal import open_terminal, say_json
from migrator.config.selection import Selection
from migrator.i18n import N_

HELP = N_(
    "Check that every post and picture arrived.\n\nReads the site back and compares each post with the "
    "backup: text, date, categories, tags, status, pictures and links. It works after a WXR import too, and "
    "changes nothing on the site."
)
EXAMPLES = (
    "verify backup.zip --site example.com --user admin",
    "verify --old-addresses",
    "verify --post 12 --format json",
)

OldAddresses = Annotated[
    bool,
    Option(
        "--old-addresses", help=N_("Also check that each old Tistory path leads to its post on the new site.")
    ),
]


def verify(
    context: Context,
    backup: options.Backups = None,
    post: options.Posts = None,
    old_addresses: OldAddresses = False,
    site: options.Site = None,
    user: options.User = None,
    to: options.SiteRoute = None,
    blog: options.Blogs = None,
    form: options.ResultFormats = options.ResultFormat.TEXT,
    out: options.Out = None,
    workers: options.Workers = None,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.verify import verify

    settings = options.read_settings(context)
    selection, as_json = Selection.parse(post), form is options.ResultFormat.JSON
    with open_terminal(verbose=verbose, is_aside=as_json) as terminal:
        verification = verify(settings, terminal, selection, old_addresses=old_addresses)
    if as_json:
        say_json(verification.as_json())
    raise Exit(0 if verification.is_clean else 1)
