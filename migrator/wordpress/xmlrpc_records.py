"""The shapes of XML-RPC's results, and the names that it gives to our fields."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote
from xmlrpc.client import DateTime

from msgspec import Struct

from migrator.model import PostType, Taxonomy
from migrator.text import from_html
from migrator.wordpress.resources import (
    CommentFields,
    MediaFields,
    NewTerm,
    OtherContent,
    PostFields,
    PostQuery,
    SiteComment,
    SiteMedia,
    SitePost,
    SiteTerm,
    gmt_date,
    stored_slug,
)

_MEDIA_NAMES = {
    "parent_id": "post_parent",
    "title": "post_title",
    "description": "post_content",
    "status": "post_status",
}


class Option(Struct, frozen=True):
    value: str | float


class Options(Struct):
    software_version: Option
    home_url: Option
    blog_url: Option = Option("")
    time_zone: Option = Option("")


class Profile(Struct):
    username: str
    roles: list[str] | dict[str, str]  # PHP's list becomes a struct once a role has been removed from it


class TermStruct(Struct):
    term_id: int
    taxonomy: str
    name: str
    slug: str
    parent: int
    description: str = ""
    count: int = 0

    def as_term(self, taxonomy: Taxonomy) -> SiteTerm:
        return SiteTerm(
            self.term_id,
            taxonomy,
            from_html(self.name),
            unquote(self.slug),
            self.parent,
            self.description,
            self.count,
        )


class MediaStruct(Struct):
    attachment_id: int
    link: str | bool
    parent: int
    title: str
    description: str
    metadata: Any

    def as_media(self) -> SiteMedia:
        url, names = str(self.link or ""), (self.title, self.description)
        return SiteMedia.of(self.attachment_id, url, self.parent, self.metadata, names, is_private=False)


class FeaturedMedia(Struct):
    attachment_id: int


class AttachmentStruct(Struct):
    """A file as `wp.getPosts` tells of it, which knows the private ones too."""

    post_id: int
    post_parent: int
    post_status: str
    post_name: str
    post_title: str
    post_content: str
    guid: str

    def as_media(self) -> SiteMedia:
        """With its description in place of its address, which only the library tells."""
        names, is_private = (self.guid, self.post_name, self.post_title), self.post_status == "private"
        return SiteMedia.of(self.post_id, self.post_content, self.post_parent, None, names, is_private)


class OtherStruct(Struct):
    post_content: str
    post_thumbnail: FeaturedMedia | tuple[()]
    terms: list[TermStruct]

    def as_other_content(self) -> OtherContent:
        cover_id = self.post_thumbnail.attachment_id if self.post_thumbnail else 0
        return OtherContent(self.post_content, cover_id, frozenset(term.term_id for term in self.terms))


class IndexStruct(Struct):
    post_id: int
    post_name: str
    post_date_gmt: DateTime

    def meets(self, query: PostQuery) -> bool:
        return query.admits(self.post_id, unquote(self.post_name), gmt_date(self.post_date_gmt.value))


class PostStruct(IndexStruct):
    post_type: str
    post_status: str
    post_date: DateTime
    post_modified_gmt: DateTime
    post_title: str
    post_excerpt: str
    link: str
    terms: list[TermStruct]
    post_thumbnail: FeaturedMedia | tuple[()]
    post_content: str = ""

    def as_post(self) -> SitePost:
        return SitePost(
            self.post_id,
            PostType(self.post_type),
            self.post_status,
            unquote(self.post_name),
            gmt_date(self.post_date_gmt.value),
            self.post_title,
            self.post_content,
            self.link,
            {each: [term.term_id for term in self.terms if term.taxonomy == each] for each in Taxonomy},
            self.post_thumbnail.attachment_id if self.post_thumbnail else 0,
            gmt_date(self.post_modified_gmt.value),
            self.post_excerpt,
            self.post_date.value == self.post_date_gmt.value,
        )


class CommentStruct(Struct):
    comment_id: int
    post_id: int
    author_email: str
    content: str
    status: str | bool
    type: str = ""

    def as_comment(self) -> SiteComment:
        return SiteComment.of(
            self.comment_id, self.post_id, self.author_email, self.content, self.status, self.type
        )


def post_struct(post_type: PostType, fields: PostFields) -> dict[str, object]:
    texts = ("title", "content", "excerpt", "status")
    values: dict[str, object] = {
        f"post_{name}": str(value) for name, value in fields.items() if name in texts
    }
    if "slug" in fields:
        values["post_name"] = stored_slug(fields["slug"])
    if "date" in fields:
        values["post_date_gmt"] = _without_dashes(fields["date"])
    if "cover_id" in fields:
        values["post_thumbnail"] = fields["cover_id"]
    if post_type is PostType.POST and fields.get("term_ids"):
        values["terms"] = {str(taxonomy): list(ids) for taxonomy, ids in fields["term_ids"].items()}
    return values


def media_struct(fields: MediaFields) -> dict[str, object]:
    return {_MEDIA_NAMES[name]: str(value) for name, value in fields.items()}


def term_struct(term: NewTerm) -> dict[str, object]:
    parent = {"parent": term.parent_id} if term.parent_id else {}
    return {"taxonomy": str(term.taxonomy), "name": term.name_html, "slug": stored_slug(term.slug), **parent}


def comment_struct(fields: CommentFields) -> dict[str, object]:
    return {
        "author": fields.author_html,
        "author_email": fields.email,
        "author_url": fields.homepage,
        "date_created_gmt": _without_dashes(fields.date),
        "content": fields.content_html,
        "status": "approve",
    }


def _without_dashes(date: datetime) -> DateTime:
    return DateTime(date.astimezone(UTC).strftime("%Y%m%dT%H:%M:%S"))
