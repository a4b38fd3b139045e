"""`POST /api/extract` and a page with a form, for this computer alone."""

from itertools import groupby

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import BadRequest, InternalServerError, RequestEntityTooLarge

from migrator.extract.article import STRUCK, Article, Block
from migrator.extract.extraction import ErrorCode, Extraction, Failure, extract_article
from migrator.extract.formats import as_json, as_markdown, titled_blocks
from migrator.i18n import _, current_language, ngettext
from migrator.web.client import WebClient
from migrator.web.local_server import is_from_another_site

THREADS = 128  # each mostly waits for another server
_MAX_REQUEST_BYTES = 64 * 1024
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src data:; form-action 'self'; "
        "frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",  # under no-referrer the form's own Origin would be "null"
    "Cache-Control": "private, no-cache",  # under no-store, Back would ask to send the form again
}


def create_app(client: WebClient) -> Flask:
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _MAX_REQUEST_BYTES
    app.jinja_env.add_extension("jinja2.ext.i18n")
    app.jinja_env.install_gettext_callables(_, ngettext, newstyle=True)  # type: ignore[attr-defined]
    app.before_request(_refuse_other_sites)
    app.after_request(_add_headers)
    app.register_error_handler(BadRequest, _malformed)
    app.register_error_handler(RequestEntityTooLarge, _malformed)
    app.register_error_handler(InternalServerError, lambda _error: _refusal(ErrorCode.INTERNAL_ERROR))

    @app.get("/")
    def form() -> str:
        return _page()

    @app.post("/")
    def submit() -> Response:
        return _answer(extract_article(request.form["url"], client))

    @app.post("/api/extract")
    def api() -> Response:
        return _answer(extract_article(_requested_url(), client))

    return app


def _requested_url() -> str:
    try:
        body = request.get_json(force=True)
    except RecursionError as error:
        raise BadRequest from error
    if not isinstance(body, dict) or not isinstance(url := body.get("url"), str):
        raise BadRequest
    return url


def _refuse_other_sites() -> Response | None:
    return _refusal(ErrorCode.FOREIGN_ORIGIN) if is_from_another_site() else None


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response


def _malformed(_error: Exception) -> Response:
    details = _("The request's body must be JSON like {example}.")
    is_api = request.path.startswith("/api/")
    example = '{"url": "https://example.com/"}'
    return _refusal(ErrorCode.INVALID_URL, details.format(example=example) if is_api else None)


def _refusal(code: ErrorCode, details: str | None = None) -> Response:
    return _answer(Extraction(None, 0, Failure(code, details)))


def _answer(extraction: Extraction) -> Response:
    outcome, url = extraction.outcome, extraction.requested_url
    status = 200 if isinstance(outcome, Article) else outcome.http_status
    if request.path.startswith("/api/"):
        return make_response(jsonify(as_json(extraction)), status)
    if isinstance(outcome, Failure):
        return make_response(_page(url=url, message=outcome.message, details=outcome.details), status)
    runs = [(kind, list(run)) for kind, run in groupby(titled_blocks(outcome), lambda block: block.type)]
    return make_response(
        _page(url=url, article=outcome, runs=runs, struck=STRUCK, markdown=as_markdown(outcome))
    )


def _nested(items: list[Block]) -> list[tuple[str, list[tuple[Block, object]]]]:
    """Lists side by side, each as its tag and its items. With an item come the lists within it."""
    outer: list[tuple[Block, list[Block]]] = []
    for item in items:
        if outer and item.depth > outer[-1][0].depth:
            outer[-1][1].append(item)
        else:
            outer.append((item, []))
    lists = groupby(outer, lambda pair: "ul" if pair[0].number is None else "ol")
    return [(tag, [(item, _nested(inner)) for item, inner in run]) for tag, run in lists]


def _page(**values: object) -> str:
    return render_template("extract.html", language=current_language(), nested=_nested, **values)
