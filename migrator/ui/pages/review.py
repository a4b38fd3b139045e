"""Step 3: the dry run, and the user's own choices."""

from flask import Blueprint, request
from werkzeug import Response

from migrator.config.settings import Settings
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.run.migrate import Request, migrate
from migrator.ui.job import Job, Task
from migrator.ui.milestones import RunSummary, settings_key, update_milestones
from migrator.ui.review_form import changed_choices, names_to_type
from migrator.ui.state import app_state, contents_of
from migrator.ui.steps import Standing, begin, go_to, show_step

page = Blueprint("review", __name__, url_prefix="/review")


@page.get("")
def show() -> str:
    settings = app_state().settings()
    contents, new_names = contents_of(settings.backup), names_to_type(settings)
    counts = contents.categories
    categories = {path: counts[path] for path in sorted({*counts, *settings.exclude_categories, *new_names})}
    return show_step(
        "review.html",
        posts=contents.posts,
        categories=categories,
        new_names=new_names,
        settings_key=settings_key(settings),
    )


@page.post("/preview")
def preview() -> Response:
    return begin(Task(N_("Making the preview"), "review.show", _preview))


@page.post("/choices")
def save_choices() -> Response:
    """Goes on to the move only if the preview shows exactly these choices."""
    settings = app_state().settings()
    if request.form["settings_key"] != settings_key(settings):
        raise UserError(_("Your choices were changed elsewhere meanwhile. Check them here, then go on."))
    numbers = [post.number for post in contents_of(settings.backup).posts]
    if changes := changed_choices(request.form, settings, numbers):
        app_state().save(**changes)
    return (
        go_to("move.show") if Standing.now().is_done("review") and "again" not in request.form else preview()
    )


def _preview(settings: Settings, job: Job) -> None:
    report = migrate(settings, Request(commands=None, dry_run=True), job)
    update_milestones(settings, preview=RunSummary.of(report, settings, job.news))
