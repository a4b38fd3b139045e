"""Finds WordPress's JSON in a reply, before and after which a theme or plugin may have printed anything."""

import json
import re
from collections.abc import Iterator

_START = re.compile(r'\[\s*(?:\]|\{\s*")|\{\s*"')
_NOTHING_VISIBLE = re.compile(r"(?:[\s\ufeff]|<!--.*?-->)*+", re.S)


def json_in(text: str, *, is_declared: bool) -> object | None:
    """A script's data is never the end of a page, so only what ends the reply counts.

    If the reply `is_declared` to be JSON, it is WordPress's own, and PHP's warnings may follow too.
    """
    longest, most = None, 0
    for value, start, end in _values(text):
        if _NOTHING_VISIBLE.fullmatch(text, end):
            return value
        if is_declared and end - start > most:
            longest, most = value, end - start
    return longest


def _values(text: str) -> Iterator[tuple[object, int, int]]:
    """Only outermost ones, so that a part of a reply that was cut short is never taken for the whole."""
    decoder, position = json.JSONDecoder(), 0
    while found := _START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            position = max(error.pos, found.end())
        except (RecursionError, ValueError):  # nested too deeply, or a number of absurd length
            return
        else:
            yield value, found.start(), position
