"""`tistory2wp undo`"""

from typer import Context, Exit

from migrator.cli import options
from migrator.cli.terminal import open_terminal
from migrator.config.selection import Selection
from migrator.i18n import N_

HELP = N_(
    "Remove from the site what a migration put there.\n\nPosts go to the trash. Their files, categories and "
    "tags are deleted for good. Posts that you have edited stay, with everything that they or your other "
    "posts use."
)
EXAMPLES = ("undo --site example.com --user admin", "undo --post 12")


def undo(
    context: Context,
    post: options.Posts = None,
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
    from migrator.run.undo import undo

    settings = options.read_settings(context)
    with open_terminal(yes=yes, verbose=verbose) as terminal:
        raise Exit(0 if undo(settings, terminal, Selection.parse(post)) else 1)
