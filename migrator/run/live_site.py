"""The stages that every command on a live site shares: logging in, and reading what the site holds."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from migrator.backup.reading import open_backup
from migrator.config.loading import require_site
from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.copies.holdings import Holdings
from migrator.copies.receipts import Receipts
from migrator.i18n import _, note_text
from migrator.inputs import Inputs, open_inputs
from migrator.model import PlannedPost
from migrator.run import pictures
from migrator.run.front_end import FrontEnd
from migrator.run.stages import plan_run
from migrator.sync.plan import Plan
from migrator.targets.live.forecast import Forecast, forecast, not_yet_on_site
from migrator.targets.live.live_target import LiveTarget
from migrator.text import digest
from migrator.wording import listed
from migrator.wordpress.connect import connect, require_safe_address
from migrator.wordpress.rehearsal import cautions_about, rehearse
from migrator.wordpress.site import Site
from migrator.workspace import Workspace, exclusively, open_workspace

_NAMES_SHOWN = 10


@contextmanager
def log_in(settings: Settings, front: FrontEnd) -> Iterator[Site]:
    """One run at a time holds a site, whatever its output folder is."""
    url = require_site(settings)
    require_safe_address(url, settings)
    lock_file = Path(tempfile.gettempdir(), f"tistory2wp-{digest(url, Path.home())}.lock")
    with (
        exclusively(lock_file, url),
        connect(url, front.login(settings.user), settings, front.stopping) as site,
    ):
        _tell_login(site, front)
        yield site


def _tell_login(site: Site, front: FrontEnd) -> None:
    message = _("Logged in to {url} as {user} (--to {route}).")
    front.tell(message.format(url=site.url, user=site.account.name, route=site.api.route))
    for note in cautions_about(site):
        front.tell(note_text(note), is_warning=True)


def read_target(
    site: Site, workspace: Workspace, inputs: Inputs, folder: Path, selection: Selection, force: bool
) -> LiveTarget:
    receipts, workers = Receipts(workspace.db, site.url), inputs.settings.workers
    holdings = Holdings.read(site, receipts, inputs.blog, list(map(inputs.choices.renamed, inputs.posts())))
    return LiveTarget(site, receipts, holdings, folder, workers=workers, force=force, selection=selection)


@contextmanager
def open_planned_site(settings: Settings, front: FrontEnd) -> Iterator[tuple[LiveTarget, Inputs, Plan]]:
    """The plan for the whole backup, from stored answers alone: nothing but the site is contacted."""
    with (
        open_backup(settings.backup) as backup,
        open_workspace(settings.out, verbose=front.verbose) as workspace,
        log_in(settings, front) as site,
        open_inputs(backup, replace(settings, offline=True), workspace, front.stopping) as inputs,
    ):
        target = read_target(site, workspace, inputs, settings.out, Selection(), force=False)
        yield target, inputs, plan_run(inputs, target, site.url)


def tell_forecast(
    target: LiveTarget,
    inputs: Inputs,
    posts: Sequence[PlannedPost],
    front: FrontEnd,
    *,
    with_space: bool = True,
) -> Forecast:
    coming = forecast(target.site, inputs, posts, target.holdings)
    message = _(
        "To create: posts {new_posts}, categories {categories}, tags {tags}, comments {comments}, files "
        "{files}."
    )
    front.tell(message.format(**vars(coming)))
    if with_space:
        space = pictures.space_for_posts(inputs, not_yet_on_site(posts, target.holdings), front)
        coming = replace(coming, file_bytes=space.file_bytes, disk_bytes=space.disk_bytes)
        for note in pictures.notes_on(space):
            front.tell(note_text(note))
    if coming.posts_on_site:
        message = _("On the site already, and sent again only if changed: {count}.")
        front.tell(message.format(count=coming.posts_on_site))
    if coming.likely_refused:
        message = _("WordPress usually refuses these, and then they are saved for you to copy: {names}")
        front.tell(message.format(names=listed(coming.likely_refused, _NAMES_SHOWN)))
    return coming


def require_passage(site: Site, coming: Forecast) -> None:
    """A run with no new post spares the site the rehearsal."""
    if coming.new_posts:
        rehearse(site, with_picture=bool(coming.files))
