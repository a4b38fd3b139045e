"""Where converted posts go. The pipeline knows a target by this interface alone."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from migrator.convert import ConvertedPost
from migrator.model import MediaFile, Outcome, PlannedPost
from migrator.sync.plan import Existing, Plan
from processors.notes import Note


@dataclass(frozen=True)
class Delivery:
    """`status` and `slug` are what the post really has now."""

    post: ConvertedPost
    outcome: Outcome
    status: str | None
    slug: str | None
    notes: tuple[Note, ...] = ()
    wordpress_id: int | None = None
    permalink: str | None = None
    would_be: Outcome | None = None
    """In a dry run against a live site."""


class Standing(NamedTuple):
    """What became of the copy that an earlier run delivered, if this run touched it or should have."""

    status: str | None = None
    notes: tuple[Note, ...] = ()


class Target(Protocol):
    def existing(self) -> Existing:
        """What the plan has to fit in with. Changes nothing."""

    def expected_status(self, planned: PlannedPost) -> str:
        """The one that the post will have after the run, as far as can be told before it is converted."""

    def deliver(self, plan: Plan, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        """Yields once for each post, in any order, and may read a few posts ahead."""

    def foresee(self, plan: Plan, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        """The same for a dry run, which changes nothing."""

    def without_conversion(self, planned: PlannedPost, *, dry_run: bool) -> Standing:
        """Does what privacy asks for a post that could not be converted."""

    def saved_path(self, file: MediaFile) -> Path | None:
        """Where this target has put a copy of the file on this computer, if it has."""
