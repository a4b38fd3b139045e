"""What WordPress says of itself on the site's front page: where its two APIs are."""

from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit

import requests
from lxml import etree

_REST, _XMLRPC = "https://api.w.org/", "EditURI"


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
