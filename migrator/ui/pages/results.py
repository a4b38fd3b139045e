"""What runs write into the output folder, as far as a browser needs it. The store and the log stay out."""

import re

from flask import Blueprint, abort, request, send_from_directory
from typer import launch
from werkzeug import Response

from migrator.ui.state import app_state
from migrator.ui.ticks import change_ticks, read_ticks

page = Blueprint("results", __name__, url_prefix="/results")

_NOT_FRAMED = "frame-ancestors 'none'"
_NO_SCRIPTS = "script-src 'none'; form-action 'none'; frame-ancestors 'self'"
_INERT = "sandbox; default-src 'none'; media-src 'self'"
_PAGES = {  # each also carries a policy of its own, for when it is opened from disk
    r"report\.html": _NOT_FRAMED,
    r"preview/(\d+\.html|\w+\.css)": _NO_SCRIPTS,
}
_DOWNLOADS = r"preview/files/[\w.-]+|wxr/[\w.-]+\.xml|redirects/[\w.-]+\.zip"


@page.get("/<path:name>")
def written_file(name: str) -> Response:
    """An attachment may be a page or an SVG, so files are shown in a preview or saved, but never run."""
    folder, inner = app_state().settings().out.resolve(), name.removeprefix("selected/")
    policy = next((policy for pattern, policy in _PAGES.items() if re.fullmatch(pattern, inner)), None)
    if not (policy or re.fullmatch(_DOWNLOADS, inner)):
        abort(404)
    response = send_from_directory(folder, name, as_attachment=not policy)
    response.headers["Content-Security-Policy"] = policy or _INERT
    return response


@page.route("/selected/ticks", methods=["GET", "POST"])
@page.route("/ticks", methods=["GET", "POST"])
def ticks() -> list[int]:
    """Lies beside each report, whose script knows no other address."""
    settings = app_state().settings()
    if request.method == "POST":
        change_ticks(settings, request.form.getlist("post", type=int), on=request.form["on"] == "true")
    return sorted(read_ticks(settings))


@page.post("/open")
def open_folder() -> tuple[str, int]:
    """In the system's file manager. The empty answer leaves the page as it is."""
    out = app_state().settings().out.resolve()
    launch(str(out / "selected" if request.form.get("part") == "selected" else out))
    return "", 204
