"""What the site holds of one blog. Every run reads it afresh, and no more of it than the run is about."""

from __future__ import annotations

import secrets
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from migrator.errors import UserError
from migrator.i18n import Message
from migrator.model import Answer, Post, PostType, Taxonomy, TermKey, Visibility, needed_by
from migrator.sync.copies import (
    LONGEST_SHIFT,
    Copy,
    Receipt,
    Receipts,
    best_copies,
    copies_of_backup,
    copies_of_blog,
    terms_of_backup,
)
from migrator.sync.marker import KEY, Marker, search_for
from migrator.sync.terms import claim_on, terms_by_key
from migrator.text import from_html
from migrator.tistory.answers import Answers
from migrator.wordpress.api import STATUSES
from migrator.wordpress.errors import RejectedError
from migrator.wordpress.resources import PostQuery, SiteMedia, SitePost, SiteTerm

if TYPE_CHECKING:  # import files need none of the libraries for the network
    from migrator.wordpress.site import Site

_FEW = 12  # so many posts are asked for one by one; for more, a list is cheaper
_MOST_DELETED = 5  # after so many in a row that are really gone, the list is believed


@dataclass(frozen=True)
class State:
    """Import files tell nothing of the site, so for them it holds only what the last ones had."""

    blog: str = ""
    all_copies: Sequence[Copy] = ()
    """With the trashed and the spare ones."""
    copies: Mapping[int, Copy] = field(default_factory=dict)
    """The one outside the trash for each number, whether or not the backup still has that post."""
    media: Sequence[SiteMedia] = ()
    terms: Mapping[TermKey, SiteTerm] = field(default_factory=dict)
    """Their counts are of the public posts that are not among these copies."""
    is_whole: bool = True
    """Otherwise it has only some copies, and only the files attached to those."""
    removed: frozenset[int] = frozenset()
    """Delivered, and then trashed or deleted by the user."""
    lookalikes: Mapping[int, SitePost] = field(default_factory=dict)
    """Unmarked, with a post's title and time: another tool's copy, or one that lost its first block."""
    foreign_slugs: frozenset[str] = frozenset()
    imported_slugs: Mapping[int, tuple[str, bool]] = field(default_factory=dict)
    """The slug of each post in the last import files, and whether it was public there."""

    @cached_property
    def public(self) -> set[int]:
        return {number for number, copy in self.copies.items() if copy.is_public}

    @cached_property
    def _known_private(self) -> set[int]:
        best = best_copies(self.all_copies, self.media)
        return {number for number, copy in best.items() if copy.marker.private}

    def with_memory(self, answer: Answer, number: int) -> Answer:
        """A post that the old blog once hid stays private until it shows it."""
        is_remembered = answer.visibility is Visibility.UNKNOWN and number in self._known_private
        return Answer(Visibility.PRIVATE, answer.slug) if is_remembered else answer

    def answer_about(self, copy: Copy, answers: Answers) -> Answer:
        """About the version that the site has."""
        return self.with_memory(answers.answer(copy.number, copy.marker.source), copy.number)

    @cached_property
    def migration(self) -> str:
        return min(_migrations(self.copies.values()), default=None) or secrets.token_hex(4)


