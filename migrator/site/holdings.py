"""Where each post of a backup stands on the site."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import Post, PostType, Status
from migrator.plan.planning import Existing
from migrator.plan.terms import Term
from migrator.site.errors import RejectedError
from migrator.site.inventory import Inventory, Listed, Migrated
from migrator.site.receipts import Receipts
from migrator.site.site import Site


@dataclass(frozen=True)
class Holdings:
    inventory: Inventory
    copies: Mapping[int, Migrated]
    removed: frozenset[int]
    """Delivered, and then trashed or deleted by the user."""
    lookalikes: Mapping[int, Listed]
    """Unmarked, with the post's title and time: another tool's copy, or one that lost its first block."""
    known_private: frozenset[int]
    migration: str

    @classmethod
    def read(cls, site: Site, receipts: Receipts, blog: str, posts: Sequence[Post]) -> "Holdings":
        inventory = Inventory.read(site, receipts)
        _require_sight_of_deliveries(site, inventory, receipts)
        matched = inventory.match(blog, posts)
        copies = {number: copy for number, copy in matched.items() if not copy.is_trashed}
        # A site can be reset or renamed, so a receipt counts only if a post here is of its migration.
        migration = min(filter(None, (copy.marker.migration for copy in copies.values())), default=None)
        delivered = {each.marker.post for each in receipts.all() if each.marker.migration == migration}
        delivered |= {number for number, copy in matched.items() if copy.receipt}
        unmarked = {
            (each.title, each.post.date): each
            for each in inventory.posts
            if not (each.marker or each.is_trashed)
        }
        twins = (
            (post.number, unmarked.get((post.title, post.date)))
            for post in posts
            if post.number not in copies
        )
        return cls(
            inventory,
            copies,
            removed=frozenset(delivered - copies.keys()),
            lookalikes={number: twin for number, twin in twins if twin},
            known_private=frozenset(number for number, copy in matched.items() if copy.marker.private),
            migration=migration or secrets.token_hex(4),
        )

    def as_existing(self, *, beside_lookalikes: bool) -> Existing:
        present = {**({} if beside_lookalikes else self.lookalikes), **self.copies}
        return Existing(
            foreign_slugs=self.inventory.slugs_of_others | {each.post.slug for each in self.inventory.posts},
            delivered_slugs={number: each.post.slug for number, each in present.items() if each.post.slug},
            terms=[Term(key, term.slug) for key, term in self.inventory.term_keys().items()],
            known_private=self.known_private,
            public={number for number, each in present.items() if each.post.status == Status.PUBLISH},
            was_published=any(copy.marker.status == Status.PUBLISH for copy in self.copies.values()),
        )


def _require_sight_of_deliveries(site: Site, inventory: Inventory, receipts: Receipts) -> None:
    """An Author is not shown what another user delivered, and would deliver all of it again."""
    listed = {each.post.id for each in inventory.posts}
    unseen = [receipt for receipt in receipts.all(site.url) if receipt.post_id not in listed]
    for receipt in () if site.may("edit_others_posts") else unseen[:5]:
        try:
            site.post(PostType.POST, receipt.post_id)
        except RejectedError as error:
            if error.status in (401, 403):
                message = _(
                    "{user} may not see the posts that were moved earlier; use the account that moved them."
                )
                raise UserError(message.format(user=site.account.name)) from None
