"""Tells the real cause from the way in which a request failed. Decides, and sends nothing."""

import re
from collections.abc import Callable
from contextlib import suppress
from urllib.parse import urlsplit

from migrator.config.settings import Route
from migrator.config.typed_addresses import site_address
from migrator.errors import UserError
from migrator.wordpress import findings as found
from migrator.wordpress.discovery import Discovery, Permalinks
from migrator.wordpress.errors import (
    CertificateError,
    ChallengeError,
    CloudflareChallengeError,
    HostClosedError,
    RedirectedError,
    RejectedError,
    SilentError,
    SiteError,
)
from migrator.wordpress.findings import API_NAMES, Finding
from processors.notes import Note

_WRONG_LOGIN = ("incorrect_password", "invalid_username", "invalid_email")
_XMLRPC_WRONG_LOGIN = "403"


def of_failure(url: str, error: SiteError, route: Route) -> Finding:
    """For a request that WordPress never judged, or that it turned down whoever sent it."""
    if note := _of_the_host(url, error):
        return Finding(note)
    values = {"api": API_NAMES[route], "reason": str(error)}
    if isinstance(error, RejectedError):
        is_login = route is Route.XMLRPC and error.code == _XMLRPC_WRONG_LOGIN
        return Finding(found.WRONG_PASSWORD() if is_login else found.SWITCHED_OFF(**values), route)
    if error.status in (200, 404):
        return Finding(found.NO_WORDPRESS(url=url, **values), route)
    if error.status in (408, 429) or (error.status or 0) >= 500:
        return Finding(found.OVERLOADED(url=url, reason=str(error)), route)
    return Finding(found.FIREWALL(**values), route)


def of_missing_rest(discovery: Discovery, error: SiteError) -> Finding:
    if discovery.front_page.is_from_wordpress_com:
        return Finding(found.WORDPRESS_COM())
    if discovery.is_wordpress and error.status in (200, 404):
        return Finding(found.SWITCHED_OFF(api=API_NAMES[Route.REST], reason=str(error)), Route.REST)
    return of_failure(discovery.site, error, Route.REST)


def of_closed_host(error: HostClosedError) -> Note:
    if isinstance(error, SilentError):
        return found.SILENT()
    if isinstance(error, CloudflareChallengeError):
        return found.CLOUDFLARE_CHALLENGE()
    return found.CHALLENGE() if isinstance(error, ChallengeError) else found.OVER_TRAFFIC(reason=str(error))


def _of_the_host(url: str, error: SiteError) -> Note | None:
    if isinstance(error, CertificateError):
        return found.BAD_CERTIFICATE(url=url, reason=str(error))
    if isinstance(error, HostClosedError):
        return of_closed_host(error)
    if isinstance(error, RedirectedError) and (new := _site_at(error.location)) not in (None, url):
        return found.REDIRECTED(url=url, new=new)
    return found.UNREACHABLE(url=url, reason=str(error)) if error.status is None else None


def _site_at(location: str) -> str | None:
    """The site that a redirect leads to, unless it leads to some page of one."""
    with suppress(UserError, ValueError):
        parts = urlsplit(location)
        if re.search(r"(/|^|xmlrpc\.php|index\.php|wp-json)$", parts.path):
            return site_address(f"{parts.scheme}://{parts.netloc}{parts.path}")
    return None


def is_application_password(password: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9]{24}", password.replace(" ", "")))


def of_rest_login(
    error: RejectedError, discovery: Discovery, password: str, ask_xmlrpc: Callable[[], Finding | None]
) -> Note:
    """REST answers a wrong password and a missing header alike, while XML-RPC needs no header."""
    index = discovery.index
    is_unoffered = index and "application-passwords" not in index.authentication
    if is_unoffered or error.code.startswith("application_passwords_disabled"):
        has_wordfence = index and any(name.startswith("wordfence/") for name in index.namespaces)
        return found.WORDFENCE() if has_wordfence else found.NO_APPLICATION_PASSWORDS()
    if not is_application_password(password):
        return found.LOGIN_PASSWORD()
    switched_off = found.SWITCHED_OFF(api=API_NAMES[Route.REST], reason=str(error))
    if error.code in _WRONG_LOGIN:
        return found.WRONG_PASSWORD()
    if error.status not in (401, 403):
        return switched_off

    obstacle = ask_xmlrpc()
    if obstacle and obstacle.note.kind is found.WRONG_PASSWORD:
        return found.WRONG_PASSWORD()
    is_anonymous = error.status == 401
    if is_anonymous and discovery.permalinks is Permalinks.PLAIN:
        return found.HEADER_WITHOUT_RULE()
    if not obstacle:
        return found.HEADER_STRIPPED() if is_anonymous else switched_off
    if error.code == "rest_not_logged_in":
        return found.WRONG_PASSWORD_OR_HEADER()
    return found.WRONG_PASSWORD_OR_PLUGIN(reason=str(error))
