"""The old blog's addresses: telling which will stay, redirecting the rest, and trying them on the site."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from migrator.i18n import Message, _
from migrator.inputs import Inputs
from migrator.model import PlannedPost, PostType, Status
from migrator.redirects.old_addresses import AddressBook, MovedPost, OldList, old_lists, old_paths
from migrator.redirects.plugin import PLUGIN_FILE, write_plugin
from migrator.redirects.rule_files import write_ads_txt, write_rule_files
from migrator.report.model import RunReport
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.sync.plan import Plan, address_of_post
from migrator.tistory.profile import load_profile
from processors.notes import Note

if TYPE_CHECKING:
    from migrator.wordpress.site import Site

FOLDER = "redirects"
_POSTS_SHOWN = 10


def tell_kept_addresses(plan: Plan, front: FrontEnd) -> None:
    named = [it for it in plan.posts.values() if it.answer.slug and not it.answer.visibility.is_hidden]
    kept = sum(it.post.type is PostType.POST and it.slug == it.answer.slug for it in named)
    values = {"setting": "/entry/%postname%", "kept": kept, "total": len(named)}
    if named:
        message = Message(
            "Old addresses: under the permalink setting {setting}, {kept} of {total} text addresses stay "
            "exactly as they were, with no redirect; under any other, none. A plugin redirects the rest.",
            **values,
        )
    else:
        message = Message(
            "Old addresses: none is known to stay as it was, but a plugin can redirect them. If the blog had "
            "text addresses, the permalink setting {setting} keeps most of them with no redirect.",
            **values,
        )
    front.tell(message)


def write_redirects(inputs: Inputs, plan: Plan, report: RunReport) -> None:
    """After a whole run. A post that has left the backup, or could not be converted, keeps its redirect."""
    out, posts = inputs.settings.out, _all_posts(plan)
    addresses = _addresses(plan) | {it.number: it.url for it in report.posts if it.url}
    statuses = {it.number: it.status for it in report.posts if it.status}
    public = {it for it in plan.existing.public if it not in statuses}
    public |= {number for number, status in statuses.items() if status == Status.PUBLISH}

    profile = load_profile(out)
    write_plugin(
        out / FOLDER / PLUGIN_FILE,
        blog=plan.blog,
        site=plan.site,
        profile=profile,
        posts=list(posts.values()),
        lists=_lists(inputs, plan, posts.values()),
        checksums={it.number: it.checksum for it in report.posts},
        modified=inputs.answers.modified,
    )
    write_ads_txt(out / FOLDER, profile.ads_txt)
    _write_rules(inputs, plan, {number: addresses[number] for number in posts if number in public})
    moved = [
        MovedPost(addresses[number].removeprefix(plan.site), old_paths(planned), number in public)
        for number, planned in posts.items()
        if number in public or not planned.answer.visibility.is_hidden
    ]
    AddressBook(plan.addresses.blogs, moved).save(out)


def _write_rules(inputs: Inputs, plan: Plan, public: Mapping[int, str]) -> None:
    """`public` gives the new address of each post that is public now."""
    moves = [(planned, public[number]) for number, planned in _all_posts(plan).items() if number in public]
    lists = _lists(inputs, plan, (planned for planned, _address in moves))
    write_rule_files(inputs.settings.out / FOLDER, moves, lists, plan.addresses.blogs, plan.site)


def _all_posts(plan: Plan) -> dict[int, PlannedPost]:
    return {**plan.departed, **plan.posts}


def _addresses(plan: Plan) -> dict[int, str]:
    return {n: address_of_post(plan.site, it.post.type, it.slug) for n, it in _all_posts(plan).items()}


def _lists(inputs: Inputs, plan: Plan, posts: Iterable[PlannedPost]) -> list[OldList]:
    in_backup = {post.number: post for post in inputs.backup.posts}
    return old_lists(((in_backup.get(it.post.number, it.post), it.post) for it in posts), plan.term_slugs)


@dataclass(frozen=True)
class OldAddressCheck:
    total: int
    missed: int

    @property
    def passed(self) -> bool:
        """Not where there was nothing to try."""
        return self.total > 0 and not self.missed


def check_old_addresses(
    site: Site,
    inputs: Inputs,
    plan: Plan,
    links: Mapping[int, str],
    pool: ThreadPoolExecutor,
    front: FrontEnd,
) -> OldAddressCheck:
    """Asks for each old address of each public post. `links` has the permalinks of those, by number."""
    from migrator.wordpress.as_visitor import visitor_of

    visitor, addresses = visitor_of(site), _addresses(plan)
    paths = {number: old_paths(it) for number, it in sorted(_all_posts(plan).items()) if number in links}
    if not paths:
        front.tell(Message("No moved post is public yet, so no old address could be tried."), is_warning=True)
        return OldAddressCheck(0, 0)

    def missed(number: int) -> list[str]:
        return [path for path in paths[number] if not visitor.is_led(path, links[number], addresses[number])]

    misses: dict[int, list[str]] = {}
    with cancellable_progress(front, _("Asking for old addresses")) as advance:
        for done, (number, found) in enumerate(zip(paths, pool.map(missed, paths), strict=True), 1):
            misses |= {number: found} if found else {}
            advance(done, len(paths))
    result = OldAddressCheck(sum(map(len, paths.values())), sum(map(len, misses.values())))
    _tell_misses(misses, len(paths), front)
    front.tell(
        Message(
            "{reached} of {total} old addresses of public posts lead to their post.",
            reached=result.total - result.missed,
            total=result.total,
        )
    )
    if misses:  # posts published since the migration are not in its rule files yet
        _write_rules(inputs, plan, {number: addresses[number] for number in paths})
        front.tell(how_to_redirect(site.url, inputs.settings.out))
    return result


def _tell_misses(misses: Mapping[int, list[str]], public_posts: int, front: FrontEnd) -> None:
    # WordPress guesses some addresses by itself, but hardly ever all those of one post.
    if len(misses) > 0.9 * public_posts and not front.verbose:
        front.tell(Message("No redirects seem to be installed yet."))
        return
    shown = list(misses)[: None if front.verbose else _POSTS_SHOWN]
    for number in shown:
        paths = "  ".join(misses[number])
        front.tell(Message("Post {number} is not reached from: {paths}", number=number, paths=paths))
    if more := len(misses) - len(shown):
        front.tell(Message("And {count} more. {remedy.show_all}", count=more))


def how_to_redirect(site: str, out: Path) -> Note:
    if not urlsplit(site).path:
        return how_to_install(out)
    return Message(
        "The site is in a folder, and the old addresses are at the root of its domain. Install a rule "
        "file from {path} there, and check again.",
        path=out / FOLDER,
    )


def how_to_install(out: Path) -> Note:
    return Message(
        "Upload {path} under Plugins > Add Plugin > Upload Plugin, activate it and check again.",
        path=out / FOLDER / PLUGIN_FILE,
    )
