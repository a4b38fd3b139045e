"""The line between a run and the site in memory, and what can go wrong on it."""

import threading
from collections.abc import Callable
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace

from migrator.wordpress.connection import Throttle
from migrator.wordpress.errors import BlockedError, SiteError, TransientError
from migrator.wordpress.site import Site
from tests.support.memory_site import URL

MISHAPS = (
    "lost",
    "reply lost",
    "late",
    "after the run",
    "killed before",
    "killed after",
    "challenged",
    "refused",
)
CRAWLING = "crawling"
"""Each write times out at first, and arrives after the run."""
_WRITES = ("create_", "update_", "trash_", "delete_", "upload", "complete_")


class Killed(BaseException):
    """The process is gone: nothing is caught, and no request follows."""


@dataclass
class Line:
    """A `SiteApi` at which `mishap` befalls the write that `victim` names, counting those of that kind."""

    api: object
    mishap: str | None = None
    victim: tuple[str, int] = ("", 0)
    is_cached: bool = False
    """Lists are answered as they were on the empty site."""
    writes: list[str] = field(default_factory=list)
    after_a_write: Callable[[], None] = lambda: None
    _in_flight: list = field(default_factory=list)
    _has_struck: bool = False

    def __getattr__(self, name):
        found = getattr(self.api, name)
        return partial(self._call, name, found) if callable(found) else found

    @contextmanager
    def connect(self, url, login, settings, stopping, tell=None):
        connection = SimpleNamespace(url=URL, throttle=Throttle(1), stopping=stopping, send=self._head)
        try:
            yield Site(connection, self, self.api.account())
        finally:
            self._let_late_requests_arrive()

    def _call(self, name, method, *arguments, **named):
        request = partial(method, *arguments, **named)
        if self._has_struck and self.mishap.startswith("killed"):
            raise Killed
        if self.is_cached and name in ("list_posts", "list_media"):
            return [], False
        if not name.startswith(_WRITES):
            return request()
        self.writes.append(name)
        if self._has_struck and self.mishap == "challenged":
            raise TransientError("a page that is not WordPress's", 200)
        kind, index = self.victim
        if self.mishap == CRAWLING:
            if not any((it.func, it.args) == (method, arguments) for it in self._in_flight):
                self._in_flight.append(request)
                raise TransientError("timed out")
        elif self.mishap and not self._has_struck and sum(it.startswith(kind) for it in self.writes) > index:
            self._strike(request)
        try:
            return request()
        finally:
            self.after_a_write()
            if self.mishap == "late":
                self._let_late_requests_arrive()

    def _strike(self, request):
        self._has_struck = True
        if self.mishap in ("late", "after the run", "reply lost", "killed after"):
            self._in_flight.append(request)
        if self.mishap in ("reply lost", "killed after"):
            self._let_late_requests_arrive()
        if self.mishap == "refused":
            raise BlockedError("a firewall minds it", 403)
        raise Killed if self.mishap.startswith("killed") else TransientError("timed out")

    def _let_late_requests_arrive(self):
        while self._in_flight:
            with suppress(SiteError):
                self._in_flight.pop()()

    def _head(self, method, url):
        is_served = any(item.url == url for item in self.api.db.media.values())
        return SimpleNamespace(status_code=200 if is_served else 404, is_redirect=False, headers={})


class QuietFrontEnd:
    verbose = False

    def __init__(self):
        self.stopping = threading.Event()

    @contextmanager
    def progress(self, label):
        yield lambda done, total: None

    def tell(self, news, *, is_warning=False):
        pass

    def confirm(self, question):
        return True

    def login(self, user):
        return None
