"""What the destination holds already, which a plan has to fit in with."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from migrator.model import Post, Status
from migrator.plan.terms import Term


@dataclass(frozen=True)
class Present:
    """A post of this blog that is on the site."""

    post: Post
    """With the title, date and type that it has there, and the digest of the source that was delivered."""
    status: str = Status.DRAFT
    is_edited: bool = False
    is_retitled: bool = False
    linked_slugs: Collection[str] = ()

    @property
    def is_public(self) -> bool:
        return self.status == Status.PUBLISH


@dataclass(frozen=True)
class Existing:
    foreign_slugs: Collection[str] = ()
    delivered_slugs: Mapping[int, str] = field(default_factory=dict)
    settled_slugs: Collection[int] = ()
    """The posts whose slug stays whatever their title becomes: readers know it, or the user chose it."""
    present: Mapping[int, Present] = field(default_factory=dict)
    """Those that have left the backup too. Import files tell nothing of the site, so they leave it empty."""
    written: Collection[int] = ()
    """The posts of the last import files."""
    terms: Sequence[Term] = ()
    known_private: Collection[int] = ()
    file_hashes: Collection[str | None] = ()
    was_published: bool = False
    """An earlier migration published some post, unlike a user who publishes drafts one by one."""

    @property
    def public(self) -> set[int]:
        return {number for number, each in self.present.items() if each.is_public}
