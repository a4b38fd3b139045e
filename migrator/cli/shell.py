"""Command lines for the user to copy, which repeat the choices of this run."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from migrator.config.loading import load_file
from migrator.config.settings import Route, Settings
from migrator.invocation import program, shell_word
from migrator.report.model import Commands

_OF_A_MIGRATION = ("to", "site", "user", "blog", "out", "status", "bookmarks", "remote_pictures", "media_url")
_OF_THE_SITE = ("site", "user", "out")


def commands(settings: Settings, config: Path | None) -> Commands:
    return Commands(command_line("migrate", settings, config), command_line("publish", settings, config))


def command_line(name: str, settings: Settings, config: Path | None) -> str:
    """Leaves out what the config file says already."""
    saved = load_file(config)
    changed = {
        each.name for each in fields(Settings) if getattr(settings, each.name) != getattr(saved, each.name)
    }
    words = [name]
    if name in ("migrate", "verify") and "backup" in changed:
        words += map(str, settings.backup)
    keys: tuple[str, ...] = _OF_A_MIGRATION if name == "migrate" else _OF_THE_SITE
    if name != "migrate" and settings.to is Route.XMLRPC:
        keys += ("to",)
    for key in keys:
        words += _flags(key, getattr(settings, key)) if key in changed else ()
    if name == "migrate":
        words += _flags("allow_host", settings.allow_hosts) if "allow_hosts" in changed else ()
        words += ["--offline" if settings.offline else "--online"] if "offline" in changed else ()
        words += ["--strip-location"] if "strip_location" in changed else ()
        words += ["--shrink-pictures"] if "shrink_pictures" in changed else ()
    words += _flags("config", config)
    return " ".join([program(), *map(shell_word, words)])


def _flags(key: str, value: object) -> Iterator[str]:
    for each in value if isinstance(value, tuple) else filter(None, [value]):
        yield from ("--" + key.replace("_", "-"), str(each))
