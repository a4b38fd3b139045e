"""Opens a live site for the commands that work on one, and says what was found there."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from migrator.backup.reading import open_backup
from migrator.cli.login import open_site
from migrator.cli.output import say, size, table
from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.i18n import _
from migrator.inputs import Inputs, open_inputs
from migrator.model import KOREAN_TIME, PlannedPost
from migrator.pipeline import Request, plan_run
from migrator.plan.planning import Plan
from migrator.site.inventory import Inventory, Migrated
from migrator.site.receipts import Receipts
from migrator.site.site import Site
from migrator.site.which_blog import posts_of_blog
from migrator.targets.live.forecast import forecast
from migrator.targets.live.live_target import LiveTarget
from migrator.web.pace import Pacer
from migrator.workspace import Workspace, open_workspace

_NAMES_SHOWN = 10


@contextmanager
def open_live_target(
    settings: Settings, request: Request, workspace: Workspace, folder: Path, pacer: Pacer
) -> Iterator[LiveTarget]:
    with open_site(settings, pacer) as site:
        show_login(site)
        receipts = Receipts(workspace.db, site.url)
        yield LiveTarget(
            site, receipts, folder, workers=settings.workers, force=request.force, selection=request.selection
        )


def show_login(site: Site) -> None:
    message = _("Logged in to {url} as {user} (--to {route}).")
    say(message.format(url=site.url, user=site.account.name, route=site.api.route))
    if not site.may("manage_categories"):
        say(
            _(
                "This user may not create categories, pages or comments. If the blog has any, use an "
                "Administrator."
            )
        )
    if not site.may("unfiltered_html"):
        say(_("WordPress removes maps and other frames from this user's posts. An Administrator keeps them."))


def show_forecast(target: LiveTarget, inputs: Inputs, posts: Sequence[PlannedPost]) -> None:
    coming = forecast(target.site, inputs, posts, target.holdings)
    message = _(
        "To create: posts {new_posts}, categories {categories}, tags {tags}, comments {comments}, files "
        "{files}."
    )
    say(message.format(**vars(coming)))
    if coming.files:
        message = _(
            "The files hold {size}; with WordPress's thumbnails, allow about {disk} of disk on your host."
        )
        say(message.format(size=size(coming.file_bytes), disk=size(coming.disk_bytes)))
    if coming.posts_on_site:
        say(
            _("On the site already, and sent again only if changed: {count}.").format(
                count=coming.posts_on_site
            )
        )
    if refused := coming.likely_refused:
        names = ", ".join(refused[:_NAMES_SHOWN]) + (", ..." if len(refused) > _NAMES_SHOWN else "")
        say(
            _("WordPress usually refuses these, and then they are saved for you to copy: {names}").format(
                names=names
            )
        )


@contextmanager
def open_planned_site(settings: Settings, *, verbose: bool) -> Iterator[tuple[LiveTarget, Inputs, Plan]]:
    """The plan for the whole backup, from stored answers alone: nothing but the site is contacted."""
    pacer = Pacer(settings.rate_limit_per_worker)
    with (
        open_backup(settings.backup) as backup,
        open_workspace(settings.out, verbose=verbose) as workspace,
        open_live_target(settings, Request(Selection()), workspace, settings.out, pacer) as target,
        open_inputs(backup, replace(settings, offline=True), workspace, pacer) as inputs,
    ):
        yield target, inputs, plan_run(inputs, target, target.site.url)


@contextmanager
def open_migrated_posts(
    settings: Settings, *, verbose: bool
) -> Iterator[tuple[Site, Workspace, Inventory, list[Migrated]]]:
    """One blog's posts on the site, known by their markers, with no need of the backup."""
    with open_workspace(settings.out, verbose=verbose) as workspace, open_site(settings) as site:
        receipts = Receipts(workspace.db, site.url)
        inventory = Inventory.read(site, receipts)
        yield site, workspace, inventory, posts_of_blog(inventory, settings.blog, receipts.blogs())


def show_posts(copies: Iterable[Migrated]) -> None:
    rows = (
        (copy.marker.post, f"{copy.post.date.astimezone(KOREAN_TIME):%Y-%m-%d}", copy.title)
        for copy in copies
    )
    table((_("Post"), _("Date"), _("Title")), sorted(rows))
