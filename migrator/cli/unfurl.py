"""`tistory2wp unfurl`"""

from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from migrator.cli import options
from migrator.cli.terminal import open_terminal, say, say_json, table, warn
from migrator.errors import UserError
from migrator.i18n import N_, _, ngettext
from migrator.wording import listed

if TYPE_CHECKING:
    from migrator.links.metadata_store import Link

HELP = N_(
    "Look up what links lead to, and find the dead ones.\n\n"
    "With an address, this shows that page's title, description and picture. With --backup it looks up every "
    "bookmark and lists the dead links. The answers are stored, so migrate need not ask again."
)
EXAMPLES = (
    "unfurl https://example.com/article",
    "unfurl --backup backup.zip",
    "unfurl --backup backup.zip --all-links --limit 200",
)


class LinkFormat(StrEnum):
    TEXT = "text"
    JSON = "json"


Url = Annotated[str | None, Argument(metavar="URL", help=N_("One address to look up."), show_default=False)]
Backups = Annotated[
    list[Path] | None,
    Option(
        "--backup", metavar="BACKUP", help=N_("Look up the bookmarks of this backup. Repeat it for parts.")
    ),
]
Limit = Annotated[
    int | None, Option("--limit", metavar="N", min=0, help=N_("Stop after fetching this many links."))
]
AllLinks = Annotated[bool, Option("--all-links", help=N_("Look up ordinary outside links too."))]
LinkFormats = Annotated[LinkFormat, Option("--format", help=N_("How to write the result."))]


def unfurl(
    context: Context,
    url: Url = None,
    backup: Backups = None,
    limit: Limit = None,
    all_links: AllLinks = False,
    form: LinkFormats = LinkFormat.TEXT,
    refresh: options.Refresh = False,
    blog: options.Blogs = None,
    out: options.Out = None,
    workers: options.Workers = None,
    allow_hosts: options.AllowHosts = None,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.run.unfurl import unfurl_backup, unfurl_one

    settings = options.read_settings(context)
    if url is not None and (backup or all_links or limit is not None):
        raise UserError(_("Give either one address, or --backup with its --limit and --all-links."))
    if url is None and not settings.backup:
        raise UserError(_("Give an address to look up, or a backup with --backup."))
    with open_terminal(verbose=verbose) as terminal:
        if url is not None:
            link = unfurl_one(url, settings, terminal, refresh=refresh)
            say_json(link.columns()) if form is LinkFormat.JSON else _show(link)
            raise Exit(1 if link.error else 0)
        links, posts, summary = unfurl_backup(
            settings, terminal, limit=limit, all_links=all_links, refresh=refresh
        )
    if form is LinkFormat.JSON:
        say_json([link.columns() | {"health": link.health, "posts": posts[link.url]} for link in links])
    else:
        say(summary)
        _show_failures(links, posts)


def _show(link: "Link") -> None:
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


def _show_failures(links: list["Link"], posts: Mapping[str, list[int]]) -> None:
    from migrator.links.metadata_store import Health

    def show(heading: str, failed: list["Link"]) -> None:
        say("\n" + heading.format(count=len(failed)))
        rows = ((listed(posts[link.url]), link.error.message) for link in failed if link.error)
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
