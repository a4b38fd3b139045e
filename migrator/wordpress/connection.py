"""The one HTTP session with the site. It follows no redirect, so the password goes nowhere else."""

import math
import re
import socket
import ssl
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from copy import copy
from functools import cache, partial
from http.client import HTTPConnection
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote, urljoin, urlsplit

import requests
from urllib3.exceptions import NewConnectionError

from migrator import __version__, log
from migrator.certificates import FinalResponse, VerifyingAdapter
from migrator.config.typed_addresses import is_loopback
from migrator.i18n import Message, _
from migrator.model import Login
from migrator.text import as_html, from_html
from migrator.web.pace import Pacer, in_background, result_of
from migrator.web.reply import retry_after
from migrator.wordpress.errors import (
    BlockedError,
    CertificateError,
    ChallengeError,
    CloudflareChallengeError,
    OverTrafficError,
    RedirectedError,
    SilentError,
    SiteError,
    TransientError,
)
from processors.notes import Note

CONNECT_SECONDS = 20
REPLY_SECONDS = 80  # a slow host takes this long to resize a picture
RECHECK_SECONDS = 25  # for a reply, after the last request got none
GIVE_UP_SECONDS = 100
NEWS_SECONDS = 5


class _PatientConnection(HTTPConnection):
    response_class = FinalResponse

    def send(self, data: Any) -> None:
        """urllib3 would give a whole upload only the time that is meant for connecting."""
        if self.sock:
            self.sock.settimeout(REPLY_SECONDS)
        super().send(data)


@cache
def _patient(kind: type) -> type:
    return (
        kind if issubclass(kind, _PatientConnection) else type(kind.__name__, (kind, _PatientConnection), {})
    )


class SiteAdapter(VerifyingAdapter):
    def get_connection_with_tls_context(self, *arguments: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*arguments, **options)
        pool.ConnectionCls = _patient(pool.ConnectionCls)  # plain, TLS or through a proxy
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
_GATEWAY_TIMEOUTS = (504, 522, 524)  # a proxy's word for the same silence; the last two are Cloudflare's
_TITLE = re.compile(r"<title[^>]*>([^<]*)", re.I)


Tell = Callable[[Note], None]


def tell_nobody(news: Note) -> None:
    pass


class _Silence:
    """How long the site has answered no request at all. One slow request among others is no silence."""

    def __init__(self, url: str, tell: Tell) -> None:
        self.has_timed_out = self.is_final = False
        self._url, self._tell = url, tell
        self._since = self._told_at = -math.inf

    def end(self) -> None:
        self._since, self.has_timed_out = time.monotonic(), False

    def report(self) -> None:
        now = time.monotonic()
        if now - self._since >= NEWS_SECONDS and now - self._told_at >= 60:
            self._told_at = now
            self._tell(Message("Waiting for {url} to answer…", url=self._url))

    def count_timeout(self, started: float) -> None:
        now = time.monotonic()
        if not self.has_timed_out:  # the time before, or that of a long upload, was not spent waiting
            self._since, self.has_timed_out = max(self._since, started, now - REPLY_SECONDS), True
        self.is_final = now - self._since >= GIVE_UP_SECONDS

    def raise_if_final(self) -> None:
        if self.is_final:
            raise SilentError(_("no answer in time"))


