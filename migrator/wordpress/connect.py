"""Opens the site for a run, and says why if it gives out on the way."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property
from threading import Event
from urllib.parse import urlsplit

from migrator.config.settings import Route, Settings
from migrator.config.typed_addresses import is_loopback
from migrator.errors import RunStoppedError
from migrator.i18n import Message
from migrator.model import Login
from migrator.web.pace import Pacer
from migrator.wordpress import diagnosis
from migrator.wordpress.akismet import Akismet
from migrator.wordpress.api import SiteApi
from migrator.wordpress.connection import Connection, Tell, tell_nobody
from migrator.wordpress.discovery import Discovery, discover
from migrator.wordpress.errors import HostClosedError, RejectedError, SiteError, is_firewall
from migrator.wordpress.findings import (
    INSECURE,
    LIMITED_BY_XMLRPC,
    MAY_NOT_PUBLISH,
    TOO_OLD,
    WRONG_PASSWORD,
    Finding,
    SiteNotReadyError,
)
from migrator.wordpress.rest_api import RestApi
from migrator.wordpress.rest_client import RestClient
from migrator.wordpress.retry import FEW_RETRIES, retrying
from migrator.wordpress.site import Site
from migrator.wordpress.xmlrpc_api import XmlRpcApi, XmlRpcClient


class _Routes:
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
            advice = Message("{remedy.try_other_route}", other=other)
            raise SiteNotReadyError([first], "" if first.note.kind is WRONG_PASSWORD else advice)
        second = self._xmlrpc_obstacle or self._by_xmlrpc(retries=0)
        if isinstance(second, Site):
            return replace(second, why_not_rest=first)
        if second.note == first.note:
            raise SiteNotReadyError([Finding(first.note)])
        raise SiteNotReadyError([first, second], Message("{remedy.use_import_files}"))

    def xmlrpc_if_open(self) -> SiteApi | None:
        return None if self._xmlrpc_obstacle else self._xmlrpc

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
        rest = self._discovery.rest if isinstance(self._discovery.rest, RestClient) else None
        xmlrpc = api.client if isinstance(api, XmlRpcApi) else None
        return Site(self._connection, api, account, self._discovery.permalinks, rest=rest, xmlrpc=xmlrpc)

    @cached_property
    def _xmlrpc(self) -> XmlRpcApi:
        client = XmlRpcClient(self._connection, f"{self._discovery.wordpress_url}/xmlrpc.php")
        return XmlRpcApi(client, self._discovery.index, is_surely_wordpress=self._discovery.is_wordpress)

    @cached_property
    def _xmlrpc_obstacle(self) -> Finding | None:
        """One call, never repeated: the user did not ask for XML-RPC, and some hosts ban those who insist."""
        try:
            self._xmlrpc.site_options()
        except SiteError as error:
            return diagnosis.of_failure(self._connection.url, error, Route.XMLRPC)
        return None


def require_safe_address(url: str, settings: Settings) -> None:
    parts = urlsplit(url)
    if parts.scheme == "http" and not (settings.allow_http or is_loopback(parts.hostname or "")):
        raise SiteNotReadyError([Finding(INSECURE(host=parts.netloc))])


@contextmanager
def connect(
    url: str, login: Login, settings: Settings, stopping: Event, tell: Tell = tell_nobody
) -> Iterator[Site]:
    """`tell` may be called from any thread: when the site is slow to answer, or Akismet is paused."""
    pacer = Pacer(settings.rate_limit_per_worker)
    with closing(Connection(url, login, settings.workers, pacer, stopping, tell)) as connection:
        routes = _Routes(connection, _discover(connection))
        site = routes.log_in(settings.to)
        _require_fit(site)
        with closing(Akismet(site, routes.xmlrpc_if_open, tell)) as akismet:
            akismet.resume_after_earlier_run()
            try:
                yield replace(site, api_for_comments=akismet.api_for_comments)
            except SiteError as error:
                raise site_gave_out(error) from None


def find_wordpress(url: str, settings: Settings, stopping: Event, tell: Tell = tell_nobody) -> str:
    """The address of WordPress's own folder, found with no login."""
    require_safe_address(url, settings)
    with closing(Connection(url, Login("", ""), 1, Pacer(None), stopping, tell)) as connection:
        discovery = _discover(connection)
    if isinstance(discovery.rest, SiteError):
        raise SiteNotReadyError([diagnosis.of_missing_rest(discovery, discovery.rest)])
    return discovery.wordpress_url


def site_gave_out(error: SiteError) -> RunStoppedError:
    if isinstance(error, HostClosedError):
        message = Message("{cause} {remedy.then_run_again}", cause=diagnosis.of_closed_host(error))
    elif is_firewall(error):
        message = Message(
            "A firewall has begun to refuse the requests ({reason}). Ask the host to switch ModSecurity "
            "off, or pause your security plugin. {remedy.then_run_again}",
            reason=str(error),
        )
    else:
        message = Message(
            "The site stopped taking requests ({reason}). It may be down, full or over its traffic quota. "
            "Wait until it is back. {remedy.then_run_again}",
            reason=str(error),
        )
    return RunStoppedError(message)


def _discover(connection: Connection) -> Discovery:
    try:
        return discover(connection)
    except SiteError as error:
        raise SiteNotReadyError([diagnosis.of_failure(connection.url, error, Route.REST)]) from None


def _require_fit(site: Site) -> None:
    if not site.account.has_current_blocks:
        raise SiteNotReadyError([Finding(TOO_OLD())])
    if not all(map(site.may, ("edit_posts", "publish_posts", "upload_files"))):
        kind = LIMITED_BY_XMLRPC if site.api.route is Route.XMLRPC else MAY_NOT_PUBLISH
        raise SiteNotReadyError([Finding(kind(user=site.account.name))])
