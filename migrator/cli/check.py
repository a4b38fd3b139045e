"""`tistory2wp check`"""

from typer import Context

from migrator.cli import options
from migrator.cli.terminal import open_terminal, say, say_json
from migrator.i18n import N_, _

HELP = N_(
    "Test the connection to your WordPress site.\n\nSays what is wrong and how to fix it. With a backup, it "
    "also shows what a migration would create and how much disk that needs. Nothing on the site is changed."
)
EXAMPLES = ("check --site example.com --user admin", "check backup.zip --to xmlrpc", "check --format json")


def check(
    context: Context,
    backup: options.Backups = None,
    site: options.Site = None,
    user: options.User = None,
    to: options.SiteRoute = None,
    form: options.ResultFormats = options.ResultFormat.TEXT,
    out: options.Out = None,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.check import check

    settings = options.read_settings(context)
    with open_terminal(verbose=verbose, is_aside=form is options.ResultFormat.JSON) as terminal:
        result = check(settings, terminal)
    if form is options.ResultFormat.JSON:
        say_json(result.as_json())
    if result.refusal:
        raise result.refusal
    if form is options.ResultFormat.TEXT:
        say(_("The site is ready."))
