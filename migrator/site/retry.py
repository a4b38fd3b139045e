"""Trying again, without doing anything twice."""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

from migrator import log
from migrator.i18n import _
from migrator.site.connection import Connection
from migrator.site.errors import TransientError

T = TypeVar("T")

PAUSES: Sequence[float] = (0.25, 0.5, 1, 2, 4, 8)
_MOST_SECONDS = 130


def retrying(
    connection: Connection,
    action: Callable[[], T],
    find: Callable[[], T | None] = lambda: None,
    *,
    retries: int | None = None,
) -> T:
    """`find` looks for what `action` makes, since the site may have acted before its reply was lost."""
    deadline = time.monotonic() + _MOST_SECONDS
    pauses = iter(PAUSES[:retries])
    while True:
        try:
            return _understood(action)
        except TransientError as error:
            pause = next(pauses, None)
            is_last = pause is None or time.monotonic() + max(pause, error.retry_after) > deadline
            log.warning("site_retry", message=str(error), statusCode=error.status, last=is_last)
            connection.throttle.slow_down()
            connection.stopping.wait(0 if is_last else max(pause or 0, error.retry_after))
            if error.status != 429 and (found := find()) is not None:
                return found
            if is_last:
                raise


def _understood(action: Callable[[], T]) -> T:
    """A plugin or a firewall can put any JSON or XML in the place of WordPress's."""
    try:
        return action()
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        log.warning("site_reply_not_understood", error)
        raise TransientError(_("a reply that is not WordPress's"), 200) from None
