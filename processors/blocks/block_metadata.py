"""A post's identity rides in its first block's `metadata`, the one place that every route can read."""

import json
import re
from collections.abc import Mapping

from processors.blocks.markup import opening_comment

_OPENING = re.compile(
    r"<!--\s+wp:(?P<name>[a-z][a-z0-9_/-]*)\s+(?:(?P<settings>\{(?:(?!-->).)*\})\s+)?/?-->", re.S
)


def with_metadata(markup: str, metadata: Mapping[str, object]) -> str:
    """`markup` is what `write_blocks` gave."""
    first = _OPENING.match(markup)
    if first is None:
        raise ValueError("the markup does not start with a block")
    settings = _settings(first) | {"metadata": dict(metadata)}
    return opening_comment(first["name"], settings) + markup[first.end() :]


def read_metadata(markup: str) -> dict[str, object]:
    for opening in _OPENING.finditer(markup) if '"metadata"' in markup else ():
        if (metadata := _settings(opening).get("metadata")) and isinstance(metadata, dict):
            return metadata
    return {}


def _settings(opening: re.Match[str]) -> dict[str, object]:
    try:
        return dict(json.loads(opening["settings"] or "{}"))
    except (ValueError, RecursionError):
        return {}
