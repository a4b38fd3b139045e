"""Link metadata for one run: from the store where it can be, else fetched once and stored."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, as_completed
from datetime import UTC, datetime
from functools import partial
from typing import Self

from migrator import log
from migrator.config.settings import Settings
from migrator.links.metadata_fetcher import Attempt, MetadataFetcher, link_key
from migrator.links.metadata_store import Link, MetadataStore
from migrator.web.address import host_and_port
from migrator.web.client import WebClient
from migrator.web.errors import BlockedAddressError, FetchError
from migrator.web.hosts import HostPolicy
from migrator.web.pace import Workers, in_background, result_of
from processors.constructs.bookmark import AFFILIATE_HOSTS
from processors.ports import PageMetadata


class Unfurler:
    """Belongs to the thread that owns `db`. Its workers only make requests, by default one at a time."""

    def __init__(
        self,
        db: sqlite3.Connection,
        client: WebClient,
        settings: Settings,
        *,
        refresh: bool,
        workers: int = 1,
    ) -> None:
        self.fetch_times_ms: list[float] = []
        self._store = MetadataStore(db) if settings.cache else None
        self._client = client
        self._fetcher = MetadataFetcher(client, (*AFFILIATE_HOSTS, *settings.extra_affiliate_hosts))
        self._workers = Workers[Attempt](workers)
        self._refresh = refresh
        self._retry_after_seconds = settings.retry_failed_after_minutes * 60
        self._started = datetime.now(UTC)
        self._pending: dict[str, Future[Attempt]] = {}
        self._fetched: dict[str, Link] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Drops the fetches that are still waiting."""
        while self._pending:
            self._pending.popitem()[1].cancel()
        self._workers.close()

    def fetch(self, url: str) -> PageMetadata:
        return self.link(url).page_metadata()

    def link(self, url: str) -> Link:
        self.prefetch([url])
        key = link_key(url)
        if key in self._pending:
            return self._record(key)
        link = self.known(url)
        assert link, "what is not due is known"
        return link

    def prefetch(self, urls: Iterable[str]) -> None:
        """Starts on these in the background, in order, so that `fetch` need not wait later."""
        for url in urls:
            if (key := link_key(url)) not in self._pending and self.is_due(url):
                self._pending[key] = self._workers.submit(partial(self._fetcher.attempt, url))

    def fetch_all(self, urls: Iterable[str]) -> Iterator[Link]:
        """Those that are due, each as it arrives."""
        self.prefetch(_hosts_in_turn(urls, self._client.hosts))
        keys = {future: key for key, future in self._pending.items()}
        next_done = as_completed(keys).__next__
        return (self._record(keys[result_of(in_background(next_done), self._client.cancelled)]) for _ in keys)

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
        if type(link.error) is BlockedAddressError and self._client.guard.allows(*host_and_port(link.url)):
            return True
        age = (self._started - link.fetched_at).total_seconds()
        return link.error is not None and age >= self._retry_after_seconds

    def _record(self, key: str) -> Link:
        attempt = result_of(self._pending.pop(key), self._client.cancelled)
        before, outcome = self._store.get(key) if self._store else None, attempt.outcome
        link = Link(
            url=key,
            metadata=(before.metadata if before else None) if isinstance(outcome, FetchError) else outcome,
            error=outcome if isinstance(outcome, FetchError) else None,
            status_code=attempt.status_code,
            fetched_at=attempt.time,
            created_at=before.created_at if before else attempt.time,
        )
        if self._store:
            self._store.put(link)
        self._fetched[key] = link
        self.fetch_times_ms.append(attempt.milliseconds)
        _log(key, attempt)
        return link


def _hosts_in_turn(urls: Iterable[str], hosts: HostPolicy) -> list[str]:
    """Each host's first link, then each host's second: workers then seldom queue for the same host."""
    seen: Counter[str] = Counter()

    def place(url: str) -> int:
        seen[host := hosts.key(url)] += 1
        return seen[host]

    return sorted(urls, key=place)


def _log(url: str, attempt: Attempt) -> None:
    if isinstance(outcome := attempt.outcome, FetchError):
        log.warning(
            "metadata_failed",
            outcome,
            url=url,
            errorType=outcome.kind.name,
            message=outcome.message,
            statusCode=outcome.status_code,
        )
    else:
        log.info(
            "metadata_fetched",
            url=url,
            title=outcome.title,
            hasDescription=bool(outcome.description),
            hasFeaturedImage=bool(outcome.image_url),
            fetchTimeMs=round(attempt.milliseconds),
        )
