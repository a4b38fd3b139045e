"""The user's language. Text for people passes through `_`; machine-readable fields never do."""

import gettext
import locale
import os
import re
import sys
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path

from processors.notes import Note, NoteKind

LANGUAGES = ("en", "ko")
DOMAIN = "tistory2wp"
LOCALES = Path(__file__).with_name("locales")
TITLE_CONTEXT = "title of a note"
REMEDY = re.compile(r"( ?)\{remedy\.(\w+)\}")
_LOCALE_VARIABLES = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
_PROPER_NAMES = {"Html": "HTML", "Kakao": "Kakao", "WordPress": "WordPress"}

_remedies: Mapping[str, str] = {}


def system_language() -> str:
    """Linux and macOS terminals name it in these variables. Windows has a display language instead."""
    name = next(filter(None, map(os.environ.get, _LOCALE_VARIABLES)), "")
    if sys.platform == "win32" and not name:
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    language = re.split(r"[-_.:@]", name.lower())[0]
    return language if language in LANGUAGES else "en"


def use_language(language: str) -> None:
    # Set for the whole process, because Typer words its own messages with the global gettext domain.
    os.environ["LANGUAGE"] = language
    gettext.bindtextdomain(DOMAIN, LOCALES)
    gettext.textdomain(DOMAIN)


def current_language() -> str:
    return "ko" if os.environ.get("LANGUAGE") == "ko" else "en"


@lru_cache
def _catalogue(language: str) -> gettext.NullTranslations:
    return gettext.translation(DOMAIN, LOCALES, [language], fallback=True)


def _(message: str) -> str:
    return _catalogue(current_language()).gettext(message)


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalogue(current_language()).ngettext(singular, plural, count)


def N_(message: str) -> str:  # noqa: N802
    """Marks a message for the catalogue where it is written before the language is known."""
    return message


_STATUSES = {
    "draft": N_("Draft"),
    "pending": N_("Pending"),
    "future": N_("Scheduled"),
    "private": N_("Private"),
    "publish": N_("Published"),
    "trash": N_("In the trash"),
}


def status_name(status: str) -> str:
    """A status that a plugin invented is shown as it is."""
    return _(_STATUSES[status]) if status in _STATUSES else status


def title_of(kind: NoteKind) -> str:
    """The catalogue is keyed by the kind's name. In English the name is only split into words."""
    title = _catalogue(current_language()).pgettext(TITLE_CONTEXT, kind.name)
    if title != kind.name:
        return title
    first, *rest = re.findall(r"WordPress|[A-Z][a-z]*", kind.name)
    return " ".join([first, *(_PROPER_NAMES.get(each, each.lower()) for each in rest)])


class Message(Note):
    """Something that the engine tells or asks, and that no report lists, so its kind needs no name."""

    def __init__(self, text: str, /, **values: object) -> None:
        super().__init__(NoteKind("", text), values)


def use_remedies(remedies: Mapping[str, str]) -> None:
    """Sets, for the whole process, the sentence that each `{remedy.NAME}` in a message stands for.

    The engine never names an option or a button, because it does not know which front end is showing it.
    """
    global _remedies
    _remedies = remedies


def remedy(name: str) -> str:
    """Empty where this front end has no way to do it."""
    sentence = _remedies.get(name)
    return _(sentence) if sentence else ""


def note_text(note: Note | str) -> str:
    """A note in the user's language and the front end's words. Text is taken as worded already."""
    if isinstance(note, str):
        return note
    values = {
        name: note_text(value) if isinstance(value, Note) else value for name, value in note.values.items()
    }

    message = REMEDY.sub(lambda found: remedy(found[2]) and found[1] + remedy(found[2]), _(note.kind.message))
    return message.format(**values)
