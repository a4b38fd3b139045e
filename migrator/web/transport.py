"""Puts a guard and a deadline under requests, at the place where a socket is opened."""

import socket
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Self
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from requests.cookies import RequestsCookieJar
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from migrator.certificates import FinalResponse, tls_context
from migrator.config.typed_addresses import DEFAULT_PORTS
from migrator.web.address import host_and_port, is_public
from migrator.web.errors import BlockedAddressError, UnknownHostError

_SECONDS_BEFORE_NEXT_ADDRESS = 3


class Guard:
    """Keeps links in posts, and their redirects, away from the user's own computer and network.

    Each allowed entry is a host (on any port), `host:port`, or an address (on its own port).
    """

    def __init__(self, allowed: Iterable[str]) -> None:
        entries = (urlsplit(entry if "://" in entry else f"//{entry}") for entry in allowed)
        self._allowed = {(entry.hostname, entry.port or DEFAULT_PORTS.get(entry.scheme)) for entry in entries}

    def permits(self, host: str, port: int, address: str) -> bool:
        return is_public(address) or self.allows(host, port)

    def allows(self, host: str, port: int) -> bool:
        """An allowance goes by the name in the link: no other name can borrow it by pointing there too."""
        host = host.strip("[]").rstrip(".").lower()
        return not self._allowed.isdisjoint({(host, None), (host, port)})


class Deadline:
    """On leaving, it shuts the watched sockets down, which ends a thread that still waits on them."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._is_over = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_over = True
            for connection in self._sockets:
                with connection, suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    @property
    def remaining(self) -> float:
        return 0.0 if self._is_over else max(0.0, self._end - time.monotonic())

    def watch(self, connection: socket.socket) -> None:
        with self._lock:
            if self._is_over:
                raise TimeoutError
            self._sockets.append(connection.dup())  # TLS takes the original's descriptor away


class Dialer:
    """Looks a name up once and connects to the very address that the guard saw."""

    def __init__(self, guard: Guard, deadline: Deadline) -> None:
        self._guard = guard
        self._deadline = deadline

    def connect(self, host: str, port: int) -> socket.socket:
        found = self._look_up(host, port)
        permitted = [(family, at) for family, *_, at in found if self._guard.permits(host, port, at[0])]
        if not permitted:
            raise BlockedAddressError(host)
        *others, last = permitted
        for family, address in others:
            seconds = min(self._deadline.remaining, _SECONDS_BEFORE_NEXT_ADDRESS)
            with suppress(OSError):
                return self._open(family, address, seconds)
        return self._open(*last, self._deadline.remaining)

    def _look_up(self, host: str, port: int) -> list[Any]:
        try:
            return socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise UnknownHostError(host) from error

    def _open(self, family: int, address: Any, seconds: float) -> socket.socket:
        connection = socket.socket(family, socket.SOCK_STREAM)
        try:
            connection.settimeout(seconds)
            connection.connect(address)
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            connection.settimeout(self._deadline.remaining)
            self._deadline.watch(connection)
        except BaseException:
            connection.close()
            raise
        return connection


class _Connection(HTTPConnection):
    response_class = FinalResponse

    def __init__(self, *args: Any, dialer: Dialer, **options: Any) -> None:
        super().__init__(*args, **options)
        self._dialer = dialer

    def _new_conn(self) -> socket.socket:
        return self._dialer.connect(self.host, self.port)


class _TlsConnection(_Connection, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Connection


class _TlsPool(HTTPSConnectionPool):
    ConnectionCls = _TlsConnection


class _Adapter(HTTPAdapter):
    def __init__(self, dialer: Dialer) -> None:
        super().__init__()
        self._dialer = dialer

    def get_connection_with_tls_context(self, request: Any, *_: Any, **__: Any) -> HTTPConnectionPool:
        host, port = host_and_port(request.url)
        if not request.url.startswith("https:"):
            return _Pool(host, port, dialer=self._dialer)
        return _TlsPool(host, port, dialer=self._dialer, ssl_context=tls_context())

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """Left to the TLS context, which requires a valid certificate for the host's name."""


class OneRequest(requests.Session):
    """A session for a single request, with no proxy, `.netrc` or redirect of its own."""

    def __init__(self, dialer: Dialer, cookies: RequestsCookieJar) -> None:
        super().__init__()
        self.trust_env = False  # behind a proxy the guard would see only the proxy
        self.cookies = cookies
        for scheme in ("http://", "https://"):
            self.mount(scheme, _Adapter(dialer))

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Even when told not to follow a redirect, requests would read its body without any limit."""
