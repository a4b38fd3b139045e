"""Looks up what links lead to, and stores the answers for a migration."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from migrator.backup.reading import open_backup
from migrator.config.loading import require_online
from migrator.config.settings import Settings
from migrator.convert import chain_options
from migrator.errors import UserError
from migrator.i18n import _
from migrator.inputs import with_blog_addresses
from migrator.links.backup_links import backup_links
from migrator.links.metadata_store import Link
from migrator.links.unfurler import Unfurler
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.web.address import web_address
from migrator.web.client import WebClient
from migrator.web.errors import InvalidAddressError
from migrator.wording import listed
from migrator.workspace import open_workspace


def unfurl_one(url: str, settings: Settings, front: FrontEnd, *, refresh: bool) -> Link:
    try:
        web_address(url)
    except InvalidAddressError as error:
        raise UserError(error.message) from error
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
        found = backup_links(backup, settings.blog, chain_options(settings), all_links=all_links)
    if found.damaged:
        message = _("These posts cannot be read, so their links are not looked up: {numbers}")
        front.tell(message.format(numbers=listed(found.damaged)), is_warning=True)
    with _open_unfurler(settings, refresh, front) as unfurler:
        due = list(filter(unfurler.is_due, found.written.values()))
        due.sort(key=unfurler.last_fetched)  # so that runs with --limit get through them all
        if batch := due[:limit]:
            require_online(settings)
        with cancellable_progress(front, _("Looking up links")) as advance:
            advance(0, len(batch))
            for done, _link in enumerate(unfurler.fetch_all(batch), 1):
                advance(done, len(batch))
        links = list(filter(None, map(unfurler.known, found.written.values())))
    message = _("Links: {total}. Fetched now: {fetched}. Stored before: {stored}. Left for later: {left}.")
    total, left = len(found.posts), len(due) - len(batch)
    summary = message.format(total=total, fetched=len(batch), stored=total - len(due), left=left)
    return links, found.posts, summary


@contextmanager
def _open_unfurler(settings: Settings, refresh: bool, front: FrontEnd) -> Iterator[Unfurler]:
    client = WebClient.from_settings(settings, cancelled=front.stopping)
    with (
        open_workspace(settings.out, verbose=front.verbose) as workspace,
        Unfurler(workspace.db, client, settings, refresh=refresh, workers=settings.workers) as unfurler,
    ):
        yield unfurler
