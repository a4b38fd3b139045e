"""The engine's front end in a terminal."""

import getpass
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from migrator.cli import output
from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import Login
from migrator.run.front_end import Table


class Terminal:
    progress = staticmethod(output.progress)

    def __init__(self, *, yes: bool, verbose: bool, is_aside: bool) -> None:
        """With `is_aside`, news goes to standard error, and leaves standard output to the result."""
        self.verbose = verbose
        self.stopping = threading.Event()
        self._yes = yes
        self._is_aside = is_aside
        self._is_on_a_site = False

    def tell(self, news: str | Table, *, is_warning: bool = False) -> None:
        if isinstance(news, Table):
            output.table(*news)
        else:
            (output.warn if is_warning or self._is_aside else output.say)(news)

    def confirm(self, question: str) -> bool:
        try:
            return self._yes or output.agrees(question)
        except EOFError:
            message = _("Nothing was changed, because nobody answered; add --yes to go on without asking.")
            raise UserError(message) from None

    def login(self, user: str | None) -> Login:
        password = os.environ.get("WP_PASSWORD", "").strip()
        if not sys.stdin.isatty() and not (user and password):
            message = _("To log in, give --user and put an application password in the variable WP_PASSWORD.")
            raise UserError(message)
        user = user or output.ask(_("WordPress user name:"))
        password = password or getpass.getpass(_("Application password (it stays hidden as you type):") + " ")
        self._is_on_a_site = True
        return Login(user, password.strip())

    def interrupt(self, *_details: object) -> None:
        """Requests under way can take minutes. Cutting them off is as safe as any other interruption."""
        self.stopping.set()
        if self._is_on_a_site:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            output.warn(
                _("Stopping when the requests under way have ended. Press Ctrl-C again to stop at once.")
            )
        raise KeyboardInterrupt


@contextmanager
def open_terminal(*, yes: bool = False, verbose: bool = False, is_aside: bool = False) -> Iterator[Terminal]:
    terminal = Terminal(yes=yes, verbose=verbose, is_aside=is_aside)
    earlier = signal.signal(signal.SIGINT, terminal.interrupt)
    try:
        yield terminal
    finally:
        signal.signal(signal.SIGINT, earlier)
