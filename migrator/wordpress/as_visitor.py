"""Asks the site for addresses as an anonymous visitor would, and follows no redirect that leaves it."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import quote, unquote, urljoin, urlsplit

import requests

from migrator.web.reply import Reply
from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import HostClosedError, TransientError
from migrator.wordpress.retry import FEW_RETRIES, retrying
from migrator.wordpress.site import Site

_MOST_REDIRECTS = 5
_HEAD_UNSUPPORTED = (403, 405, 501)


@dataclass(frozen=True)
class Visitor:
    connection: Connection
    home: str = ""
    """What WordPress calls itself, which behind a proxy is not the address that the user gave."""

    def is_on_site(self, url: str) -> bool:
        return urlsplit(url).netloc in {urlsplit(it).netloc for it in (self.connection.url, self.home) if it}

    def front_page(self) -> Reply:
        """Raises SiteError where a visitor would not get it."""
        reply = self._follow("GET", f"{self.connection.url}/", FEW_RETRIES)
        error = self.connection.not_from_wordpress(reply)
        if reply.status_code != 200 or isinstance(error, HostClosedError):
            raise error
        return _as_read(reply)

    def read(self, url: str) -> Reply | None:
        """None unless the site answers with status 200."""
        if not self.is_on_site(url):
            return None
        try:
            reply = self._follow("GET", url, FEW_RETRIES)
        except TransientError as error:
            if error.status is None:
                raise
            return None
        return _as_read(reply) if reply.status_code == 200 else None

    def serves_file(self, url: str) -> bool:
        """A theme's "not found" page can come with status 200, so the type counts too."""
        if not self.is_on_site(url):
            return False
        reply = self._follow("HEAD", url)
        return reply.status_code in (200, 206) and "html" not in reply.headers.get("Content-Type", "")

    def is_led(self, path: str, *links: str) -> bool:
        """To one of `links`. `path` is at the root of the domain, even for a site in a folder."""
        reply = self._follow("HEAD", urljoin(self.connection.url, quote(path)))
        return reply.status_code == 200 and _place(reply.url) in map(_place, links)

    def _follow(self, method: str, url: str, retries: int | None = None) -> requests.Response:
        """The last reply, which is a redirect if it leaves the site or goes on too long."""
        for _hop in range(_MOST_REDIRECTS + 1):
            reply = retrying(self.connection, partial(self._ask, method, url), retries=retries)
            if not (reply.is_redirect and self.is_on_site(url := urljoin(url, reply.headers["Location"]))):
                break
        return reply

    def _ask(self, method: str, url: str) -> requests.Response:
        reply = self.connection.send(method, url)
        if method == "HEAD" and reply.status_code in _HEAD_UNSUPPORTED:
            reply = self.connection.send("GET", url, {"Range": "bytes=0-0"}, stream=True)
            reply.close()
        if reply.status_code == 429 or reply.status_code >= 500:
            raise TransientError(f"HTTP {reply.status_code}", reply.status_code)
        return reply


def visitor_of(site: Site) -> Visitor:
    return Visitor(site.connection, site.account.home)


def _as_read(reply: requests.Response) -> Reply:
    return Reply(reply.url, reply.status_code, reply.headers, reply.content)


def _place(url: str) -> tuple[str, str]:
    parts = urlsplit(url)
    return unquote(parts.path).rstrip("/").casefold(), parts.query
