"""Keeps the password from Akismet, which sends its service the headers of each REST request for a comment.

An Administrator pauses the plugin for the run. A draft pattern on the site records that, so that the next
command switches it on again even if this one is killed. Anybody else makes comments by XML-RPC.
"""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from msgspec import Struct

from migrator.config.settings import Route
from migrator.i18n import Message, _
from migrator.wordpress.api import SiteApi
from migrator.wordpress.connection import Tell
from migrator.wordpress.errors import REFUSALS, RejectedError, SiteError, require_confirmation
from migrator.wordpress.rest_client import Body, Deleted, Identified, RestClient
from migrator.wordpress.retry import FEW_RETRIES, retrying
from migrator.wordpress.site import Site

_PLUGIN, _PATTERNS = "/wp/v2/plugins/akismet/akismet", "/wp/v2/blocks"
_RECORD_SLUG = "tistory2wp-paused-akismet"


class _Plugin(Struct):
    status: str


class Akismet:
    def __init__(self, site: Site, xmlrpc: Callable[[], SiteApi | None], tell: Tell) -> None:
        """`xmlrpc` gives that route, unless it is closed."""
        self._site, self._xmlrpc, self._tell = site, xmlrpc, tell
        self._lock = threading.Lock()
        self._is_harmless: bool | None = None
        self._paused_by: RestClient | None = None

    def api_for_comments(self) -> SiteApi:
        if self._site.api.route is Route.XMLRPC or not self._site.rest:  # whose password is in no header
            return self._site.api
        with self._lock:
            if self._is_harmless is None:
                self._is_harmless = self._pause(self._site.rest)
            if api := self._site.api if self._is_harmless else self._xmlrpc():
                return api
        reason = _(
            "Akismet would pass your password on with it; deactivate Akismet until the move is done, or use "
            "an Administrator, for whom that is done automatically"
        )
        raise RejectedError(reason, 403, "akismet")

    def resume_after_earlier_run(self) -> None:
        if (rest := self._site.rest_if_open) and self._site.may("activate_plugins"):
            with suppress(SiteError):
                if _records(rest):
                    self._resume(rest)

    def close(self) -> None:
        """Resumes the plugin, also where the run was cancelled."""
        with self._lock:
            self._is_harmless = False
            if rest := self._paused_by:
                self._resume(RestClient(rest.connection.uncancelled(), rest.root))

    def _pause(self, rest: RestClient) -> bool:
        """Whether Akismet is off afterwards."""
        is_off = "akismet/v1" not in self._site.account.namespaces
        with suppress(*REFUSALS):
            if self._site.may("activate_plugins"):
                status = retrying(rest.connection, partial(rest.read, _PLUGIN, _Plugin)).status
                is_off = is_off and status == "inactive"
                if status == "active":  # and not "network-active", which would affect other sites
                    title = _("Akismet is paused by tistory2wp, whose next command activates it again")
                    record = Body.of_json({"title": title, "slug": _RECORD_SLUG, "status": "draft"})
                    self._paused_by = rest
                    retrying(rest.connection, partial(rest.write, _PATTERNS, Identified, record))
                    _set_status(rest, "inactive")
                    self._tell(Message("Akismet is paused for this run: it would pass your password on."))
                    return True
        return is_off

    def _resume(self, rest: RestClient) -> None:
        try:
            _set_status(rest, "active")
        except SiteError as error:
            if error.status != 404:  # she may have deleted it meanwhile
                self._tell(Message("Akismet may still be paused. Activate it under Plugins."))
                return
        with suppress(SiteError):
            for record in _records(rest):
                rest.delete(f"{_PATTERNS}/{record.id}", Deleted, force=True)


def _records(rest: RestClient) -> list[Identified]:
    ask = partial(rest.read_list, _PATTERNS, Identified, 1, slug=_RECORD_SLUG, status="draft")
    return retrying(rest.connection, ask, retries=FEW_RETRIES)[0]


def _set_status(rest: RestClient, status: str) -> None:
    send = partial(rest.write, _PLUGIN, _Plugin, Body.of_json({"status": status}))
    require_confirmation(retrying(rest.connection, send).status == status)
