"""Where converted posts go: import files or a live site. A run knows a target by this interface alone."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from migrator.convert import ConvertedPost
from migrator.model import MediaFile, Outcome, PlannedPost
from processors.notes import Note, NoteKind

LOCATION_ON_HOST = NoteKind(
    "PhotoLocation",
    "An earlier run's copy of {name} tells where it was taken. If you copied it to your host, delete "
    "wp-content/uploads/{path} there, and upload the new files.",
)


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


class Target(Protocol):
    def deliver(self, posts: Iterable[ConvertedPost]) -> Generator[Delivery, None, None]:
        """Yields once for each post, in any order, and may read a few posts ahead."""

    def preview(self, post: ConvertedPost) -> Delivery:
        """The same for a dry run, which changes nothing."""

    def without_conversion(self, planned: PlannedPost, *, dry_run: bool) -> tuple[str | None, list[Note]]:
        """Does what privacy asks for a post that could not be converted. Returns its status, and notes."""

    def saved_path(self, file: MediaFile) -> Path | None:
        """Where this target has put a copy of the file on this computer, if it has."""
