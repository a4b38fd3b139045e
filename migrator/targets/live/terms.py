"""The site's categories and tags, each made once, when the first post needs it."""

import threading
from collections.abc import Iterable, Mapping
from functools import partial

from migrator.copies.holdings import Holdings
from migrator.copies.inventory import Migrated, claim_on
from migrator.model import Post, TermKey, assigned_to, needed_by
from migrator.sync.marker import details_of
from migrator.targets.live.once import Once
from migrator.targets.live.retagging import Retagging, retag
from migrator.text import as_html
from migrator.wordpress.batches import Batches
from migrator.wordpress.errors import REFUSALS, SiteError
from migrator.wordpress.resources import NewTerm
from migrator.wordpress.site import Site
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
        self._refusals: dict[TermKey, SiteError] = {}
        self._batching = threading.Lock()
        self._made_singly: set[TermKey] = set()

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
                self._make(key)
            except REFUSALS as error:
                notes.append(TERM_REFUSED(name=key.name, reason=str(error)))
        return notes

    def make_together(self, posts: Iterable[Post], batches: Batches) -> None:
        """Those that the posts need, as far as batches will go. `ensure` makes the rest."""
        of_posts = dict.fromkeys(key for post in posts for key in needed_by(post))
        with self._batching:
            known = self._ids.known
            needed = [key for key in of_posts if key not in self._made_singly]
            for depth in sorted({len(key.path) for key in needed}):  # a child needs its parent's id
                wanted = (key for key in needed if len(key.path) == depth and key not in known)
                keys = {self._new(key): key for key in wanted if not key.parent or key.parent in known}
                known |= {keys[term]: term_id for term, term_id in batches.create_terms(list(keys)).items()}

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

    def _make(self, key: TermKey) -> None:
        if key.parent:
            self._make(key.parent)
        if key not in self._ids.known:
            with self._batching:  # asked for one name twice at once, WordPress can make it twice
                self._made_singly.add(key)
        self._ids.get(key, partial(self._create, key))

    def _create(self, key: TermKey) -> int:
        """Asks once in a run, however many posts have the term: a firewall counts its refusals."""
        if key not in self._refusals:
            try:
                return self._site.create_term(self._new(key))
            except REFUSALS as error:
                self._refusals[key] = error
        raise self._refusals[key]

    def _new(self, key: TermKey) -> NewTerm:
        parent_id = self._ids.known[key.parent] if key.parent else 0
        return NewTerm(key.taxonomy, as_html(key.name), self._slugs[key], parent_id)
