"""A copy is a post on the site that has a marker. This tells what it holds, and whose it is.

A title alone never decides whose: many blogs have a "첫 글".
"""

from __future__ import annotations

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

from migrator.config.typed_addresses import tistory_name
from migrator.errors import UserError
from migrator.files.naming import HASH_IN_NAME
from migrator.i18n import Message
from migrator.model import Post, Status, Taxonomy, TermKey, assigned_to, needed_by
from migrator.sync.marker import Marker, date_in, details_of, fingerprint
from migrator.sync.terms import UNCATEGORISED_ID, tag_line_in, terms_by_key
from migrator.text import from_html
from migrator.wordpress.resources import SiteMedia, SitePost, SiteTerm
from processors.blocks.markup import shows_nothing
from processors.own_links import OwnLink, Place, own_links_in

LONGEST_SHIFT = timedelta(minutes=1)  # a plan moves a post by some seconds to keep it apart from its twin
NOT_KNOWN = datetime(1970, 1, 1, tzinfo=UTC)

_FILE_NAME = re.compile(r"""/([^/\s"'<>?#\\()]{1,500})\.[A-Za-z0-9]{1,10}(?![\w./:-])""")
_ADDED_BY_WORDPRESS = re.compile(r"(-(\d+x\d+|scaled|rotated|e\d{10,}))+$")
_MEDIA_IDS = re.compile(r"""(?:wp-image-|"(?:id|mediaId)":|"ids":\[|\bids=["']?)([\d, ]+)""")


@dataclass(frozen=True)
class Mentions:
    """Which files of the Media Library some content names. A doubt spares a file, and never reveals one."""

    hashes: frozenset[str] = frozenset()
    stems: frozenset[str] = frozenset()
    """File names without their extension, and without what WordPress adds to those of its copies."""
    media_ids: frozenset[int] = frozenset()
    """Every number that may be one, even in a sample of code."""
    cover_ids: frozenset[int] = frozenset()

    @classmethod
    def of(cls, content: str, *cover_ids: int) -> Mentions:
        ids = frozenset(map(int, re.findall(r"\d{1,18}", " ".join(_MEDIA_IDS.findall(content)))))
        return cls(frozenset(HASH_IN_NAME.findall(content)), _stems_in(content), ids, frozenset(cover_ids))

    @classmethod
    def together(cls, several: Sequence[Mentions]) -> Mentions:
        return cls(
            frozenset().union(*(each.hashes for each in several)),
            frozenset().union(*(each.stems for each in several)),
            frozenset().union(*(each.media_ids for each in several)),
            frozenset().union(*(each.cover_ids for each in several)),
        )

    def may_use_item(self, item: SiteMedia) -> bool:
        """That very item, and not another upload of the same file."""
        return item.id in self.media_ids or self._surely_uses_item(item)

    def may_use_file(self, item: SiteMedia) -> bool:
        return item.hash in self.hashes or self.may_use_item(item)

    def shows(self, item: SiteMedia) -> bool:
        return item.hash in self.hashes or self._surely_uses_item(item)

    def _surely_uses_item(self, item: SiteMedia) -> bool:
        return item.id in self.cover_ids or not self.stems.isdisjoint(_stems_in(item.url))


def _stems_in(text: str) -> frozenset[str]:
    return frozenset(_ADDED_BY_WORDPRESS.sub("", unquote(stem)) for stem in _FILE_NAME.findall(text))


@dataclass(frozen=True)
class Receipt:
    """What the site answered to a delivery. Runs work without receipts, and know more with them."""

    post_id: int
    date: datetime
    marker: Marker
    fingerprint: str
    """Of the post as WordPress stored it, which its filters can make differ from what was sent."""
    delivered_at: datetime = NOT_KNOWN
    is_undone: bool = False
    """`undo` set out to remove the post, so its absence is no decision of the user's."""

    @classmethod
    def of(cls, post: SitePost, marker: Marker) -> Receipt:
        return cls(post.id, post.date, marker, fingerprint(post.title_html, post.content), post.modified)

    @classmethod
    def learned(cls, copy: Copy) -> Receipt:
        """For a post that came by import, or from another output folder."""
        return cls(copy.post.id, copy.post.date, copy.marker, copy.marker.hash)

    def is_for(self, post: SitePost, marker: Marker | None) -> bool:
        """An id alone could be that of another site, or of this one before it was reset."""
        ours = self.marker.migration, self.marker.post
        is_same_delivery = marker is not None and (marker.migration, marker.post) == ours
        return post.id == self.post_id and (is_same_delivery or post.date == self.date)


