"""The engine's front end in a terminal. Whatever is printed is text, never markup or a control code."""

import getpass
import json
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress

from migrator.errors import UserError
from migrator.i18n import _, note_text
from migrator.model import Login
from migrator.run.front_end import Advance, Table
from processors.characters import printable
from processors.notes import Note

_YES = ("y", "yes", "ㅛ", "예", "네", "응")  # ㅛ is the Y key while the keyboard is set to Hangul


def say(text: str = "") -> None:
    sys.stdout.write(printable(text) + "\n")
    sys.stdout.flush()


def say_json(value: object) -> None:
    """In ASCII, which survives a pipe whatever the console's encoding."""
    say(json.dumps(value, indent=2))


def warn(text: str) -> None:
    sys.stderr.write(printable(text) + "\n")
    sys.stderr.flush()


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Piped, each row is one line with tabs between its cells."""
    if not sys.stdout.isatty():
        for row in (headings, *rows):
            say("\t".join(map(str, row)))
        return
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    grid = Table(
        *(Column(heading, overflow="fold") for heading in headings), box=box.SIMPLE_HEAD, pad_edge=False
    )
    for row in rows:
        grid.add_row(*(Text(printable(str(cell))) for cell in row))
    Console().print(grid)


@contextmanager
def progress(label: str) -> Iterator[Advance]:
    """Gives a function to call with the count done and the total."""
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        yield _plain_progress(label)
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (
        bars.TextColumn(label),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
        bars.TimeRemainingColumn(),
    )
    with bars.Progress(*columns, console=Console(stderr=True)) as bar:
        task = bar.add_task(label, total=None, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


def _plain_progress(label: str) -> Advance:
    shown = 0

    def advance(done: int, total: int) -> None:
        nonlocal shown
        if total and (tenths := done * 10 // total) > shown:
            shown = tenths
            warn(f"{label} {done}/{total}")

    return advance


def ask(question: str) -> str:
    sys.stdout.write(printable(question) + " ")
    sys.stdout.flush()
    if not (line := sys.stdin.readline()):
        say()
        raise EOFError
    return line.strip()


def agrees(question: str) -> bool:
    return ask(f"{question} [y/N]").lower() in _YES


class Terminal:
    progress = staticmethod(progress)

    def __init__(self, *, yes: bool, verbose: bool, is_aside: bool) -> None:
        """With `is_aside`, news goes to standard error, and leaves standard output to the result."""
        self.verbose = verbose
        self.stopping = threading.Event()
        self._yes = yes
        self._is_aside = is_aside
        self._is_on_a_site = False

    def tell(self, news: Note | str | Table, *, is_warning: bool = False) -> None:
        if isinstance(news, Table):
            table(*news)
        else:
            (warn if is_warning or self._is_aside else say)(note_text(news))

    def confirm(self, question: Note | str) -> bool:
        try:
            return self._yes or agrees(note_text(question))
        except EOFError:
            message = _("Nothing was changed, because nobody answered; add --yes to go on without asking.")
            raise UserError(message) from None

    def offer(self, question: Note | str) -> bool:
        """Asks about an extra that `--yes` must not agree to. With nobody to ask, the answer is no."""
        with suppress(EOFError):
            return not self._yes and sys.stdin.isatty() and agrees(note_text(question))
        return False

    def login(self, user: str | None) -> Login:
        password = os.environ.get("WP_PASSWORD", "").strip()
        if not sys.stdin.isatty() and not (user and password):
            message = _("To log in, give --user and put an application password in the variable WP_PASSWORD.")
            raise UserError(message)
        user = user or ask(_("WordPress user name:"))
        password = password or getpass.getpass(_("Application password (it stays hidden as you type):") + " ")
        self._is_on_a_site = True
        return Login(user, password.strip())

    def interrupt(self, *_details: object) -> None:
        """Requests under way can take minutes. Cutting them off is as safe as any other interruption."""
        self.stopping.set()
        if self._is_on_a_site:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            warn(_("Stopping when the requests under way have ended. Press Ctrl-C again to stop at once."))
        raise KeyboardInterrupt


@contextmanager
def open_terminal(*, yes: bool = False, verbose: bool = False, is_aside: bool = False) -> Iterator[Terminal]:
    terminal = Terminal(yes=yes, verbose=verbose, is_aside=is_aside)
    earlier = signal.signal(signal.SIGINT, terminal.interrupt)
    try:
        yield terminal
    finally:
        signal.signal(signal.SIGINT, earlier)
