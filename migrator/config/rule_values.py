"""Checks the values of the blogger's own rules."""

import re
import unicodedata
from collections.abc import Callable
from typing import TypeVar

from migrator.config.selection import Selection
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
    names = tuple(filter(None, map(str.strip, words(value).split("/", 1))))  # Tistory has two levels
    if not names:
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