class Receipts:
    """The table `deliveries`."""

    def __init__(self, db: sqlite3.Connection, site: str) -> None:
        self._db = db
        self._site = site

    def newest_first(self, *, of_this_address: bool = False) -> list[Receipt]:
        query = "SELECT * FROM deliveries WHERE site = ifnull(?, site) ORDER BY rowid DESC"
        return [
            Receipt(
                row["post_id"],
                datetime.fromisoformat(row["date_gmt"]),
                marker,
                row["fingerprint"],
                datetime.fromisoformat(row["delivered_at"]),
                bool(row["is_undone"]),
            )
            for row in self._db.execute(query, (self._site if of_this_address else None,))
            if (marker := Marker.from_dict(json.loads(row["marker"])))
        ]

    def keep(self, receipt: Receipt) -> None:
        marker = receipt.marker
        self._db.execute(
            "INSERT OR REPLACE INTO deliveries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                self._site,
                marker.blog,
                marker.post,
                receipt.post_id,
                receipt.date.isoformat(),
                json.dumps(marker.as_dict()),
                receipt.fingerprint,
                receipt.delivered_at.isoformat(),
                marker.migration,
                receipt.is_undone,
            ),
        )

    def mark_undone(self, copies: Iterable[Copy]) -> None:
        for copy in copies:
            self.keep(replace(copy.receipt or Receipt.learned(copy), is_undone=True))


@dataclass(frozen=True)
class Copy:
    post: SitePost
    """Without its content, so that memory does not grow with the site, and with its true status and date."""
    marker: Marker
    receipt: Receipt | None = None
    is_edited: bool = False
    is_empty: bool = False
    mentions: Mentions = Mentions()
    links: frozenset[OwnLink] = frozenset()
    tag_line: tuple[str, ...] = ()
    has_cut_excerpt: bool = False
    """Its excerpt has words that the user has since taken out of the post."""

    @classmethod
    def of(cls, post: SitePost, receipts: Iterable[Receipt] = ()) -> Copy | None:
        """A receipt stands in for a marker that went with the post's first block."""
        found = Marker.read(post.content)
        receipt = next((each for each in receipts if each.is_for(post, found)), None)
        marker = found or (receipt and receipt.marker)
        return cls.marked(post, marker, receipt) if marker else None

    @classmethod
    def marked(cls, post: SitePost, marker: Marker, receipt: Receipt | None = None) -> Copy:
        if marker.reopened and post.status == Status.PENDING:
            post = replace(post, status=Status.DRAFT)
        elif post.status == marker.status == Status.DRAFT and not _is_untouched(post, receipt):
            marker = replace(marker, chosen=True)  # she may have published it and taken it back
        is_edited = not marker.fits(post.title_html, post.content, receipt.fingerprint if receipt else "")
        return cls(
            replace(post, content="", date=date_in(marker.true_date) or post.date),
            marker,
            receipt,
            is_edited=is_edited,
            is_empty=shows_nothing(post.content),
            mentions=Mentions.of(post.content),
            links=frozenset(own_links_in(post.content)),
            tag_line=tag_line_in(post.content, marker.tag_line),
            has_cut_excerpt=is_edited and bool(marker.excerpt) and _has_cut_excerpt(post),
        )

    @property
    def number(self) -> int:
        return self.marker.post

    @property
    def title(self) -> str:
        return from_html(self.post.title_html)

    @property
    def written(self) -> datetime:
        """The time by which it is known, although the user may have changed its date."""
        return date_in(self.marker.written) or self.post.date

    @property
    def is_public(self) -> bool:
        return self.post.status == Status.PUBLISH and not self.is_shell

    @property
    def is_readable(self) -> bool:
        """Behind a password, only its title is public."""
        return self.is_public and not self.post.has_password

    @property
    def is_trashed(self) -> bool:
        return self.post.status == "trash"

    @property
    def is_shell(self) -> bool:
        return self.marker.is_shell

    @property
    def files(self) -> Mentions:
        """With its featured image."""
        return replace(self.mentions, cover_ids=frozenset({self.post.cover_id}))

    def links_to(self, other: Copy) -> bool:
        names = {(Place[other.post.type.name], other.post.slug), (Place.ID, str(other.post.id))}
        return any((link.place, link.name) in names for link in self.links)


def _has_cut_excerpt(post: SitePost) -> bool:
    text = from_html(re.sub("<[^>]*>", "", post.content))
    return any(word not in text for word in from_html(post.excerpt).rstrip("…").split())


