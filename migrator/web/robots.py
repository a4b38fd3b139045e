"""robots.txt, as RFC 9309 reads it."""

import re
import threading
from urllib.parse import urljoin

from protego import Protego

from migrator.web.address import web_address
from migrator.web.client import WebClient
from migrator.web.errors import (
    DisallowedError,
    FetchError,
    InvalidRedirectError,
    RateLimitedError,
    TooManyRedirectsError,
    status_error,
)

_MAX_BYTES = 512 * 1024  # the RFC asks for at least 500 KiB
_NO_RULES = Protego.parse("")


class Robots:
    """Reads each site's rules once. Safe to share between threads."""

    def __init__(self, client: WebClient) -> None:
        self._client = client
        self._name = _product_token(client.user_agent)
        self._rules: dict[str, Protego | FetchError] = {}
        self._site_locks: dict[str, threading.Lock] = {}

    def require(self, url: str) -> None:
        """Raises FetchError if the rules forbid `url`, or could not be read."""
        url = web_address(url)
        address = urljoin(url, "/robots.txt")
        with self._site_locks.setdefault(address, threading.Lock()):
            rules = self._rules[address] if address in self._rules else self._read(address)
            if not isinstance(rules, RateLimitedError):  # a bar may end
                self._rules[address] = rules
        if isinstance(rules, FetchError):
            raise rules.about(url)
        if not rules.can_fetch(url, self._name):
            raise DisallowedError(url)

    def _read(self, address: str) -> Protego | FetchError:
        try:
            reply = self._client.get(address, max_bytes=_MAX_BYTES)
        except (TooManyRedirectsError, InvalidRedirectError):
            return _NO_RULES
        except FetchError as error:
            return error
        if reply.asks_for_pause:
            return RateLimitedError(address, reply.status)
        if reply.status >= 500:
            return status_error(address, reply.status)
        return Protego.parse(reply.body.decode("utf-8-sig", "replace")) if reply.ok else _NO_RULES


def _product_token(user_agent: str) -> str:
    """The name that rules address: `Name` in `Mozilla/5.0 (compatible; Name/1.0)` and in `Name/1.0`."""
    match = re.search(r"compatible;\s*([\w-]+)", user_agent) or re.search(r"([\w-]+)", user_agent)
    return match[1] if match else "*"
