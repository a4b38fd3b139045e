"""The one client for the open web: guarded, with a deadline and a size cap, and never retrying."""

import copy
import io
import math
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import IO, Self

import requests
import urllib3
from requests.cookies import RequestsCookieJar

from migrator.config.settings import Settings
from migrator.config.typed_addresses import is_loopback
from migrator.web import errors
from migrator.web.address import web_address
from migrator.web.pace import Pacer, in_background, pause, result_of
from migrator.web.reply import Reply, retry_after
from migrator.web.transport import Deadline, Dialer, Guard, OneRequest
from processors.dom import urls

MAX_PAGE_BYTES = 2 * 2**20

_CHUNK_BYTES = 2**16
_TISTORY = "tistory.com"
_TISTORY_PAUSE_SECONDS = 0.5
_HEADERS = {
    "Accept": "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
    "Accept-Language": "ko-KR,ko;q=0.9,en;q=0.8",
    "Connection": "close",
}

BeforeRequest = Callable[[str], None]
Onward = Callable[[Reply], str]
_ReadBody = Callable[[Reply, Iterator[bytes]], Reply]


@dataclass
class _Host:
    lock: threading.Lock = field(default_factory=threading.Lock)
    next_turn: float = 0.0
    barred_until: float = 0.0


class HostPolicy:
    """For each host, whoever asks: one request at a time, at its pace, and none while it bars us.

    All Tistory blogs are one host, the old blog too: a visitor who hurries is barred from all at once.
    """

    def __init__(self, old_blog: str = "", tistory_pause: float | None = None) -> None:
        self._old_blog = urls.split(old_blog).netloc
        self._tistory_pause = tistory_pause
        self._hosts: dict[str, _Host] = {}

    def key(self, address: str) -> str:
        name = urls.split(address).netloc.lower()
        is_blog = name.endswith(f".{_TISTORY}") and not name.endswith(f".uf.{_TISTORY}")  # uf: file servers
        return _TISTORY if is_blog or name == self._old_blog else name

    @contextmanager
    def turn(self, address: str, cancelled: threading.Event) -> Iterator[None]:
        host = self._host(address)
        with host.lock:
            if self.barred_for(address):
                raise errors.RateLimitedError(address)
            pause(host.next_turn - time.monotonic(), cancelled)
            try:
                yield
            finally:
                host.next_turn = time.monotonic() + self._pause_after(address)

    def bar_if_asked(self, reply: Reply) -> None:
        """A host that does not say for how long is left alone for the rest of the run."""
        if reply.asks_for_pause:
            self.bar(reply.url, retry_after(reply.headers, otherwise=math.inf))

    def bar(self, address: str, seconds: float) -> None:
        self._host(address).barred_until = time.monotonic() + seconds

    def barred_for(self, address: str) -> float:
        return max(0.0, self._host(address).barred_until - time.monotonic())

    def _host(self, address: str) -> _Host:
        return self._hosts.setdefault(self.key(address), _Host())

    def _pause_after(self, address: str) -> float:
        usual = 0.0 if is_loopback(urls.split(address).hostname or "") else _TISTORY_PAUSE_SECONDS
        chosen = usual if self._tistory_pause is None else self._tistory_pause
        return chosen if self.key(address) == _TISTORY else 0.0


