"""The commands about the pages that posts link to."""

import json
from collections.abc import Mapping
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from migrator.cli import options
from migrator.cli.app import command
from migrator.cli.terminal import Terminal, say, say_json, table, warn
from migrator.config.loading import require_online
from migrator.config.settings import Settings
from migrator.errors import UserError
from migrator.i18n import N_, _, ngettext
from migrator.wording import listed

if TYPE_CHECKING:
    from migrator.links.metadata_store import Link


OneLink = Annotated[
    str | None, Argument(metavar="URL", help=N_("One address to look up."), show_default=False)
]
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


@command(
    "Look up what links lead to, and find the dead ones.\n\n"
    "With an address, this shows that page's title, description and picture. With --backup it looks up every "
    "bookmark and lists the dead links. The answers are stored, so migrate need not ask again.",
    "unfurl https://example.com/article",
    "unfurl --backup backup.zip",
    "unfurl --backup backup.zip --all-links --limit 200",
    shared="blog out workers allow_hosts verbose",
)
def unfurl(
    settings: Settings,
    terminal: Terminal,
    url: OneLink = None,
    backup: Backups = None,
    limit: Limit = None,
    all_links: AllLinks = False,
    form: options.ResultFormats = options.ResultFormat.TEXT,
    refresh: options.Refresh = False,
) -> None:
    from migrator.run.unfurl import unfurl_backup, unfurl_one

    if url is not None and (backup or all_links or limit is not None):
        raise UserError(_("Give either one address, or --backup with its --limit and --all-links."))
    if url is None and not settings.backup:
        raise UserError(_("Give an address to look up, or a backup with --backup."))
    if url is not None:
        link = unfurl_one(url, settings, terminal, refresh=refresh)
        say_json(link.columns()) if form is options.ResultFormat.JSON else _show(link)
        raise Exit(1 if link.error else 0)
    links, posts, summary = unfurl_backup(
        settings, terminal, limit=limit, all_links=all_links, refresh=refresh
    )
    if form is options.ResultFormat.JSON:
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


@command(
    "Forget the stored links that no post of a backup refers to.\n\n"
    "Only what unfurl and migrate stored about links is deleted. Give every part of the backup.",
    "purge backup.zip",
    "purge backup.zip --yes",
    shared="backup out yes",
)
def purge(settings: Settings, terminal: Terminal) -> None:
    from migrator.run.unfurl import purge_links

    counts = purge_links(settings, terminal)
    if not counts:
        say(_("No links are stored in {path}, so there is nothing to delete.").format(path=settings.out))
        return
    count, kept = counts
    done = ngettext(
        "Deleted {count} stored link; kept {kept}.", "Deleted {count} stored links; kept {kept}.", count
    )
    say(done.format(count=count, kept=kept))


class TextFormat(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    JSON = "json"


Page = Annotated[str, Argument(metavar="URL", help=N_("The address of the page."), show_default=False)]
TextFormats = Annotated[TextFormat, Option("--format", help=N_("How to write the result."))]
Output = Annotated[
    Path | None, Option("--output", metavar="FILE", help=N_("Save the result in this new file, as UTF-8."))
]


@command(
    "Print the main text of a web page, without menus, ads or comments.\n\n"
    "Use it to rescue what an old post links to before the page disappears. Nothing is stored.",
    "extract https://example.com/article",
    "extract https://example.com/article --format markdown --output article.md",
    "extract https://example.com/article --format json",
    shared="allow_hosts",
)
def extract(
    settings: Settings, url: Page, form: TextFormats = TextFormat.TEXT, output: Output = None
) -> None:
    from migrator.extract import formats
    from migrator.extract.extraction import ErrorCode, Failure, extract_article
    from migrator.web.client import WebClient

    require_online(settings)
    if output and output.exists():
        raise UserError(_("{path} already exists; choose another name for --output.").format(path=output))
    extraction = extract_article(url, WebClient.from_settings(settings))
    outcome = extraction.outcome
    if isinstance(outcome, Failure):
        if form is TextFormat.JSON:
            say_json(formats.as_json(extraction))
        else:
            warn("\n".join(filter(None, (outcome.message, outcome.details))))
        raise Exit(2 if outcome.code is ErrorCode.INVALID_URL else 1)
    if form is TextFormat.JSON:
        text = json.dumps(formats.as_json(extraction), indent=2, ensure_ascii=not output)
    else:
        text = formats.as_markdown(outcome) if form is TextFormat.MARKDOWN else formats.as_text(outcome)
    if output:
        output.write_text(f"{text}\n", encoding="utf-8")
        say(_("Saved in {path}.").format(path=output))
    else:
        say(text)


@command(
    "Offer extract as a page in your browser, and as an HTTP API.\n\n"
    "The server answers only on this computer, at 127.0.0.1, until you press Ctrl+C.",
    "serve",
    "serve --port 9000",
    shared="allow_hosts",
)
def serve(settings: Settings, port: options.Port = 8080) -> None:
    from migrator.extract.server import THREADS, create_app
    from migrator.web.client import WebClient
    from migrator.web.local_server import listen

    require_online(settings)
    server, address = listen(create_app(WebClient.from_settings(settings)), port, threads=THREADS)
    say(_("Open {address} in your browser. Press Ctrl+C to stop.").format(address=address))
    server.run()
