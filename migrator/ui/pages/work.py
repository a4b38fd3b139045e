"""The job under way: its progress, its questions, and stopping it or trying it again."""

from flask import Blueprint, request
from werkzeug import Response

from migrator.i18n import _
from migrator.model import Login
from migrator.ui.job import Job, JobStatus
from migrator.ui.milestones import settings_key
from migrator.ui.state import app_state
from migrator.ui.steps import begin, go_to, show_step

page = Blueprint("work", __name__, url_prefix="/work")


@page.get("")
def show() -> str | Response:
    if not (job := app_state().job):
        return go_to("resume")
    if job.status is not JobStatus.RUNNING:
        return go_to(job.task.page)
    question = job.question
    template = "work.html" if not question else "consent.html" if question.text else "password.html"
    scene = question.key if question else job.key
    step = job.task.page.partition(".")[0]
    return show_step(template, step=step, job=job, question=question, scene=scene, status=_status(job))


@page.get("/status")
def status() -> dict[str, object]:
    """`scene` names what there is to show, a question or the progress. A page with another one reloads."""
    if not (job := app_state().running_job):
        return {"scene": None}
    return {"scene": (job.question or job).key, **_status(job)}


@page.post("/agree")
def agree() -> Response:
    if job := app_state().running_job:
        job.answer(request.form["scene"], True)
    return go_to("work.show")


@page.post("/password")
def give_password() -> Response:
    login = Login(request.form["user"].strip(), request.form["password"].strip())
    job = app_state().running_job
    if job and login.user and login.password and job.answer(request.form["scene"], login):
        app_state().remember(job.settings.site, login)
    return go_to("work.show")


@page.post("/stop")
def stop() -> Response:
    if (job := app_state().running_job) and job.key == request.form["job"]:
        job.stop()
    return go_to("work.show")


@page.post("/retry")
def retry() -> Response:
    job = app_state().job
    if (
        not job
        or job.key != request.form["job"]
        or settings_key(app_state().settings()) != settings_key(job.settings)
    ):
        return go_to("resume")
    return begin(job.task)


def _status(job: Job) -> dict[str, object]:
    stage = job.stage
    if job.is_stopped_by_user or not (stage and stage.total):
        label = _("Stopping, once the requests under way have ended") if job.is_stopped_by_user else None
        return {"label": label or (stage.label if stage else _("One moment")), "total": 0}
    count = _("{done} of {total}").format(done=stage.done, total=stage.total)
    details = " · ".join(filter(None, (count, stage.time_left)))
    return {"label": stage.label, "done": stage.done, "total": stage.total, "details": details}
