"""The one HTTP session with the site. It follows no redirect, so the password goes nowhere else."""

import re
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from migrator import __version__
from migrator.certificates import VerifyingAdapter, is_certificate_error
from migrator.config.typed_addresses import is_loopback
from migrator.model import Login
from migrator.site.errors import BlockedError, CertificateError, RedirectedError, SiteError, TransientError
from migrator.text import as_html, from_html
from migrator.web.pace import Pacer
from migrator.web.reply import retry_after

TIMEOUTS = (20, 120)  # to connect and send; to wait while a slow host resizes a picture
_OUT_OF_SPACE_OR_TRAFFIC = (507, 509)
_CALM_REPLIES_FOR_A_WORKER = 50


class Throttle:
    """Lets fewer requests through at once while the site struggles, and more again when it is calm."""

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
        self._session.headers["Cache-Control"] = "no-cache"
        self._session.auth = lambda request: request  # or requests would add a login from .netrc
        for scheme in ("http://", "https://"):
            self._session.mount(scheme, VerifyingAdapter(pool_maxsize=workers + 1))

    def close(self) -> None:
        self._session.close()

    def send(
        self, method: str, url: str, headers: Mapping[str, str] | None = None, **options: Any
    ) -> requests.Response:
        with self.throttle.turn():
            self._pacer.wait(self.stopping)
            try:
                return self._session.request(
                    method, url, headers=headers, timeout=TIMEOUTS, allow_redirects=False, **options
                )
            except requests.RequestException as error:
                raise (CertificateError if is_certificate_error(error) else TransientError)(
                    self.quoted(_cause(error))
                ) from None

    def not_from_wordpress(self, reply: requests.Response) -> SiteError:
        """The error for a reply that is not in the API's own form."""
        status = reply.status_code
        if reply.is_redirect:
            return RedirectedError(
                self.quoted(urljoin(reply.url, reply.headers["Location"]), is_html=False), status
            )
        title = re.search(r"<title[^>]*>(.*?)</title>", reply.text[:20_000], re.S | re.I)
        reason = f"HTTP {status} {self.quoted(title[1] if title else reply.reason or '')}".strip()
        if status in _OUT_OF_SPACE_OR_TRAFFIC or (400 <= status < 500 and status not in (408, 429)):
            return BlockedError(reason, status)
        return TransientError(reason, status, retry_after(reply.headers))

    def quoted(self, text: str, *, is_html: bool = True) -> str:
        """The site's words, made fit for a message: short, plain and without the password."""
        for secret in filter(None, (self.login.token, as_html(self.login.password), self.login.password)):
            text = text.replace(secret, "***")
        return (from_html(re.sub(r"<[^>]*>", " ", text)) if is_html else text)[:200]


def _cause(error: BaseException) -> str:
    while inner := error.__cause__ or error.__context__:
        error = inner
    return str(error) or type(error).__name__
