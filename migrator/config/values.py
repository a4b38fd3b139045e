"""Checks one setting's value, wherever it was given, and brings it to its one spelling."""

import math
import re
import unicodedata
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from migrator.config.selection import Selection
from migrator.config.settings import (
    Bookmarks,
    FailedBookmarks,
    FeaturedImages,
    Formulas,
    Language,
    RemotePictures,
    Route,
    StatusChoice,
)
from migrator.config.typed_addresses import blog_address, folder_address, host_name, site_address
from migrator.errors import UserError
from migrator.i18n import _
from processors.characters import one_line

T = TypeVar("T")


def post_numbers(value: object) -> Selection:
    return Selection.parse(map(str, value if isinstance(value, list) else [value]))


def words(value: object) -> str:
    if not (text := words_or_nothing(value)):
        raise UserError(_("Write one line of text, in quotes."))
    return text


def words_or_nothing(value: object) -> str:
    """As a post's text is compared: composed, and with each run of white space as one space."""
    if not isinstance(value, str):
        raise UserError(_("Write one line of text, in quotes."))
    return one_line(unicodedata.normalize("NFC", value))


def typed_category(value: object) -> tuple[str, ...]:
    """`"여행/제주"` is a category under another. In a list, a name may hold a slash: `["영화/드라마"]`."""
    given = map(words, value) if isinstance(value, list | tuple) else words(value).split("/", 1)
    names = tuple(filter(None, map(str.strip, given)))
    if len(names) not in (1, 2):  # Tistory has two levels
        raise UserError(_("Write one line of text, in quotes."))
    return names


def pairs_of(read_old: Callable[[object], T], read_new: Callable[[object], T]) -> Callable[[object], object]:
    def read(value: object) -> tuple[tuple[T, T], ...]:
        if not isinstance(value, dict):
            raise UserError(_("Write it like {example}.").format(example='{ "A" = "B", "C" = "D" }'))
        return tuple((read_old(old), read_new(new)) for old, new in value.items())

    return read


def selector(value: object) -> str:
    from processors.dom.selectors import selector_path

    text = words(value)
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


def code_language(value: object) -> str:
    if not re.fullmatch(r"[a-z0-9+#-]{1,30}", text := words(value).lower()):
        raise UserError(_("Write it like {example}.").format(example='"java"'))
    return text


Reader = Callable[[Any], object]


def read_value(key: str, value: object, origin: str) -> Any:
    try:
        return READERS[key](value)
    except UserError as error:
        raise UserError(f"{origin}: {error}") from None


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


def _choice(choices: type[StrEnum]) -> Reader:
    def read(value: object) -> StrEnum:
        try:
            return choices(str(value).strip().lower())
        except ValueError:
            raise UserError(_("Choose one of: {choices}.").format(choices=", ".join(choices))) from None

    return read


def _list_of(read: Reader) -> Reader:
    return lambda value: tuple(map(read, value if isinstance(value, list | tuple) else [value]))


READERS: dict[str, Reader] = {
    "backup": _list_of(typed_path),
    "blog": _list_of(lambda value: blog_address(_text(value))),
    "site": lambda value: site_address(_text(value)),
    "user": _text,
    "to": _choice(Route),
    "out": typed_path,
    "lang": _choice(Language),
    "status": _choice(StatusChoice),
    "offline": _switch,
    "bookmarks": _choice(Bookmarks),
    "failed_bookmarks": _choice(FailedBookmarks),
    "remote_pictures": _choice(RemotePictures),
    "strip_location": _switch,
    "shrink_pictures": _switch,
    "max_picture_width": _number(int, 100, 10_000),
    "featured_images": _choice(FeaturedImages),
    "extra_affiliate_hosts": _list_of(lambda value: host_name(_text(value))),
    "extra_frame_hosts": _list_of(lambda value: host_name(_text(value))),
    "exclude_posts": post_numbers,
    "exclude_categories": _list_of(typed_category),
    "rename_categories": pairs_of(typed_category, typed_category),
    "remove_lines": _list_of(words),
    "remove_elements": _list_of(selector),
    "replace_text": pairs_of(words, words_or_nothing),
    "code_language": code_language,
    "formulas": _choice(Formulas),
    "wxr_max_bytes": _number(int, 10_000, 2_000_000_000),
    "media_url": lambda value: folder_address(_text(value)),
    "workers": _number(int, 1, 32),
    "allow_http": _switch,
    "allow_hosts": _list_of(lambda value: host_name(_text(value))),
    "cache": _switch,
    "retry_failed_after_minutes": _number(float, 0, 525_600),
    "rate_limit_per_worker": _number(float, 0, 1_000_000),
    "fetch_timeout_seconds": _number(float, 0.1, 600),
    "max_redirects": _number(int, 0, 30),
    "user_agent": _header,
    "old_blog_pause_seconds": _number(float, 0, 600),
}
