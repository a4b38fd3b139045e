"""Step 4: the move itself, or the import files and what to do with them."""

from flask import Blueprint
from werkzeug import Response

from migrator.config.settings import Settings
from migrator.i18n import N_
from migrator.run.migrate import Request, migrate
from migrator.ui.job import Job, Task
from migrator.ui.milestones import RunSummary, update_milestones
from migrator.ui.steps import begin, show_step

page = Blueprint("move", __name__, url_prefix="/move")


@page.get("")
def show() -> str:
    return show_step("move.html")


@page.post("/start")
def start() -> Response:
    return begin(Task(N_("Moving your blog"), "move.show", _move, N_("Yes, move them"), _mark_as_begun))


def _mark_as_begun(settings: Settings) -> None:
    update_milestones(settings, is_move_unfinished=True)


def _move(settings: Settings, job: Job) -> None:
    summary = RunSummary.of(migrate(settings, Request(commands=None), job), settings, job.news)
    update_milestones(settings, move=summary, is_move_unfinished=False)
