"""The work of `unfurl`, apart from its options so that `--help` need not import it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from migrator.backup.reading import open_backup
from migrator.cli.extract import require_online, say_json
from migrator.cli.output import progress, say, table, warn
from migrator.config.settings import Settings
from migrator.convert import chain_options
from migrator.errors import UserError
from migrator.i18n import _, ngettext
from migrator.inputs import with_blog_addresses
from migrator.links.backup_links import backup_links
from migrator.links.metadata_store import Health, Link
from migrator.links.unfurler import Unfurler
from migrator.web.address import web_address
from migrator.web.client import WebClient
from migrator.web.errors import InvalidAddressError
from migrator.workspace import open_workspace


def unfurl_one(url: str, settings: Settings, *, as_json: bool, refresh: bool, verbose: bool) -> int:
    """Returns the exit code."""
    try:
        web_address(url)
    except InvalidAddressError as error:
        raise UserError(error.message) from error
    with _open_source(settings, refresh, verbose) as source:
        if source.is_due(url):
            require_online(settings)
        link = source.link(url)
    if as_json:
        say_json(link.columns())
    else:
        _show(link)
    return 1 if link.error else 0


def unfurl_backup(
    settings: Settings, *, limit: int | None, all_links: bool, as_json: bool, refresh: bool, verbose: bool
) -> None:
    with open_backup(settings.backup) as backup:
        settings = with_blog_addresses(settings, backup)
        found = backup_links(backup, settings.blog, chain_options(settings), all_links=all_links)
    if found.damaged:
        message = _("These posts cannot be read, so their links are not looked up: {numbers}")
        warn(message.format(numbers=_listed(found.damaged)))
    with _open_source(settings, refresh, verbose) as source:
        due = list(filter(source.is_due, found.written.values()))
        due.sort(key=source.last_fetched)  # so that runs with --limit get through them all
        if batch := due[:limit]:
            require_online(settings)
        with progress(_("Looking up links")) as advance:
            advance(0, len(batch))
            for done, _link in enumerate(source.fetch_all(batch), 1):
                advance(done, len(batch))
        links = list(filter(None, map(source.known, found.written.values())))
    if as_json:
        say_json([link.columns() | {"health": link.health, "posts": found.posts[link.url]} for link in links])
        return
    summary = _("Links: {total}. Fetched now: {fetched}. Stored before: {stored}. Left for later: {left}.")
    total = len(found.posts)
    say(summary.format(total=total, fetched=len(batch), stored=total - len(due), left=len(due) - len(batch)))
    _show_failures(links, found.posts)


@contextmanager
def _open_source(settings: Settings, refresh: bool, verbose: bool) -> Iterator[Unfurler]:
    with (
        WebClient.from_settings(settings) as client,
        open_workspace(settings.out, verbose=verbose) as workspace,
        Unfurler(workspace.db, client, settings, refresh=refresh, workers=settings.workers) as source,
    ):
        yield source


def _show(link: Link) -> None:
    if found := link.metadata:
        lines = (
            (_("Title: {value}"), found.title),
            (_("Description: {value}"), found.description),
            (_("Address: {value}"), link.url),
            (_("Picture: {value}"), found.image_url),
            (_("Icon: {value}"), found.favicon_url),
            (_("Last asked: {value}"), f"{link.fetched_at.astimezone():%Y-%m-%d %H:%M}"),
        )
        for line, value in lines:
            if value:
                say(line.format(value=value))
    if link.error:
        warn(link.error.message)


def _show_failures(links: list[Link], posts: Mapping[str, list[int]]) -> None:
    def show(heading: str, failed: list[Link]) -> None:
        say("\n" + heading.format(count=len(failed)))
        rows = ((_listed(posts[link.url]), link.error.message) for link in failed if link.error)
        table((_("Posts"), _("Link and problem")), rows)

    if unknown := [link for link in links if link.health is Health.UNKNOWN]:
        show(
            ngettext(
                "{count} link could not be checked:", "{count} links could not be checked:", len(unknown)
            ),
            unknown,
        )
    if dead := [link for link in links if link.health is Health.DEAD]:
        show(ngettext("{count} link seems dead:", "{count} links seem dead:", len(dead)), dead)
    else:
        say(_("No dead link was found."))


def _listed(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))
