"""The one HTTP session with the site. It follows no redirect, so the password goes nowhere else."""

import re
import threading
from collections.abc import Callable, Mapping
from functools import partial
from io import BytesIO
from typing import Any
from urllib.parse import quote, urlsplit

import requests

from migrator import __version__
from migrator.certificates import is_certificate_error
from migrator.config.typed_addresses import is_loopback
from migrator.model import Login
from migrator.site import adapter
from migrator.site.errors import CertificateError, SiteError, TransientError
from migrator.site.host_pages import error_for
from migrator.site.throttle import Throttle
from migrator.text import as_html, from_html
from migrator.web.background import in_background
from migrator.web.pace import Pacer, result_of


class Connection:
    def __init__(self, url: str, login: Login, workers: int, pacer: Pacer, stopping: threading.Event) -> None:
        self.url = url
        self.login = login
        self.throttle = Throttle(workers)
        self.stopping = stopping
        self._pacer = pacer
        self._session = requests.Session()
        self._session.trust_env = not is_loopback(urlsplit(url).hostname or "")
        self._session.headers["User-Agent"] = f"Mozilla/5.0 (compatible; tistory2wp/{__version__})"
        self._session.headers.update({"Cache-Control": "no-cache", "Pragma": "no-cache"})
        self._session.auth = lambda request: request  # or requests would add a login from .netrc
        self._session.hooks["response"].append(_escape_location)
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, adapter.SiteAdapter(pool_maxsize=workers + 1))

    def close(self) -> None:
        self._session.close()

    def send(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str] | None = None,
        body: Any = None,
        **options: Any,
    ) -> requests.Response:
        if isinstance(body, bytes):
            body = BytesIO(body)  # is sent in pieces, so that the time-out is for a line that stands still
        timeouts = (adapter.CONNECT_SECONDS, adapter.SILENT_SECONDS)
        options |= {"headers": headers, "timeout": timeouts, "allow_redirects": False}
        with self.throttle.turn():
            self._pacer.wait(self.stopping)
            try:
                return _interruptibly(partial(self._session.request, method, url, data=body, **options))
            except requests.RequestException as error:
                kind = CertificateError if is_certificate_error(error) else TransientError
                raise kind(self.quoted(_cause(error))) from None

    def not_from_wordpress(self, reply: requests.Response) -> SiteError:
        """The error for a reply that is not in the API's own form."""
        return error_for(reply, self.quoted)

    def quoted(self, text: str, *, is_html: bool = True) -> str:
        """The site's words, made fit for a message: short, plain and without the password."""
        for secret in filter(None, (self.login.token, as_html(self.login.password), self.login.password)):
            text = text.replace(secret, "***")
        return (from_html(re.sub(r"<[^>]*>", " ", text)) if is_html else text)[:200]


def _escape_location(reply: requests.Response, **_options: object) -> None:
    """requests parses it even when it follows no redirect, and fails on one that is malformed or in CP949."""
    if reply.is_redirect:
        location = quote(reply.headers["Location"], bytes(range(128)), "latin-1", "replace")
        try:
            urlsplit(location)
        except ValueError:
            location = quote(location, safe="")
        reply.headers["Location"] = location


def _interruptibly(request: Callable[[], requests.Response]) -> requests.Response:
    """Ctrl-C goes to the main thread, and on Windows cannot reach it while it waits on a socket."""
    if threading.current_thread() is not threading.main_thread():
        return request()
    return result_of(in_background(request), cancelled=threading.Event())


def _cause(error: BaseException) -> str:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "verify_message", None) or str(error) or type(error).__name__
