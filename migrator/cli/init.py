"""`init`: the questions that fill in tistory2wp.toml."""

import os
import re
import shlex
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from typer import Exit

from migrator.cli import options
from migrator.cli.app import command
from migrator.cli.options import command_line, commands
from migrator.cli.summary import show_report
from migrator.cli.terminal import agrees, ask, open_terminal, say
from migrator.config.loading import config_file, load_file, load_settings, update_file
from migrator.config.settings import Route, Settings
from migrator.config.typed_addresses import blog_address, site_address
from migrator.config.values import typed_path
from migrator.errors import UserError
from migrator.i18n import _
from migrator.run.consent import require_consent

T = TypeVar("T")


@command(
    "Set up a migration by answering a few questions.\n\nAsks for the backup, the old blog and the new "
    "site, finds the best way to reach the site, and saves the answers in tistory2wp.toml. Your password is "
    "not saved. After that, {program} migrate needs no arguments.",
    "init",
    "init --lang ko",
)
def init(yes: options.Yes = False, config: options.Config = None, lang: options.Lang = None) -> None:
    from migrator.run.migrate import Request, migrate

    path = config_file(config)
    saved = _settings_to_keep(path, yes=yes) if path.exists() else Settings()
    try:
        backup, name = _until_valid(_("Drag the backup zip into this window and press Enter:"), _read_backup)
        blogs = _ask_blogs(name)
        site, user, route = _ask_site(saved or Settings())
    except EOFError:
        raise UserError(_("init needs an answer to each question; run it in a terminal.")) from None
    if saved is None:
        path.unlink()
    answers = {"backup": backup, "blog": blogs, "site": site, "user": user, "to": route}
    update_file(path, answers | ({"lang": lang} if lang else {}))
    say(_("Saved {path}, without your password.").format(path=path))
    code = 0
    if yes or _wants_preview():
        settings = replace(load_settings(config, {"site": site, "user": user}), to=Route.WXR)
        with open_terminal(yes=yes) as terminal:
            report = migrate(settings, Request(commands(settings, config), dry_run=True), terminal)
        show_report(report, settings, config, settings.out, verbose=False)
        code = int(report.has_failures)
    line = command_line("migrate", load_settings(config, {}), config)
    say(_("To move the blog, run: {command}").format(command=line))
    raise Exit(code)


def _settings_to_keep(path: Path, *, yes: bool) -> Settings | None:
    """None if the file has a mistake in it, and the user would rather begin again."""
    saved = None
    question = _("{path} exists already. Replace it?")
    try:
        saved = load_file(path)
        question = _("{path} exists already. Change its backup, blog and site, and keep its other settings?")
    except UserError as error:
        say(str(error))
    with open_terminal(yes=yes) as terminal:
        require_consent(terminal, question.format(path=path))
    return saved


def _until_valid(question: str, read: Callable[[str], T], default: str = "") -> T:
    while True:
        try:
            return read(ask(question) or default)
        except UserError as error:
            say(str(error))


def _read_backup(typed: str) -> tuple[list[Path], str | None]:
    from migrator.backup.reading import open_backup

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
        return [blog_address(each) for each in re.split(r"[\s,]+", typed) if each]

    if name:
        question = _(
            "The old blog's address. Press Enter for {name}.tistory.com, or type each address it had:"
        )
        return _until_valid(question.format(name=name), read, default=name)
    return _until_valid(_("The old blog's address, or each address it had:"), read)


def _ask_site(saved: Settings) -> tuple[str, str | None, Route]:
    from migrator.run.check import check

    site = _until_valid(_("The address of your new WordPress site:"), site_address)
    while user := ask(_("Your WordPress user name, or just Enter to make import files instead:")):
        try:
            with open_terminal() as terminal:
                result = check(replace(saved, backup=(), site=site, user=user, to=None), terminal)
            if result.site and not result.refusal:
                return site, user, result.site.api.route
            say(str(result.refusal))
        except UserError as error:
            say(str(error))
        question = _("The address of your new WordPress site, or Enter to keep {site}:").format(site=site)
        site = _until_valid(question, site_address, default=site)
    return site, None, Route.WXR


def _wants_preview() -> bool:
    try:
        return agrees(_("Make a preview now? It changes nothing on your site."))
    except EOFError:
        return False
