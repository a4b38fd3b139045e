"""Asks the site for addresses as an anonymous visitor would, and downloads nothing whole."""

from functools import partial
from urllib.parse import quote, unquote, urljoin, urlsplit

import requests

from migrator.wordpress.errors import TransientError
from migrator.wordpress.retry import retrying
from migrator.wordpress.site import Site

_MOST_REDIRECTS = 5
_HEAD_UNSUPPORTED = (403, 405, 501)


def is_on_site(site: Site, url: str) -> bool:
    return urlsplit(url).netloc in (urlsplit(site.url).netloc, urlsplit(site.account.home).netloc)


def serves_file(site: Site, url: str) -> bool:
    """A theme's "not found" page can come with status 200, so the type counts too."""
    reply = _follow(site, url)
    return bool(
        reply and reply.status_code in (200, 206) and "html" not in reply.headers.get("Content-Type", "")
    )


def leads_to(site: Site, path: str, link: str) -> bool:
    """`path` is at the root of the domain, as it was on Tistory, even if the site is in a folder."""
    reply = _follow(site, urljoin(site.url, quote(path)))
    return bool(reply and reply.status_code == 200 and _place(reply.url) == _place(link))


def _place(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return unquote(parts.path).rstrip("/").casefold(), parts.query


def _follow(site: Site, url: str) -> requests.Response | None:
    for _hop in range(_MOST_REDIRECTS + 1):
        if not is_on_site(site, url):
            break
        reply = retrying(site.connection, partial(_headers_of, site, url))
        if not reply.is_redirect:
            return reply
        url = urljoin(url, reply.headers["Location"])
    return None


def _headers_of(site: Site, url: str) -> requests.Response:
    reply = site.connection.send("HEAD", url)
    if reply.status_code in _HEAD_UNSUPPORTED:
        reply = site.connection.send("GET", url, {"Range": "bytes=0-0"}, stream=True)
        reply.close()
    if reply.status_code == 429 or reply.status_code >= 500:
        raise TransientError(f"HTTP {reply.status_code}", reply.status_code)
    return reply