def _is_untouched(post: SitePost, receipt: Receipt | None) -> bool:
    """The importer leaves the date of modification at the post's. A receipt's may be by another clock."""
    since = post.modified - (receipt.delivered_at if receipt else NOT_KNOWN)
    return post.modified == post.date or -60 <= since.total_seconds() <= 1


def best_copies(copies: Iterable[Copy], media: Iterable[SiteMedia]) -> dict[int, Copy]:
    """One for each number."""
    parents = {item.parent_id for item in media}

    def rank(copy: Copy) -> tuple[bool, bool, bool, int]:
        return copy.is_trashed, copy.is_shell, copy.post.id not in parents, copy.post.id

    return {copy.number: copy for copy in sorted(copies, key=rank, reverse=True)}


def copies_of_backup(on_site: Collection[Copy], blog: str, posts: Iterable[Post]) -> list[Copy]:
    """With the copies of posts that have left the backup, and with trashed and spare ones."""
    by_number = {post.number: post for post in posts}
    # Where a name is lost or changed, a migration is this blog's if most posts that it shares agree.
    votes = Counter[str]()
    for copy in on_site:
        if copy.marker.migration and (post := by_number.get(copy.number)):
            votes[copy.marker.migration] += 1 if _is_same_post(copy, blog, post) else -1
    return [
        copy
        for copy in on_site
        if (blog and copy.marker.blog == blog)
        or votes[copy.marker.migration] > 0
        or (copy.number in by_number and _is_same_post(copy, blog, by_number[copy.number]))
    ]


def _is_same_post(copy: Copy, blog: str, post: Post) -> bool:
    """By its number and the time of writing. Under another blog's name, the title must agree too."""
    is_same_time = abs(copy.written - post.date) < LONGEST_SHIFT or copy.marker.details == details_of(post)
    has_other_name = bool(blog and copy.marker.blog and copy.marker.blog != blog)
    return is_same_time and (copy.title == post.title or not has_other_name)


def copies_of_blog(
    copies: Collection[Copy], addresses: Iterable[str], delivered: Sequence[Marker]
) -> list[Copy]:
    """With no backup: the blog that `addresses` name, else the one `delivered`, else the only one."""
    every = {copy.marker.blog for copy in copies}
    on_site = {copy.marker.blog for copy in copies if not copy.is_trashed} or every
    named = set(filter(None, map(tistory_name, addresses)))
    blogs = on_site if on_site == {""} else (named or {it.blog for it in delivered} or on_site) & every
    if len(blogs) > 1 or (on_site and not blogs):
        names = ", ".join(sorted(on_site))
        raise UserError(
            Message("The site holds posts from these blogs: {names}. {remedy.choose_blog}", names=names)
        )
    chosen = [copy for copy in copies if copy.marker.blog in blogs]
    return _of_one_nameless_blog(chosen, delivered) if blogs == {""} else chosen


def _of_one_nameless_blog(copies: list[Copy], delivered: Sequence[Marker]) -> list[Copy]:
    """Only their migrations tell such blogs apart. Imported posts have none, and count unless they clash."""
    every = {copy.marker.migration for copy in copies}
    ours = {marker.migration for marker in delivered} & every
    for migrations in ({*ours, ""}, ours) if ours else (every,):
        chosen = [copy for copy in copies if copy.marker.migration in migrations]
        posts = {(copy.number, copy.written) for copy in chosen if not (copy.is_trashed or copy.is_shell)}
        if len(posts) == len({number for number, _date in posts}):  # no number was written at two times
            return chosen
    raise UserError(
        Message("The site holds posts from several blogs whose backups have no name. {remedy.choose_backup}")
    )


def terms_of_backup(
    terms: Sequence[SiteTerm], copies: Mapping[int, Copy], posts: Sequence[Post]
) -> dict[TermKey, SiteTerm]:
    """Which term on the site stands for each of the backup's, whatever the user has renamed it to."""
    # An id counts while its post still has that term, since moving a site can give it to another.
    recorded = {
        label: term_id
        for copy in copies.values()
        for label, term_id in copy.marker.assigned.items()
        if term_id in copy.post.all_term_ids
    }
    ids = {key: recorded[key.label] for post in posts for key in needed_by(post) if key.label in recorded}
    return terms_by_key(terms, dict(_imported_ids(copies, posts, terms_by_key(terms, {}))) | ids)


def _imported_ids(
    copies: Mapping[int, Copy], posts: Sequence[Post], named: Collection[TermKey]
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
