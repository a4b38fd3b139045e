"""What `undo` removes: what a migration made, less whatever is edited or not known to be unused."""

from collections.abc import Sequence
from dataclasses import dataclass

from migrator.copies.inventory import Inventory, Migrated, claim_on, files_used_by
from migrator.copies.mentions import Mentions
from migrator.wordpress.resources import OtherContent, SiteMedia, SiteTerm


@dataclass(frozen=True)
class Removal:
    posts: Sequence[Migrated]
    files: Sequence[SiteMedia]
    files_to_hide: Sequence[SiteMedia]
    """A post that this user cannot see may show them. Emptying the trash would list them publicly."""
    shared_files: Sequence[SiteMedia]
    """In use, but by no public post, and attached to a post that goes. Hidden for the same reason."""
    terms: Sequence[SiteTerm]
    edited: Sequence[Migrated]


def plan_removal(
    inventory: Inventory,
    copies: Sequence[Migrated],
    other_content: Sequence[OtherContent] = (),
    *,
    sees_all: bool,
    is_partial: bool = False,
) -> Removal:
    """Counts posts that are in the trash already, so that an interrupted `undo` can be finished.

    Without sight of all posts, as for an Author, no file or term is known to be unused.
    """
    leaving = {copy.post.id for copy in copies if not copy.is_edited}
    remaining = [listed for listed in inventory.posts if listed.post.id not in leaving]
    elsewhere = [Mentions.of(each.content) for each in other_content]
    covers = Mentions(media_ids=frozenset(each.media_id for each in other_content))
    in_use = Mentions.together([files_used_by(remaining), covers, *elsewhere])
    parents = {copy.post.id for copy in copies}
    unused = [item for item in inventory.media if not in_use.name_file_of(item)]
    claims = {claim for copy in copies for claim in copy.marker.terms}
    terms_in_use = {term_id for listed in remaining for term_id in listed.post.all_term_ids}
    terms_in_use.update(*(each.term_ids for each in other_content))
    shown = files_used_by(copies)
    public = files_used_by([listed for listed in remaining if listed.is_public])
    attached = [item for item in inventory.media if item.parent_id in leaving and not item.is_private]

    def is_theirs(item: SiteMedia) -> bool:
        """A file has no parent once that is deleted for good, and may have another when posts share it."""
        if is_partial:
            return item.parent_id in parents or bool(shown.name_file_of(item))
        return item.parent_id in parents or not item.parent_id

    return Removal(
        posts=[copy for copy in copies if not copy.is_edited and not copy.is_trashed],
        files=[item for item in unused if sees_all and is_theirs(item)],
        files_to_hide=[it for it in unused if not sees_all and it.parent_id in parents and not it.is_private],
        shared_files=[it for it in attached if in_use.name_file_of(it) and not public.name_file_of(it)],
        terms=_unused_terms(inventory.terms, claims, terms_in_use) if sees_all else [],
        edited=[copy for copy in copies if copy.is_edited and not copy.is_trashed],
    )


def _unused_terms(terms: Sequence[SiteTerm], claims: set[str], in_use: set[int]) -> list[SiteTerm]:
    unused = [
        term for term in terms if claim_on(term.taxonomy, term.slug) in claims and term.id not in in_use
    ]
    going = {term.id for term in unused}
    while needed_parents := going & {term.parent_id for term in terms if term.id not in going}:
        going -= needed_parents
    return [term for term in unused if term.id in going]
