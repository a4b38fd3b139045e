"""The app holds a password and private posts, so it answers only the pages that it opened itself."""

import secrets
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment
from wsgiref.util import shift_path_info

from flask import Flask, Response, request

from migrator.i18n import _
from migrator.web.local_server import is_from_another_site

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


def restrict_access(app: Flask, token: str) -> None:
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
