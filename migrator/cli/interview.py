"""The questions of `init`."""

import os
import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from typer import Exit

from migrator.backup.reading import open_backup
from migrator.cli.live import show_login
from migrator.cli.login import open_site
from migrator.cli.migration import run_migration
from migrator.cli.options import read_settings
from migrator.cli.output import agrees, ask, confirm, say
from migrator.cli.shell import command_line
from migrator.config.file import save_file
from migrator.config.loading import DEFAULT_FILE, load_settings
from migrator.config.selection import Selection
from migrator.config.settings import Language, Route, Settings
from migrator.config.typed_addresses import blog_address, site_address
from migrator.config.values import typed_path
from migrator.errors import UserError
from migrator.i18n import _
from migrator.pipeline import Request

T = TypeVar("T")


def interview(config: Path | None, lang: Language | None, *, yes: bool) -> None:
    path = config or DEFAULT_FILE
    if path.exists():
        confirm(_("{path} exists already. Replace it?").format(path=path), yes=yes)
    try:
        backup, name = _until_valid(_("Drag the backup zip into this window and press Enter:"), _read_backup)
        blogs = _ask_blogs(name)
        site, user, route = _ask_site()
    except EOFError:
        raise UserError(_("init needs an answer to each question; run it in a terminal.")) from None
    save_file(path, {"backup": backup, "blog": blogs, "site": site, "user": user, "to": route, "lang": lang})
    say(_("Saved {path}, without your password.").format(path=path))
    code = 0
    if yes or _wants_preview():
        settings = read_settings(config, lang, site=site, user=user)
        code = run_migration(
            replace(settings, to=Route.WXR),
            Request(Selection(), dry_run=True),
            config=config,
            yes=yes,
            verbose=False,
        )
    say(
        _("To move the blog, run: {command}").format(
            command=command_line("migrate", load_settings(config, {}), config)
        )
    )
    raise Exit(code)


def _until_valid(question: str, read: Callable[[str], T]) -> T:
    while True:
        try:
            return read(ask(question))
        except UserError as error:
            say(str(error))


def _read_backup(typed: str) -> tuple[list[Path], str | None]:
    paths = [path.resolve() for path in _dragged_paths(typed)]
    with open_backup(paths) as backup:
        say(_("Posts in the backup: {count}.").format(count=len(backup.posts)))
        return paths, backup.name


def _dragged_paths(typed: str) -> list[Path]:
    """Terminals quote a dragged path, or escape its spaces; PowerShell also puts `&` before it."""
    text = typed.removeprefix("& ").strip()
    if not text or os.path.exists(typed_path(text)):  # noqa: PTH110  Path.exists raises on an overlong name
        return [typed_path(text)] if text else []
    try:
        return [typed_path(word) for word in shlex.split(text, posix=os.name != "nt")]
    except ValueError:
        return [typed_path(text)]


def _ask_blogs(name: str | None) -> list[str]:
    def read(typed: str) -> list[str]:
        return [blog_address(each) for each in re.split(r"[\s,]+", typed or name or "") if each]

    if name:
        question = _(
            "The old blog's address. Press Enter for {name}.tistory.com, or type each address it had:"
        )
        return _until_valid(question.format(name=name), read)
    return _until_valid(_("The old blog's address, or each address it had:"), read)


def _ask_site() -> tuple[str, str | None, Route]:
    site = _until_valid(_("The address of your new WordPress site:"), site_address)
    while user := ask(_("Your WordPress user name, or just Enter to make import files instead:")):
        try:
            with open_site(Settings(site=site, user=user)) as opened:
                show_login(opened)
                return site, user, opened.api.route
        except UserError as error:
            say(str(error))
        question = _("The address of your new WordPress site, or Enter to keep {site}:").format(site=site)
        site = _until_valid(question, partial(_site_or, site))
    return site, None, Route.WXR


def _site_or(kept: str, typed: str) -> str:
    return site_address(typed or kept)


def _wants_preview() -> bool:
    try:
        return agrees(_("Make a preview now? It changes nothing on your site."))
    except EOFError:
        return False
