"""`tistory2wp check`"""

from migrator.cli import options
from migrator.i18n import N_

HELP = N_(
    "Test the connection to your WordPress site.\n\nSays what is wrong and how to fix it. With a backup, it "
    "also shows what a migration would create and how much disk that needs. Nothing on the site is changed."
)
EXAMPLES = ("check --site example.com --user admin", "check backup.zip --to xmlrpc")


def check(
    backup: options.Backups = None,
    site: options.Site = None,
    user: options.User = None,
    to: options.SiteRoute = None,
    out: options.Out = None,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.cli.live import open_planned_site, show_forecast, show_login
    from migrator.cli.login import open_site
    from migrator.cli.output import say
    from migrator.i18n import _

    settings = options.read_settings(config, lang, backup=backup, site=site, user=user, to=to, out=out)
    if settings.backup:
        with open_planned_site(settings, verbose=verbose) as (target, inputs, plan):
            show_forecast(target, inputs, list(plan.posts.values()))
    else:
        with open_site(settings) as opened:
            show_login(opened)
    say(_("The site is ready."))
