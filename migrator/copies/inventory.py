"""What a site holds, and which of it a migration made. Read afresh by every run: the site is the truth."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from migrator.copies.mentions import Mentions
from migrator.copies.receipts import Receipt, Receipts
from migrator.copies.unlisted import find_unlisted
from migrator.model import Status, Taxonomy
from migrator.sync.marker import Marker, fingerprint
from migrator.text import from_html
from migrator.wordpress.resources import SiteMedia, SitePost, SiteTerm
from migrator.wordpress.site import Site
from processors.blocks.markup import shows_nothing
from processors.own_links import Place, own_links_in


@dataclass(frozen=True)
class Listed:
    """A post on the site. Its content is dropped, so that memory does not grow with the site."""

    post: SitePost
    marker: Marker | None
    is_edited: bool
    receipt: Receipt | None
    mentions: Mentions
    linked_slugs: frozenset[str]
    is_empty: bool

    @classmethod
    def of(cls, post: SitePost, receipts: Iterable[Receipt] = ()) -> "Listed":
        """`receipts` are those for the post's id, which may be another site's."""
        found = Marker.read(post.content)
        receipt = next((each for each in receipts if each.is_for(post, found)), None)
        marker = found or (receipt.marker if receipt else None)
        untouched = {marker.hash, receipt and receipt.fingerprint} if marker else set()
        is_edited = not marker or fingerprint(post.title_html, post.content) not in untouched
        links = own_links_in(post.content)
        slugs = frozenset(link.name for link in links if link.place in (Place.POST, Place.PAGE))
        mentions, is_empty = Mentions.of(post.content), shows_nothing(post.content)
        return cls(replace(post, content=""), marker, is_edited, receipt, mentions, slugs, is_empty)

    @property
    def title(self) -> str:
        return from_html(self.post.title_html)

    @property
    def is_public(self) -> bool:
        return self.post.status == Status.PUBLISH

    @property
    def is_trashed(self) -> bool:
        return self.post.status == "trash"


@dataclass(frozen=True)
class Migrated(Listed):
    marker: Marker

    @classmethod
    def of_marked(cls, post: SitePost, marker: Marker, receipt: Receipt | None = None) -> "Migrated":
        """`marker` stands in if the post has lost its own."""
        listed = Listed.of(post, [receipt] if receipt else [])
        return cls(**{**vars(listed), "marker": listed.marker or marker})

    def as_now(self, post: SitePost) -> "Migrated":
        return self.of_marked(post, self.marker, self.receipt)


def files_used_by(posts: Sequence[Listed]) -> Mentions:
    covers = Mentions(media_ids=frozenset(listed.post.cover_id for listed in posts))
    return Mentions.together([covers, *(listed.mentions for listed in posts)])


@dataclass(frozen=True)
class Inventory:
    posts: Sequence[Listed]
    media: Sequence[SiteMedia]
    terms: Sequence[SiteTerm]
    slugs_of_others: frozenset[str]

    @classmethod
    def read(cls, site: Site, receipts: Receipts) -> "Inventory":
        by_id: dict[int, list[Receipt]] = {}
        for receipt in receipts.newest_first():  # of every address, since a domain can change
            by_id.setdefault(receipt.post_id, []).append(receipt)
        posts = [Listed.of(post, by_id.get(post.id, ())) for post in site.posts()]
        unlisted = find_unlisted(site, receipts, {listed.post.id for listed in posts})
        posts += [Listed.of(post, by_id[post.id]) for post in unlisted]
        terms = [term for taxonomy in Taxonomy for term in site.terms(taxonomy)]
        return cls(posts, site.media(), terms, frozenset(site.slugs_of_others()))

    def migrated(self) -> Iterator[Migrated]:
        return (Migrated(**vars(listed)) for listed in self.posts if listed.marker)

    def best_copies(self, copies: Iterable[Migrated]) -> dict[int, Migrated]:
        """One for each number."""
        parents = {item.parent_id for item in self.media}

        def rank(copy: Migrated) -> tuple[bool, bool, bool, int]:
            return copy.is_trashed, copy.marker.is_unfinished, copy.post.id not in parents, copy.post.id

        return {copy.marker.post: copy for copy in sorted(copies, key=rank, reverse=True)}


def claim_on(taxonomy: Taxonomy, slug: str) -> str:
    """How a marker names a term that a migration created."""
    return f"{taxonomy}:{slug}"
