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
    totals = report.totals
    document = {
        "version": VERSION,
        "site": report.site,
        "blog": report.blog,
        "dry_run": report.dry_run,
        "totals": {
            "posts": totals.posts,
            "outcomes": {outcome: totals.outcomes[outcome] for outcome in Outcome},
            "statuses": totals.statuses,
            "to_review": totals.to_review,
            "notes": {kind.name: len(notes) for kind, notes in report.notes_by_kind().items()},
            "files": report.files,
            "file_bytes": report.file_bytes,
            "still_on_kakao": report.still_on_kakao,
        },
        "notes": [note_as_json(note) for note in report.notes],
        "rules": [rule._asdict() for rule in report.rule_hits],
        "repeated_lines": [line._asdict() for line in report.repeated_lines],
        "posts": [_post(post) for post in report.posts if post.number != GUESTBOOK_NUMBER],
        "guestbook": report.guestbook and _post(report.guestbook),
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
        "would_be": post.would_be,
        "category": "/".join(post.category) or None,
        "wordpress_id": post.wordpress_id,
        "permalink": post.permalink,
        "notes": [note_as_json(note) for note in post.notes],
    }


def note_as_json(note: Note) -> dict[str, str]:
    return {"kind": note.kind.name, "message": note_text(note)}
