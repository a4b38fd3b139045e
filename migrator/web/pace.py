"""Waiting between requests, in a way that a cancelled run can cut short."""

import threading
import time

from migrator.errors import RunStoppedError
from migrator.i18n import _


def pause(seconds: float, cancelled: threading.Event) -> None:
    if cancelled.wait(max(0.0, seconds)):
        raise RunStoppedError(_("Stopped. Run the same command again to go on."))


class Pacer(threading.local):
    """`RATE_LIMIT_PER_WORKER`: so many requests a minute. Each thread has its own turns."""

    def __init__(self, per_minute: float | None) -> None:
        self._interval = 60 / per_minute if per_minute else 0.0
        self._next_turn = 0.0

    def wait(self, cancelled: threading.Event) -> None:
        pause(self._next_turn - time.monotonic(), cancelled)
        self._next_turn = time.monotonic() + self._interval
