"""The job under way, with its progress and questions, and the files that it leaves in the output folder."""

import re

from flask import Blueprint, abort, request, send_from_directory
from typer import launch
from werkzeug import Response

from migrator.i18n import _
from migrator.model import Login
from migrator.ui.history import change_ticks, read_history, settings_key
from migrator.ui.job import Job, JobStatus
from migrator.ui.state import app_state, begin, go_to, show_step

page = Blueprint("work", __name__, url_prefix="/work")


@page.get("")
def show() -> str | Response:
    if not (job := app_state().job):
        return go_to("resume")
    if job.status is not JobStatus.RUNNING:
        return go_to(job.task.page)
    question = job.question
    scene = question.key if question else job.key
    step = job.task.page.partition(".")[0]
    return show_step("work.html", step=step, job=job, question=question, scene=scene, status=_status(job))


@page.get("/status")
def status() -> dict[str, object]:
    """`scene` names what there is to show, a question or the progress. A page with another one reloads."""
    if not (job := app_state().running_job):
        return {"scene": None}
    return {"scene": (job.question or job).key, **_status(job)}


@page.post("/agree")
def agree() -> Response:
    if job := app_state().running_job:
        job.answer(request.form["scene"], "no" not in request.form)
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
        return {
            "label": label or (stage.label if stage else _("One moment")),
            "total": 0,
            "latest": job.latest,
        }
    count = _("{done} of {total}").format(done=stage.done, total=stage.total)
    details = " · ".join(filter(None, (count, stage.time_left)))
    return {
        "label": stage.label,
        "done": stage.done,
        "total": stage.total,
        "details": details,
        "latest": job.latest,
    }


results = Blueprint("results", __name__, url_prefix="/results")

_NOT_FRAMED = "frame-ancestors 'none'"
_NO_SCRIPTS = "script-src 'none'; form-action 'none'; frame-ancestors 'self'"
_INERT = "sandbox; default-src 'none'; media-src 'self'"
_PAGES = {  # each also carries a policy of its own, for when it is opened from disk
    r"report\.html": _NOT_FRAMED,
    r"preview/(\d+\.html|\w+\.css)": _NO_SCRIPTS,
}
_DOWNLOADS = r"preview/files/[\w.-]+|wxr/[\w.-]+\.xml|redirects/[\w.-]+\.zip|go-live\.html"


@results.get("/<path:name>")
def written_file(name: str) -> Response:
    """An attachment may be a page or an SVG, so files are shown in a preview or saved, but never run."""
    folder, inner = app_state().settings().out.resolve(), name.removeprefix("selected/")
    policy = next((policy for pattern, policy in _PAGES.items() if re.fullmatch(pattern, inner)), None)
    if not (policy or re.fullmatch(_DOWNLOADS, inner)):
        abort(404)
    response = send_from_directory(folder, name, as_attachment=not policy)
    response.headers["Content-Security-Policy"] = policy or _INERT
    return response


@results.route("/selected/ticks", methods=["GET", "POST"])
@results.route("/ticks", methods=["GET", "POST"])
def ticks() -> list[int]:
    """Lies beside each report, whose script knows no other address."""
    settings = app_state().settings()
    if request.method == "POST":
        change_ticks(settings, request.form.getlist("post", type=int), on=request.form["on"] == "true")
    return sorted(read_history(settings).ticks)


@results.post("/open")
def open_folder() -> tuple[str, int]:
    """In the system's file manager. The empty answer leaves the page as it is."""
    out = app_state().settings().out.resolve()
    launch(str(out / "selected" if request.form.get("part") == "selected" else out))
    return "", 204
