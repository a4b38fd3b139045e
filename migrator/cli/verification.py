"""Runs `verify` and prints its findings."""

from concurrent.futures import ThreadPoolExecutor

from migrator.cli.live import open_planned_site
from migrator.cli.output import progress, say
from migrator.compare.verifier import Verdict, Verifier, missed_old_paths, public_copies
from migrator.config.settings import Settings
from migrator.i18n import _, note_text
from migrator.model import GUESTBOOK_NUMBER
from migrator.plan.planning import Plan, address_of_post
from migrator.redirects.folder import write_redirects
from migrator.redirects.old_addresses import old_paths
from migrator.targets.live.live_target import LiveTarget

_DIFFERENCES_SHOWN = 5


def run_verification(settings: Settings, *, old_addresses: bool, verbose: bool) -> int:
    with (
        open_planned_site(settings, verbose=verbose) as (target, inputs, plan),
        ThreadPoolExecutor(settings.workers) as pool,
    ):
        verdicts = []
        with progress(_("Comparing posts")) as advance:
            for verdict in Verifier(target.site, target.holdings, inputs, plan, pool).verdicts():
                verdicts.append(verdict)
                advance(len(verdicts), len(plan.posts))
        verdicts += [
            Verdict(each.number, each.title, [each.note])
            for each in inputs.backup.left_out
            if each.is_damaged
        ]
        for verdict in sorted(verdicts, key=lambda each: each.number):
            _show_differences(verdict, verbose=verbose)
        inventory = target.holdings.inventory
        for item in inventory.unused_media(inventory.posts):
            if not item.parent_id:
                say(
                    _("Its post was deleted, so this file is now listed to the public: {url}").format(
                        url=item.url
                    )
                )
        misses = _check_old_addresses(target, plan, inputs.settings, pool) if old_addresses else 0
    posts = [verdict for verdict in verdicts if verdict.number != GUESTBOOK_NUMBER]
    say(
        _("{posts_arrived} of {posts} posts and {pictures_arrived} of {pictures} pictures arrived").format(
            posts_arrived=sum(not verdict.differences for verdict in posts),
            posts=len(posts),
            pictures_arrived=sum(verdict.pictures_arrived for verdict in posts),
            pictures=sum(verdict.pictures for verdict in posts),
        )
    )
    return int(bool(misses) or any(verdict.differences for verdict in verdicts))


def _show_differences(verdict: Verdict, *, verbose: bool) -> None:
    if verdict.differences:
        say(_("Post {number} ({title}):").format(number=verdict.number, title=verdict.title))
    shown = verdict.differences if verbose else verdict.differences[:_DIFFERENCES_SHOWN]
    for difference in shown:
        say(f"    {note_text(difference)}")
    if more := len(verdict.differences) - len(shown):
        say("    " + _("And {count} more; -v shows all.").format(count=more))


def _check_old_addresses(target: LiveTarget, plan: Plan, settings: Settings, pool: ThreadPoolExecutor) -> int:
    public = public_copies(plan, target.holdings.copies)
    total, misses = sum(len(old_paths(planned)) for planned, _copy in public), 0
    results = pool.map(lambda pair: missed_old_paths(target.site, *pair), public)
    for (planned, _copy), paths in zip(public, results, strict=True):
        misses += len(paths)
        if paths:
            say(
                _("Post {number} is not reached from: {paths}").format(
                    number=planned.post.number, paths="  ".join(paths)
                )
            )
    say(
        _("{reached} of {total} old addresses of public posts lead to their post.").format(
            reached=total - misses, total=total
        )
    )
    if misses:  # posts published since the migration are not in its rules yet
        folder = settings.out / "redirects"
        addresses = [
            (planned, address_of_post(plan.site, copy.post.type, copy.post.slug)) for planned, copy in public
        ]
        write_redirects(folder, addresses, settings.blog, plan.site)
        say(
            _("{path} now holds rules for every public post; install them and check again.").format(
                path=folder
            )
        )
    return misses
