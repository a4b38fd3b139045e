"""Collects what happens to each post while a run goes on, and writes the reports when it ends."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from migrator import log
from migrator.choices import Rule
from migrator.disk import write_text
from migrator.model import GUESTBOOK_NUMBER, MediaFile, Outcome, Visibility
from migrator.redirects.plugin import checksum
from migrator.report.model import Commands, PostReport, RepeatedLine, RuleHits, RunReport, note_as_json
from migrator.report.preview import Preview
from migrator.report.rendering import write_report_page
from migrator.report.summary import summarise
from migrator.sync.plan import Plan, address_of_post
from migrator.sync.target import Delivery
from processors.constructs.own_rules import closing_lines
from processors.document import Document
from processors.notes import Note, NoteKind

MATCHED_NOTHING = NoteKind("RuleMatchedNothing", "This rule in your settings matched nothing: {rule}")
NOT_ASKED = NoteKind(
    "VisibilityUnknown",
    "The old blog was not asked about this post, so it is not known whether it was public.",
)

_FEWEST_POSTS, _LEAST_SHARE, _MOST_LINES = 3, 0.05, 5


class RuleTally:
    def __init__(self, hits: Mapping[Rule, int]) -> None:
        self._hits = Counter(hits)
        self._closing_lines = Counter[str]()
        self._posts = 0

    def add(self, document: Document) -> None:
        self._hits.update(document.hits)
        self._closing_lines.update(sorted(closing_lines(document)))
        self._posts += 1

    def hits(self) -> list[RuleHits]:
        return [RuleHits(*rule, count) for rule, count in self._hits.items()]

    def unmatched(self) -> list[Note]:
        rules = (f"{it.setting} {it.value}".strip() for it in self.hits() if not it.hits)
        return [MATCHED_NOTHING(rule=rule) for rule in rules]

    def repeated_lines(self) -> list[RepeatedLine]:
        fewest = max(_FEWEST_POSTS, self._posts * _LEAST_SHARE)
        commonest = self._closing_lines.most_common(_MOST_LINES)
        return [RepeatedLine(text, posts) for text, posts in commonest if posts >= fewest]


class Recorder:
    def __init__(
        self,
        folder: Path,
        commands: Commands | None,
        plan: Plan,
        selected: Collection[int],
        rules: RuleTally,
        *,
        dry_run: bool,
    ) -> None:
        self.posts: dict[int, PostReport] = {}
        self._folder = folder
        self._commands = commands
        self._plan = plan
        self._rules = rules
        self._dry_run = dry_run
        self._preview = Preview(folder, commands, plan.posts.keys() & selected, dry_run=dry_run)
        self._file_sizes: dict[str, int] = {}

    def delivered(self, delivery: Delivery, saved_path: Callable[[MediaFile], Path | None]) -> None:
        post, source = delivery.post, delivery.post.planned.post
        entry = PostReport(
            source.number,
            source.title,
            delivery.outcome,
            delivery.status,
            address_of_post(self._plan.site, source.type, delivery.slug) if delivery.slug else None,
            source.date,
            post.planned.answer.visibility,
            delivery.notes + post.notes,
            has_preview=True,
            category=source.category,
            wordpress_id=delivery.wordpress_id,
            permalink=delivery.permalink,
            would_be=delivery.would_be,
            checksum=checksum(post.title_html, post.blocks),
        )
        self._rules.add(post.document)
        self._preview.add(entry, post.original, post.blocks, post.files_by_address, saved_path, post.comments)
        self._file_sizes.update((name, file.source.size) for name, file in post.content_files.items())
        self._add(entry)

    def not_delivered(
        self,
        number: int,
        title: str,
        outcome: Outcome,
        notes: tuple[Note, ...],
        category: tuple[str, ...] = (),
        status: str | None = None,
    ) -> None:
        has_preview = number in self._preview.numbers
        entry = PostReport(
            number, title, outcome, status, notes=notes, has_preview=has_preview, category=category
        )
        if entry.has_preview:  # its neighbours lead to it
            self._preview.add_page(entry, panes={})
        self._add(entry)

    def finish(
        self, notes: Sequence[Note], fetch_times_ms: Sequence[float] = (), *, complete: bool
    ) -> RunReport:
        posts = _noting_every_unknown([self.posts[number] for number in sorted(self.posts)])
        is_whole_blog = self.posts.keys() >= self._plan.posts.keys()
        report = RunReport(
            self._plan.site,
            next(iter(self._plan.addresses.blogs), None),
            self._dry_run,
            posts,
            [*notes, *(self._rules.unmatched() if is_whole_blog else ())],
            files=len(self._file_sizes),
            file_bytes=sum(self._file_sizes.values()),
            is_complete=complete,
            fetch_times_ms=fetch_times_ms,
            rule_hits=self._rules.hits(),
            repeated_lines=self._rules.repeated_lines(),
        )
        if complete and not self._dry_run:
            self._preview.finish()
        write_report_json(self._folder, report)
        write_report_page(self._folder, report, self._commands)
        return report

    def _add(self, entry: PostReport) -> None:
        self.posts[entry.number] = entry
        log.info(
            "post", id=entry.number, outcome=entry.outcome, notes=[note.kind.name for note in entry.notes]
        )


def _noting_every_unknown(posts: list[PostReport]) -> list[PostReport]:
    """Where only some posts of unknown visibility have a note that says so, its count would mislead."""
    noted = {post.number for post in posts if any(it.kind.name == NOT_ASKED.name for it in post.notes)}
    return [
        replace(post, notes=(*post.notes, NOT_ASKED()))
        if noted and post.number not in noted and post.date and post.visibility is Visibility.UNKNOWN
        else post
        for post in posts
    ]


def write_report_json(folder: Path, report: RunReport) -> None:
    """Programs read it, so a field is only ever added."""
    totals, summary = report.totals, summarise(report.totals)
    document = {
        "version": 1,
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
            "still_on_kakao": totals.missing["still_on_kakao"],
            "missing": totals.missing,
        },
        "summary": {
            "done": [{"message": line} for line in summary.done],
            "missing": [{"message": line} for line in summary.missing],
            "next": {"message": summary.next_step},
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
