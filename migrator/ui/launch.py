"""Starts the app, unless one already works on the same settings.

It holds a password and private posts, so it answers only the pages that it opened itself.
"""

import secrets
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from wsgiref.types import StartResponse, WSGIEnvironment
from wsgiref.util import shift_path_info

from filelock import FileLock, Timeout
from flask import Flask, Response, current_app, g, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from platformdirs import user_cache_path
from werkzeug.exceptions import HTTPException, InternalServerError

from migrator.config.settings import Language
from migrator.errors import UserError, disk_trouble
from migrator.i18n import _, current_language, note_text, use_language, use_remedies
from migrator.report.summary import label, summarise
from migrator.text import digest
from migrator.ui.job import fault_text
from migrator.ui.pages import backup, finish, review, site, work
from migrator.ui.remedies import REMEDIES
from migrator.ui.state import STEPS, AppState, Steps, app_state
from migrator.web.local_server import is_from_another_site, listen
from migrator.wording import listed, size

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # keeps the token from other sites; no-referrer would blank Origin too
    "Cache-Control": "no-store",
}
_THREADS = 16  # a preview asks for many pictures at once, and waitress complains of any queue


def create_ui(state: AppState, token: str) -> Flask:
    app = Flask(__name__)
    app.extensions[AppState.__name__] = state
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.globals.update(gettext=_, current_language=current_language)
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.filters.update(
        size=size, listed=listed, label=label, note_text=note_text, summarise=summarise
    )
    _restrict_access(app, token)
    app.before_request(_keep_to_the_steps)
    for page in (backup.page, site.page, review.page, review.move_page, finish.page, work.page, work.results):
        app.register_blueprint(page)
    app.add_url_rule("/", "resume", _resume)
    app.add_url_rule("/language", "language", _switch_language, methods=["POST"])
    app.register_error_handler(UserError, lambda error: _show_problem(str(error)))
    app.register_error_handler(OSError, lambda error: _show_problem(disk_trouble(error)))
    app.register_error_handler(HTTPException, _show_refusal)
    return app


def _restrict_access(app: Flask, token: str) -> None:
    """The token is the first folder of every path. A cookie would also go to other ports of this computer."""
    answer = app.wsgi_app

    def mounted_at_first_folder(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        shift_path_info(environ)
        return answer(environ, start_response)

    app.wsgi_app = mounted_at_first_folder  # type: ignore[method-assign]

    @app.before_request
    def refuse_strangers() -> Response | None:
        has_token = secrets.compare_digest(request.script_root.encode(), f"/{token}".encode())
        if has_token and not is_from_another_site():
            return None
        message = _("This address is out of date. Start tistory2wp again, and it opens the right one.")
        return Response(message, 403, mimetype="text/plain")

    @app.after_request
    def add_headers(response: Response) -> Response:
        policy = response.headers.get("Content-Security-Policy", _HEADERS["Content-Security-Policy"])
        response.headers.update(_HEADERS | {"Content-Security-Policy": policy})
        return response


def _keep_to_the_steps() -> ResponseReturnValue | None:
    """Whatever a second tab or the Back button asks for, work under way and unfinished steps come first."""
    if request.blueprint not in STEPS:
        return None
    if app_state().running_job or not Steps.now().may_open(request.blueprint):
        return _resume()
    return None


def _resume() -> ResponseReturnValue:
    page = "work" if app_state().running_job else Steps.now().next_step
    return redirect(url_for(f"{page}.show"), 303)


def _switch_language() -> ResponseReturnValue:
    language = Language.KO if request.form["language"] == Language.KO else Language.EN
    use_language(language)
    app_state().save(lang=language)
    return redirect(url_for(f"{step}.show"), 303) if (step := request.form["step"]) in STEPS else _resume()


def _show_problem(problem: str) -> ResponseReturnValue:
    """A refused form comes back with the reason and with what was typed, if its page can still be shown."""
    if request.method == "POST" and request.blueprint in STEPS:
        g.problem = problem
        with suppress(UserError, OSError):
            return make_response(current_app.view_functions[f"{request.blueprint}.show"](), 400)
    return render_template("problem.html", problem=problem), 400


def _show_refusal(error: HTTPException) -> ResponseReturnValue:
    problem = _("There is nothing at this address any more.")
    if isinstance(error, InternalServerError):
        problem = fault_text(error.original_exception or error)
    return render_template("problem.html", problem=problem), error.code or 500


Announce = Callable[[str, bool], None]
"""Takes the app's address, and whether this call started it."""


def run_app(config: Path, port: int, announce: Announce) -> None:
    """Returns at Ctrl-C, or at once if the app was running already."""
    use_remedies(REMEDIES)
    folder = user_cache_path("tistory2wp", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # an address holds its token
    address_file = folder / f"{digest(config.resolve())}.txt"
    state, token = AppState(config), secrets.token_urlsafe(16)
    with ExitStack() as while_running:
        with FileLock(folder / "starting.lock"):  # or a double start could read the address too early
            try:
                while_running.enter_context(FileLock(address_file.with_suffix(".lock"), blocking=False))
            except Timeout:
                announce(address_file.read_text("ascii"), False)
                return
            server, origin = listen(create_ui(state, token), port, threads=_THREADS)
            address = f"{origin}/{token}/"
            address_file.write_text(address, "ascii")
        # In a thread, because some browsers keep their caller waiting until they close.
        threading.Thread(target=announce, args=(address, True), daemon=True).start()
        server.run()
        if job := state.running_job:
            job.stop()
            job.thread.join()
