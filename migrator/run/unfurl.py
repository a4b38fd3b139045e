"""Looks up what links lead to, stores the answers for a migration, and forgets those that none needs."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from migrator.backup.reading import Backup, open_backup
from migrator.config.loading import require_online
from migrator.config.settings import Settings
from migrator.convert import chain_options
from migrator.errors import PostError, UserError
from migrator.i18n import Message, _, ngettext
from migrator.inputs import with_blog_addresses
from migrator.links.metadata_store import Link, MetadataStore
from migrator.links.unfurler import Unfurler, link_key
from migrator.run.consent import require_consent
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.web.address import web_address
from migrator.web.client import WebClient
from migrator.web.errors import InvalidAddressError
from migrator.wording import listed
from migrator.workspace import STATE_FILE, open_workspace
from processors.chain import ChainOptions
from processors.document import parse
from processors.dom.parsing import TooDeepError
from processors.outside_links import outside_links


class _BackupLinks(NamedTuple):
    posts: dict[str, list[int]]
    """For each link, under its key in the store and in post order, the posts that hold it."""
    written: dict[str, str]
    """For each key, the link as its first post spells it."""
    damaged: list[int]
    """The posts whose links are not known."""


def unfurl_one(url: str, settings: Settings, front: FrontEnd, *, refresh: bool) -> Link:
    try:
        web_address(url)
    except InvalidAddressError as error:
        raise UserError(error.note) from error
    with _open_unfurler(settings, refresh, front) as unfurler:
        if unfurler.is_due(url):
            require_online(settings)
        return unfurler.link(url)


def unfurl_backup(
    settings: Settings, front: FrontEnd, *, limit: int | None, all_links: bool, refresh: bool
) -> tuple[list[Link], Mapping[str, list[int]], str]:
    """The links that are known, the posts that hold each, and a sentence on how many were fetched."""
    with open_backup(settings.backup) as backup:
        settings = with_blog_addresses(settings, backup)
        found = _backup_links(backup, settings.blog, chain_options(settings), all_links=all_links)
    if found.damaged:
        numbers = listed(found.damaged)
        message = Message(
            "These posts cannot be read, so their links are not looked up: {numbers}", numbers=numbers
        )
        front.tell(message, is_warning=True)
    with _open_unfurler(settings, refresh, front) as unfurler:
        due = list(filter(unfurler.is_due, found.written.values()))
        due.sort(key=unfurler.last_fetched)  # so that runs with --limit get through them all
        if batch := due[:limit]:
            require_online(settings)
        with cancellable_progress(front, _("Looking up links")) as advance:
            advance(0, len(batch))
            unfurler.fetch_all(batch, settings.workers, lambda done: advance(done, len(batch)))
        links = list(filter(None, map(unfurler.known, found.written.values())))
    counts = _("Links: {total}. Fetched now: {fetched}. Stored before: {stored}. Left for later: {left}.")
    total, left = len(found.posts), len(due) - len(batch)
    summary = counts.format(total=total, fetched=len(batch), stored=total - len(due), left=left)
    return links, found.posts, summary


def purge_links(settings: Settings, front: FrontEnd) -> tuple[int, int] | None:
    """How many stored links were deleted, and how many kept. None if there is no store."""
    with open_backup(settings.backup) as backup:
        if not (settings.out / STATE_FILE).exists():
            return None
        # With no blog and no extra hosts named, no link is passed over, so the most rows are kept.
        found = _backup_links(backup, (), ChainOptions(), all_links=True)
    with open_workspace(settings.out) as workspace:
        store = MetadataStore(workspace.db)
        stored = store.urls()
        if unused := stored - found.posts.keys():
            if found.damaged:
                message = Message(
                    "These posts cannot be read, so links that only they hold count as unused: {numbers}",
                    numbers=listed(found.damaged),
                )
                front.tell(message, is_warning=True)
            question = ngettext("Delete {count} unused link?", "Delete {count} unused links?", len(unused))
            require_consent(front, question.format(count=len(unused)))
            store.delete(unused)
    return len(unused), len(stored) - len(unused)


@contextmanager
def _open_unfurler(settings: Settings, refresh: bool, front: FrontEnd) -> Iterator[Unfurler]:
    client = WebClient.from_settings(settings, cancelled=front.stopping)
    with open_workspace(settings.out, verbose=front.verbose) as workspace:
        yield Unfurler(workspace.db, client, settings, refresh=refresh)


def _backup_links(
    backup: Backup, blogs: tuple[str, ...], options: ChainOptions, *, all_links: bool
) -> _BackupLinks:
    posts: defaultdict[str, list[int]] = defaultdict(list)
    written: dict[str, str] = {}
    damaged = [entry.number for entry in backup.left_out]
    for post in backup.posts:
        try:
            body = backup.body(post.number)
            links = outside_links(body, blogs, options, all_links=all_links)
            if not links:
                parse(post.number, body)  # tells a post without links from one that cannot be read
        except (PostError, TooDeepError):
            damaged.append(post.number)
            continue
        for key, link in {link_key(link): link for link in links}.items():
            posts[key].append(post.number)
            written.setdefault(key, link)
    return _BackupLinks(dict(posts), written, sorted(damaged))
