"""The one HTTP session with the site. It follows no redirect, so the password goes nowhere else."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, partial
from http.client import HTTPConnection
from io import BytesIO
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import requests

from migrator import __version__
from migrator.certificates import FinalResponse, VerifyingAdapter, is_certificate_error
from migrator.config.typed_addresses import is_loopback
from migrator.model import Login
from migrator.text import as_html, from_html
from migrator.web.pace import Pacer, in_background, result_of
from migrator.web.reply import retry_after
from migrator.wordpress.errors import (
    BlockedError,
    CertificateError,
    ChallengeError,
    OverTrafficError,
    RedirectedError,
    SiteError,
    TransientError,
)

CONNECT_SECONDS = 20
SILENT_SECONDS = 120  # a slow host takes this long to resize a picture


class _Mended(HTTPConnection):
    response_class = FinalResponse

    def send(self, data: Any) -> None:
        """urllib3 would give a whole upload only the time that is meant for connecting."""
        if self.sock:
            self.sock.settimeout(SILENT_SECONDS)
        super().send(data)


@cache
def _mended(kind: type) -> type:
    return kind if issubclass(kind, _Mended) else type(kind.__name__, (kind, _Mended), {})


class SiteAdapter(VerifyingAdapter):
    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        pool.ConnectionCls = _mended(pool.ConnectionCls)  # plain, TLS or through a proxy
        return pool


_CALM_REPLIES_FOR_A_WORKER = 50


class Throttle:
    def __init__(self, most: int) -> None:
        self._most = self._allowed = most
        self._running = self._calm_replies = 0
        self._changed = threading.Condition()

    @contextmanager
    def turn(self) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(lambda: self._running < self._allowed)
            self._running += 1
        try:
            yield
        finally:
            with self._changed:
                self._running -= 1
                self._calm_replies += 1
                if self._calm_replies % _CALM_REPLIES_FOR_A_WORKER == 0:
                    self._allowed = min(self._most, self._allowed + 1)
                self._changed.notify_all()

    def slow_down(self) -> None:
        with self._changed:
            self._allowed, self._calm_replies = max(1, self._allowed // 2), 0


_CAFE24_CHALLENGE = re.compile(r"<script[^>]*\bcupid\.js", re.I)
_CAFE24_OVER_TRAFFIC = "/overtraffic/"
_OUT_OF_SPACE, _OUT_OF_TRAFFIC = 507, 509
_TITLE = re.compile(r"<title[^>]*>([^<]*)", re.I)


def error_for(reply: requests.Response, quoted: Callable[..., str]) -> SiteError:
    """`quoted` makes the page's words fit for a message."""
    status, start = reply.status_code, reply.content[:20_000].decode("utf-8", "replace")
    if reply.is_redirect:
        location = quoted(urljoin(reply.url, reply.headers["Location"]), is_html=False)
        redirect = RedirectedError(location, status)
        return (
            OverTrafficError(str(redirect), status) if _CAFE24_OVER_TRAFFIC in location.lower() else redirect
        )
    title = _TITLE.search(start)
    words = quoted(title[1] if title else reply.reason or "").removeprefix(f"{status} ")
    reason = f"HTTP {status} {words}".strip()
    if _CAFE24_CHALLENGE.search(start):
        return ChallengeError(reason, status)
    if status == _OUT_OF_TRAFFIC:
        return OverTrafficError(reason, status)
    if status == _OUT_OF_SPACE or (400 <= status < 500 and status not in (408, 429)):
        return BlockedError(reason, status)
    return TransientError(reason, status, retry_after(reply.headers))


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
            self._session.mount(scheme, SiteAdapter(pool_maxsize=workers + 1))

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
        timeouts = (CONNECT_SECONDS, SILENT_SECONDS)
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
