"""Logs in by REST or by XML-RPC."""

from dataclasses import replace
from functools import cached_property

from migrator.config.settings import Route
from migrator.i18n import _
from migrator.site import diagnosis
from migrator.site.api import SiteApi
from migrator.site.connection import Connection
from migrator.site.discovery import Discovery
from migrator.site.errors import RejectedError, SiteError
from migrator.site.findings import WRONG_PASSWORD, Finding, SiteNotReadyError
from migrator.site.rest.rest_api import RestApi
from migrator.site.retry import FEW_RETRIES, retrying
from migrator.site.site import Site
from migrator.site.xmlrpc.xmlrpc_api import XmlRpcApi
from migrator.site.xmlrpc.xmlrpc_client import XmlRpcClient


class Routes:
    def __init__(self, connection: Connection, discovery: Discovery) -> None:
        self._connection = connection
        self._discovery = discovery

    def log_in(self, route: Route | None) -> Site:
        """Without a route, REST is tried and then XML-RPC."""
        first = self._by_xmlrpc(FEW_RETRIES) if route is Route.XMLRPC else self._by_rest()
        if isinstance(first, Site):
            return first
        if not first.route:
            raise SiteNotReadyError([first])
        if route is first.route:
            other = Route.XMLRPC if route is Route.REST else Route.REST
            advice = (
                "" if first.note.kind is WRONG_PASSWORD else _("Or try --to {other}.").format(other=other)
            )
            raise SiteNotReadyError([first], advice)
        second = self._xmlrpc_obstacle or self._by_xmlrpc(retries=0)
        if isinstance(second, Site):
            return replace(second, why_not_rest=first)
        if second.note == first.note:
            raise SiteNotReadyError([Finding(first.note)])
        raise SiteNotReadyError([first, second], _("--to wxr works without either."))

    def _by_rest(self) -> Site | Finding:
        connection, discovery = self._connection, self._discovery
        if isinstance(discovery.rest, SiteError):
            return diagnosis.of_missing_rest(discovery, discovery.rest)
        try:
            return self._open(RestApi(discovery.rest, discovery.index), FEW_RETRIES)
        except RejectedError as error:
            password = connection.login.password
            note = diagnosis.of_rest_login(error, discovery, password, lambda: self._xmlrpc_obstacle)
            return Finding(note, Route.REST)
        except SiteError as error:
            return diagnosis.of_failure(connection.url, error, Route.REST)

    def _by_xmlrpc(self, retries: int) -> Site | Finding:
        try:
            return self._open(self._xmlrpc, retries)
        except SiteError as error:
            return diagnosis.of_failure(self._connection.url, error, Route.XMLRPC)

    def _open(self, api: SiteApi, retries: int) -> Site:
        account = retrying(self._connection, api.account, retries=retries)
        return Site(self._connection, api, account, self._discovery.permalinks)

    @cached_property
    def _xmlrpc(self) -> XmlRpcApi:
        client = XmlRpcClient(self._connection, f"{self._discovery.wordpress_url}/xmlrpc.php")
        return XmlRpcApi(client, is_surely_wordpress=self._discovery.is_wordpress)

    @cached_property
    def _xmlrpc_obstacle(self) -> Finding | None:
        """One call, never repeated: the user did not ask for XML-RPC, and some hosts ban those who insist."""
        try:
            self._xmlrpc.site_options()
        except SiteError as error:
            return diagnosis.of_failure(self._connection.url, error, Route.XMLRPC)
        return None
