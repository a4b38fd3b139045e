"""Collects what happens to each post while a run goes on, and writes the reports when it ends."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from migrator import log
from migrator.choices import Rule
from migrator.files.post_files import STILL_ON_KAKAO
from migrator.model import MediaFile, Outcome
from migrator.report.model import Commands, PostReport, RepeatedLine, RuleHits, RunReport, write_report_json
from migrator.report.page import write_report_page
from migrator.report.preview import Preview
from migrator.sync.plan import Plan, address_of_post
from migrator.targets.target import Delivery
from processors.constructs.own_rules import closing_lines
from processors.document import Document
from processors.notes import Note, NoteKind

MATCHED_NOTHING = NoteKind("RuleMatchedNothing", "This rule in your settings matched nothing: {rule}")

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
        posts = [self.posts[number] for number in sorted(self.posts)]
        is_whole_blog = self.posts.keys() >= self._plan.posts.keys()
        report = RunReport(
            self._plan.site,
            next(iter(self._plan.addresses.blogs), None),
            self._dry_run,
            posts,
            [*notes, *(self._rules.unmatched() if is_whole_blog else ())],
            files=len(self._file_sizes),
            file_bytes=sum(self._file_sizes.values()),
            still_on_kakao=sum(note.kind is STILL_ON_KAKAO for post in posts for note in post.notes),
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
