"""`tistory2wp finish`"""

from typer import Context, Exit

from migrator.cli import options
from migrator.cli.app import described
from migrator.cli.terminal import open_terminal
from migrator.i18n import N_


@described(
    N_(
        "Give the site your blog's name, a menu and lists of excerpts.\n\nRun it after migrate. It lists "
        "what it will change and asks first. Whatever you have named or designed yourself stays, and undo "
        "takes back the rest."
    ),
    "finish --site example.com --user admin",
)
def finish(
    context: Context,
    site: options.Site = None,
    user: options.User = None,
    to: options.SiteRoute = None,
    out: options.Out = None,
    yes: options.Yes = False,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.finish import finish

    settings = options.read_settings(context)
    with open_terminal(yes=yes, verbose=verbose) as terminal:
        raise Exit(0 if finish(settings, terminal, ask=terminal.offer) else 1)
