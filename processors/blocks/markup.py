"""The syntax of blocks: their comments, and the tags between them."""

import json
import re
from collections.abc import Mapping

from processors.blocks import escaping

_VOID_TAGS = ("img", "hr")
_UNSAFE_IN_COMMENT = re.compile(r'\\[\\"]|--|[<>&\[\]\ud800-\udfff\ufffe\uffff]')
_SOMETHING_TO_SEE = re.compile(r"(?:^|>)\s*[^<\s]|<(?:img|iframe|audio|video)\b")
_COMPACT_JSON = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"))
_JSON_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


def block(name: str, html: str, settings: Mapping[str, object] | None = None) -> str:
    """Settings that are None or empty are left out."""
    return f"{opening_comment(name, settings)}\n{html}\n<!-- /wp:{name} -->"


def wrapper_block(name: str, element: str, html: str, settings: Mapping[str, object] | None = None) -> str:
    """A block that is one element around `html`, with only the class that its name gives it."""
    return block(name, tag(element, html, {"class": f"wp-block-{name}"}), settings)


def opening_comment(name: str, settings: Mapping[str, object] | None) -> str:
    given = (
        {key: value for key, value in settings.items() if value not in (None, "", {})} if settings else None
    )
    return f"<!-- wp:{name} {_to_json(given)} -->" if given else f"<!-- wp:{name} -->"


def tag(name: str, content: str = "", attributes: Mapping[str, str | bool | None] | None = None) -> str:
    """An attribute that is True has no value, and one that is empty is left out, except `alt`."""
    written = ""
    for key, value in attributes.items() if attributes else ():
        if value is True:
            written += f" {key}"
        elif value or (key == "alt" and value is not None):
            written += f' {key}="{escaping.attribute(value or "")}"'
    return f"<{name}{written} />" if name in _VOID_TAGS else f"<{name}{written}>{content}</{name}>"


def shows_nothing(markup: str) -> bool:
    return not _SOMETHING_TO_SEE.search(markup)


def class_names(*names: object) -> str:
    """Joins those that are text, so that `condition and "name"` may be given."""
    return " ".join(name for name in names if name and isinstance(name, str))


def _to_json(settings: Mapping[str, object]) -> str:
    """As WordPress writes it: no string can end the comment or pass for markup."""
    text = _COMPACT_JSON.encode(settings)
    if not _UNSAFE_IN_COMMENT.search(text):
        return text
    return _JSON_STRING.sub(lambda string: f'"{_UNSAFE_IN_COMMENT.sub(_escape, string[1])}"', text)


def _escape(unsafe: re.Match[str]) -> str:
    return "".join(f"\\u{ord(character):04x}" for character in unsafe[0].removeprefix("\\"))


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
