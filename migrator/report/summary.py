"""How a run ended, in the words that the terminal, the app, the report page and `report.json` share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from migrator.i18n import N_, _, remedy, status_name
from migrator.model import Outcome
from migrator.report.model import Totals
from migrator.wording import size

HIDDEN_ON_TISTORY = "hidden-on-tistory"

# Each as a badge, as a count, and as a dry run's forecast.
_OUTCOMES: dict[str, tuple[str, str, str]] = {
    Outcome.PLANNED: (N_("Planned"), N_("{count} planned"), N_("Planned")),
    Outcome.WRITTEN: (N_("Written"), N_("{count} written"), N_("Written")),
    Outcome.CREATED: (N_("Created"), N_("{count} created"), N_("Would be created")),
    Outcome.UPDATED: (N_("Updated"), N_("{count} updated"), N_("Would be updated")),
    Outcome.UNCHANGED: (N_("Unchanged"), N_("{count} unchanged"), N_("Would stay unchanged")),
    Outcome.SKIPPED: (N_("Skipped"), N_("{count} skipped"), N_("Would be skipped")),
    Outcome.FAILED: (N_("Failed"), N_("{count} failed"), N_("Failed")),
}
_MISSING = {
    "posts": N_("Posts that could not be moved: {count}."),
    "guestbook": N_("The guestbook could not be moved."),
    "refused_comments": N_("Comments that the site refused: {count}."),
    "refused_terms": N_("Categories and tags that the site refused: {count}."),
    "refused_files": N_("Pictures and files that the site refused: {count}."),
    "unread_threads": N_("Posts whose comments could not be read from the old blog: {count}."),
    "unreadable_comments": N_("Comments that the old blog withheld: {count}."),
    "lost_files": N_("Pictures and files that are missing, damaged or too large in the backup: {count}."),
    "still_on_kakao": N_("Pictures and files that still depend on Kakao: {count}."),
}
# No later run is likely to bring these, so they are named but do not hold up the next step.
_LOST_FOR_GOOD = {"unreadable_comments", "lost_files", "still_on_kakao"}


@dataclass(frozen=True)
class Summary:
    done: Sequence[str]
    missing: Sequence[str] = ()
    """What was asked for and did not happen. A run with any of it is never called a success."""
    next_step: str = ""


def summarise(totals: Totals) -> Summary:
    counts = _("Posts: {total} ({outcomes}). Files: {files} ({size}).").format(
        total=totals.posts,
        outcomes=outcomes_text(totals.outcomes) or 0,
        files=totals.files,
        size=size(totals.file_bytes),
    )
    statuses = " ".join(f"{label(status)}: {count}." for status, count in totals.statuses.most_common())
    to_review = _("Posts that need a look: {count}.").format(count=totals.to_review)
    missing = [
        _(text).format(count=totals.missing[key]) for key, text in _MISSING.items() if totals.missing[key]
    ]
    if totals.is_stopped:
        missing.insert(0, _("The run stopped early, so some posts are not listed."))
    return Summary(
        [*filter(None, (counts, statuses, to_review * bool(totals.to_review)))], missing, _next(totals)
    )


def _next(totals: Totals) -> str:
    if totals.is_stopped:
        return remedy("run_again")
    if totals.is_dry_run:
        return remedy("move")
    if totals.outcomes[Outcome.WRITTEN]:
        return _("Import the files in WordPress.")
    if totals.missing.keys() - _LOST_FOR_GOOD:
        return _('Read "Needs your attention" in the report, which says why and what to do.')
    if totals.unproven:
        return _("Read the posts that wait, since some may have been private.") + " " + remedy("publish")
    return remedy("finish")


def label(state: str) -> str:
    """For a status or an outcome."""
    if state == HIDDEN_ON_TISTORY:
        return _("Not public on Tistory")
    return _(_OUTCOMES[state][0]) if state in _OUTCOMES else status_name(state)


def forecast_label(outcome: Outcome) -> str:
    return _(_OUTCOMES[outcome][2])


def outcomes_text(counts: Mapping[Outcome, int]) -> str:
    return ", ".join(_(_OUTCOMES[each][1]).format(count=counts[each]) for each in Outcome if counts.get(each))