class Connection:
    def __init__(
        self,
        url: str,
        login: Login,
        workers: int,
        pacer: Pacer,
        stopping: threading.Event,
        tell: Tell = tell_nobody,
    ) -> None:
        self.url = url
        self.login = login
        self.throttle = Throttle(workers)
        self.stopping = stopping
        self._pacer = pacer
        self._silence = _Silence(url, tell)
        self._suffixes_with_slash: set[str] = set()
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

    def uncancelled(self) -> "Connection":
        """For tidying up after a run that may have been cancelled."""
        twin = copy(self)
        twin.stopping, twin.throttle = threading.Event(), Throttle(1)
        return twin

    def call_api(
        self, method: str, url: str, headers: Mapping[str, str], body: Any, **options: Any
    ) -> requests.Response:
        """Some hosts redirect every address to itself with a slash at the end. Then we add it ourselves."""
        address, mark, query = url.partition("?")
        suffix = PurePosixPath(urlsplit(url).path).suffix  # most such rules spare the names of files
        if suffix not in self._suffixes_with_slash:
            reply = self.send(method, url, headers, body, **options)
            target = urljoin(reply.url, reply.headers["Location"]) if reply.is_redirect else ""
            if urlsplit(target).path != f"{urlsplit(reply.url).path}/":
                return reply
            self._suffixes_with_slash.add(suffix)
        return self.send(method, f"{address.rstrip('/')}/{mark}{query}", headers, body, **options)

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
        with self.throttle.turn():
            self._pacer.wait(self.stopping)
            self._silence.raise_if_final()
            timeouts = (CONNECT_SECONDS, RECHECK_SECONDS if self._silence.has_timed_out else REPLY_SECONDS)
            options |= {"data": body, "headers": headers, "timeout": timeouts, "allow_redirects": False}
            started = time.monotonic()
            try:
                reply = self._wait_for(partial(self._session.request, method, url, **options), method)
            except requests.RequestException as error:
                raise self._failure(error, started) from None
        if reply.status_code in _GATEWAY_TIMEOUTS:
            self._silence.count_timeout(started)
        else:
            self._silence.end()
        return reply

    def _wait_for(self, request: Callable[[], requests.Response], method: str) -> requests.Response:
        """In a thread, since Ctrl-C cannot reach a socket on Windows. A cancelled run lets a write end."""
        future, cancelled = in_background(request), threading.Event() if method == "POST" else self.stopping
        while not future.done():
            with suppress(TimeoutError):
                return result_of(future, cancelled, NEWS_SECONDS)
            self._silence.report()
        return future.result()

    def _failure(self, error: requests.RequestException, started: float) -> SiteError:
        causes = list(_causes(error))
        log.warning("site_request_failed", message=self.redacted(repr(causes[-1]), is_html=False))
        if any(isinstance(cause, TimeoutError) for cause in causes):
            self._silence.count_timeout(started)
            self._silence.raise_if_final()
            return TransientError(_("no answer in time"))
        return _error_of_the_line(causes)

    def not_from_wordpress(self, reply: requests.Response) -> SiteError:
        """The error for a reply that is not in the API's own form."""
        status, start = reply.status_code, reply.content[:20_000].decode("utf-8", "replace")
        if reply.is_redirect:
            location = self.redacted(urljoin(reply.url, reply.headers["Location"]), is_html=False)
            redirect = RedirectedError(location, status)
            return (
                OverTrafficError(str(redirect), status)
                if _CAFE24_OVER_TRAFFIC in location.lower()
                else redirect
            )
        title = _TITLE.search(start)
        words = self.redacted(title[1] if title else reply.reason or "").removeprefix(f"{status} ")
        reason = f"HTTP {status} {words}".strip()
        if reply.headers.get("cf-mitigated") == "challenge":
            return CloudflareChallengeError(reason, status)
        if _CAFE24_CHALLENGE.search(start):
            return ChallengeError(reason, status)
        if status == _OUT_OF_TRAFFIC:
            return OverTrafficError(reason, status)
        if status == _OUT_OF_SPACE or (400 <= status < 500 and status not in (408, 429)):
            return BlockedError(reason, status)
        return TransientError(reason, status, retry_after(reply.headers))

    def redacted(self, text: str, *, is_html: bool = True) -> str:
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


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _error_of_the_line(causes: list[BaseException]) -> SiteError:
    """In our own words, since the system's are jargon, and in English."""
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            by_openssl_code = {10: _("it has expired"), 62: _("it was made for another address")}
            unknown = _("this computer does not trust it")
            return CertificateError(by_openssl_code.get(getattr(cause, "verify_code", 0), unknown))
    for kind, reason in (
        (requests.exceptions.ProxyError, _("this computer's proxy does not let it through")),
        (socket.gaierror, _("no such address is known")),
        (NewConnectionError, _("it takes no connection")),
        (requests.exceptions.SSLError, _("https does not work there")),
    ):
        if any(isinstance(cause, kind) for cause in causes):
            return TransientError(reason)
    return TransientError(_("the connection broke off"))
