"""Which category or tag on the site stands for each of the backup's, whatever the user has renamed it to."""

from collections.abc import Iterator, Mapping, Sequence

from migrator.copies.inventory import Migrated
from migrator.model import Post, Taxonomy, TermKey, assigned_to, needed_by
from migrator.sync.marker import details_of
from migrator.wordpress.resources import SiteTerm

UNCATEGORISED_ID = 1  # the category that WordPress starts with, and gives to a post that has none
_DEEPEST = 20  # parents can form a ring


def known_terms(
    terms: Sequence[SiteTerm], copies: Mapping[int, Migrated], posts: Sequence[Post]
) -> dict[TermKey, SiteTerm]:
    """Every term under its name on the site, and under the backup's name for it. An id beats a name."""
    by_id = {term.id: term for term in terms}
    named = _by_name(by_id, {})
    ids = dict(_inferred_ids(copies, posts, named)) | dict(_recorded_ids(copies, posts))
    used = {key: by_id[term_id] for key, term_id in ids.items() if term_id in by_id}
    for key, term in list(used.items()):
        if key.parent and key.parent not in named and term.parent_id in by_id:
            used.setdefault(key.parent, by_id[term.parent_id])
    return named | _by_name(by_id, {term.id: key.path for key, term in used.items()}) | used


def _by_name(by_id: Mapping[int, SiteTerm], paths: Mapping[int, tuple[str, ...]]) -> dict[TermKey, SiteTerm]:
    """`paths` has the backup's names for some terms, under which their children are then found."""

    def path(term: SiteTerm, depth: int = 0) -> tuple[str, ...]:
        parent = by_id.get(term.parent_id) if depth < _DEEPEST else None
        return (*((paths.get(parent.id) or path(parent, depth + 1)) if parent else ()), term.name)

    return {TermKey(term.taxonomy, path(term)): term for term in reversed([*by_id.values()])}


def _recorded_ids(copies: Mapping[int, Migrated], posts: Sequence[Post]) -> Iterator[tuple[TermKey, int]]:
    """An id counts while its post still has that term, since moving a site can give it to another."""
    recorded = {
        label: term_id
        for copy in copies.values()
        for label, term_id in copy.marker.assigned.items()
        if term_id in copy.post.all_term_ids
    }
    keys = {key for post in posts for key in needed_by(post)}
    return ((key, recorded[key.label]) for key in keys if key.label in recorded)


def _inferred_ids(
    copies: Mapping[int, Migrated], posts: Sequence[Post], named: Mapping[TermKey, SiteTerm]
) -> Iterator[tuple[TermKey, int]]:
    """An import records no ids. A category whose name is gone is the one that all its posts are in now."""
    now_in: dict[TermKey, set[int]] = {}
    for post in posts:
        copy = copies.get(post.number)
        if copy and copy.marker.details == details_of(post) and not any(copy.marker.assigned.values()):
            for key in assigned_to(post):
                if key.taxonomy is Taxonomy.CATEGORY and key not in named:
                    now_in.setdefault(key, set()).update(copy.post.term_ids[Taxonomy.CATEGORY])
    return ((key, min(ids)) for key, ids in now_in.items() if len(ids) == 1 and ids != {UNCATEGORISED_ID})
