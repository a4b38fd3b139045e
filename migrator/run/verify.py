"""Reads the site back, and tells how it differs from the backup."""

from concurrent.futures import ThreadPoolExecutor

from migrator.compare.verifier import Verdict, Verifier, missed_old_paths, public_copies
from migrator.config.settings import Settings
from migrator.i18n import _, note_text
from migrator.inputs import Inputs
from migrator.model import GUESTBOOK_NUMBER
from migrator.plan.linking import address_of_post
from migrator.plan.planning import Plan
from migrator.redirects.folder import write_redirects
from migrator.redirects.old_addresses import old_paths
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.run.live_site import open_planned_site
from migrator.run.stages import departures
from migrator.site.inventory import Inventory
from migrator.targets.live.live_target import LiveTarget
from migrator.targets.live.strays import listed_orphans

_DIFFERENCES_SHOWN = 5


def verify(settings: Settings, front: FrontEnd, *, old_addresses: bool = False) -> bool:
    """Returns whether all is as it should be."""
    with (
        open_planned_site(settings, front) as (target, inputs, plan),
        ThreadPoolExecutor(settings.workers) as pool,
    ):
        verdicts = _compare(target, inputs, plan, pool, front)
        _tell_differences(verdicts, front)
        for note in departures(inputs, plan):
            front.tell(note_text(note))
        _tell_orphaned_files(target.holdings.inventory, front)
        misses = _check_old_addresses(target, plan, inputs.settings, pool, front) if old_addresses else 0
    _tell_totals([verdict for verdict in verdicts if verdict.number != GUESTBOOK_NUMBER], front)
    return not misses and not any(verdict.differences for verdict in verdicts)


def _compare(
    target: LiveTarget, inputs: Inputs, plan: Plan, pool: ThreadPoolExecutor, front: FrontEnd
) -> list[Verdict]:
    verdicts = []
    with cancellable_progress(front, _("Comparing posts")) as advance:
        for verdict in Verifier(target.assessor(plan), inputs, plan, pool).verdicts():
            verdicts.append(verdict)
            advance(len(verdicts), len(plan.posts))
    verdicts += [Verdict(it.number, it.title, [it.note]) for it in inputs.backup.left_out if it.is_damaged]
    return sorted(verdicts, key=lambda verdict: verdict.number)


def _tell_differences(verdicts: list[Verdict], front: FrontEnd) -> None:
    for verdict in verdicts:
        if verdict.differences:
            front.tell(_("Post {number} ({title}):").format(number=verdict.number, title=verdict.title))
        shown = verdict.differences if front.verbose else verdict.differences[:_DIFFERENCES_SHOWN]
        for difference in shown:
            front.tell(f"    {note_text(difference)}")
        if more := len(verdict.differences) - len(shown):
            front.tell("    " + _("And {count} more; -v shows all.").format(count=more))


def _tell_orphaned_files(inventory: Inventory, front: FrontEnd) -> None:
    message = _("Its post was deleted, so this file is now listed to the public: {url}")
    for item in listed_orphans(inventory.media, inventory):
        front.tell(message.format(url=item.url))


def _tell_totals(posts: list[Verdict], front: FrontEnd) -> None:
    front.tell(
        _("{posts_arrived} of {posts} posts and {pictures_arrived} of {pictures} pictures arrived").format(
            posts_arrived=sum(not verdict.differences for verdict in posts),
            posts=len(posts),
            pictures_arrived=sum(verdict.pictures_arrived for verdict in posts),
            pictures=sum(verdict.pictures for verdict in posts),
        )
    )


def _check_old_addresses(
    target: LiveTarget, plan: Plan, settings: Settings, pool: ThreadPoolExecutor, front: FrontEnd
) -> int:
    public = public_copies(plan, target.holdings.copies)
    total, misses = sum(len(old_paths(planned)) for planned, _copy in public), 0
    results = pool.map(lambda pair: missed_old_paths(target.site, *pair), public)
    for (planned, _copy), paths in zip(public, results, strict=True):
        misses += len(paths)
        if paths:
            message = _("Post {number} is not reached from: {paths}")
            front.tell(message.format(number=planned.post.number, paths="  ".join(paths)))
    message = _("{reached} of {total} old addresses of public posts lead to their post.")
    front.tell(message.format(reached=total - misses, total=total))
    if misses:  # posts published since the migration are not in its rules yet
        folder = settings.out / "redirects"
        addresses = [
            (planned, address_of_post(plan.site, copy.post.type, copy.post.slug)) for planned, copy in public
        ]
        write_redirects(folder, addresses, settings.blog, plan.site)
        message = _("{path} now holds rules for every public post; install them and check again.")
        front.tell(message.format(path=folder))
    return misses
