"""Step 5: from the moved posts to a site that is ready for readers, and the ways back."""

from contextlib import suppress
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
from migrator.report.summary import Summary
from migrator.run.finish import JOURNAL_FILE, finish
from migrator.run.go_live import go_live
from migrator.run.migrate import Request, migrate
from migrator.run.publish import publish, publishable_drafts
from migrator.run.summary import publish_summary, undo_summary, verify_summary
from migrator.run.undo import undo
from migrator.run.verify import verify
from migrator.ui.history import change_ticks, forget_runs, read_history
from migrator.ui.job import Job, Task
from migrator.ui.state import AppState, Steps, app_state, begin, go_to, show_step

page = Blueprint("finish", __name__, url_prefix="/finish")


@page.get("")
def show() -> str:
    out = app_state().settings().out
    redirects = out / "redirects"
    notice = redirects / "moved-notice.html"
    return show_step(
        "finish.html",
        readiness=app_state().readiness,
        is_finished=(out / JOURNAL_FILE).exists(),
        has_plugin=(redirects / "tistory-redirects.zip").exists(),
        notice=notice.read_text("utf-8") if notice.exists() else None,
    )


@page.post("/verify")
def verify_site() -> Response:
    return begin(Task(N_("Comparing the site with the backup"), "finish.show", _verify))


@page.post("/site")
def finish_site() -> Response:
    return begin(
        Task(N_("Finishing the site"), "finish.show", partial(_finish, app_state()), N_("Yes, change it"))
    )


@page.post("/go-live")
def check_readiness() -> Response:
    return begin(Task(N_("Looking at the site"), "finish.show", partial(_go_live, app_state())))


@page.post("/drafts")
def find_drafts() -> Response:
    return begin(Task(N_("Looking for posts that wait"), "finish.drafts", publishable_drafts))


@page.get("/drafts")
def drafts() -> str | Response:
    return _show_result("finish.drafts", "drafts.html", ticked=read_history(app_state().settings()).ticks)


@page.post("/publish")
def publish_ticked() -> str | Response:
    if not (ticked := request.form.getlist("post", type=int)):  # an empty selection would mean every draft
        g.problem = _("No post was ticked, so nothing was published.")
        return drafts()
    run = partial(_publish, ticked)
    return begin(Task(N_("Publishing"), "finish.show", run, N_("Yes, publish them")))


@page.post("/again")
def run_again() -> Response:
    if not Steps.now().is_done("review"):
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
    on_consent = None if selection else forget_runs  # the preview too, which counted on the site's posts
    run = partial(_undo, app_state(), selection)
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


def _verify(settings: Settings, job: Job) -> Summary:
    return verify_summary(verify(settings, job))


def _finish(state: AppState, settings: Settings, job: Job) -> Summary:
    is_complete = finish(settings, job, ask=job.offer)
    with suppress(UserError):  # the site is finished all the same, and the list keeps its own button
        _go_live(state, settings, job)
    return Summary([], [] if is_complete else [_("The site refused some of the changes.")])


def _go_live(state: AppState, settings: Settings, job: Job) -> None:
    state.readiness = None
    state.readiness = go_live(settings, job)


def _publish(ticked: list[int], settings: Settings, job: Job) -> Summary:
    published = publish(settings, Selection.parse(map(str, ticked)), Selection(), job)
    if not published.refused:  # a post that she turns back into a draft must not come ticked
        change_ticks(settings, ticked, on=False)
    return publish_summary(published)


def _undo(state: AppState, selection: Selection, settings: Settings, job: Job) -> Summary:
    state.readiness = None
    return undo_summary(undo(settings, job, selection))


def _rerun(one_post: Request, is_vouched_for: bool, settings: Settings, job: Job) -> RunReport:
    return migrate(
        replace(settings, status=StatusChoice.PUBLISH) if is_vouched_for else settings, one_post, job
    )
