"""Link metadata for one run: from the store where it can be, else fetched once, politely, and stored."""

import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import replace
from datetime import UTC, datetime
from urllib.parse import urljoin

from migrator import log
from migrator.config.settings import Settings
from migrator.links.metadata_store import Link, MetadataStore
from migrator.links.page_metadata import Metadata, read_page_metadata, require_real_page
from migrator.web import errors
from migrator.web.address import MAX_ADDRESS_LENGTH, host_and_port, web_address, without_password
from migrator.web.client import WebClient
from migrator.web.html import WebPage, fetch_page
from migrator.web.pace import in_background, result_of
from migrator.web.robots import Robots
from processors.constructs.bookmark import AFFILIATE_HOSTS
from processors.dom import urls
from processors.ports import PageMetadata


class Unfurler:
    """Belongs to the thread that owns `db`. Its workers only make requests."""

    def __init__(
        self, db: sqlite3.Connection, client: WebClient, settings: Settings, *, refresh: bool
    ) -> None:
        self.fetch_times_ms: list[float] = []
        self._store = MetadataStore(db) if settings.cache else None
        self._client = client
        self._robots = Robots(client)
        self._affiliate_hosts = (*AFFILIATE_HOSTS, *settings.extra_affiliate_hosts)
        self._refresh = refresh
        self._retry_after_seconds = settings.retry_failed_after_minutes * 60
        self._started = datetime.now(UTC)
        self._fetched: dict[str, Link] = {}
        self._site_icons: dict[str, str] = {}

    def fetch(self, url: str) -> PageMetadata:
        return self.link(url).page_metadata()

    def link(self, url: str) -> Link:
        known = self.known(url)
        return known if known and not self.is_due(url) else self._record(*self._attempt(url))

    def fetch_all(self, links: Iterable[str], workers: int, on_progress: Callable[[int], None]) -> None:
        """Each host's first link, then each host's second, so that workers seldom queue for one host."""
        seen: Counter[str] = Counter()

        def place(url: str) -> int:
            seen[host := self._client.hosts.key(url)] += 1
            return seen[host]

        with ThreadPoolExecutor(workers) as pool:
            attempts = [pool.submit(self._attempt, url) for url in sorted(links, key=place)]
            next_done = as_completed(attempts).__next__
            try:
                for done in range(1, len(attempts) + 1):
                    self._record(*result_of(in_background(next_done), self._client.cancelled).result())
                    on_progress(done)
            except BaseException:
                self._client.cancelled.set()  # ends the attempts that are under way or waiting
                raise

    def known(self, url: str) -> Link | None:
        key = link_key(url)
        return self._fetched.get(key) or (self._store.get(key) if self._store else None)

    def last_fetched(self, url: str) -> datetime:
        link = self.known(url)
        return link.fetched_at if link else datetime.min.replace(tzinfo=UTC)

    def is_due(self, url: str) -> bool:
        if link_key(url) in self._fetched:
            return False
        link = self.known(url)
        if self._refresh or not link:
            return True
        was_blocked = type(link.error) is errors.BlockedAddressError
        if was_blocked and self._client.guard.allows(*host_and_port(link.url)):
            return True
        age = (self._started - link.fetched_at).total_seconds()
        return link.error is not None and age >= self._retry_after_seconds

    def _record(self, link: Link, milliseconds: float) -> Link:
        """A failure leaves what an earlier success found."""
        _log(link, milliseconds)
        self.fetch_times_ms.append(milliseconds)
        if self._store:
            if before := self._store.get(link.url):
                link = replace(link, metadata=link.metadata or before.metadata, created_at=before.created_at)
            self._store.put(link)
        self._fetched[link.url] = link
        return link

    def _attempt(self, url: str) -> tuple[Link, float]:
        """With the milliseconds that it took."""
        started, metadata, error = time.monotonic(), None, None
        status: int | None
        try:
            metadata, status = self._read(_fetchable(url))
        except errors.FetchError as failure:
            error, status = failure, failure.status_code
        now = datetime.now(UTC)
        return Link(link_key(url), metadata, error, status, now, now), (time.monotonic() - started) * 1000

    def _read(self, address: str) -> tuple[Metadata, int]:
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
                raise errors.AffiliateRedirectError(step)
            self._robots.require(step)

        try:
            return fetch_page(self._client, address, before_request=before_request)
        except errors.FetchError as error:
            if isinstance(error, errors.BlockedAddressError) and len(steps) > 1:
                raise errors.BlockedRedirectError(address) from error
            raise error.about(address) from error

    def _site_icon(self, page: str) -> str:
        """Looked for once a site, since a guessed address would be a broken picture on the card."""
        address = urljoin(page, "/favicon.ico")
        if address not in self._site_icons:
            self._site_icons[address] = ""
            try:
                reply = self._client.get(address, max_bytes=1, before_request=self._robots.require)
            except errors.FetchError:
                return ""
            if reply.ok and reply.body and reply.media_type.startswith("image/"):
                self._site_icons[address] = address
        return self._site_icons[address]


def link_key(url: str) -> str:
    """The one spelling under which a link is fetched and stored. One that cannot be fetched keeps its own."""
    try:
        return _fetchable(url)
    except errors.InvalidAddressError as error:
        return error.url


def _fetchable(url: str) -> str:
    written = urls.tidy(url).partition("#")[0]
    if len(written) >= MAX_ADDRESS_LENGTH:
        raise errors.AddressTooLongError(without_password(written))
    return web_address(written)


def _log(link: Link, milliseconds: float) -> None:
    if error := link.error:
        fields = {"errorType": error.kind.name, "message": error.message, "statusCode": error.status_code}
        log.warning("metadata_failed", error, url=link.url, **fields)
    elif found := link.metadata:
        log.info(
            "metadata_fetched",
            url=link.url,
            title=found.title,
            hasDescription=bool(found.description),
            hasFeaturedImage=bool(found.image_url),
            fetchTimeMs=round(milliseconds),
        )
