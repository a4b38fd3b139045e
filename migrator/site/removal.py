"""What `undo` removes: what a migration made, less whatever is edited or still in use."""

from collections.abc import Sequence
from dataclasses import dataclass

from migrator.site.api import SiteMedia, SiteTerm
from migrator.site.inventory import Inventory, Listed, Migrated, claim_on


@dataclass(frozen=True)
class Removal:
    posts: Sequence[Migrated]
    files: Sequence[SiteMedia]
    terms: Sequence[SiteTerm]
    edited: Sequence[Migrated]


def plan_removal(inventory: Inventory, copies: Sequence[Migrated], *, sees_all: bool) -> Removal:
    """Counts posts that are in the trash already, so that an interrupted `undo` can be finished.

    An Author, who does not see all posts, may not delete terms.
    """
    leaving = {copy.post.id for copy in copies if not copy.is_edited}
    remaining = [listed for listed in inventory.posts if listed.post.id not in leaving]
    parents = {copy.post.id for copy in copies} | {0}  # a file loses its parent when that is deleted for good
    return Removal(
        posts=[copy for copy in copies if not copy.is_edited and not copy.is_trashed],
        files=[item for item in inventory.unused_media(remaining) if item.parent_id in parents],
        terms=_unused_terms(
            inventory, {claim for copy in copies for claim in copy.marker.terms if sees_all}, remaining
        ),
        edited=[copy for copy in copies if copy.is_edited and not copy.is_trashed],
    )


def _unused_terms(inventory: Inventory, claims: set[str], remaining: Sequence[Listed]) -> list[SiteTerm]:
    in_use = {term_id for listed in remaining for term_id in listed.post.all_term_ids}
    unused = [
        term
        for term in inventory.terms
        if claim_on(term.taxonomy, term.slug) in claims and term.id not in in_use
    ]
    going = {term.id for term in unused}
    needed_parents = {term.parent_id for term in inventory.terms if term.id not in going}
    return [term for term in unused if term.id not in needed_parents]
