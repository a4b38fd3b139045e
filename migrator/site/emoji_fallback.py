"""Saves the user's text once, also where the database cannot hold emoji."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from migrator.site.connection import Connection
from migrator.site.errors import RejectedError
from migrator.site.resources import CommentFields, NewTerm, PostFields
from migrator.site.retry import retrying
from migrator.text import with_emoji_as_references as spell

T = TypeVar("T")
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
    return fields, other


def term_spellings(term: NewTerm) -> tuple[NewTerm, NewTerm]:
    return term, replace(term, name_html=spell(term.name_html))


def comment_spellings(fields: CommentFields) -> tuple[CommentFields, CommentFields]:
    author, content = spell(fields.author_html), spell(fields.content_html)
    return fields, replace(fields, author_html=author, content_html=content)
