"""Waiting and background threads that Ctrl-C or a cancelled run cuts short."""

import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from queue import SimpleQueue
from typing import Generic, TypeVar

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


class Workers(Generic[T]):
    """Starts jobs in the order given, `count` at a time."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._started = 0
        self._jobs: SimpleQueue[tuple[Callable[[], T], Future[T]] | None] = SimpleQueue()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        self._jobs.put((job, future))
        if self._started < self._count:
            self._started += 1
            threading.Thread(target=self._work, daemon=True).start()
        return future

    def close(self) -> None:
        """The threads end after the jobs that were not cancelled. Does not wait for them."""
        for _thread in range(self._started):
            self._jobs.put(None)
        self._started = 0

    def _work(self) -> None:
        for job, future in iter(self._jobs.get, None):
            _run(job, future)


def in_background(job: Callable[[], T]) -> Future[T]:
    """For work that takes no time-out itself: the caller can stop waiting for it."""
    future: Future[T] = Future()
    threading.Thread(target=_run, args=(job, future), daemon=True).start()
    return future


def _run(job: Callable[[], T], future: Future[T]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:
            future.set_exception(error)
