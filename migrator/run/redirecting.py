"""The stages that concern the old blog's addresses: telling which will stay, and redirecting the rest."""

from collections.abc import Mapping, Sequence

from migrator.i18n import _
from migrator.inputs import Inputs
from migrator.model import PlannedPost, PostType, Status
from migrator.redirects.old_addresses import OldList, old_lists
from migrator.redirects.plugin import PLUGIN_FILE, write_plugin
from migrator.redirects.rule_files import write_rule_files
from migrator.report.model import RunReport
from migrator.run.front_end import FrontEnd
from migrator.sync.plan import Plan, address_of_post

FOLDER = "redirects"


def tell_kept_addresses(plan: Plan, front: FrontEnd) -> None:
    named = [it for it in plan.posts.values() if it.answer.slug and not it.answer.visibility.is_hidden]
    if named:
        message = _(
            "Old addresses: under the permalink setting {setting}, {kept} of {total} text addresses stay "
            "exactly as they were, with no redirect; under any other, none. A plugin redirects the rest."
        )
    else:
        message = _(
            "Old addresses: none is known to stay as it was, but a plugin can redirect them. If the blog had "
            "text addresses, the permalink setting {setting} keeps most of them with no redirect."
        )
    kept = sum(it.post.type is PostType.POST and it.slug == it.answer.slug for it in named)
    front.tell(message.format(setting="/entry/%postname%", kept=kept, total=len(named)))


def public_addresses(plan: Plan, report: RunReport) -> dict[int, str]:
    """A post that has left the backup, or could not be converted this time, keeps its redirect."""
    reported = {it.number for it in report.posts if it.status}
    return {it.number: it.url for it in report.posts if it.status == Status.PUBLISH and it.url} | {
        number: address_of_post(plan.site, planned.post.type, planned.slug)
        for number, planned in {**plan.posts, **plan.departed}.items()
        if number in plan.existing.public and number not in reported
    }


def write_redirects(inputs: Inputs, plan: Plan, public: Mapping[int, str]) -> None:
    """`public` gives the new address of each post that is public now."""
    in_backup = {post.number: post for post in inputs.backup.posts}

    def lists_of(posts: Sequence[PlannedPost]) -> list[OldList]:
        return old_lists(((in_backup.get(it.post.number, it.post), it.post) for it in posts), plan.term_slugs)

    folder, posts = inputs.settings.out / FOLDER, list({**plan.departed, **plan.posts}.values())
    write_plugin(folder / PLUGIN_FILE, plan.blog, posts, lists_of(posts))
    shown = [planned for planned in posts if planned.post.number in public]
    moves = [(planned, public[planned.post.number]) for planned in shown]
    write_rule_files(folder, moves, lists_of(shown), plan.addresses.blogs, plan.site)
