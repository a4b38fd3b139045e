"""Fills the templates, in the user's language and with everything escaped.

`report.html` is one file that needs no server. Its list of posts is data, drawn a page at a time.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from hashlib import sha256
from pathlib import Path
from secrets import token_hex
from urllib.parse import unquote

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined

from migrator import __version__
from migrator.disk import write_text
from migrator.i18n import _, current_language, ngettext, note_text, remedy, title_of
from migrator.model import GUESTBOOK_NUMBER, Outcome
from migrator.report.model import Commands, PostReport, RunReport
from migrator.report.summary import HIDDEN_ON_TISTORY, forecast_label, label, outcomes_text, summarise
from migrator.wording import size
from processors.characters import printable
from processors.notes import Note, NoteKind

_HERE = Path(__file__).parent
_EXAMPLES = 3
_LONG_ADDRESS = re.compile(r"""(https?://[^\s<>"]{50,}(?<![.,;:)']))""")
_SHORTENED_TO = 45


def write_page(path: Path, template: str, **values: object) -> None:
    write_text(path, _environment().get_template(template).render(language=current_language(), **values))


def static(name: str) -> str:
    return (_HERE / "static" / name).read_text(encoding="utf-8")


def in_single_quotes(markup: str) -> str:
    """Escapes only what such an attribute needs. Full escaping makes a post half as long again."""
    return markup.replace("&", "&amp;").replace("'", "&#39;")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        bytecode_cache=FileSystemBytecodeCache(pattern=f"tistory2wp-{__version__}-%s.cache"),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(gettext=_, ngettext=ngettext, static=static, remedy=remedy)
    for function in (in_single_quotes, label, note_pieces, outcomes_text, size, title_of):
        environment.filters[function.__name__] = function
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment


def note_pieces(note: Note) -> list[tuple[str, str | None]]:
    """The note in pieces. A long address is a piece of its own, cut short and paired with the whole."""
    pieces = enumerate(_LONG_ADDRESS.split(note_text(note)))
    return [(_shortened(text), text) if index % 2 else (text, None) for index, text in pieces if text]


def _shortened(address: str) -> str:
    return printable(unquote(address.partition("://")[2]))[:_SHORTENED_TO] + "…"


@dataclass(frozen=True)
class _Finding:
    """All the notes of one kind."""

    kind: NoteKind
    posts: int
    """Without the guestbook."""
    examples: Sequence[tuple[PostReport, Note]]


def write_report_page(folder: Path, report: RunReport, commands: Commands | None) -> None:
    write_page(
        folder / "report.html",
        "report.html",
        report=report,
        commands=commands,
        summary=summarise(report.totals),
        made=datetime.now().astimezone(),
        failed=[post for post in report.posts if post.outcome is Outcome.FAILED],
        findings=_findings(report),
        rows=[_row(post, report) for post in report.posts],
        titles={kind.name: title_of(kind) for kind in report.notes_by_kind()},
        states=_state_choices(report),
        nonce=token_hex(),
    )


def _findings(report: RunReport) -> list[_Finding]:
    findings = []
    for kind, notes in report.notes_by_kind().items():
        # Failed posts have a place of their own, above these.
        by_post = {post.number: (post, note) for post, note in notes if post.outcome is not Outcome.FAILED}
        if by_post:
            examples = list(by_post.values())[:_EXAMPLES]
            findings.append(_Finding(kind, len(by_post.keys() - {GUESTBOOK_NUMBER}), examples))
    return findings


def _states(post: PostReport) -> dict[str, str]:
    """The post's badges, by the name under which the list can be filtered."""
    hidden = HIDDEN_ON_TISTORY if post.visibility.is_hidden else None
    states = {state: label(state) for state in (hidden, post.status) if state}
    if post.would_be:
        return states | {f"would-be-{post.would_be}": forecast_label(post.would_be)}
    return states | {post.outcome: label(post.outcome)}


def _state_choices(report: RunReport) -> list[tuple[str, str, int]]:
    counts: Counter[tuple[str, str]] = Counter()
    for post in report.posts:
        counts.update(dict.fromkeys(_states(post).items(), int(post.number != GUESTBOOK_NUMBER)))
    return [(name, text, count) for (name, text), count in counts.most_common()]


def _row(post: PostReport, report: RunReport) -> dict[str, object]:
    is_on_site = post.outcome not in (Outcome.PLANNED, Outcome.FAILED)
    old_path = "guestbook" if post.number == GUESTBOOK_NUMBER else post.number
    return {
        "number": post.number,
        "title": post.title,
        "date": post.date and post.date.date().isoformat(),
        "category": "/".join(post.category),
        "states": list(_states(post).items()),
        "notes": [
            {"kind": note.kind.name, "pieces": note_pieces(note), "needsReview": note.kind.needs_review}
            for note in post.notes
        ],
        "needsReview": post.needs_review,
        "preview": post.has_preview and f"preview/{post.number}.html",
        "old": report.blog and _web_address(f"{report.blog.rstrip('/')}/{old_path}"),
        "new": _web_address(post.permalink) or (is_on_site and _web_address(post.url)),
        "tickKey": post.can_be_published and _tick_key(post),
    }


def _tick_key(post: PostReport) -> str:
    """Where the browser keeps a post's tick: the same in every run, and never that of another blog's post.

    It is a hash because every page opened from disk may read that storage.
    """
    identity = f"{post.number} {post.date} {post.title}".encode("utf-8", "replace")
    return f"tistory2wp-tick-{sha256(identity).hexdigest()[:16]}"


def _web_address(address: str | None) -> str | None:
    return address if address and address.startswith(("http://", "https://")) else None
