"""Fetches one page's metadata, politely. It only makes requests, so any thread may call it."""

import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import urljoin

from migrator.links.page_metadata import ADDRESS_LENGTH_LIMIT, Metadata, read_page_metadata
from migrator.links.stand_ins import require_real_page
from migrator.web.address import web_address, without_password
from migrator.web.client import WebClient
from migrator.web.errors import (
    AddressTooLongError,
    AffiliateRedirectError,
    BlockedAddressError,
    BlockedRedirectError,
    FetchError,
    InvalidAddressError,
)
from migrator.web.forwarding import fetch_page
from migrator.web.html import WebPage
from migrator.web.robots import Robots
from processors.dom import urls


@dataclass(frozen=True)
class Attempt:
    outcome: Metadata | FetchError
    status_code: int | None
    time: datetime
    milliseconds: float


def link_key(url: str) -> str:
    """The one spelling under which a link is fetched and stored. One that cannot be fetched keeps its own."""
    try:
        return _fetchable(url)
    except InvalidAddressError as error:
        return error.url


def _fetchable(url: str) -> str:
    written = urls.tidy(url).partition("#")[0]
    if len(written) >= ADDRESS_LENGTH_LIMIT:
        raise AddressTooLongError(without_password(written))
    return web_address(written)


class MetadataFetcher:
    def __init__(self, client: WebClient, affiliate_hosts: tuple[str, ...]) -> None:
        self._affiliate_hosts = affiliate_hosts
        self._client = client
        self._robots = Robots(client)
        self._site_icons: dict[str, str] = {}

    def attempt(self, url: str) -> Attempt:
        started = time.monotonic()
        outcome: Metadata | FetchError
        status: int | None
        try:
            outcome, status = self._fetch(_fetchable(url))
        except FetchError as error:
            outcome, status = error, error.status_code
        return Attempt(outcome, status, datetime.now(UTC), (time.monotonic() - started) * 1000)

    def _fetch(self, address: str) -> tuple[Metadata, int]:
        page = self._get_page(address)
        require_real_page(page, address)
        metadata = read_page_metadata(page, address)
        if not metadata.favicon_url:
            metadata = replace(metadata, favicon_url=self._site_icon(page.url))
        return metadata, page.reply.status

    def _get_page(self, address: str) -> WebPage:
        steps = []

        def before_request(step: str) -> None:
            steps.append(step)
            if urls.is_on(step, self._affiliate_hosts) and not urls.is_on(address, self._affiliate_hosts):
                raise AffiliateRedirectError(step)
            self._robots.require(step)

        try:
            return fetch_page(self._client, address, before_request=before_request)
        except FetchError as error:
            if isinstance(error, BlockedAddressError) and len(steps) > 1:
                raise BlockedRedirectError(address) from error
            raise error.about(address) from error

    def _site_icon(self, page: str) -> str:
        """Looked for once a site, since a guessed address would be a broken picture on the card."""
        address = urljoin(page, "/favicon.ico")
        if address not in self._site_icons:
            self._site_icons[address] = ""
            try:
                reply = self._client.get(address, max_bytes=1, before_request=self._robots.require)
            except FetchError:
                return ""
            if reply.ok and reply.body and reply.media_type.startswith("image/"):
                self._site_icons[address] = address
        return self._site_icons[address]
