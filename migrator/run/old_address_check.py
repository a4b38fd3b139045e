"""`verify --old-addresses`: asks the site for each old address, as a reader would."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from migrator.i18n import _
from migrator.inputs import Inputs
from migrator.redirects.old_addresses import old_paths
from migrator.redirects.plugin import PLUGIN_FILE
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.run.redirecting import FOLDER, write_redirects
from migrator.sync.plan import Plan, address_of_post
from migrator.targets.live.live_target import LiveTarget
from migrator.wordpress.as_visitor import leads_to
from migrator.wordpress.site import Site

_POSTS_SHOWN = 10


def check_old_addresses(
    target: LiveTarget, inputs: Inputs, plan: Plan, pool: ThreadPoolExecutor, front: FrontEnd
) -> int:
    """Returns how many old addresses of public posts do not lead to their post."""
    site, copies = target.site, target.holdings.copies
    public = {number: copy.post for number, copy in sorted(copies.items()) if copy.is_public}
    paths = {number: old_paths(plan.posts.get(number) or plan.departed[number]) for number in public}

    def missed(number: int) -> list[str]:
        return [path for path in paths[number] if not leads_to(site, path, public[number].link)]

    misses: dict[int, list[str]] = {}
    with cancellable_progress(front, _("Asking for old addresses")) as advance:
        for done, (number, found) in enumerate(zip(public, pool.map(missed, public), strict=True), 1):
            misses |= {number: found} if found else {}
            advance(done, len(public))
    _tell_misses(misses, len(public), front)
    total = sum(len(each) for each in paths.values())
    missing = sum(len(each) for each in misses.values())
    message = _("{reached} of {total} old addresses of public posts lead to their post.")
    front.tell(message.format(reached=total - missing, total=total))
    if misses:  # posts published since the migration are not in its rule files yet
        addresses = {number: address_of_post(plan.site, it.type, it.slug) for number, it in public.items()}
        write_redirects(inputs, plan, addresses)
        _tell_remedy(site, inputs.settings.out / FOLDER, front)
    return missing


def _tell_misses(misses: Mapping[int, list[str]], public_posts: int, front: FrontEnd) -> None:
    # WordPress guesses some addresses by itself, but hardly ever all those of one post.
    if len(misses) > 0.9 * public_posts and not front.verbose:
        front.tell(_("No redirects seem to be installed yet."))
        return
    shown = list(misses)[: None if front.verbose else _POSTS_SHOWN]
    for number in shown:
        message = _("Post {number} is not reached from: {paths}")
        front.tell(message.format(number=number, paths="  ".join(misses[number])))
    if more := len(misses) - len(shown):
        front.tell(_("And {count} more; -v shows all.").format(count=more))


def _tell_remedy(site: Site, folder: Path, front: FrontEnd) -> None:
    if site.url.count("/") > 2:
        message = _(
            "The site is in a folder, and the old addresses are at the root of its domain. Install a rule "
            "file from {path} there, and check again."
        )
        front.tell(message.format(path=folder))
    else:
        message = _("Upload {path} under Plugins > Add Plugin > Upload Plugin, activate it and check again.")
        front.tell(message.format(path=folder / PLUGIN_FILE))
