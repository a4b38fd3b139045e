"""What a site holds, and which of it a migration made. Read afresh by every run: the site is the truth."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from migrator.files.naming import HASH_IN_NAME, hash_of
from migrator.identity import Marker, fingerprint
from migrator.model import Post
from migrator.plan.terms import Taxonomy, TermKey
from migrator.site.api import SiteMedia, SitePost, SiteTerm
from migrator.site.receipts import Receipt, Receipts
from migrator.site.site import Site
from migrator.text import from_html
from processors.own_links import Place, own_links_in

_FILE_NAME = re.compile(rf"{HASH_IN_NAME.pattern}[\w.-]*", re.A)


@dataclass(frozen=True)
class Listed:
    """A post on the site. Its content is dropped, so that memory does not grow with the site."""

    post: SitePost
    marker: Marker | None
    is_edited: bool
    receipt: Receipt | None
    file_names: frozenset[str]
    linked_slugs: frozenset[str]

    @classmethod
    def of(cls, post: SitePost, receipt: Receipt | None = None) -> "Listed":
        marker = Marker.read(post.content) or (receipt.marker if receipt else None)
        untouched = {marker.hash, receipt and receipt.fingerprint} if marker else set()
        is_edited = not marker or fingerprint(post.title_html, post.content) not in untouched
        names = frozenset(match[0] for match in _FILE_NAME.finditer(post.content))
        links = own_links_in(post.content)
        slugs = frozenset(link.name for link in links if link.place in (Place.POST, Place.PAGE))
        return cls(replace(post, content=""), marker, is_edited, receipt, names, slugs)

    @property
    def title(self) -> str:
        return from_html(self.post.title_html)

    @property
    def is_trashed(self) -> bool:
        return self.post.status == "trash"

    def uses(self, media: SiteMedia) -> bool:
        return media.id == self.post.cover_id or file_name_in(media.url) in self.file_names


@dataclass(frozen=True)
class Migrated(Listed):
    marker: Marker

    @classmethod
    def of_marked(cls, post: SitePost, marker: Marker, receipt: Receipt | None = None) -> "Migrated":
        """`marker` stands in if the post has lost its own."""
        listed = Listed.of(post, receipt)
        return cls(**{**vars(listed), "marker": listed.marker or marker})

    def as_now(self, post: SitePost) -> "Migrated":
        return self.of_marked(post, self.marker, self.receipt)


@dataclass(frozen=True)
class Inventory:
    posts: Sequence[Listed]
    media: Sequence[SiteMedia]
    terms: Sequence[SiteTerm]
    slugs_of_others: frozenset[str]

    @classmethod
    def read(cls, site: Site, receipts: Receipts) -> "Inventory":
        # Receipts of every address, since a domain can change. An id alone could be another site's.
        known = {(receipt.post_id, receipt.date): receipt for receipt in receipts.all()}
        posts = [Listed.of(post, known.get((post.id, post.date))) for post in site.posts()]
        terms = [term for taxonomy in Taxonomy for term in site.terms(taxonomy)]
        return cls(posts, site.media(), terms, frozenset(site.slugs_of_others()))

    def migrated(self) -> Iterator[Migrated]:
        return (Migrated(**vars(listed)) for listed in self.posts if listed.marker)

    def match(self, blog: str, posts: Sequence[Post]) -> dict[int, Migrated]:
        """The site's copy of each post. The date or title stands in for a blog's name that was lost."""
        return self.best_copies(self.all_copies(blog, posts))

    def all_copies(self, blog: str, posts: Sequence[Post]) -> Iterator[Migrated]:
        by_number = {post.number: post for post in posts}
        return (each for each in self.migrated() if _is_copy(each, blog, by_number.get(each.marker.post)))

    def unused_media(self, posts: Iterable[Listed]) -> list[SiteMedia]:
        """Those that none of `posts` shows, at any of the sizes that WordPress made."""
        hashes, covers = set[str | None](), set[int]()
        for listed in posts:
            hashes.update(map(hash_of, listed.file_names))
            covers.add(listed.post.cover_id)
        return [item for item in self.media if item.id not in covers and hash_of(item.url) not in hashes]

    def best_copies(self, copies: Iterable[Migrated]) -> dict[int, Migrated]:
        parents = {item.parent_id for item in self.media}

        def rank(copy: Migrated) -> tuple[bool, bool, bool, int]:
            return copy.is_trashed, copy.marker.is_unfinished, copy.post.id not in parents, copy.post.id

        return {copy.marker.post: copy for copy in sorted(copies, key=rank, reverse=True)}

    def term_keys(self) -> dict[TermKey, SiteTerm]:
        by_id = {term.id: term for term in self.terms}

        def path(term: SiteTerm, depth: int = 0) -> tuple[str, ...]:
            parent = by_id.get(term.parent_id) if depth < 20 else None  # parents can form a ring
            return (*(path(parent, depth + 1) if parent else ()), term.name)

        return {TermKey(term.taxonomy, path(term)): term for term in reversed(self.terms)}


def file_name_in(url: str) -> str:
    found = _FILE_NAME.search(url)
    return found[0] if found else ""


def claim_on(taxonomy: Taxonomy, slug: str) -> str:
    """How a marker names a term."""
    return f"{taxonomy}:{slug}"


def _is_copy(copy: Migrated, blog: str, post: Post | None) -> bool:
    if post is None or post.type is not copy.post.type:
        return False
    if blog and copy.marker.blog:
        return copy.marker.blog == blog or (copy.post.date == post.date and copy.title == post.title)
    return copy.post.date == post.date or copy.title == post.title
