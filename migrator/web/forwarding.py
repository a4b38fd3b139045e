"""Fetches the page that a reader ends up seeing: behind redirects, a refresh or a lone frame."""

import re
from urllib.parse import quote

from migrator.web.address import host_and_port, web_address
from migrator.web.client import MAX_PAGE_BYTES, BeforeRequest, WebClient
from migrator.web.errors import FetchError, InvalidAddressError, ParseError, StandInError, status_error
from migrator.web.html import WebPage
from migrator.web.reply import Reply
from processors.dom import urls

_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+?)\2\s*""", re.I)
_AT_ONCE_SECONDS = 5
_NEXT_TO_NO_TEXT = 100
_UNSEEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])(width|height)\s*:\s*[01](px)?\s*(;|$)"
)


def fetch_page(
    client: WebClient,
    url: str,
    *,
    max_bytes: int = MAX_PAGE_BYTES,
    before_request: BeforeRequest | None = None,
) -> WebPage:
    """Raises FetchError unless it ends at a web page."""
    pages: list[WebPage] = []

    def onward(reply: Reply) -> str:
        if not reply.is_page:
            raise ParseError(url, reply.status) if reply.ok else status_error(url, reply.status)
        pages.append(WebPage(reply))
        return _refresh_target(pages[-1]) or _frame_source(pages[-1])

    try:
        client.get(url, max_bytes=max_bytes, before_request=before_request, only_pages=True, onward=onward)
    except FetchError as error:
        if pages:
            raise StandInError(url, error.status_code) from error
        raise
    return pages[-1]


def _refresh_target(page: WebPage) -> str:
    tags = page.tree.xpath("//meta[translate(@http-equiv, 'REFSH', 'refsh')='refresh']")
    if page.has_card or (page.title and not urls.is_web(page.title)):  # it has more to say with scripts on
        tags = [tag for tag in tags if not tag.xpath("ancestor::noscript")]
    header = quote(page.reply.headers.get("Refresh", ""), bytes(range(128)), "latin-1", "replace")
    for refresh in filter(None, map(_REFRESH.fullmatch, [header, *(tag.get("content", "") for tag in tags)])):
        if int(refresh[1]) <= _AT_ONCE_SECONDS or (_is_bare(page) and not page.has_card):
            return _elsewhere(refresh[3], page)
    return ""


def _frame_source(page: WebPage) -> str:
    sources = [
        frame.get("src")
        for frame in page.tree.xpath("(//frame | //iframe)[@src][not(@hidden or ancestor::noscript)]")
        if {"0", "1"}.isdisjoint((frame.get("width"), frame.get("height")))
        and not _UNSEEN.search(frame.get("style", ""))
    ]
    addresses = [address for source in sources if (address := _elsewhere(source, page))]
    if len(addresses) != 1 or not _is_bare(page):
        return ""
    is_own = host_and_port(addresses[0]) == host_and_port(page.url)
    return addresses[0] if is_own or not page.has_card else ""  # else it may be a post of one video


def _is_bare(page: WebPage) -> bool:
    return page.text_length <= _NEXT_TO_NO_TEXT


def _elsewhere(target: str, page: WebPage) -> str:
    try:
        address = web_address(target, page.url)
    except InvalidAddressError:
        return ""
    return "" if address == page.url else address
