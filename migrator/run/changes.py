"""What `publish` and `undo` share: finding a blog's posts with no backup, and changing many at once."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from migrator.config.settings import Settings
from migrator.copies.inventory import Inventory, Migrated
from migrator.copies.receipts import Receipts
from migrator.copies.which_blog import posts_of_blog
from migrator.i18n import _
from migrator.model import KOREAN_TIME
from migrator.run.front_end import FrontEnd, Table, cancellable_progress
from migrator.run.live_site import log_in
from migrator.wordpress.errors import RejectedError
from migrator.wordpress.site import Site
from migrator.workspace import Workspace, open_workspace

Change = tuple[str, Callable[[], object]]
"""What to call it if the site refuses, and the request."""


@contextmanager
def open_migrated_posts(
    settings: Settings, front: FrontEnd
) -> Iterator[tuple[Site, Workspace, Inventory, list[Migrated]]]:
    with open_workspace(settings.out, verbose=front.verbose) as workspace, log_in(settings, front) as site:
        receipts = Receipts(workspace.db, site.url)
        inventory = Inventory.read(site, receipts)
        delivered = [receipt.marker for receipt in receipts.newest_first()]
        yield site, workspace, inventory, posts_of_blog(list(inventory.migrated()), settings.blog, delivered)


def table_of_posts(copies: Iterable[Migrated]) -> Table:
    rows = [(it.marker.post, f"{it.post.date.astimezone(KOREAN_TIME):%Y-%m-%d}", it.title) for it in copies]
    return Table((_("Post"), _("Date"), _("Title")), sorted(rows))


def make_changes(rounds: Sequence[Sequence[Change]], label: str, workers: int, front: FrontEnd) -> int:
    """Returns how many were refused. A round counts on those before it, so none follows a refusal."""
    done, refused, total = 0, 0, sum(map(len, rounds))
    with cancellable_progress(front, label) as advance, ThreadPoolExecutor(workers) as pool:
        try:
            for changes in rounds:
                for name, future in [(name, pool.submit(request)) for name, request in changes]:
                    try:
                        future.result()
                    except RejectedError as error:
                        message = _("The site refused to change {name}: {reason}")
                        front.tell(message.format(name=name, reason=error), is_warning=True)
                        refused += 1
                    advance(done := done + 1, total)
                if refused:
                    break
        except BaseException:
            front.stopping.set()
            raise
    return refused
