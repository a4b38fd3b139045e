"""`report.html`: one file that needs no server. The list of posts is data, drawn a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex

from migrator.i18n import note_text, title_of
from migrator.model import GUESTBOOK_NUMBER, Outcome, Status
from migrator.report.model import Commands, PostReport, RunReport
from migrator.report.rendering import label, write_page
from processors.notes import Note, NoteKind

_EXAMPLES = 3


@dataclass(frozen=True)
class _Finding:
    """All the notes of one kind."""

    kind: NoteKind
    posts: int
    examples: Sequence[tuple[PostReport, Note]]


def write_report_page(folder: Path, report: RunReport, commands: Commands) -> None:
    write_page(
        folder / "report.html",
        "report.html",
        report=report,
        commands=commands,
        failed=[post for post in report.posts if post.outcome is Outcome.FAILED],
        findings=_findings(report),
        rows=[_row(post, report) for post in report.posts],
        titles={kind.name: title_of(kind) for kind in report.notes_by_kind()},
        has_drafts=any(map(_can_be_published, report.posts)),
        nonce=token_hex(),
    )


def _findings(report: RunReport) -> list[_Finding]:
    findings = []
    for kind, notes in report.notes_by_kind().items():
        # Failed posts have a place of their own, above these.
        by_post = {post.number: (post, note) for post, note in notes if post.outcome is not Outcome.FAILED}
        if by_post:
            examples = list(by_post.values())[:_EXAMPLES]
            findings.append(_Finding(kind, len(by_post), examples))
    return findings


def _can_be_published(post: PostReport) -> bool:
    return (
        post.status == Status.DRAFT and post.outcome is not Outcome.FAILED and not post.visibility.is_hidden
    )


def _row(post: PostReport, report: RunReport) -> dict[str, object]:
    is_on_site = post.outcome not in (Outcome.PLANNED, Outcome.FAILED)
    old_path = "guestbook" if post.number == GUESTBOOK_NUMBER else post.number
    return {
        "number": post.number,
        "title": post.title,
        "date": post.date and post.date.date().isoformat(),
        "states": [[state, label(state)] for state in (post.status, post.outcome) if state],
        "notes": [[note.kind.name, note_text(note), note.kind.needs_review] for note in post.notes],
        "preview": post.has_preview and f"preview/{post.number}.html",
        "old": report.blog and _web_address(f"{report.blog.rstrip('/')}/{old_path}"),
        "new": is_on_site and _web_address(post.url),
        "publishable": _can_be_published(post),
    }


def _web_address(address: str | None) -> str | None:
    return address if address and address.startswith(("http://", "https://")) else None
