"""What a post on the site should become. Decides, and sends nothing."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from migrator.convert import ConvertedPost
from migrator.copies.inventory import Migrated
from migrator.model import PostType, Status
from migrator.sync.marker import Marker
from migrator.targets.live.retagging import Retagging
from migrator.targets.marking import first_marker
from migrator.text import digest
from migrator.wordpress.resources import PostFields


class Statuses(NamedTuple):
    to_send: str
    to_remember: str


def statuses(planned: Status, current: str, marker: Marker) -> Statuses:
    """A status that the user chose stands, and nothing goes back to being a draft."""
    if marker.reopened and current == "pending":
        current = Status.DRAFT
    if marker.is_unfinished or (current == marker.status and planned is not Status.DRAFT):
        return Statuses(planned, planned)
    return Statuses(current, marker.status)


class Cover(NamedTuple):
    media_id: int | None
    """Of the post's featured image, once that is in the Media Library."""
    to_send: int | None
    """0 takes the featured image away, and None leaves it as it is."""


@dataclass(frozen=True)
class Revision:
    post: ConvertedPost
    copy: Migrated
    markup: str
    cover: Cover
    retagging: Retagging
    claims: list[str]
    force: bool
    takes_new_slug: bool

    @property
    def status(self) -> str:
        return self._statuses.to_send

    @property
    def needs_proof(self) -> bool:
        """The post is public and stays so, and nobody has taken the proof upon herself."""
        is_exempt = self.post.planned.is_vouched_for or self.copy.marker.is_unfinished
        return self.copy.is_public and self.status == Status.PUBLISH and not is_exempt

    @cached_property
    def marker(self) -> Marker:
        post, earlier = self.post, self.copy.marker
        fresh = first_marker(earlier.blog, post, self.markup)
        if self.needs_proof and not post.planned.answer.is_exact:  # a rule may be hiding what is new in it
            fresh = replace(fresh, source=earlier.source, proven=earlier.proven, retitled=earlier.retitled)
        return replace(
            fresh,
            status=self._statuses.to_remember,
            migration=earlier.migration,
            sent=digest(post.title_html, self.markup, post.cover and post.cover.name, self.cover.media_id),
            comments=digest(*(each.id for each in post.comments)) if post.comments else earlier.comments,
            terms=tuple(dict.fromkeys([*earlier.terms, *self.claims])),
            proven=fresh.proven or (earlier.proven and earlier.source == fresh.source),
            assigned=self.retagging.assigned,
        )

    @property
    def adds_comments(self) -> bool:
        return self.marker.comments != self.copy.marker.comments

    @property
    def changes_nothing(self) -> bool:
        return self.is_as_stored and not self.retagging.lacking

    @property
    def is_as_stored(self) -> bool:
        """Writing it now would change nothing."""
        found, fields = self.copy.post, self.fields()
        gains_terms = any(set(ids) - found.all_term_ids for ids in fields["term_ids"].values())
        has_drifted = gains_terms or fields["date"] != found.date or "slug" in fields
        return self.marker == self.copy.marker and not self.copy.is_edited and not has_drifted

    def fields(self) -> PostFields:
        """All but the content. A date chosen on WordPress stays, unless the backup's has changed."""
        planned, found, earlier = self.post.planned, self.copy.post, self.copy.marker
        is_same_date = earlier.written == self.marker.written or earlier.details == self.marker.details
        fields: PostFields = {
            "status": self.status,
            "date": found.date if is_same_date and not self.force else planned.post.date,
            "term_ids": self.retagging.term_ids if found.type is PostType.POST else {},
        }
        if self.post.title_html != found.title_html:  # a firewall may mind one that came by import
            fields["title"] = self.post.title_html
        if self.takes_new_slug and not self.copy.is_public:
            fields["slug"] = planned.slug
        if self.cover.to_send is not None:
            fields["cover_id"] = self.cover.to_send
        return fields

    @property
    def _statuses(self) -> Statuses:
        return statuses(self.post.planned.status, self.copy.post.status, self.copy.marker)
