"""One policy for each host, whoever asks: one request at a time, at its pace, and none while it bars us."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from migrator.config.typed_addresses import is_loopback
from migrator.web.errors import RateLimitedError
from migrator.web.pace import pause
from migrator.web.reply import Reply, retry_after
from processors.dom import urls

_TISTORY = "tistory.com"
_TISTORY_PAUSE_SECONDS = 0.5


@dataclass
class _Host:
    lock: threading.Lock = field(default_factory=threading.Lock)
    next_turn: float = 0.0
    barred_until: float = 0.0


class HostPolicy:
    """All Tistory blogs are one host, the old blog too: a visitor who hurries is barred from all at once."""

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
                raise RateLimitedError(address)
            pause(host.next_turn - time.monotonic(), cancelled)
            try:
                yield
            finally:
                host.next_turn = time.monotonic() + self._pause_after(address)

    def heed(self, reply: Reply) -> None:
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
