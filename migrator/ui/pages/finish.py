"""Step 5: verify, publish drafts, run one post again, lead readers over, or undo."""

from dataclasses import replace
from functools import partial
from typing import Any

from flask import Blueprint, g, request
from werkzeug import Response

from migrator.config.selection import Selection
from migrator.config.settings import Settings, StatusChoice
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.report.model import RunReport
from migrator.run.migrate import Request, migrate
from migrator.run.publish import publish, publishable_drafts
from migrator.run.undo import undo
from migrator.run.verify import verify
from migrator.ui.job import Job, Task
from migrator.ui.milestones import forget_runs
from migrator.ui.state import app_state
from migrator.ui.steps import Standing, begin, go_to, show_step
from migrator.ui.ticks import change_ticks, read_ticks

page = Blueprint("finish", __name__, url_prefix="/finish")


@page.get("")
def show() -> str:
    redirects = app_state().settings().out / "redirects"
    notice = redirects / "moved-notice.html"
    return show_step(
        "finish.html",
        has_plugin=(redirects / "tistory-redirects.zip").exists(),
        notice=notice.read_text("utf-8") if notice.exists() else None,
    )


@page.post("/verify")
def verify_site() -> Response:
    run = partial(_verify, "old_addresses" in request.form)
    return begin(Task(N_("Comparing the site with the backup"), "finish.show", run))


@page.post("/drafts")
def find_drafts() -> Response:
    return begin(Task(N_("Looking for drafts on the site"), "finish.drafts", publishable_drafts))


@page.get("/drafts")
def drafts() -> str | Response:
    return _show_result("finish.drafts", "drafts.html", ticked=read_ticks(app_state().settings()))


@page.post("/publish")
def publish_ticked() -> str | Response:
    if not (ticked := request.form.getlist("post", type=int)):  # an empty selection would mean every draft
        g.problem = _("No draft was ticked, so nothing was published.")
        return drafts()
    run = partial(_publish, ticked)
    return begin(Task(N_("Publishing drafts"), "finish.show", run, N_("Yes, publish them")))


@page.post("/again")
def run_again() -> Response:
    if not Standing.now().is_done("review"):
        raise UserError(_("Your choices have changed since the preview. Look at it again in step 3 first."))
    one_post = Request(None, _typed_post(), refresh=True, force="force" in request.form)
    run = partial(_rerun, one_post, "publish" in request.form)
    return begin(Task(N_("Moving a post again"), "finish.again", run, N_("Yes, move it")))


@page.get("/again")
def again() -> str | Response:
    return _show_result("finish.again", "again.html")


@page.post("/undo")
def undo_move() -> Response:
    selection = _typed_post() if request.form["post"].strip() else Selection()
    run, on_consent = partial(undo, selection=selection), None if selection else _mark_as_undone
    return begin(Task(N_("Undoing the move"), "finish.show", run, N_("Yes, remove them"), on_consent))


def _typed_post() -> Selection:
    typed = request.form["post"].strip().removeprefix("#")
    if not typed.isdecimal():
        raise UserError(_("Enter the number of one post, such as 12."))
    return Selection.parse([typed])


def _show_result(endpoint: str, template: str, **values: Any) -> str | Response:
    """A result lasts only until the next job."""
    job = app_state().job
    if job and job.task.page == endpoint:
        return show_step(template, result=job.result, **values)
    return go_to("finish.show")


def _verify(old_addresses: bool, settings: Settings, job: Job) -> bool:
    return verify(settings, job, old_addresses=old_addresses).is_clean


def _publish(ticked: list[int], settings: Settings, job: Job) -> bool:
    is_complete = publish(settings, Selection.parse(map(str, ticked)), Selection(), job)
    if is_complete:  # a post that she turns back into a draft must not come ticked
        change_ticks(settings, ticked, on=False)
    return is_complete


def _rerun(one_post: Request, is_vouched_for: bool, settings: Settings, job: Job) -> RunReport:
    return migrate(
        replace(settings, status=StatusChoice.PUBLISH) if is_vouched_for else settings, one_post, job
    )


def _mark_as_undone(settings: Settings) -> None:
    """The preview goes too, since it counted on the posts that the site held."""
    forget_runs(settings)
