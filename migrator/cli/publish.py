"""`tistory2wp publish`"""

from typing import Annotated

from typer import Context, Exit, Option

from migrator.cli import options
from migrator.cli.terminal import open_terminal
from migrator.config.selection import Selection
from migrator.errors import UserError
from migrator.i18n import N_, _

HELP = N_(
    "Make migrated drafts public, with their original dates.\n\nUse this instead of WordPress's bulk edit, "
    "which resets the dates of drafts. A post that is known to be private is published only when --post "
    "names its own number."
)
EXAMPLES = ("publish --post 12 --post 30-45", "publish --all --except 7")

Posts = Annotated[
    list[str] | None, Option("--post", metavar="N", help=N_("Publish this post or range. May be repeated."))
]
All = Annotated[bool, Option("--all", help=N_("Publish every migrated draft."))]
Except = Annotated[
    list[str] | None,
    Option("--except", metavar="N", help=N_("Leave out this post or range. May be repeated.")),
]


def publish(
    context: Context,
    post: Posts = None,
    every: All = False,
    excepted: Except = None,
    site: options.Site = None,
    user: options.User = None,
    to: options.SiteRoute = None,
    blog: options.WhichBlog = None,
    out: options.Out = None,
    yes: options.Yes = False,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.publish import publish

    settings = options.read_settings(context)
    wanted, left_out = Selection.parse(post), Selection.parse(excepted)
    if bool(wanted) == every:
        raise UserError(_("Say which posts to publish: either --post N or --all."))
    with open_terminal(yes=yes, verbose=verbose) as terminal:
        raise Exit(0 if publish(settings, wanted, left_out, terminal) else 1)
