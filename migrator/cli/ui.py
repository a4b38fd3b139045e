"""`tistory2wp ui`"""

import webbrowser
from typing import Annotated

from typer import Option

from migrator.cli import options
from migrator.cli.terminal import say
from migrator.config.loading import DEFAULT_FILE
from migrator.i18n import N_, _

HELP = N_(
    "Do the whole move in your browser.\n\nFive steps lead from the backup to the finished site, and you can "
    "leave and come back at any of them. Choices are saved in tistory2wp.toml; the password is not. The app "
    "answers only on this computer, until you press Ctrl+C."
)
EXAMPLES = ("ui", "ui --port 9000 --no-browser")

NoBrowser = Annotated[bool, Option("--no-browser", help=N_("Only print the address; open no browser."))]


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

    run_app(config or DEFAULT_FILE, port, announce)
