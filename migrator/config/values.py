"""Checks one setting's value, wherever it was given, and brings it to its one spelling."""

import math
import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import Any

from migrator.config import rule_values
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
from migrator.config.typed_addresses import blog_address, folder_address, site_address
from migrator.errors import UserError
from migrator.i18n import _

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


def _host(value: object) -> str:
    text = _text(value)
    return folder_address(
        f"[{text}]" if text.count(":") > 1 and "[" not in text and "/" not in text else text
    ).split("/")[2]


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
    "extra_affiliate_hosts": _list_of(_host),
    "extra_frame_hosts": _list_of(_host),
    "exclude_posts": rule_values.post_numbers,
    "exclude_categories": _list_of(rule_values.typed_category),
    "rename_categories": rule_values.pairs_of(rule_values.typed_category, rule_values.typed_category),
    "remove_lines": _list_of(rule_values.words),
    "remove_elements": _list_of(rule_values.selector),
    "replace_text": rule_values.pairs_of(rule_values.words, rule_values.words_or_nothing),
    "code_language": rule_values.code_language,
    "formulas": _choice(Formulas),
    "wxr_max_bytes": _number(int, 10_000, 2_000_000_000),
    "media_url": lambda value: folder_address(_text(value)),
    "workers": _number(int, 1, 32),
    "allow_http": _switch,
    "allow_hosts": _list_of(_host),
    "cache": _switch,
    "retry_failed_after_minutes": _number(float, 0, 525_600),
    "rate_limit_per_worker": _number(float, 0, 1_000_000),
    "fetch_timeout_seconds": _number(float, 0.1, 600),
    "max_redirects": _number(int, 0, 30),
    "user_agent": _header,
    "old_blog_pause_seconds": _number(float, 0, 600),
}
