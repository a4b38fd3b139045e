"""Lets fewer requests through at once while the site struggles, and more again when it is calm."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_CALM_REPLIES_FOR_A_WORKER = 50


class Throttle:
    def __init__(self, most: int) -> None:
        self._most = self._allowed = most
        self._running = self._calm_replies = 0
        self._changed = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._running < self._allowed)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._calm_replies += 1
                if self._calm_replies % _CALM_REPLIES_FOR_A_WORKER == 0:
                    self._allowed = min(self._most, self._allowed + 1)
                self._changed.notify_all()

    def slow_down(self) -> None:
        with self._changed:
            self._allowed, self._calm_replies = max(1, self._allowed // 2), 0
