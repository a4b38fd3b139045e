"""The shapes of REST's replies, and the names that it gives to our fields."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Literal
from urllib.parse import unquote

from msgspec import Struct

from migrator.model import PostType, Taxonomy
from migrator.text import from_html
from migrator.wordpress.resources import (
    CommentFields,
    MediaFields,
    NewTerm,
    PostFields,
    SiteComment,
    SiteMedia,
    SitePost,
    SiteTerm,
    gmt_date,
    stored_slug,
)

TERM_FIELDS = {Taxonomy.CATEGORY: "categories", Taxonomy.TAG: "tags"}


class Index(Struct):
    namespaces: list[str]
    home: str = ""
    url: str = ""
    authentication: dict[str, Any] | list[Any] = []
    gmt_offset: Any = None
    timezone_string: Any = None


class User(Struct):
    username: str
    capabilities: dict[str, Any]


class Identified(Struct):
    id: int


class Named(Struct):
    name: str


class Titled(Struct):
    title: str


class Slugged(Struct):
    slug: str


class Trashed(Struct):
    status: Literal["trash"]


class Deleted(Struct):
    deleted: Literal[True]


class Raw(Struct, frozen=True):
    raw: str


class RawOnly(Raw, frozen=True):
    """Spares WordPress the rendering. It allows that for posts alone."""


class PostRow(Struct):
    """Without its content."""

    id: int
    type: PostType
    status: str
    slug: str
    date_gmt: str | None
    title: RawOnly
    link: str
    date: str | None = None
    modified_gmt: str | None = None
    excerpt: RawOnly = RawOnly("")
    categories: list[int] = []
    tags: list[int] = []
    featured_media: int = 0

    def as_post(self) -> SitePost:
        return SitePost(
            self.id,
            self.type,
            "publish" if self.status == "future" else self.status,
            unquote(self.slug),
            gmt_date(self.date_gmt or ""),
            self.title.raw,
            "",
            self.link,
            {Taxonomy.CATEGORY: self.categories, Taxonomy.TAG: self.tags},
            self.featured_media,
            gmt_date(self.modified_gmt or ""),
            self.excerpt.raw,
            self.date == self.date_gmt,
        )


class WholePostRow(PostRow, kw_only=True):
    content: RawOnly

    def as_post(self) -> SitePost:
        return replace(super().as_post(), content=self.content.raw)


class MediaRow(Struct):
    id: int
    source_url: str | Literal[False] | None
    slug: str
    status: str
    description: Raw = Raw("")
    post: int | None = None
    media_details: Any = None

    def as_media(self) -> SiteMedia:
        names, is_private = (self.slug, self.description.raw), self.status == "private"
        return SiteMedia.of(
            self.id, self.source_url or "", self.post or 0, self.media_details, names, is_private
        )


class TermRow(Struct):
    id: int
    name: str
    slug: str
    parent: int = 0
    description: str = ""
    count: int = 0

    def as_term(self, taxonomy: Taxonomy) -> SiteTerm:
        return SiteTerm(
            self.id,
            taxonomy,
            from_html(self.name),
            unquote(self.slug),
            self.parent,
            self.description,
            self.count,
        )


class CommentRow(Struct):
    id: int
    post: int
    author_email: str
    content: Raw
    status: str = ""
    type: str = ""

    def as_comment(self) -> SiteComment:
        return SiteComment.of(self.id, self.post, self.author_email, self.content.raw, self.status, self.type)


def post_json(post_type: PostType, fields: PostFields) -> dict[str, object]:
    values = {
        name: value for name, value in fields.items() if name in ("title", "content", "excerpt", "status")
    }
    if "slug" in fields:
        values["slug"] = stored_slug(fields["slug"])
    if "date" in fields:
        # Not `date_gmt`, which leaves the local date as it was under an earlier time zone.
        values["date"] = f"{iso(fields['date'])}Z"
    if "cover_id" in fields:
        values["featured_media"] = fields["cover_id"]
    if post_type is PostType.POST:
        values |= {TERM_FIELDS[taxonomy]: list(ids) for taxonomy, ids in fields.get("term_ids", {}).items()}
    return values


def media_json(fields: MediaFields) -> dict[str, object]:
    values = {"post" if name == "parent_id" else name: value for name, value in fields.items()}
    if fields.get("status") == "inherit":
        values["status"] = "publish"  # REST refuses "inherit", and stores this as that
    return values


def term_json(term: NewTerm) -> dict[str, object]:
    parent = {"parent": term.parent_id} if term.parent_id else {}
    return {"name": term.name_html, "slug": stored_slug(term.slug), **parent}


def comment_json(fields: CommentFields) -> dict[str, object]:
    return {
        "author_name": fields.author_html,
        "author_email": fields.email,
        "author_url": fields.homepage,
        "date_gmt": iso(fields.date),
        "content": fields.content_html,
        "status": "approved",
    }


def iso(date: datetime) -> str:
    return date.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")
