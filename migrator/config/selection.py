"""Post numbers as typed after `--post` and `--except`: `12`, `30-45`, `3,5`."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from migrator.errors import UserError
from migrator.i18n import _


@dataclass(frozen=True)
class Selection:
    ranges: tuple[range, ...] = ()

    @classmethod
    def parse(cls, typed: Iterable[str] | None) -> "Selection":
        return cls(tuple(_range(part) for text in typed or () for part in text.strip(", ").split(",")))

    def __bool__(self) -> bool:
        return bool(self.ranges)

    def __contains__(self, number: int) -> bool:
        return any(number in numbers for numbers in self.ranges)

    def __str__(self) -> str:
        """As one would type it."""
        return ", ".join(str(each[0]) if len(each) == 1 else f"{each[0]}-{each[-1]}" for each in self.ranges)

    def names_singly(self, number: int) -> bool:
        return range(number, number + 1) in self.ranges

    def unmatched(self, known: Collection[int]) -> str:
        """The numbers and ranges that hold no known post."""
        empty = (numbers for numbers in self.ranges if not any(number in numbers for number in known))
        return str(Selection(tuple(empty)))


EVERY_POST = Selection()


def _range(text: str) -> range:
    found = re.fullmatch(r"\s*#?(\d{1,9})(?:\s*[-~]\s*(\d{1,9}))?\s*", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise UserError(_("'{text}' is not a post number; write it like 12 or 30-45.").format(text=text))
    return range(int(found[1]), int(found[2] or found[1]) + 1)
