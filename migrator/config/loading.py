"""Settings from flags, the environment and `tistory2wp.toml`, which beat each other in that order."""

import difflib
import json
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from migrator.config.settings import Settings
from migrator.config.values import READERS, read_value
from migrator.disk import write_text
from migrator.errors import UserError
from migrator.i18n import _
from migrator.invocation import program

if TYPE_CHECKING:
    from tomlkit import TOMLDocument

DEFAULT_FILE = Path("tistory2wp.toml")
ENVIRONMENT = {"WP_URL": "site", "WP_USER": "user", "RATE_LIMIT_PER_WORKER": "rate_limit_per_worker"}

_ENDS_A_VALUE = r"(?=\s*(?:[,=\]}#]|$))"
_TOKEN = re.compile(
    rf"""'[^'\n]*'|\#.*
    |"(?:[^"\\\n]|\\["\\])*"{_ENDS_A_VALUE}  # its only escapes are doubled backslashes and quotes
    |"(?P<as_typed>[^"\n]*)"{_ENDS_A_VALUE}
    |(?P<bare_key>\w[\w /&+-]{{0,200}}?)(?=\s*=)
    |(?P<wide_space>[\xa0\u3000])""",
    re.MULTILINE | re.VERBOSE,
)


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
    path = config_file(file)
    return Settings(**read_file(path)) if file or path.exists() else Settings()


def config_file(given: Path | None) -> Path:
    """Also under the name that Notepad gave it: Windows hides endings, so the user cannot see the slip."""
    path = given or DEFAULT_FILE
    slips = (f"{path.name}.txt", f"{path.name}.toml") if path.suffix == ".toml" else ()
    found = [each for each in (path, *map(path.with_name, slips)) if each.is_file()]
    if len(found) > 1:
        message = _("Both {path} and {other} hold settings; keep one of them, with all that you need in it.")
        raise UserError(message.format(path=found[0], other=found[1]))
    return found[0] if found else path


def require_site(settings: Settings) -> str:
    if not settings.site:
        message = _("Give the address of your WordPress site with --site, or run: {program} init")
        raise UserError(message.format(program=program()))
    return settings.site


def require_online(settings: Settings) -> None:
    if settings.offline:
        raise UserError(_("This needs the web, but the settings say offline = true; change that to false."))


def read_file(path: Path) -> dict[str, Any]:
    from tomlkit.items import Table

    values = {}
    document = _parse(path)
    for spelling, value in document.unwrap().items():
        key = _key(spelling)
        if key not in READERS:
            raise UserError(_unknown_key(path, spelling, value))
        if isinstance(document[spelling], Table) and (stray := READERS.keys() & map(_key, value)):
            message = _(
                "{path}: move the setting {key} above the line [{section}], which takes all below it."
            )
            raise UserError(message.format(path=path, key=min(stray), section=spelling))
        values[key] = read_value(key, value, f"{path}: {spelling}")
    if "backup" in values:
        values["backup"] = tuple(path.parent / backup for backup in values["backup"])
    if "out" in values:
        values["out"] = path.parent / values["out"]
    return values


def update_file(path: Path, values: Mapping[str, object]) -> None:
    """Keeps the file's comments and other keys. A key whose value is None or empty is removed."""
    import tomlkit

    path = config_file(path)
    document = _parse(path) if path.exists() else tomlkit.document()
    spellings = {_key(spelling): spelling for spelling in document}
    for key, value in values.items():
        spelling, plain = spellings.get(key, key), json.loads(json.dumps(value, default=str))
        if plain in (None, "", [], {}):
            document.pop(spelling, None)
        elif isinstance(plain, dict):  # a [section] would take in every setting written below it later
            document[spelling] = tomlkit.inline_table()
            document[spelling].update(plain)
        else:
            document[spelling] = plain
    write_text(path, document.as_string())


def _key(spelling: str) -> str:
    return spelling.lower().replace("-", "_")


def _parse(path: Path) -> "TOMLDocument":
    from tomlkit import exceptions, parse

    try:
        text = path.read_text("utf-8-sig")
    except FileNotFoundError:
        raise UserError(_("There is no config file {path}.").format(path=path)) from None
    except UnicodeDecodeError:
        message = _("{path} is not saved as UTF-8; in Notepad, choose Save As and the encoding UTF-8.")
        raise UserError(message.format(path=path)) from None
    try:
        return parse(_TOKEN.sub(_as_meant, text))
    except exceptions.TOMLKitError as error:
        message = _('{path} cannot be read ({reason}); write each line like site = "https://example.com".')
        raise UserError(message.format(path=path, reason=error)) from None


def _as_meant(token: re.Match[str]) -> str:
    r"""TOML would read "C:\new\table" as holding a line break and a tab. No setting wants either.

    It would also refuse `여행 = "Travel"`, and the spaces that come with a line copied from a web page.
    """
    if typed := token["as_typed"]:
        return '"{}"'.format(typed.replace("\\", "\\\\"))
    if key := token["bare_key"]:
        return key if key.isascii() else f'"{key}"'
    return " " if token["wide_space"] else token[0]


def _unknown_key(path: Path, key: str, value: object) -> str:
    if "password" in key.lower():
        message = _("{path}: the password does not belong in a file; type it when asked, or set WP_PASSWORD.")
    elif isinstance(value, dict):
        message = _("{path}: settings have no sections; remove the line [{key}].")
    elif close := difflib.get_close_matches(key.lower(), READERS, 1):
        return _("{path}: there is no setting {key}; did you mean {close}?").format(
            path=path, key=key, close=close[0]
        )
    else:
        message = _("{path}: there is no setting {key}; config.example.toml lists them all.")
    return message.format(path=path, key=key)
