"""Checks one setting's value, wherever it was given, and brings it to its one spelling."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from enum import EnumType
from pathlib import Path
from types import UnionType
from typing import Any, TypeVar, get_args, get_type_hints

from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.config.typed_addresses import blog_address, folder_address, host_name, site_address
from migrator.errors import UserError
from migrator.i18n import _
from processors.characters import one_line

T = TypeVar("T")
Reader = Callable[[Any], object]


def read_value(key: str, value: object, origin: str) -> Any:
    try:
        return READERS[key](value)
    except UserError as error:
        raise UserError(f"{origin}: {error}") from None


def _post_numbers(value: object) -> Selection:
    return Selection.parse(map(str, value if isinstance(value, list) else [value]))


def _words(value: object) -> str:
    if not (text := _words_or_nothing(value)):
        raise UserError(_("Write one line of text, in quotes."))
    return text


def _words_or_nothing(value: object) -> str:
    """As a post's text is compared: composed, and with each run of white space as one space."""
    if not isinstance(value, str):
        raise UserError(_("Write one line of text, in quotes."))
    return one_line(unicodedata.normalize("NFC", value))


def _typed_category(value: object) -> tuple[str, ...]:
    """`"여행/제주"` is a category under another. In a list, a name may hold a slash: `["영화/드라마"]`."""
    given = map(_words, value) if isinstance(value, list | tuple) else _words(value).split("/", 1)
    names = tuple(filter(None, map(str.strip, given)))
    if len(names) not in (1, 2):  # Tistory has two levels
        raise UserError(_("Write one line of text, in quotes."))
    return names


def _pairs_of(read_old: Callable[[object], T], read_new: Callable[[object], T]) -> Callable[[object], object]:
    def read(value: object) -> tuple[tuple[T, T], ...]:
        if not isinstance(value, dict):
            raise UserError(_("Write it like {example}.").format(example='{ "A" = "B", "C" = "D" }'))
        return tuple((read_old(old), read_new(new)) for old, new in value.items())

    return read


def _selector(value: object) -> str:
    from processors.dom.selectors import selector_path

    text = _words(value)
    try:
        selector_path(text)
    except ValueError as error:
        message = _("{selector} is not a CSS selector ({reason}); did you mean {close}?")
        raise UserError(message.format(selector=text, reason=error, close=_selector_like(text))) from None
    return text


def _selector_like(text: str) -> str:
    """People paste the tag itself, or mistype a sign."""
    if named := re.search(r"""\b(class|id)\s*=\s*["']?([\w-]+)""", text):
        return ("." if named[1] == "class" else "#") + named[2]
    return "".join(re.findall(r"^[a-z]\w*|[.#][^\W\d][\w-]*", text.lstrip("<"))) or ".signature"


def _code_language(value: object) -> str:
    if not re.fullmatch(r"[a-z0-9+#-]{1,30}", text := _words(value).lower()):
        raise UserError(_("Write it like {example}.").format(example='"java"'))
    return text


def typed_path(value: object) -> Path:
    """Also a path with the quotes that "Copy as path" and dragging add."""
    text = str(value) if isinstance(value, Path) else _text(value)
    path = Path(re.sub(r"""^(["'])(.*)\1$""", r"\2", text))
    return path.expanduser() if path.parts[:1] == ("~",) else path  # `~blog.zip` is just a name


def _text(value: object) -> str:
    if not isinstance(value, str) or not value.strip() or re.search(r"[\x00-\x1f]", value.strip()):
        raise UserError(_("Write one line of text, in quotes."))
    return value.strip()


def _header(value: object) -> str:
    if not _text(value).isascii():
        raise UserError(_("Use ASCII letters only."))
    return _text(value)


def _switch(value: object) -> bool:
    if str(value).lower() not in ("true", "false"):
        raise UserError(_("Write true or false."))
    return str(value).lower() == "true"


def _number(kind: type[int] | type[float], least: float, most: float) -> Reader:
    def read(value: object) -> float:
        try:
            number = kind(str(value))
        except ValueError:
            number = math.nan
        if not least <= number <= most:
            raise UserError(_("Write a number from {least} to {most}.").format(least=least, most=most))
        return number

    return read


def _choice(choices: Any) -> Reader:
    def read(value: object) -> object:
        try:
            return choices(str(value).strip().lower())
        except ValueError:
            raise UserError(_("Choose one of: {choices}.").format(choices=", ".join(choices))) from None

    return read


def _list_of(read: Reader) -> Reader:
    return lambda value: tuple(map(read, value if isinstance(value, list | tuple) else [value]))


def _by_type() -> Iterator[tuple[str, Reader]]:
    """A switch and a choice need no more than their type in `Settings`."""
    for key, annotation in get_type_hints(Settings).items():
        kind = get_args(annotation)[0] if isinstance(annotation, UnionType) else annotation  # or None
        if kind is bool:
            yield key, _switch
        elif isinstance(kind, EnumType):
            yield key, _choice(kind)


READERS: dict[str, Reader] = {
    **dict(_by_type()),
    "backup": _list_of(typed_path),
    "blog": _list_of(lambda value: blog_address(_text(value))),
    "site": lambda value: site_address(_text(value)),
    "user": _text,
    "out": typed_path,
    "max_picture_width": _number(int, 100, 10_000),
    "extra_affiliate_hosts": _list_of(lambda value: host_name(_text(value))),
    "extra_frame_hosts": _list_of(lambda value: host_name(_text(value))),
    "exclude_posts": _post_numbers,
    "exclude_categories": _list_of(_typed_category),
    "rename_categories": _pairs_of(_typed_category, _typed_category),
    "remove_lines": _list_of(_words),
    "remove_elements": _list_of(_selector),
    "replace_text": _pairs_of(_words, _words_or_nothing),
    "code_language": _code_language,
    "wxr_max_bytes": _number(int, 10_000, 2_000_000_000),
    "media_url": lambda value: folder_address(_text(value)),
    "workers": _number(int, 1, 32),
    "allow_hosts": _list_of(lambda value: host_name(_text(value))),
    "retry_failed_after_minutes": _number(float, 0, 525_600),
    "rate_limit_per_worker": _number(float, 0, 1_000_000),
    "fetch_timeout_seconds": _number(float, 0.1, 600),
    "max_redirects": _number(int, 0, 30),
    "user_agent": _header,
    "old_blog_pause_seconds": _number(float, 0, 600),
}