class SiteReader:
    """Asks for each thing once, however often it is asked."""

    def __init__(self, site: Site, receipts: Receipts) -> None:
        self._site = site
        self._receipts = receipts.newest_first()  # of every address, since a domain can change
        self._expected = [it for it in receipts.newest_first(of_this_address=True) if not it.is_undone]
        self._receipts_by_id: dict[int, list[Receipt]] = {}
        for receipt in self._receipts:
            self._receipts_by_id.setdefault(receipt.post_id, []).append(receipt)
        self._copies: dict[int, Copy] = {}
        self._asked: set[int] = set()
        self._has_all = False

    def of_blog(self, addresses: Iterable[str]) -> State:
        """For a command that has no backup."""
        self._read_all()
        copies = copies_of_blog(self._copies.values(), addresses, [it.marker for it in self._receipts])
        media = self._site.media()
        present = best_copies((copy for copy in copies if not copy.is_trashed), media)
        return State(
            copies[0].marker.blog if copies else "", copies, present, media, terms_by_key(self._terms, {})
        )

    def copies(self, blog: str, posts: Sequence[Post], numbers: Collection[int] | None) -> list[Copy]:
        """At least those of `numbers`, or all. A blog without a name is known only by most of its posts."""
        if numbers is None or len(numbers) > _FEW or not blog:
            self._read_all()
        elif not self._has_all:
            self._read_some(blog, set(numbers) - self._asked)
        return copies_of_backup(self._copies.values(), blog, posts)

    def of_backup(
        self,
        blog: str,
        posts: Sequence[Post],
        moving: Sequence[Post],
        numbers: Collection[int] | None,
        slug_of: Callable[[Post], str],
    ) -> State:
        """`moving` are those of `posts` that the run may send, and `numbers` also has what they link to."""
        best = best_copies(self.copies(blog, posts, numbers), ())
        known = terms_of_backup(self._terms, best, posts)
        if any(
            key.taxonomy is Taxonomy.CATEGORY and key not in known for it in moving for key in needed_by(it)
        ):
            self._read_all()  # other copies may tell that the user has renamed it
        unsettled = [post for post in moving if not (post.number in best and best[post.number].is_public)]
        absent = [post for post in unsettled if post.number not in best or best[post.number].is_trashed]
        slugs = [slug_of(post) for post in unsettled]
        others = self._others(absent, slugs)
        unmarked = {(from_html(it.title_html), it.date): it for it in others if it.status != "trash"}
        twins = {it.number: twin for it in absent if (twin := unmarked.get((it.title, it.date)))}
        # A plugin may have broken the search, and a run of single posts has not read who holds their slugs.
        holders = (it.id for it in others if it.slug in slugs and not self._has_all)
        self._read_by_id({*holders, *(twin.id for twin in twins.values())})

        by_number = {post.number: post for post in posts}
        found = copies_of_backup(self._copies.values(), blog, posts)
        all_copies = [self._upgraded(copy, by_number.get(copy.number)) for copy in found]
        ids = [copy.post.id for copy in all_copies]
        is_whole = numbers is None or len(numbers) > _FEW
        media = self._site.media(None if is_whole else ids)
        best = best_copies(all_copies, media)
        copies = {number: copy for number, copy in best.items() if not copy.is_trashed}
        taken = {it.slug for it in (*others, *(it.post for it in self._copies.values())) if it.id not in ids}
        ours = Counter(it for copy in all_copies if copy.is_public for it in copy.post.all_term_ids)
        terms = [replace(term, count=max(0, term.count - ours[term.id])) for term in self._terms]
        return State(
            blog,
            all_copies,
            copies,
            media,
            terms_of_backup(terms, copies, posts),
            is_whole=is_whole,
            removed=self._removed(best, copies),
            lookalikes={number: twin for number, twin in twins.items() if twin.id not in self._copies},
            foreign_slugs=frozenset({*taken, *self._site.slugs_of_others()}),
        )

    @cached_property
    def _terms(self) -> list[SiteTerm]:
        return [term for taxonomy in Taxonomy for term in self._site.terms(taxonomy)]

    def _read_by_id(self, ids: set[int]) -> None:
        if ids:
            self._read(PostQuery(ids=ids))

    def _read(self, query: PostQuery) -> None:
        for post in self._site.posts(query):
            if copy := Copy.of(post, self._receipts_by_id.get(post.id, ())):
                self._copies[post.id] = copy

    def _read_all(self) -> None:
        if not self._has_all:
            self._read(PostQuery(search=KEY))
            self._read_unlisted(self._expected)
            self._has_all = True

    def _read_some(self, blog: str, numbers: set[int]) -> None:
        """With the last posts that were delivered, which tell whether the receipts are of this site."""
        if not numbers:
            return
        of_blog = [it for it in self._expected if it.marker.blog == blog]
        expected = [it for it in of_blog if it.marker.post in numbers] + of_blog[:_MOST_DELETED]
        self._read_by_id({it.post_id for it in expected})
        self._read_unlisted(expected)
        found = {it.number for it in self._copies.values() if it.marker.blog == blog and not it.is_trashed}
        for number in sorted(numbers - found):
            self._read(PostQuery(search=search_for(number)))
        self._asked |= numbers

    def _read_unlisted(self, expected: Iterable[Receipt]) -> None:
        """Asks by id for delivered posts that the list lacks, since each would else be sent twice."""
        misses = 0
        for receipt in (it for it in expected if it.post_id not in self._copies):
            post = self._post_by_id(receipt.post_id)
            if not (post and (copy := Copy.of(post, [receipt])) and copy.receipt):
                if (misses := misses + 1) >= _MOST_DELETED:
                    return
                continue
            if Marker.read(post.content) and post.status in STATUSES.split(","):
                raise UserError(
                    Message(
                        "The site's list of posts lacks some that it has, so a cache or a plugin answers in "
                        "WordPress's place. Empty the cache or pause the plugin. {remedy.then_run_again}"
                    )
                )
            self._copies[post.id], misses = copy, 0

    def _post_by_id(self, post_id: int) -> SitePost | None:
        for post_type in PostType:
            try:
                return self._site.post(post_type, post_id)
            except RejectedError as error:
                if error.status in (401, 403) and not self._site.may("edit_others_posts"):
                    message = Message(
                        "{user} may not see the posts that were moved earlier; use the account that moved "
                        "them.",
                        user=self._site.account.name,
                    )
                    raise UserError(message) from None
        return None

    def _others(self, absent: Sequence[Post], slugs: Sequence[str]) -> list[SitePost]:
        """The posts that may have the time of one that is absent, or hold one of these slugs."""
        queries = [PostQuery(between=(it.date - LONGEST_SHIFT, it.date + LONGEST_SHIFT)) for it in absent]
        if slugs:
            queries.append(PostQuery(slugs=tuple(slug + end for slug in slugs for end in ("", "-2", "-3"))))
        if len(slugs) > _FEW:
            queries = [PostQuery()]
        found = (post for query in queries for post in self._site.posts(replace(query, with_content=False)))
        return [post for post in found if post.id not in self._copies]

    def _upgraded(self, copy: Copy, post: Post | None) -> Copy:
        if post is None:
            return copy
        marker = copy.marker
        given = (
            term.id
            for term in self._terms
            if term.id in copy.post.all_term_ids
            and (claim_on(term.taxonomy, term.slug) in marker.terms or not marker.migration)
        )
        return replace(copy, marker=marker.upgraded(post, given))

    def _removed(self, best: Mapping[int, Copy], copies: Mapping[int, Copy]) -> frozenset[int]:
        """A site can be reset or renamed, so a receipt counts only if a post here is of its migration."""
        migrations = _migrations(copies.values())
        latest = {it.marker.post: it for it in self._receipts[::-1] if it.marker.migration in migrations}
        latest |= {
            number: it.receipt or Receipt.learned(it) for number, it in best.items() if number not in latest
        }
        delivered = {number for number, receipt in latest.items() if not receipt.is_undone}
        read = delivered if self._has_all else delivered & self._asked
        return frozenset(read - copies.keys())


def _migrations(copies: Iterable[Copy]) -> set[str]:
    return {copy.marker.migration for copy in copies} - {""}
