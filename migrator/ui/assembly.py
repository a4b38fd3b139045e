"""Puts the pages together."""

from contextlib import suppress

from flask import Flask, current_app, g, make_response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException, InternalServerError

from migrator.config.settings import Language
from migrator.errors import UserError, disk_trouble
from migrator.i18n import _, current_language, note_text, use_language
from migrator.report.phrases import label, outcomes_text
from migrator.ui.access import restrict_access
from migrator.ui.job import fault_text
from migrator.ui.pages import backup, finish, move, results, review, site, work
from migrator.ui.state import AppState, app_state
from migrator.ui.steps import STEPS, Standing
from migrator.wording import listed, size


def create_ui(state: AppState, token: str) -> Flask:
    app = Flask(__name__)
    app.extensions[AppState.__name__] = state
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.globals.update(gettext=_, current_language=current_language)
    app.jinja_env.undefined = StrictUndefined
    app.jinja_env.filters.update(
        size=size, listed=listed, label=label, note_text=note_text, outcomes_text=outcomes_text
    )
    restrict_access(app, token)
    app.before_request(_keep_to_the_steps)
    for module in (backup, site, review, move, finish, work, results):
        app.register_blueprint(module.page)
    app.add_url_rule("/", "resume", _resume)
    app.add_url_rule("/language", "language", _switch_language, methods=["POST"])
    app.register_error_handler(UserError, lambda error: _show_problem(str(error)))
    app.register_error_handler(OSError, lambda error: _show_problem(disk_trouble(error)))
    app.register_error_handler(HTTPException, _show_refusal)
    return app


def _keep_to_the_steps() -> ResponseReturnValue | None:
    """Whatever a second tab or the Back button asks for, work under way and unfinished steps come first."""
    if request.blueprint not in STEPS:
        return None
    if app_state().running_job or not Standing.now().may_open(request.blueprint):
        return _resume()
    return None


def _resume() -> ResponseReturnValue:
    page = "work" if app_state().running_job else Standing.now().next_step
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
