"""Opens the site for a run, and says why if it gives out on the way."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from threading import Event
from urllib.parse import urlsplit

from migrator.config.settings import Route, Settings
from migrator.config.typed_addresses import is_loopback
from migrator.errors import RunStoppedError
from migrator.i18n import _, note_text
from migrator.model import Login
from migrator.site import diagnosis
from migrator.site.connection import Connection
from migrator.site.discovery import Discovery, discover
from migrator.site.errors import HostClosedError, SiteError, is_firewall
from migrator.site.findings import (
    INSECURE,
    LIMITED_BY_XMLRPC,
    MAY_NOT_PUBLISH,
    TOO_OLD,
    Finding,
    SiteNotReadyError,
)
from migrator.site.routes import Routes
from migrator.site.site import Site
from migrator.web.pace import Pacer


def require_safe_address(url: str, settings: Settings) -> None:
    parts = urlsplit(url)
    if parts.scheme == "http" and not (settings.allow_http or is_loopback(parts.hostname or "")):
        raise SiteNotReadyError([Finding(INSECURE(host=parts.netloc))])


@contextmanager
def connect(url: str, login: Login, settings: Settings, stopping: Event) -> Iterator[Site]:
    with closing(_connection(url, login, settings, stopping)) as connection:
        site = Routes(connection, _discover(connection)).log_in(settings.to)
        _require_fit(site)
        try:
            yield site
        except SiteError as error:
            raise site_gave_out(error) from None


def find_wordpress(url: str, settings: Settings, stopping: Event) -> str:
    """The address of WordPress's own folder, found with no login."""
    require_safe_address(url, settings)
    with closing(_connection(url, Login("", ""), settings, stopping)) as connection:
        discovery = _discover(connection)
    if isinstance(discovery.rest, SiteError):
        raise SiteNotReadyError([diagnosis.of_missing_rest(discovery, discovery.rest)])
    return discovery.wordpress_url


def site_gave_out(error: SiteError) -> RunStoppedError:
    if isinstance(error, HostClosedError):
        message = _("{cause} Then run the same command again; it goes on from here.")
        return RunStoppedError(message.format(cause=note_text(diagnosis.of_closed_host(error))))
    if is_firewall(error):
        message = _(
            "A firewall has begun to refuse the requests ({reason}). Ask the host to switch ModSecurity "
            "off, or pause your security plugin, then run the same command again; it goes on from here."
        )
    else:
        message = _(
            "The site stopped taking requests ({reason}). It may be down, full or over its traffic quota. "
            "When it is back, run the same command again; it goes on from here."
        )
    return RunStoppedError(message.format(reason=error))


def _connection(url: str, login: Login, settings: Settings, stopping: Event) -> Connection:
    return Connection(url, login, settings.workers, Pacer(settings.rate_limit_per_worker), stopping)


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
