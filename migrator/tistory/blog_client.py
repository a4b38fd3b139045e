"""Asks the old blog as an anonymous visitor: within its robots.txt, and no more once it has barred us."""

import math
from datetime import UTC, datetime, timedelta

from migrator.web.client import MAX_PAGE_BYTES, WebClient
from migrator.web.errors import (
    BlockedAddressError,
    FetchError,
    FetchTimeoutError,
    NetworkError,
    RateLimitedError,
    ServerError,
    TooManyRedirectsError,
    status_error,
)
from migrator.web.pace import pause
from migrator.web.reply import Reply
from migrator.web.robots import Robots

_SHORT_WAIT_SECONDS = 60
_USUAL_BAR_SECONDS = 3600
_MOST_REFUSALS = 30


class BarredError(Exception):
    """The blog wants no more requests for now, and asking anyway is said to prolong that."""

    def __init__(self, seconds: float) -> None:
        super().__init__(seconds)
        until = datetime.now(UTC) + timedelta(0, _USUAL_BAR_SECONDS if math.isinf(seconds) else seconds)
        self.local_time = f"{until.astimezone():%Y-%m-%d %H:%M}"
        """When it ends."""


class BlogClient:
    def __init__(self, client: WebClient, address: str) -> None:
        self.address = address.rstrip("/")
        self._client = client
        self._robots = Robots(client)
        self._waited_for: set[str] = set()

    def get(self, path: str, max_bytes: int = MAX_PAGE_BYTES) -> Reply:
        """Raises BarredError, or FetchError when there is no answer or the server fails."""
        while True:
            try:
                return self._get(self.address + path, max_bytes)
            except RateLimitedError as refusal:
                self.sit_out_bar(refusal.url, path)

    def is_barred_at(self, url: str) -> bool:
        """Whether `url` is on the blog's host, and that has asked for a pause."""
        hosts = self._client.hosts
        return hosts.key(url) == hosts.key(self.address) and hosts.barred_for(url) > 0

    def sit_out_bar(self, url: str, wanted: str) -> None:
        """Waits for a short bar to end, once for each thing that is wanted. Else raises BarredError."""
        wait = self._client.hosts.barred_for(url)
        if wait > _SHORT_WAIT_SECONDS or wanted in self._waited_for:
            self._client.hosts.bar(url, wait := max(wait, _SHORT_WAIT_SECONDS))
            raise BarredError(wait)
        self._waited_for.add(wanted)
        pause(wait, self._client.cancelled)

    def _get(self, url: str, max_bytes: int) -> Reply:
        sent = {"Referer": f"{self.address}/"}
        reply = self._client.get(url, max_bytes=max_bytes, headers=sent, before_request=self._robots.require)
        if reply.asks_for_pause:
            raise RateLimitedError(reply.url, reply.status)
        if reply.status >= 500:
            raise status_error(url, reply.status)
        return reply


class FailureLimit:
    """Reached after three time-outs, five broken answers or thirty refusals in a row."""

    def __init__(self) -> None:
        self._left = _MOST_REFUSALS

    def reset(self) -> None:
        self._left = _MOST_REFUSALS

    def allows_more_after(self, error: FetchError) -> bool:
        self._left -= _cost(error)
        return self._left > 0


def _cost(error: FetchError) -> int:
    if isinstance(error, FetchTimeoutError):
        return 10
    if isinstance(error, BlockedAddressError | TooManyRedirectsError):
        return 1  # one post's redirect, perhaps to a login page
    return 6 if isinstance(error, ServerError | NetworkError) else 1
