"""Where each post of a backup stands on the site."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from migrator.copies.inventory import Inventory, Listed, Migrated
from migrator.copies.known_terms import known_terms
from migrator.copies.matching import copies_of_blog
from migrator.copies.receipts import Receipts
from migrator.model import Post, Status, TermKey
from migrator.sync.plan import Existing, Present
from migrator.sync.slugs import is_slug_of
from migrator.sync.terms import Term
from migrator.text import digest
from migrator.wordpress.resources import SiteTerm
from migrator.wordpress.site import Site


@dataclass(frozen=True)
class Holdings:
    inventory: Inventory
    all_copies: Sequence[Migrated]
    """Of this blog, with the trashed and the spare ones."""
    copies: Mapping[int, Migrated]
    """The one outside the trash for each number, whether or not the backup still has that post."""
    removed: frozenset[int]
    """Delivered, and then trashed or deleted by the user."""
    lookalikes: Mapping[int, Listed]
    """Unmarked, with the post's title and time: another tool's copy, or one that lost its first block."""
    terms: Mapping[TermKey, SiteTerm]
    known_private: frozenset[int]
    migration: str

    @classmethod
    def read(cls, site: Site, receipts: Receipts, blog: str, posts: Sequence[Post]) -> "Holdings":
        inventory = Inventory.read(site, receipts)
        all_copies = copies_of_blog(inventory.migrated(), blog, posts)
        matched = inventory.best_copies(all_copies)
        copies = {number: copy for number, copy in matched.items() if not copy.is_trashed}
        # A site can be reset or renamed, so a receipt counts only if a post here is of its migration.
        migration = min(filter(None, (copy.marker.migration for copy in copies.values())), default=None)
        latest = {number: copy.receipt for number, copy in matched.items() if copy.receipt}
        latest |= {
            it.marker.post: it for it in receipts.newest_first()[::-1] if it.marker.migration == migration
        }
        return cls(
            inventory,
            all_copies,
            copies,
            removed=frozenset(number for number, it in latest.items() if not it.is_undone) - copies.keys(),
            lookalikes=_lookalikes(inventory, [post for post in posts if post.number not in copies]),
            terms=known_terms(inventory.terms, copies, posts),
            known_private=frozenset(number for number, copy in matched.items() if copy.marker.private),
            migration=migration or secrets.token_hex(4),
        )

    def as_existing(self, *, force: bool) -> Existing:
        on_site = {**({} if force else self.lookalikes), **self.copies}
        present = {number: _present(number, each, force) for number, each in on_site.items()}
        return Existing(
            foreign_slugs=self.inventory.slugs_of_others | {each.post.slug for each in self.inventory.posts},
            delivered_slugs={number: each.post.slug for number, each in on_site.items() if each.post.slug},
            settled_slugs={n for n, each in on_site.items() if _is_slug_settled(each, present[n], force)},
            present=present,
            terms=[Term(key, term.slug) for key, term in self.terms.items()],
            known_private=self.known_private,
            file_hashes={item.hash for item in self.inventory.media},
            was_published=any(copy.marker.status == Status.PUBLISH for copy in self.copies.values()),
        )


def _lookalikes(inventory: Inventory, posts: Sequence[Post]) -> dict[int, Listed]:
    unmarked = {(it.title, it.post.date): it for it in inventory.posts if not (it.marker or it.is_trashed)}
    return {post.number: twin for post in posts if (twin := unmarked.get((post.title, post.date)))}


def _present(number: int, listed: Listed, force: bool) -> Present:
    marker, found = listed.marker, listed.post
    return Present(
        Post(number, listed.title, found.date, found.type, digest=marker.source if marker else ""),
        status=found.status,
        is_edited=listed.is_edited and not force,
        is_retitled=bool(marker and marker.retitled),
        linked_slugs=listed.linked_slugs,
    )


def _is_slug_settled(listed: Listed, present: Present, force: bool) -> bool:
    if listed.is_public or (listed.marker and listed.marker.status == Status.PUBLISH):
        return True
    slug, marker = listed.post.slug, listed.marker
    is_from_a_title = is_slug_of(slug, present.post) or (marker and marker.slug == digest(slug))
    return not force if listed.is_edited else not is_from_a_title
