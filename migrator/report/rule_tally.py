"""What the blogger's own rules did in a run, and which lines she might want one for."""

from collections import Counter
from collections.abc import Mapping

from migrator.choices import Rule
from migrator.report.model import RepeatedLine, RuleHits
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
