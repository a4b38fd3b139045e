"""Trying again, without doing anything twice."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from migrator import log
from migrator.text import with_emoji_as_references as spell
from migrator.web.pace import pause
from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import RejectedError, TransientError
from migrator.wordpress.resources import CommentFields, NewTerm, PostFields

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


F = TypeVar("F")


def saving(
    connection: Connection,
    send: Callable[[F], T],
    spellings: tuple[F, F],
    find: Callable[[], T | None] = lambda: None,
) -> T:
    """WordPress also says no when a request that seemed lost got there first, so `find` is asked then too.

    `spellings` are the usual one, and the same HTML with character references for its emoji.
    """
    usual, other = spellings
    try:
        return retrying(connection, partial(send, usual), find)
    except RejectedError:
        if (found := find()) is not None:
            return found
        if other == usual:
            raise
    return saving(connection, send, (other, other), find)


def post_spellings(fields: PostFields) -> tuple[PostFields, PostFields]:
    other = fields.copy()
    if "title" in fields:
        other["title"] = spell(fields["title"])
    if "content" in fields:
        other["content"] = spell(fields["content"])
    if "excerpt" in fields:
        other["excerpt"] = spell(fields["excerpt"])
    return fields, other


def term_spellings(term: NewTerm) -> tuple[NewTerm, NewTerm]:
    return term, replace(term, name_html=spell(term.name_html))


def comment_spellings(fields: CommentFields) -> tuple[CommentFields, CommentFields]:
    author, content = spell(fields.author_html), spell(fields.content_html)
    return fields, replace(fields, author_html=author, content_html=content)
