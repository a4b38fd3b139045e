"""`report.json`. Programs read it, so a field is only ever added."""

import json
from pathlib import Path

from migrator.disk import write_text
from migrator.i18n import note_text
from migrator.model import GUESTBOOK_NUMBER, Outcome
from migrator.report.model import PostReport, RunReport
from processors.notes import Note

VERSION = 1


def write_report_json(folder: Path, report: RunReport) -> None:
    posts = [post for post in report.posts if post.number != GUESTBOOK_NUMBER]
    guestbook = next((_post(post) for post in report.posts if post.number == GUESTBOOK_NUMBER), None)
    document = {
        "version": VERSION,
        "site": report.site,
        "blog": report.blog,
        "dry_run": report.dry_run,
        "totals": {
            "posts": len(posts),
            "outcomes": {outcome: sum(post.outcome is outcome for post in posts) for outcome in Outcome},
            "statuses": {status: sum(post.status == status for post in posts) for status in report.statuses},
            "notes": {kind.name: len(notes) for kind, notes in report.notes_by_kind().items()},
            "files": report.files,
            "file_bytes": report.file_bytes,
            "still_on_kakao": report.still_on_kakao,
        },
        "notes": [_note(note) for note in report.notes],
        "posts": [_post(post) for post in posts],
        "guestbook": guestbook,
    }
    write_text(folder / "report.json", json.dumps(document, ensure_ascii=False, indent=1) + "\n")


def _post(post: PostReport) -> dict[str, object]:
    return {
        "id": post.number,
        "title": post.title,
        "status": post.status,
        "visibility": post.visibility,
        "url": post.url,
        "outcome": post.outcome,
        "notes": [_note(note) for note in post.notes],
    }


def _note(note: Note) -> dict[str, str]:
    return {"kind": note.kind.name, "message": note_text(note)}
