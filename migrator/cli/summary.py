"""What a command prints when its work is done."""

import math
from collections.abc import Iterator
from pathlib import Path

from migrator.cli.options import command_line
from migrator.cli.terminal import say, table
from migrator.config.settings import Settings
from migrator.i18n import _, note_text, remedy, title_of
from migrator.model import Outcome
from migrator.report.model import RunReport
from migrator.report.summary import Summary, label, summarise
from migrator.wording import listed

_NUMBERS_SHOWN = 8
_ABOUT_SPACE = ("SpaceNeeded", "ShrinkingWouldSave")


def show_summary(summary: Summary) -> None:
    for line in summary.done:
        say(line)
    for line in summary.missing:
        say(f"! {line}")
    if summary.next_step:
        say(f"\n{_('Next:')} {summary.next_step}")


def show_report(
    report: RunReport, settings: Settings, config: Path | None, folder: Path, *, verbose: bool
) -> None:
    if report.dry_run:
        rows = ((it.number, label(it.status or "-"), len(it.notes) or "", it.title) for it in report.posts)
        table((_("Post"), _("Status"), _("Notes"), _("Title")), rows)
    _show_rules(report)
    _show_notes(report, verbose=verbose)
    say()
    for line in _remarks(report):
        say(line)
    say(_("Open {path} to see each post and its notes.").format(path=folder / "report.html") + "\n")
    show_summary(summarise(report.totals))
    if any(post.outcome is Outcome.WRITTEN for post in report.posts):
        for number, step in enumerate(_import_steps(report, settings, folder), 1):
            say(f"{number}. {step}")
    if not report.dry_run:
        say("\n" + _("The commands for this site, in their order:"))
        publish = ["publish"] if any(post.can_be_published for post in report.posts) else []
        for name in ("verify", *publish, "finish", "go-live"):
            say(f"  {command_line(name, settings, config)}{' --post N' if name == 'publish' else ''}")


def _remarks(report: RunReport) -> Iterator[str]:
    for post in report.posts:
        if post.outcome is Outcome.FAILED:
            message = _("Post {number} failed ({title}): {reason}")
            yield message.format(number=post.number, title=post.title, reason=note_text(post.notes[0]))
    yield from (note_text(note) for note in report.notes if note.kind.name in _ABOUT_SPACE)
    if times := sorted(report.fetch_times_ms):
        yield _(
            "Bookmarks fetched: {count}, in {mean:.0f} ms on average and {slow:.0f} ms at the 95th "
            "percentile."
        ).format(count=len(times), mean=sum(times) / len(times), slow=times[math.ceil(len(times) * 0.95) - 1])


def _show_rules(report: RunReport) -> None:
    if report.rule_hits:
        say()
        table((_("Rule"), _("Value"), _("Times applied")), report.rule_hits)
    if report.repeated_lines:
        say()
        table((_("Lines that close many posts"), _("Posts")), report.repeated_lines)
        say(remedy("remove_line"))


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


def _import_steps(report: RunReport, settings: Settings, folder: Path) -> Iterator[str]:
    is_selection = folder != settings.out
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
