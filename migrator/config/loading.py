"""Settings from flags, the environment and `tistory2wp.toml`, which beat each other in that order."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from migrator.config.file import read_file
from migrator.config.settings import Settings
from migrator.config.values import READERS, read_value
from migrator.errors import UserError
from migrator.i18n import _
from migrator.invocation import program

DEFAULT_FILE = Path("tistory2wp.toml")
ENVIRONMENT = {"WP_URL": "site", "WP_USER": "user", "RATE_LIMIT_PER_WORKER": "rate_limit_per_worker"}


def load_settings(file: Path | None, flags: Mapping[str, object]) -> Settings:
    """A flag that was not given is None or empty."""
    values = {}
    for variable, key in ENVIRONMENT.items():
        if value := os.environ.get(variable, "").strip():
            values[key] = read_value(key, value, variable)
    for key, given in flags.items():
        if key in READERS and given not in (None, (), []):
            values[key] = read_value(key, given, "--" + key.replace("_", "-"))
    return replace(load_file(file), **values)


def load_file(file: Path | None) -> Settings:
    return Settings(**read_file(file or DEFAULT_FILE)) if file or DEFAULT_FILE.exists() else Settings()


def require_site(settings: Settings) -> str:
    if not settings.site:
        message = _("Give the address of your WordPress site with --site, or run: {program} init")
        raise UserError(message.format(program=program()))
    return settings.site


def require_online(settings: Settings) -> None:
    if settings.offline:
        raise UserError(_("This needs the web, but the settings say offline = true; change that to false."))
