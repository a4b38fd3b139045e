"""Whether a page shows what the backup holds. A page may add anything, and lack next to nothing."""

from dataclasses import dataclass

from migrator.tistory.content import Content
from migrator.tistory.records import PageFinding

_DISTINCTIVE_LETTERS = 200  # two posts do not share this much by chance
_FEW_LETTERS = 20
_PHRASE_LETTERS = 8
_LONGEST_EDIT = 10
_MOST_EDITED = 60
_EDITED_SHARE = 0.02


@dataclass(frozen=True)
class Likeness:
    """Whether the page's title and date are the backup's."""

    title: bool
    date: bool

    @property
    def is_same_post(self) -> bool:
        return self.title and self.date


def compare(saved: Content, shown: Content, likeness: Likeness) -> PageFinding:
    size = sum(map(len, saved.lines))
    lacking = _lacking_letters(
        saved.lines, "".join(shown.lines), min(int(size * _EDITED_SHARE), _MOST_EDITED)
    )
    if lacking is None or not saved.media <= shown.media:
        return PageFinding.INCOMPLETE if likeness.is_same_post else PageFinding.ANOTHER_POST
    if not _is_identified(saved, size, likeness):
        return PageFinding.ANOTHER_POST
    return PageFinding.EDITED if lacking else PageFinding.READABLE


def _is_identified(saved: Content, size: int, likeness: Likeness) -> bool:
    """Pictures are only counted, and a few words prove little, so the less text, the more else must agree."""
    if size >= _DISTINCTIVE_LETTERS:
        return True
    if size >= _FEW_LETTERS:
        return likeness.date or (likeness.title and not saved.media)
    return likeness.is_same_post


def _lacking_letters(lines: tuple[str, ...], page: str, allowance: int) -> int | None:
    """How many letters the page lacks, or None if that is more than corrected typing would explain."""
    if sum(map(len, lines)) > len(page) + allowance:
        return None
    finder, lacking, gap = _Finder(page), 0, 0
    for line in lines:
        if finder.has(line):
            gap = 0
            continue
        shown_until = 0
        for index, letter in enumerate(line):
            if index + _PHRASE_LETTERS <= len(line) and finder.has(line[index : index + _PHRASE_LETTERS]):
                shown_until = index + _PHRASE_LETTERS
            if index < shown_until:
                gap = 0
                continue
            lacking, gap = lacking + 1, gap + 1
            # A digit that is gone may be part of a phone or account number that the author took down.
            if lacking > allowance or gap > _LONGEST_EDIT or letter.isdigit():
                return None
        if not shown_until:  # a whole line is gone, however short
            return None
    return lacking


class _Finder:
    """Looks on from the last hit first, so that text in its old order is read in one pass."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._position = 0

    def has(self, phrase: str) -> bool:
        position = self._text.find(phrase, self._position)
        if position < 0:
            position = self._text.rfind(phrase, 0, self._position + len(phrase))
        if position >= 0:
            self._position = position
        return position >= 0
