"""Logs in to the site, or says in plain words what stands in the way."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from threading import Event
from typing import TypeVar
from urllib.parse import urlsplit

from migrator.config.settings import Route, Settings
from migrator.config.typed_addresses import is_loopback, site_address
from migrator.errors import RunStoppedError, UserError
from migrator.i18n import _
from migrator.model import Login
from migrator.site.connection import Connection
from migrator.site.errors import CertificateError, RedirectedError, RejectedError, SiteError
from migrator.site.rest import RestApi
from migrator.site.retry import retrying
from migrator.site.site import Site
from migrator.web.pace import Pacer

T = TypeVar("T")

_APPLICATION_PASSWORD = re.compile(r"[A-Za-z0-9]{24}")
_WRONG_LOGIN = ("incorrect_password", "invalid_username", "invalid_email")


class RouteClosedError(UserError):
    """This route does not work; the other one may."""


def require_safe_address(url: str, settings: Settings) -> None:
    parts = urlsplit(url)
    if parts.scheme == "http" and not (settings.allow_http or is_loopback(parts.hostname or "")):
        message = _(
            "Over http anyone on the way can read your password. Use https://{host}, or, if the site has no "
            "https, set allow_http = true in tistory2wp.toml."
        )
        raise UserError(message.format(host=parts.netloc))


@contextmanager
def connect(url: str, login: Login, settings: Settings, stopping: Event) -> Iterator[Site]:
    """Without a route in the settings, REST is tried and then XML-RPC."""
    pacer = Pacer(settings.rate_limit_per_worker)
    with closing(Connection(url, login, settings.workers, pacer, stopping)) as connection:
        site = _by_either_route(connection, settings.to)
        _require_fit(site)
        try:
            yield site
        except SiteError as error:
            raise site_gave_out(error) from None


def site_gave_out(error: SiteError) -> RunStoppedError:
    message = _(
        "The site stopped taking requests ({reason}). It may be down, full or over its traffic quota. "
        "When it is back, run the same command again; it goes on from here."
    )
    return RunStoppedError(message.format(reason=error))


def _by_either_route(connection: Connection, route: Route | None) -> Site:
    if route in (Route.REST, Route.XMLRPC):
        try:
            return _by_rest(connection) if route is Route.REST else _by_xmlrpc(connection)
        except RouteClosedError as error:
            other = Route.XMLRPC if route is Route.REST else Route.REST
            raise UserError(f"{error} {_('Or try --to {other}.').format(other=other)}") from None
    try:
        return _by_rest(connection)
    except RouteClosedError as rest_error:
        try:
            return _by_xmlrpc(connection)
        except UserError as xmlrpc_error:
            last = _("--to wxr works without either.")
            raise UserError(f"REST: {rest_error}\nXML-RPC: {xmlrpc_error}\n{last}") from None


def _briefly(connection: Connection, action: Callable[[], T]) -> T:
    return retrying(connection, action, retries=3)


def _by_rest(connection: Connection) -> Site:
    api, takes_passwords = _find_rest(connection)
    try:
        return Site(connection, api, _briefly(connection, api.account))
    except RejectedError as error:
        raise RouteClosedError(_why_rest_refuses(connection, error, takes_passwords)) from None
    except SiteError as error:
        raise _unreachable(connection.url, error, "REST") from None


def _find_rest(connection: Connection) -> tuple[RestApi, bool]:
    """Asks without the password, which goes only to what has proved to be WordPress."""
    try:
        return _ask_index(connection, pretty=False)
    except SiteError as error:
        if error.status:
            with suppress(SiteError):
                return _ask_index(connection, pretty=True)
        raise _unreachable(connection.url, error, "REST") from None


def _ask_index(connection: Connection, *, pretty: bool) -> tuple[RestApi, bool]:
    api = RestApi(connection, pretty=pretty)
    try:
        index = _briefly(connection, partial(api.index, signed=False))
    except RejectedError:
        return api, True  # a plugin may keep REST for those who are logged in
    if "namespaces" not in index:
        raise SiteError("HTTP 200", 200)
    return api, "application-passwords" in index.get("authentication", ())


def _why_rest_refuses(connection: Connection, error: RejectedError, takes_passwords: bool) -> str:
    if not takes_passwords or error.code.startswith("application_passwords_disabled"):
        return _(
            "The site offers no application passwords: WordPress allows them only over https, and security "
            "plugins can switch them off. Turn them on, or use XML-RPC with your login password."
        )
    if error.code not in (*_WRONG_LOGIN, "rest_not_logged_in"):
        return _("REST is switched off on this site ({reason}); allow it in your security plugin.").format(
            reason=error
        )
    if not _APPLICATION_PASSWORD.fullmatch(connection.login.password.replace(" ", "")):
        return _(
            "That password is wrong for REST, which needs an application password, not your login password; "
            "make one in WordPress under Users > Profile."
        )
    # WordPress answers a wrong password and a missing header alike. XML-RPC needs no header.
    try:
        _by_xmlrpc(connection)
    except RouteClosedError:
        return _(
            "Either the user name or password is wrong, or your host strips the Authorization header. Make "
            "a new application password; if that fails too, ask the host to pass the header on."
        )
    return _(
        "Your password is right, but the host strips the Authorization header that carries it; save "
        "Settings > Permalinks once, or ask the host to pass the header on."
    )


def _by_xmlrpc(connection: Connection) -> Site:
    from migrator.site.xmlrpc import XmlRpcApi

    try:
        api = _briefly(connection, partial(XmlRpcApi, connection))
        return Site(connection, api, _briefly(connection, api.account))
    except RejectedError as error:
        if error.code == "403":
            raise UserError(_("The user name or password is wrong; check them and try again.")) from None
        message = _("XML-RPC is switched off on this site ({reason}); allow it in your security plugin.")
        raise RouteClosedError(message.format(reason=error)) from None
    except SiteError as error:
        raise _unreachable(connection.url, error, "XML-RPC") from None


def _unreachable(url: str, error: SiteError, api: str) -> UserError:
    values = {"url": url, "reason": error, "api": api}
    if isinstance(error, CertificateError):
        message = _(
            "The https certificate of {url} is not valid ({reason}); ask your host to renew or install it."
        )
        return UserError(message.format(**values))
    if isinstance(error, RedirectedError) and (new := _redirected_site(error.location)) not in (None, url):
        return UserError(
            _("{url} redirects to {new}; if that is your site, use --site {new}").format(url=url, new=new)
        )
    if error.status is None:
        return UserError(
            _("{url} cannot be reached ({reason}); check the address and your connection.").format(**values)
        )
    if error.status in (200, 404):
        message = _(
            "No WordPress answers {api} at {url} ({reason}). Check the address, with its folder if it has "
            "one; if it is right, {api} is switched off or hidden behind a firewall page."
        )
    elif error.status >= 500 or error.status == 429:
        message = _("{url} is down or overloaded ({reason}); try again later.")
    else:
        message = _(
            "A firewall or the host answers {api} in WordPress's place ({reason}); "
            "ask the host to allow it, or pause your security plugin."
        )
    return RouteClosedError(message.format(**values))


def _redirected_site(location: str) -> str | None:
    """The site that a redirect leads to, unless it leads to some page of one."""
    parts = urlsplit(location)
    if re.search(r"(/|^|xmlrpc\.php|wp-json/?)$", parts.path):
        with suppress(UserError):
            return site_address(f"{parts.scheme}://{parts.netloc}{parts.path}")
    return None


def _require_fit(site: Site) -> None:
    if not site.account.has_current_blocks:
        raise UserError(
            _("This WordPress is too old for the blocks in your posts; update it to 6.3 or later.")
        )
    if not all(map(site.may, ("edit_posts", "publish_posts", "upload_files"))):
        message = _("{user} may not publish posts or upload files; use an Administrator or Editor account.")
        if site.api.route is Route.XMLRPC:
            message = _(
                "Over XML-RPC, {user} may not create categories or see the whole site; "
                "use an Administrator or Editor account."
            )
        raise UserError(message.format(user=site.account.name))
