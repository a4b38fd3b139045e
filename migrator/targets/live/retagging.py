"""Which terms a post gets: the backup's changes are made, and the user's changes on the site stay."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from migrator.copies.known_terms import UNCATEGORISED_ID
from migrator.model import Taxonomy, TermKey


@dataclass(frozen=True)
class Retagging:
    term_ids: Mapping[Taxonomy, Sequence[int]]
    assigned: Mapping[str, int]
    """For the marker. It leaves out what is `lacking`, so that the next run tries that again."""
    lacking: Sequence[TermKey]
    """To be added, but not on the site."""


def retag(
    wanted: Sequence[TermKey],
    earlier: Mapping[str, int],
    on_post: Mapping[Taxonomy, Collection[int]],
    ids: Mapping[TermKey, int],
) -> Retagging:
    """`wanted` is what the backup gives the post now, and `earlier` what it gave, as the marker has it."""
    present = {term_id for each in on_post.values() for term_id in each}
    new = [key for key in wanted if key.label not in earlier]
    assigned = {
        key.label: ids[key] if key in ids and (key in new or ids[key] in present) else earlier[key.label]
        for key in wanted
        if key in ids or key not in new
    }
    dropped = set(earlier.values()) - set(assigned.values())
    added = [key for key in new if key in ids]
    if any(key.taxonomy is Taxonomy.CATEGORY for key in added):
        dropped.add(UNCATEGORISED_ID)
    term_ids = {
        taxonomy: sorted(
            {*on_post.get(taxonomy, ())} - dropped | {ids[key] for key in added if key.taxonomy is taxonomy}
        )
        for taxonomy in Taxonomy
    }
    return Retagging(term_ids, assigned, [key for key in new if key not in ids])
