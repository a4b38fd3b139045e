"""Gets what is needed to reach the site, and holds the site for one run at a time."""

import getpass
import os
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from migrator.cli.output import ask, warn
from migrator.config.loading import require_site
from migrator.config.settings import Settings
from migrator.errors import UserError
from migrator.i18n import _
from migrator.identity import digest
from migrator.site.connect import connect, require_safe_address
from migrator.site.connection import Login
from migrator.site.site import Site
from migrator.web.pace import Pacer
from migrator.workspace import exclusively


def ask_login(user: str | None) -> Login:
    password = os.environ.get("WP_PASSWORD", "").strip()
    if not sys.stdin.isatty() and not (user and password):
        raise UserError(
            _("To log in, give --user and put an application password in the variable WP_PASSWORD.")
        )
    user = user or ask(_("WordPress user name:"))
    return Login(
        user,
        password or getpass.getpass(_("Application password (it stays hidden as you type):") + " ").strip(),
    )


@contextmanager
def open_site(settings: Settings, pacer: Pacer | None = None) -> Iterator[Site]:
    url = require_site(settings)
    require_safe_address(url, settings)
    lock_file = Path(
        tempfile.gettempdir(), f"tistory2wp-{digest(url, Path.home())}.lock"
    )  # whatever --out is
    with (
        exclusively(lock_file, url),
        connect(
            url, ask_login(settings.user), settings, pacer or Pacer(settings.rate_limit_per_worker)
        ) as site,
    ):
        if urlsplit(site.account.home)[:2] != urlsplit(url)[:2]:
            message = _(
                "WordPress calls itself {home}, while links will use {url}; check that --site is right."
            )
            warn(message.format(home=site.account.home, url=url))
        with _second_interrupt_is_final():
            yield site


@contextmanager
def _second_interrupt_is_final() -> Iterator[None]:
    """Requests under way can take minutes. Cutting them off is as safe as any other interruption."""

    def stop(*_details: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        warn(_("Stopping when the requests under way have ended. Press Ctrl-C again to stop at once."))
        raise KeyboardInterrupt

    earlier = signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, earlier)
