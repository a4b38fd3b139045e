"""Web pages as a browser reads them: decoded, parsed, and followed to the one that a reader ends up at."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from w3lib.encoding import html_to_unicode

from migrator.web.address import host_and_port, web_address
from migrator.web.client import MAX_PAGE_BYTES, BeforeRequest, WebClient
from migrator.web.errors import FetchError, InvalidAddressError, ParseError, StandInError, status_error
from migrator.web.reply import Reply
from processors.characters import one_line
from processors.dom import urls
from processors.dom.parsing import TooDeepError, parse_page
from processors.dom.query import Element

_CLOSED_ONLY_IN_XML = re.compile(r"<(script|style|title|iframe|textarea)\b([^<>]*)/>")
# Trackers put one in the head, from where the parser, which runs no script, would move it into the body.
_FRAME_WITHOUT_SCRIPTS = re.compile(r"<noscript>\s*<iframe\b[^<]*</iframe>", re.I)
_SHOWN = "not(ancestor::script or ancestor::style or ancestor::noscript or ancestor::template)"
_IN_A_FRAME = "ancestor::iframe or ancestor::noframes or ancestor::title"
_REFRESH = re.compile(r"""\s*(\d{1,6})[\d.]*\s*[;,\s]\s*(?:url\s*=\s*)?(["']?)(.+?)\2\s*""", re.I)
_AT_ONCE_SECONDS = 5
_NEXT_TO_NO_TEXT = 100
_UNSEEN = re.compile(
    r"display\s*:\s*none|visibility\s*:\s*hidden|(?<![\w-])(width|height)\s*:\s*[01](px)?\s*(;|$)"
)


def decoded_text(reply: Reply) -> str:
    text = html_to_unicode(reply.headers.get("Content-Type"), reply.body)[1]
    return _CLOSED_ONLY_IN_XML.sub(r"<\1\2></\1>", text) if reply.media_type.endswith("xml") else text


@dataclass(frozen=True)
class WebPage:
    reply: Reply

    @property
    def url(self) -> str:
        return self.reply.url

    @cached_property
    def tree(self) -> Element:
        try:
            return parse_page(_FRAME_WITHOUT_SCRIPTS.sub("<noscript>", decoded_text(self.reply)))
        except TooDeepError as error:
            raise ParseError(self.url, self.reply.status) from error

    @cached_property
    def meta(self) -> dict[str, list[str]]:
        """The contents of the meta tags, by their names in lower case."""
        tags: defaultdict[str, list[str]] = defaultdict(list)
        for tag in self.tree.iter("meta"):
            names = (one_line(tag.get(key, "")).lower() for key in ("property", "name", "http-equiv"))
            if content := one_line(tag.get("content", "")):
                for name in dict.fromkeys(filter(None, names)):
                    tags[name].append(content)
        return dict(tags)

    @cached_property
    def title(self) -> str:
        """A drawing has titles of its own, such as "Close"."""
        titles = self.tree.xpath("//title[not(ancestor::svg)]")
        return next(filter(None, (one_line("".join(title.itertext())) for title in titles)), "")

    @cached_property
    def text_length(self) -> int:
        """Of what the page shows without running a script."""
        return len(one_line(" ".join(self.tree.xpath(f"//text()[{_SHOWN} and not({_IN_A_FRAME})]"))))

    @property
    def has_card(self) -> bool:
        """Whether it says how a link to it should look."""
        return "og:title" in self.meta or "twitter:title" in self.meta


def fetch_page(
    client: WebClient,
    url: str,
    *,
    max_bytes: int = MAX_PAGE_BYTES,
    before_request: BeforeRequest | None = None,
) -> WebPage:
    """Follows redirects, a refresh and a lone frame. Raises FetchError unless it ends at a web page."""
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
    header = page.reply.address_in("Refresh")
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
