"""How the engine talks to people. The terminal and the browser app each implement `FrontEnd`."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import NamedTuple, Protocol

from migrator.model import Login
from migrator.web.pace import stop_if
from processors.notes import Note

Advance = Callable[[int, int], None]
"""Takes how many are done, and of how many."""


class Table(NamedTuple):
    headings: Sequence[str]
    rows: Sequence[Sequence[object]]


class FrontEnd(Protocol):
    """Serves one run, and words the notes that it is given. Only `tell` may be called from worker threads."""

    verbose: bool
    stopping: threading.Event
    """Any thread may set it to cancel the run. A run that fails sets it too, to end its workers."""

    def progress(self, label: str) -> AbstractContextManager[Advance]: ...

    def tell(self, news: Note | str | Table, *, is_warning: bool = False) -> None: ...

    def confirm(self, question: Note | str) -> bool: ...

    def login(self, user: str | None) -> Login: ...


@contextmanager
def cancellable_progress(front: FrontEnd, label: str) -> Iterator[Advance]:
    """Each step forward is also where a cancelled run ends."""
    with front.progress(label) as show:

        def advance(done: int, total: int) -> None:
            show(done, total)
            stop_if(front.stopping)

        yield advance
