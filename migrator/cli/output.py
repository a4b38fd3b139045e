"""The terminal. Whatever is printed is text: neither rich's markup nor escape codes get through."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from migrator.run.front_end import Advance
from processors.characters import printable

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
