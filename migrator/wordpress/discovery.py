"""Finds a site's WordPress as any visitor may, with no password."""

from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from urllib.parse import urljoin, urlsplit

import requests
from lxml import etree

from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import HostClosedError, RejectedError, SiteError
from migrator.wordpress.rest_client import Index, RestClient
from migrator.wordpress.retry import FEW_RETRIES, retrying

_REST, _XMLRPC = "https://api.w.org/", "EditURI"
# Firewalls make allowances for the block editor at the first two.
_USUAL_ROOTS = ("/wp-json", "/index.php?rest_route=", "/?rest_route=")


@dataclass(frozen=True)
class FrontPage:
    """Addresses as WordPress spells them. Each is empty where a plugin or a cache has removed it."""

    rest_root: str = ""
    xmlrpc_url: str = ""
    is_from_wordpress_com: bool = False

    @classmethod
    def read(cls, reply: requests.Response) -> "FrontPage":
        page = etree.fromstring(reply.content or b" ", etree.HTMLParser())
        links = {
            link.get("rel"): link.get("href", "") for link in ([] if page is None else page.iter("link"))
        }
        rest_root = reply.links.get(_REST, {}).get("url") or links.get(_REST, "")
        hosts = (urlsplit(reply.url).netloc, rest_root.partition("//")[2].partition("/")[0])
        return cls(
            _absolute(rest_root, reply.url).removesuffix("/"),
            _absolute(links.get(_XMLRPC, ""), reply.url).partition("?")[0],
            any(host.endswith(".wordpress.com") for host in hosts),
        )

    @property
    def home(self) -> str:
        return self.rest_root.partition("/index.php")[0].removesuffix("/wp-json")


def on_site(address: str, home: str, site: str) -> str | None:
    """An address of WordPress's, moved to the host that the user named: no other gets the password.

    WordPress calls itself `home`, which differs from `site` behind a proxy and before a domain has moved.
    """
    origin = "/".join(site.split("/")[:3])
    for old, new in ((origin, origin), (home, site)):
        if old and f"{address}/".startswith(f"{old}/"):
            return new + address.removeprefix(old)
    return None


def _absolute(address: str, base: str) -> str:
    try:
        return urljoin(base, address) if address else ""
    except ValueError:
        return ""


class Permalinks(StrEnum):
    """WordPress's APIs tell no more of the setting than this."""

    PLAIN = "plain"
    PRETTY = "pretty"


@dataclass(frozen=True)
class Discovery:
    site: str
    front_page: FrontPage
    rest: RestClient | SiteError
    """The way to REST, or why there is none."""
    index: Index | None = None

    @property
    def is_wordpress(self) -> bool:
        return isinstance(self.rest, RestClient) or bool(
            self.front_page.rest_root or self.front_page.xmlrpc_url
        )

    @property
    def wordpress_url(self) -> str:
        if self.index:
            return on_site(self.index.url, self.index.home, self.site) or self.site
        folder = self.front_page.xmlrpc_url.removesuffix("/xmlrpc.php")
        return on_site(folder, self.front_page.home, self.site) or self.site

    @property
    def permalinks(self) -> Permalinks | None:
        if self.front_page.rest_root:
            return Permalinks.PLAIN if "?" in self.front_page.rest_root else Permalinks.PRETTY
        is_pretty = isinstance(self.rest, RestClient) and "?" not in self.rest.root
        return Permalinks.PRETTY if is_pretty else None


def discover(connection: Connection) -> Discovery:
    """Raises only if the host answers nothing at all, or everything with a page of its own."""
    front_page = retrying(connection, partial(_front_page, connection), retries=FEW_RETRIES)
    try:
        client, index = retrying(connection, partial(_find_rest, connection, front_page), retries=FEW_RETRIES)
    except HostClosedError:
        raise
    except SiteError as error:
        return Discovery(connection.url, front_page, error)
    return Discovery(connection.url, front_page, client, index)


def _front_page(connection: Connection) -> FrontPage:
    reply = connection.send("GET", f"{connection.url}/", {"Accept": "text/html"})
    if isinstance(error := connection.not_from_wordpress(reply), HostClosedError):
        raise error
    return FrontPage.read(reply)


def _find_rest(connection: Connection, front_page: FrontPage) -> tuple[RestClient, Index | None]:
    advertised = on_site(front_page.rest_root, front_page.home, connection.url)
    errors = []
    for root in filter(None, dict.fromkeys([advertised, *(connection.url + each for each in _USUAL_ROOTS)])):
        client = RestClient(connection, root)
        try:
            return client, client.read("/", Index, signed=False)
        except RejectedError:
            return client, None  # a plugin keeps REST for those who are logged in
        except SiteError as error:
            if error.status is None or isinstance(error, HostClosedError):
                raise
            errors.append(error)
    raise min(errors, key=lambda error: error.status in (200, 404))  # those two say the least
