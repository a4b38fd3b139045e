"""Step 1: choose a backup or download the blog, and see what it holds."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from flask import Blueprint, g, request
from werkzeug import Response

from migrator.config.loading import require_online
from migrator.config.settings import Settings
from migrator.config.typed_addresses import blog_address, tistory_name
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.run.consent import require_consent
from migrator.ui import folders
from migrator.ui.history import forget_runs, update_history
from migrator.ui.job import Job, Task
from migrator.ui.state import AppState, app_state, begin, contents_of, go_to, show_step

page = Blueprint("backup", __name__, url_prefix="/backup")

_DOWNLOAD_FOLDER = "downloaded-blog"
_SETTINGS_OF_ONE_BLOG = ("blog", "exclude_posts", "exclude_categories", "rename_categories")


@page.get("")
def show() -> str:
    backup, folder = app_state().settings().backup, request.values.get("folder")
    if backup and folder is None:
        try:
            return show_step("backup.html", contents=contents_of(backup))
        except UserError as error:
            g.problem = str(error)
    listing = folders.list_folder(Path(folder)) if folder else folders.likeliest_folder()
    return show_step("choose_backup.html", listing=listing, places=folders.places())


@page.post("/choose")
def use_backup() -> Response:
    chosen = tuple(map(Path, request.form.getlist("backup")))
    if not chosen:
        raise UserError(_("Tick your backup first. If it came in several parts, tick them all."))
    kept = app_state().settings().backup if request.form.get("add") else ()
    paths = tuple(dict.fromkeys(kept + chosen))
    run = partial(_read, app_state(), paths)
    return begin(Task(N_("Reading the backup"), "backup.show", run, N_("Yes, change the blog")))


@page.post("/addresses")
def save_addresses() -> Response:
    if (addresses := _typed_addresses()) != app_state().settings().blog:
        app_state().save(blog=addresses)
    return go_to("site.show")


@page.post("/download")
def download_blog() -> Response:
    require_online(app_state().settings())
    if not (addresses := _typed_addresses()):
        raise UserError(_("Enter your Tistory blog's address first."))
    app_state().save(blog=addresses)
    return begin(Task(N_("Downloading the blog"), "backup.show", partial(_download, app_state())))


def _typed_addresses() -> tuple[str, ...]:
    return tuple(blog_address(each) for each in re.split(r"[\s,]+", request.form["blog"]) if each)


def _read(state: AppState, paths: tuple[Path, ...], settings: Settings, job: Job) -> None:
    earlier, name = _name_of_blog(settings), contents_of(paths).name
    if earlier and name and name != earlier:
        if any(getattr(settings, key) for key in _SETTINGS_OF_ONE_BLOG):
            message = _(
                "This backup is of the blog {name}, and until now you were moving {earlier}. If you go on, "
                "the app forgets that blog's address, the posts and categories that you left out or renamed, "
                "and your ticks. Nothing on your site is changed."
            )
            job.tell(message.format(name=name, earlier=earlier))
            require_consent(job, _("Change to another blog?"))
        state.save(**dict.fromkeys(_SETTINGS_OF_ONE_BLOG))
        forget_runs(settings)
        update_history(settings, ticks=set())
    state.save(backup=paths)


def _name_of_blog(settings: Settings) -> str | None:
    with suppress(UserError):  # the earlier backup may have been deleted
        if settings.backup and (name := contents_of(settings.backup).name):
            return name
    return next(filter(None, map(tistory_name, settings.blog)), None)


def _download(state: AppState, settings: Settings, job: Job) -> None:
    from migrator.run.download import download

    into = (state.config.parent / _DOWNLOAD_FOLDER).resolve()
    others = tuple(path for path in settings.backup if path.resolve() != into and path.exists())
    downloaded = download(replace(settings, backup=others), into, job)
    if downloaded.saved:
        os.utime(into)  # the posts lie deeper, and the app tells a changed backup by this time
    state.save(backup=downloaded.backup)
