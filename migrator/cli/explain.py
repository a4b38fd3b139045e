"""`tistory2wp explain`"""

from typing import Annotated

from typer import Context, Exit, Option

from migrator.cli import options
from migrator.cli.migrate import Cards, Offline
from migrator.cli.terminal import open_terminal
from migrator.config.selection import Selection
from migrator.i18n import N_

HELP = N_(
    "Show how one post is converted, step by step.\n\n"
    "Prints what each processor changed, then the post's notes and its final markup. Nothing is delivered."
)
EXAMPLES = ("explain backup.zip --post 12", "explain backup.zip --post 12 --offline")

Posts = Annotated[list[str], Option("--post", metavar="N", help=N_("The number of the post."))]


def explain(
    context: Context,
    post: Posts,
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
