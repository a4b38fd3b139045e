"""What `publish`, `undo` and `verify` came to. A migration's summary is part of its report."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from migrator.i18n import _, remedy
from migrator.report.summary import Summary
from migrator.wording import listed

if TYPE_CHECKING:
    from migrator.run.verify import Verification

_NUMBERS_SHOWN = 20


@dataclass(frozen=True)
class Published:
    count: int = 0
    refused: int = 0

    def summary(self) -> Summary:
        done = [_("Posts published: {count}.").format(count=self.count)]
        if self.refused:
            return Summary(done, [_refusals(self.refused)], remedy("run_later"))
        return Summary(done, next_step=remedy("finish") if self.count else "")


@dataclass(frozen=True)
class Undone:
    """The counts are of what was removed, and the lists hold Tistory's numbers."""

    posts: int = 0
    files: int = 0
    terms: int = 0
    refused: int = 0
    edited: list[int] = field(default_factory=list)
    """They stay, because they were edited on WordPress."""
    still_public: list[int] = field(default_factory=list)
    linking: list[int] = field(default_factory=list)
    """They stay, and link to a post that was removed."""

    def summary(self) -> Summary:
        done = _("Removed: posts {posts}, files {files}, categories and tags {terms}.").format(**vars(self))
        staying = {
            _("Edited on WordPress, so these stay: {numbers}"): self.edited,
            _("These posts are still public: {numbers}"): self.still_public,
            _("These posts link to a post that is gone: {numbers}"): self.linking,
        }
        missing = [text.format(numbers=listed(it, _NUMBERS_SHOWN)) for text, it in staying.items() if it]
        if self.refused:
            return Summary([done], [_refusals(self.refused), *missing], remedy("run_later"))
        return Summary([done], missing, _("Edit or trash those posts in WordPress.") if missing else "")


def verification_summary(verification: "Verification") -> Summary:
    arrived = _("{posts_arrived} of {posts} posts and {pictures_arrived} of {pictures} pictures arrived")
    totals, missing = verification.totals(), []
    if count := totals["posts"] - totals["posts_arrived"]:
        missing.append(_("Posts that differ from the backup: {count}.").format(count=count))
    if count := verification.missed_old_addresses:
        missing.append(_("Old addresses that do not lead to their post: {count}.").format(count=count))
    if not (missing or verification.is_clean):
        missing.append(_("Not everything could be confirmed; the notes say what."))
    has_differences = any(verdict.differences for verdict in verification.verdicts)
    return Summary(
        [arrived.format(**totals)], missing, remedy("migrate_again" if has_differences else "go_live")
    )


def _refusals(count: int) -> str:
    return _("Changes that the site refused: {count}.").format(count=count)
