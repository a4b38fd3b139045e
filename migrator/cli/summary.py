"""What `migrate` tells the user after its work."""

import math
from collections.abc import Iterator
from pathlib import Path

from migrator.cli.options import command_line
from migrator.cli.terminal import say, table
from migrator.config.settings import Settings
from migrator.i18n import N_, _, note_text, title_of
from migrator.model import Outcome, Status
from migrator.report.model import RunReport
from migrator.report.phrases import outcomes_text
from migrator.wording import listed, size

_STATUSES = {Status.PUBLISH: N_("public"), Status.PRIVATE: N_("private"), Status.DRAFT: N_("draft")}
_NUMBERS_SHOWN = 8
_ABOUT_SPACE = ("SpaceNeeded", "ShrinkingWouldSave")


def status_name(status: str | None) -> str:
    return next((_(name) for known, name in _STATUSES.items() if known == status), status or "-")


def show_result(report: RunReport, *, verbose: bool) -> None:
    if report.dry_run:
        rows = (
            (post.number, status_name(post.status), len(post.notes) or "", post.title)
            for post in report.posts
        )
        table((_("Post"), _("Status"), _("Notes"), _("Title")), rows)
    _show_rules(report)
    _show_notes(report, verbose=verbose)
    say()
    for post in report.posts:
        if post.outcome is Outcome.FAILED:
            message = _("Post {number} failed ({title}): {reason}")
            say(message.format(number=post.number, title=post.title, reason=note_text(post.notes[0])))
    message = _("Posts: {outcomes}. Files: {files} ({size}).")
    say(
        message.format(
            outcomes=outcomes_text(report.totals.outcomes) or 0,
            files=report.files,
            size=size(report.file_bytes),
        )
    )
    for note in report.notes:
        if note.kind.name in _ABOUT_SPACE:
            say(note_text(note))
    if report.totals.to_review:
        say(_("Posts that need a look: {count}.").format(count=report.totals.to_review))
    if report.still_on_kakao:
        say(_("Pictures and files that still depend on Kakao: {count}.").format(count=report.still_on_kakao))
    if times := sorted(report.fetch_times_ms):
        message = _(
            "Bookmarks fetched: {count}, in {mean:.0f} ms on average and {slow:.0f} ms at the 95th "
            "percentile."
        )
        say(
            message.format(
                count=len(times), mean=sum(times) / len(times), slow=times[math.ceil(len(times) * 0.95) - 1]
            )
        )


def _show_rules(report: RunReport) -> None:
    if report.rule_hits:
        say()
        table((_("Rule"), _("Value"), _("Times applied")), report.rule_hits)
    if report.repeated_lines:
        say()
        table((_("Lines that close many posts"), _("Posts")), report.repeated_lines)
        say(_("To leave one out, add it to remove_lines in tistory2wp.toml."))


def _show_notes(report: RunReport, *, verbose: bool) -> None:
    if groups := report.notes_by_kind():
        say()
        say(_("Notes (! needs your eye):"))
    for kind, entries in groups.items():
        posts = listed(list(dict.fromkeys(post.number for post, _note in entries)), _NUMBERS_SHOWN)
        heading = _("{kind}: {count} (posts {numbers})").format(
            kind=title_of(kind), count=len(entries), numbers=posts
        )
        say(f"{'!' if kind.needs_review else '-'} {heading}")
        for post, note in entries if verbose else entries[:1]:
            say(f"    #{post.number} {note_text(note)}")


def show_next_steps(
    report: RunReport, settings: Settings, config: Path | None, folder: Path, *, is_selection: bool
) -> None:
    say()
    say(_("Next:"))
    steps = [_("Open {path} to see each post and its notes.").format(path=folder / "report.html")]
    if report.dry_run:
        steps.append(_("Nothing was delivered. When the preview looks right, run again without --dry-run."))
    else:
        if report.has_any(Outcome.WRITTEN):
            steps += _import_steps(report, settings, folder, is_selection=is_selection)
        steps += _last_steps(report, settings, config, folder)
    for number, step in enumerate(steps, 1):
        say(f"{number}. {step}")


def _import_steps(
    report: RunReport, settings: Settings, folder: Path, *, is_selection: bool
) -> Iterator[str]:
    if is_selection:
        yield _(
            "If these posts are on the site already, delete them there for good first (Trash, then Delete "
            "Permanently): the importer skips a post that it has."
        )
        if settings.media_url:
            yield _(
                "Under Media, also delete their files, unless another post shows them: they are imported "
                "anew, and WordPress lists the files of a deleted post to the public."
            )
    places = {"uploads": folder / "uploads", "url": settings.media_url, "wxr": folder / "wxr"}
    if settings.media_url:
        yield _(
            "Copy what is inside {uploads} to the web folder {url}. Delete it there after the import."
        ).format(**places)
    elif report.files:
        yield _(
            "Copy the folder {uploads} into wp-content on your host, merging it with the one there."
        ).format(**places)
    yield _(
        "In WordPress, open Tools > Import > WordPress and import each file in {wxr}. Assign the posts to "
        "your user."
    ).format(**places)
    if not is_selection:
        yield _(
            "If you imported an earlier run, its posts keep their content and status: the importer skips "
            "them."
        )
    if settings.media_url:
        yield _('Tick "Download and import file attachments" each time.')
    yield _(
        "If an import ends in an error page or a time-out, the host may still be working on it. Wait until "
        "the number of posts stops growing, then import the same file again: it skips what has arrived."
    )


def _last_steps(report: RunReport, settings: Settings, config: Path | None, folder: Path) -> Iterator[str]:
    yield _("Check that everything arrived: {command}").format(
        command=command_line("verify", settings, config)
    )
    if report.has_any(Status.DRAFT):
        yield _(
            "Read the drafts, since some may have been private, then publish them: {command} --post N (or "
            "--all). Do not use WordPress's bulk edit for that: it resets their dates."
        ).format(command=command_line("publish", settings, config))
    if (folder / "redirects").is_dir():
        yield _(
            "To lead readers from the old addresses, use the files in {path}. If the blog had its own "
            "domain, upload tistory-redirects.zip under Plugins; if it was on tistory.com, use the notice."
        ).format(path=folder / "redirects")
