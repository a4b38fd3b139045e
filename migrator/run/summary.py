"""What `publish`, `undo` and `verify` came to. A migration's summary is part of its report."""

from typing import TYPE_CHECKING

from migrator.i18n import _, remedy
from migrator.report.summary import Summary
from migrator.wording import listed

if TYPE_CHECKING:
    from migrator.run.publish import Published
    from migrator.run.undo import Undone
    from migrator.run.verify import Verification

_NUMBERS_SHOWN = 20


def publish_summary(published: "Published") -> Summary:
    done = [_("Posts published: {count}.").format(count=published.count)]
    if published.refused:
        return Summary(done, [_refusals(published.refused)], remedy("run_later"))
    return Summary(done, next_step=remedy("finish") if published.count else "")


def undo_summary(undone: "Undone") -> Summary:
    done = _("Removed: posts {posts}, files {files}, categories and tags {terms}.").format(**vars(undone))
    staying = {
        _("Edited on WordPress, so these stay: {numbers}"): undone.edited,
        _("New readers have commented, so these stay: {numbers}"): undone.commented,
        _("These posts are still public: {numbers}"): undone.still_public,
        _("These posts link to a post that is gone: {numbers}"): undone.linking,
    }
    missing = [text.format(numbers=listed(posts, _NUMBERS_SHOWN)) for text, posts in staying.items() if posts]
    if undone.refused:
        return Summary([done], [_refusals(undone.refused), *missing], remedy("run_later"))
    return Summary([done], missing, _("Edit or trash those posts in WordPress.") if missing else "")


def verify_summary(verification: "Verification") -> Summary:
    arrived = _("{posts_arrived} of {posts} posts and {pictures_arrived} of {pictures} pictures arrived")
    totals, missing = verification.totals(), []
    if count := totals["posts"] - totals["posts_arrived"]:
        missing.append(_("Posts that differ from the backup: {count}.").format(count=count))
    if count := verification.missed_old_addresses:
        missing.append(_("Old addresses that do not lead to their post: {count}.").format(count=count))
    if not (missing or verification.is_clean):
        missing.append(_("Not everything could be confirmed; the notes say what."))
    done = [arrived.format(**totals)]
    if count := sum(bool(verdict.news) for verdict in verification.verdicts):
        done.append(_("Posts that you have changed on WordPress since: {count}.").format(count=count))
    has_differences = any(verdict.differences for verdict in verification.verdicts)
    return Summary(done, missing, remedy("migrate_again" if has_differences else "go_live"))


def _refusals(count: int) -> str:
    return _("Changes that the site refused: {count}.").format(count=count)