class WebClient:
    """Any status is a reply; FetchError means that there was none. Safe to share between threads.

    `before_request` is given the address of each request, redirects included, and may raise to stop it.
    Neither it nor waiting for a turn counts against the time-out. Setting `cancelled` ends every wait.
    """

    def __init__(
        self,
        *,
        allowed_hosts: Iterable[str] = (),
        timeout: float = Settings.fetch_timeout_seconds,
        max_redirects: int = Settings.max_redirects,
        user_agent: str = Settings.user_agent,
        pacer: Pacer | None = None,
        hosts: HostPolicy | None = None,
        cancelled: threading.Event | None = None,
    ) -> None:
        self.user_agent = user_agent
        self.guard = Guard(allowed_hosts)
        self.timeout = timeout
        self.hosts = hosts or HostPolicy()
        self.cancelled = cancelled or threading.Event()
        self._max_redirects = max_redirects
        self._pacer = pacer or Pacer(None)

    @classmethod
    def from_settings(cls, settings: Settings, cancelled: threading.Event | None = None) -> Self:
        return cls(
            allowed_hosts=(*settings.allow_hosts, *filter(None, (settings.site, *settings.blog[:1]))),
            timeout=settings.fetch_timeout_seconds,
            max_redirects=settings.max_redirects,
            user_agent=settings.user_agent,
            pacer=Pacer(settings.rate_limit_per_worker),
            hosts=HostPolicy(next(iter(settings.blog), ""), settings.old_blog_pause_seconds),
            cancelled=cancelled,
        )

    def without_host_limits(self) -> Self:
        """For a page that a person asks for: it waits behind no other request, and leaves no bar behind."""
        client = copy.copy(self)
        client.hosts = HostPolicy()
        return client

    def get(
        self,
        url: str,
        *,
        max_bytes: int = MAX_PAGE_BYTES,
        headers: Mapping[str, str] | None = None,
        before_request: BeforeRequest | None = None,
        only_pages: bool = False,
        onward: Onward | None = None,
    ) -> Reply:
        """With `only_pages`, the body of an error or of a file that is not HTML is left unread.

        `onward` may name the address that a reply forwards to, which is then followed like a redirect.
        """

        def read(reply: Reply, chunks: Iterator[bytes]) -> Reply:
            if only_pages and not reply.may_be_page:
                return reply
            body = io.BytesIO()
            truncated = _copy(chunks, body, max_bytes)
            return replace(reply, body=body.getvalue(), truncated=truncated)

        return self._follow(url, read, self.timeout, headers, before_request, onward)

    def download(
        self,
        url: str,
        target: IO[bytes],
        *,
        max_bytes: int,
        timeout: float,
        headers: Mapping[str, str] | None = None,
        before_request: BeforeRequest | None = None,
    ) -> Reply:
        """Writes the body of a success to `target`. If the reply is `truncated`, that is not all of it."""

        def read(reply: Reply, chunks: Iterator[bytes]) -> Reply:
            if not reply.ok:
                return reply
            length = reply.headers.get("Content-Length", "")
            is_too_long = length.isdecimal() and float(length) > max_bytes
            return replace(reply, truncated=is_too_long or _copy(chunks, target, max_bytes))

        return self._follow(url, read, timeout, headers, before_request, None)

    def _follow(
        self,
        url: str,
        read: _ReadBody,
        seconds: float,
        headers: Mapping[str, str] | None,
        before_request: BeforeRequest | None,
        onward: Onward | None,
    ) -> Reply:
        asked = address = web_address(url)
        sent = {"User-Agent": self.user_agent, **_HEADERS, **(headers or {})}
        cookies = RequestsCookieJar()  # some sites redirect for ever unless their cookie comes back

        def exchange(address: str, deadline: Deadline) -> Reply:
            with (
                OneRequest(Dialer(self.guard, deadline), cookies) as session,
                session.get(address, headers=sent, stream=True) as response,
            ):
                reply = Reply(address, response.status_code, response.headers)
                self.hosts.bar_if_asked(reply)
                return reply if reply.is_redirect else read(reply, response.iter_content(_CHUNK_BYTES))

        for _ in range(self._max_redirects + 1):
            if before_request:
                before_request(address)
            self._pacer.wait(self.cancelled)
            with (
                self.hosts.turn(address, self.cancelled),
                Deadline(seconds) as deadline,
                _failures_of(asked, deadline),
            ):
                # In a thread of its own, since nothing can interrupt a name look-up or a connect.
                reply = result_of(
                    in_background(partial(exchange, address, deadline)), self.cancelled, seconds
                )
                self.hosts.bar_if_asked(reply)  # Tistory may announce a bar in the page alone
                seconds = deadline.remaining
            address = _redirect_target(reply) if reply.is_redirect else onward(reply) if onward else ""
            if not address:
                return reply
        raise errors.TooManyRedirectsError(asked, reply.status)


@contextmanager
def _failures_of(url: str, deadline: Deadline) -> Iterator[None]:
    """Other errors, such as a full disk under a download, pass as they are."""
    try:
        yield
    except errors.FetchError as error:
        raise type(error)(url, error.status_code) from error.__cause__
    except (requests.RequestException, urllib3.exceptions.HTTPError, TimeoutError) as error:
        if not deadline.remaining or isinstance(error, requests.Timeout | TimeoutError):
            raise errors.FetchTimeoutError(url) from error
        if isinstance(error, requests.exceptions.InvalidURL):
            raise errors.InvalidAddressError(url) from error
        is_tls = isinstance(error, requests.exceptions.SSLError)
        raise (errors.TlsError if is_tls else errors.NetworkError)(url) from error


def _redirect_target(reply: Reply) -> str:
    try:
        return web_address(reply.address_in("Location"), reply.url)
    except errors.InvalidAddressError as error:
        raise errors.InvalidRedirectError(reply.url, reply.status) from error


def _copy(chunks: Iterator[bytes], target: IO[bytes], max_bytes: int) -> bool:
    """True if there was more than `max_bytes`."""
    room = max_bytes
    for chunk in chunks:
        target.write(chunk[:room])
        room -= len(chunk)
        if room < 0:
            return True
    return False
