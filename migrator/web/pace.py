"""Waiting and background threads that Ctrl-C or a cancelled run cuts short."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from migrator.errors import RunStoppedError
from migrator.i18n import Message

T = TypeVar("T")

_STEP_SECONDS = 0.1  # Windows notices Ctrl-C only between waits


def stop_if(cancelled: threading.Event) -> None:
    if cancelled.is_set():
        raise RunStoppedError(Message("Stopped. {remedy.run_again}"))


def pause(seconds: float, cancelled: threading.Event) -> None:
    end = time.monotonic() + seconds
    while not cancelled.is_set() and (left := end - time.monotonic()) > 0:
        cancelled.wait(min(left, _STEP_SECONDS))
    stop_if(cancelled)


def result_of(future: Future[T], cancelled: threading.Event, seconds: float = math.inf) -> T:
    """Raises TimeoutError after `seconds`."""
    end = time.monotonic() + seconds
    while not future.done() and (left := end - time.monotonic()) > 0:
        stop_if(cancelled)
        wait([future], min(left, _STEP_SECONDS))
    return future.result(0)


class Pacer(threading.local):
    """`RATE_LIMIT_PER_WORKER`: so many requests a minute. Each thread has its own turns."""

    def __init__(self, per_minute: float | None) -> None:
        self._interval = 60 / per_minute if per_minute else 0.0
        self._next_turn = 0.0

    def wait(self, cancelled: threading.Event) -> None:
        pause(self._next_turn - time.monotonic(), cancelled)
        self._next_turn = time.monotonic() + self._interval


def in_background(job: Callable[[], T]) -> Future[T]:
    """For work that takes no time-out itself: the caller can stop waiting for it."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
