"""The site's categories and tags, each made once, when the first post needs it."""

from collections.abc import Iterable, Mapping
from functools import partial

from migrator.identity import details_of
from migrator.model import Post
from migrator.plan.terms import TermKey, assigned_to, needed_by
from migrator.site.errors import RejectedError
from migrator.site.holdings import Holdings
from migrator.site.inventory import Migrated, claim_on
from migrator.site.site import Site
from migrator.targets.live.once import Once
from migrator.targets.live.retagging import Retagging, retag
from processors.notes import Note, NoteKind

TERM_REFUSED = NoteKind("TermRefused", "The site refused the category or tag {name} ({reason}).")


class Terms:
    def __init__(self, site: Site, holdings: Holdings, slugs: Mapping[TermKey, str]) -> None:
        found, copies = holdings.terms, holdings.inventory.migrated()
        claimed = {claim for copy in copies if not copy.is_trashed for claim in copy.marker.terms}
        claims = {key: claim_on(key.taxonomy, slug) for key, slug in slugs.items()}
        self._claims = {key: claim for key, claim in claims.items() if key not in found or claim in claimed}
        self._ids = Once({key: term.id for key, term in found.items()})
        self._ids_by_label = {key.label: term.id for key, term in found.items()}
        self._ids_from_tistory = {
            term.id
            for key, term in found.items()
            if key in slugs or claim_on(key.taxonomy, term.slug) in claimed
        }
        self._site = site
        self._slugs = slugs

    def claims_of(self, post: Post) -> list[str]:
        """Its terms that were not on the site before a migration, and that `undo` may therefore delete."""
        return [self._claims[key] for key in needed_by(post) if key in self._claims]

    def retagging(self, post: Post, copy: Migrated, *, force: bool) -> Retagging:
        """With the terms that are on the site so far."""
        if force or copy.marker.is_unfinished:
            return retag(assigned_to(post), {}, {}, self._ids.known)
        return retag(assigned_to(post), self._given_earlier(post, copy), copy.post.term_ids, self._ids.known)

    def ensure(self, keys: Iterable[TermKey]) -> list[Note]:
        notes = []
        for key in keys:
            try:
                self._id_of(key)
            except RejectedError as error:
                notes.append(TERM_REFUSED(name=key.name, reason=str(error)))
        return notes

    def _given_earlier(self, post: Post, copy: Migrated) -> dict[str, int]:
        """An import records no ids, and a marker of the first release only whether the terms have changed."""
        marker, on_post = copy.marker, copy.post.all_term_ids
        if marker.written:
            recorded = marker.assigned
        elif marker.details == details_of(post):
            recorded = dict.fromkeys((key.label for key in assigned_to(post)), 0)
        else:
            ours = on_post & self._ids_from_tistory if marker.migration else on_post
            return {label: term_id for label, term_id in self._ids_by_label.items() if term_id in ours}
        by_name = {label: self._ids_by_label.get(label, 0) for label in recorded}
        return {
            label: by_name[label] if by_name[label] in on_post else term_id
            for label, term_id in recorded.items()
        }

    def _id_of(self, key: TermKey) -> int:
        parent_id = self._id_of(key.parent) if key.parent else 0
        return self._ids.get(
            key, partial(self._site.create_term, key.taxonomy, key.name, self._slugs[key], parent_id)
        )
