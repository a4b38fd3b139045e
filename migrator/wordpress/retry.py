"""Trying again, without doing anything twice."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from migrator import log
from migrator.web.pace import pause
from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import TransientError

T = TypeVar("T")

PAUSES: Sequence[float] = (0.25, 0.5, 1, 2, 4, 8)
FEW_RETRIES = 3  # while the user waits to be told whether the site works
MOST_SECONDS = 130


def retrying(
    connection: Connection,
    action: Callable[[], T],
    find: Callable[[], T | None] = lambda: None,
    *,
    retries: int | None = None,
    is_grave: Callable[[TransientError], bool] = lambda error: False,
) -> T:
    """`find` looks for what `action` makes, since the site may have acted before its reply was lost.

    The second error that `is_grave` ends the attempts.
    """
    deadline, grave_errors = None, 0
    pauses = iter(PAUSES[:retries])
    while True:
        try:
            return action()
        except TransientError as error:
            if error.was_retried:  # by an action that is made of several requests
                raise
            grave_errors += is_grave(error)
            deadline = deadline or time.monotonic() + MOST_SECONDS  # the first try may be a long upload
            seconds = next(pauses, None) if grave_errors < 2 else None
            is_last = seconds is None or time.monotonic() + max(seconds, error.retry_after) > deadline
            log.warning("site_retry", message=str(error), statusCode=error.status, last=is_last)
            connection.throttle.slow_down()
            pause(0 if is_last else max(seconds or 0, error.retry_after), connection.stopping)
            if error.status != 429 and (found := find()) is not None:
                return found
            if is_last:
                error.was_retried = True
                raise
