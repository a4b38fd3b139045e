"""Chooses the language ahead of Typer and the settings, whose help and errors are already worded in it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from migrator.config.loading import DEFAULT_FILE
from migrator.i18n import LANGUAGES, system_language

# Not parsed as TOML, so that a file with a mistake in it still has a language.
_LANG_LINE = re.compile(r"""^\s*lang\s*=\s*["'](\w+)["']""", re.IGNORECASE | re.MULTILINE)


def chosen_language(arguments: Sequence[str]) -> str:
    wishes = (_option("--lang", arguments), _configured(_option("--config", arguments)))
    return next((wish for wish in wishes if wish in LANGUAGES), None) or system_language()


def _option(name: str, arguments: Sequence[str]) -> str | None:
    found = re.findall(rf"(?:^|\0){name}[=\0]([^\0]*)", "\0".join(arguments))
    return found[-1] if found else None


def _configured(config: str | None) -> str | None:
    with suppress(OSError):  # reading the settings will report it
        text = (Path(config) if config else DEFAULT_FILE).read_text("utf-8-sig", errors="replace")
        if found := _LANG_LINE.search(text):
            return found[1].lower()
    return None
