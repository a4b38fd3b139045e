"""An anonymous visitor with manners: one request at a time, paced, within robots.txt, gone at a 429."""

import time
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from urllib.parse import urlsplit

from migrator.config.typed_addresses import is_loopback
from migrator.web.client import MAX_PAGE_BYTES, WebClient
from migrator.web.errors import status_error
from migrator.web.reply import Reply
from migrator.web.robots import Robots

DEFAULT_PAUSE_SECONDS = 0.5
_SHORT_WAIT = timedelta(seconds=60)
_USUAL_BAR = timedelta(hours=1)
_LONGEST_BAR = timedelta(days=7)


class BarredError(Exception):
    """The blog wants no more requests for now, and asking anyway is said to prolong that."""

    def __init__(self, wait: timedelta | None) -> None:
        super().__init__(wait)
        self.wait = wait
        self.until = datetime.now(UTC) + (_USUAL_BAR if wait is None else max(wait, _SHORT_WAIT))


class Visitor:
    def __init__(self, client: WebClient, address: str, pause: float | None) -> None:
        self._client = client
        self._address = address.rstrip("/")
        self._pause = _default_pause(address) if pause is None else pause
        self._next_turn = 0.0
        self._waited_for: set[str] = set()
        self._robots = Robots(client, self._wait_turn, _heed_bar)

    def get(self, path: str, max_bytes: int = MAX_PAGE_BYTES) -> Reply:
        """Raises FetchError when there is no answer or the server fails, and BarredError."""
        url = self._address + path
        while True:
            try:
                return self._get(url, max_bytes)
            except _TooManyRequestsError as refusal:
                wait = _retry_after(refusal.reply)
                if wait is None or wait > _SHORT_WAIT or refusal.reply.url in self._waited_for:
                    raise BarredError(wait) from None
                self._waited_for.add(refusal.reply.url)
                time.sleep(wait.total_seconds())

    def _get(self, url: str, max_bytes: int) -> Reply:
        headers = {"Referer": f"{self._address}/"}
        try:
            reply = self._client.get(url, max_bytes=max_bytes, headers=headers, before_request=self._prepare)
        finally:
            self._next_turn = time.monotonic() + self._pause
        _heed_bar(reply)
        if reply.status >= 500:
            raise status_error(url, reply.status)
        return reply

    def _prepare(self, url: str) -> None:
        self._robots.require(url)
        self._wait_turn(url)

    def _wait_turn(self, _url: str) -> None:
        time.sleep(max(0.0, self._next_turn - time.monotonic()))
        self._next_turn = time.monotonic() + self._pause


class _TooManyRequestsError(Exception):
    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.url)
        self.reply = reply


def _heed_bar(reply: Reply) -> None:
    says_so = not reply.ok and "과도한 접근 요청".encode() in reply.body
    if reply.status == 429 or says_so:
        raise _TooManyRequestsError(reply)


def _retry_after(reply: Reply) -> timedelta | None:
    value = reply.headers.get("Retry-After", "").strip()
    try:
        is_seconds = value.isdecimal()
        wait = (
            timedelta(seconds=int(value)) if is_seconds else parsedate_to_datetime(value) - datetime.now(UTC)
        )
    except (ValueError, TypeError, OverflowError):
        return None
    return min(max(wait, timedelta()), _LONGEST_BAR)


def _default_pause(address: str) -> float:
    return 0.0 if is_loopback(urlsplit(address).hostname or "") else DEFAULT_PAUSE_SECONDS
