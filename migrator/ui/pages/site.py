"""Step 2: the new site's address, the login, and the route that works."""

from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from flask import Blueprint, request
from werkzeug import Response

from migrator.config.settings import Route, Settings
from migrator.config.typed_addresses import is_loopback, site_address
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.model import Login
from migrator.run.check import check, look_at_site
from migrator.ui.history import update_history
from migrator.ui.job import Job, Task
from migrator.ui.state import AppState, app_state, begin, go_to, show_step

page = Blueprint("site", __name__, url_prefix="/site")


@page.get("")
def show() -> str:
    state = app_state()
    settings, found = state.settings(), state.site_check
    if found and found["site"] != settings.site:
        found = None
    if settings.site and settings.to and "change" not in request.args:
        return show_step("site.html", found=found)
    if not found or "change" in request.args:
        return show_step("site_address.html", found=None)
    address = urlsplit(found["site"])
    is_exposed = address.scheme == "http" and not is_loopback(address.hostname or "")
    is_reached = found["authorization_url"] or found["route"]
    if is_reached or is_exposed or state.login or "login" in request.args:
        return show_step(
            "site_login.html", found=found, is_exposed=is_exposed, has_password=bool(state.login)
        )
    return show_step("site_address.html", found=found)


@page.post("/address")
def save_address() -> Response:
    state, site = app_state(), site_address(request.form["site"])
    if site != state.settings().site:
        state.save(site=site, allow_http=None)
    state.save(to=None)
    state.site_check = None
    return begin(Task(N_("Looking at the site"), "site.show", partial(_look, state)))


@page.post("/login")
def check_login() -> Response:
    state = app_state()
    state.save(allow_http="allow_http" in request.form or None)
    user, password = request.form["user"].strip(), request.form["password"].strip()
    password = password or (state.login.password if state.login else "")
    if not (user and password):
        raise UserError(_("Enter both the user name and the password."))
    state.remember(state.settings().site, Login(user, password))
    return begin(Task(N_("Checking the site"), "site.show", partial(_check, state)))


@page.post("/import-files")
def use_import_files() -> Response:
    app_state().save(to=Route.WXR)
    app_state().site_check = None
    return go_to("review.show")


def _look(state: AppState, settings: Settings, job: Job) -> None:
    found = look_at_site(settings, job)
    state.site_check = found.as_json()
    if found.wordpress_url:
        update_history(settings, wordpress_addresses={found.url: found.wordpress_url})


def _check(state: AppState, settings: Settings, job: Job) -> None:
    found, earlier = check(replace(settings, to=None), job).as_json(), state.site_check or {}
    found["authorization_url"] = found["authorization_url"] or earlier.get("authorization_url")
    state.site_check = found
    if found["ready"]:
        state.save(to=found["route"])
