"""`SiteApi` by REST: the shapes of its replies, the calls, and the names that it gives to our fields."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import count
from typing import Any, Literal
from urllib.parse import unquote

from msgspec import Struct

from migrator.config.settings import Route
from migrator.model import MediaFile, PostType, Taxonomy
from migrator.text import as_html, from_html
from migrator.wordpress.api import FEW, OF_AN_ADMINISTRATOR, STATUSES, Account, Page, hours_of
from migrator.wordpress.errors import REFUSALS, BlockedError, RejectedError, require_confirmation
from migrator.wordpress.resources import (
    TEXT_FIELDS,
    TYPES_READ_ELSEWHERE,
    CommentFields,
    MediaFields,
    MediaQuery,
    NewPost,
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
from migrator.wordpress.rest_client import (
    Body,
    Deleted,
    Identified,
    Index,
    Raw,
    RawOnly,
    RestClient,
    Uploader,
    Values,
)
from migrator.wordpress.retry import retrying

_TERM_FIELDS = {Taxonomy.CATEGORY: "categories", Taxonomy.TAG: "tags"}
_POSTS = {PostType.POST: "/wp/v2/posts", PostType.PAGE: "/wp/v2/pages"}
_TERMS = {taxonomy: f"/wp/v2/{name}" for taxonomy, name in _TERM_FIELDS.items()}
_MEDIA, _COMMENTS = "/wp/v2/media", "/wp/v2/comments"
_MEDIA_STATUSES = "inherit,private"
_ANY_TIME_ZONE = timedelta(
    hours=27
)  # REST compares local dates, of whichever zone was set when each was saved


class _User(Struct):
    username: str
    capabilities: dict[str, Any]


class _Named(Struct):
    name: str


class _Titled(Struct):
    title: str


class _Slugged(Struct):
    slug: str


class _Trashed(Struct):
    status: Literal["trash"]


class _PostRow(Struct):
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
    categories: list[int] = []
    tags: list[int] = []
    featured_media: int = 0
    password: str = ""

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
            "",
            self.date == self.date_gmt,
            bool(self.password),
        )


class _WrittenPostRow(_PostRow, kw_only=True):
    content: RawOnly

    def as_post(self) -> SitePost:
        return replace(super().as_post(), content=self.content.raw)


class _WholePostRow(_WrittenPostRow, kw_only=True):
    excerpt: RawOnly = RawOnly("")
    """To tell even an empty one, WordPress renders the whole post, so no write asks for it."""

    def as_post(self) -> SitePost:
        return replace(super().as_post(), excerpt=self.excerpt.raw)


class _MediaRow(Struct):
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


class _TermRow(Struct):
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


class _CommentRow(Struct):
    id: int
    post: int
    author_email: str
    content: Raw
    status: str = ""
    type: str = ""

    def as_comment(self) -> SiteComment:
        return SiteComment.of(self.id, self.post, self.author_email, self.content.raw, self.status, self.type)


class _Type(Struct):
    rest_base: str
    rest_namespace: str = "wp/v2"


class _Entry(Struct):
    content: Raw | str = ""  # a global style has none, and a plugin's type may spell it in its own way
    featured_media: int = 0
    categories: object = None
    tags: object = None

    def as_other_content(self) -> OtherContent:
        lists = (each for each in (self.categories, self.tags) if isinstance(each, list))
        term_ids = frozenset(term_id for each in lists for term_id in each if isinstance(term_id, int))
        content = self.content if isinstance(self.content, str) else self.content.raw
        return OtherContent(content, self.featured_media, term_ids)


class _MenuItem(Struct):
    type: str = ""
    object_id: int = 0
    url: str = ""

    def as_other_content(self) -> OtherContent:
        return OtherContent(self.url, 0, frozenset([self.object_id] if self.type == "taxonomy" else []))


class _Widget(Struct):
    rendered: str = ""


class _Branding(Struct):
    site_logo: int = 0
    site_icon: int = 0


class RestApi:
    route = Route.REST

    def __init__(self, client: RestClient, index: Index | None) -> None:
        """`index` is None where a plugin shows it only to those who are logged in."""
        self.client = client
        self._index = index
        self._uploader = Uploader()

    def account(self) -> Account:
        name, capabilities = self._user()
        index = self._index or self.client.read("/", Index)
        home, offset = index.home or self.client.connection.url, hours_of(index.gmt_offset)
        has_math = self._has_block("core/math")
        is_current, zone = has_math or self._has_block("core/details"), str(index.timezone_string or "")
        return Account(
            name, capabilities, home, is_current, index.url, offset, zone, has_math, index.namespaces
        )

    def _user(self) -> tuple[str, frozenset[str]]:
        """Many sites hide the route for users. An Administrator is then known by access to the settings."""
        try:
            user = self.client.read("/wp/v2/users/me", _User, context="edit")
        except REFUSALS as error:
            if error.status == 401:
                raise
            try:
                self.client.read("/wp/v2/settings", _Titled)
            except BlockedError:
                raise error from None
            return self.client.connection.login.user, OF_AN_ADMINISTRATOR
        return user.username, frozenset(name for name, held in user.capabilities.items() if held)

    def _has_block(self, name: str) -> bool:
        try:
            self.client.read(f"/wp/v2/block-types/{name}", _Named)
        except REFUSALS as error:  # a firewall that minds this question need not mind the migration
            return not (isinstance(error, RejectedError) and error.code == "rest_block_type_invalid")
        return True

    def set_time_zone(self, *, is_seoul: bool) -> None:
        body = Body.of_json({"timezone": "Asia/Seoul" if is_seoul else ""})
        self.client.write("/wp/v2/settings", _Titled, body)

    def list_posts(self, post_type: PostType, page: int, query: PostQuery) -> Page[SitePost]:
        slugs = (re.sub(r"[ -~]+", lambda found: stored_slug(found[0]), slug) for slug in query.slugs)
        values = {
            "status": STATUSES,
            "search": query.search or None,
            "include": ",".join(map(str, query.ids)) or None,
            "slug": ",".join(slugs) or None,  # firewalls mind Hangul that is escaped twice
            "per_page": 50 if query.with_content else 100,
        }
        if query.between:
            values["after"] = _iso(query.between[0] - _ANY_TIME_ZONE)
            values["before"] = _iso(query.between[1] + _ANY_TIME_ZONE)
        shape = _WholePostRow if query.with_content else _PostRow
        rows, more = self.client.read_list(_POSTS[post_type], shape, page, **values)
        return [row.as_post() for row in rows], more

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        rows, more = self.client.read_list(_POSTS[post_type], _Slugged, page, context="view")
        return [unquote(row.slug) for row in rows], more

    def list_other_content(self) -> list[OtherContent]:
        return list(_read_other_content(self.client))

    def get_post(self, post_type: PostType, post_id: int) -> SitePost:
        row = self.client.read(f"{_POSTS[post_type]}/{post_id}", _WholePostRow, context="edit")
        require_confirmation(row.id == post_id)
        return row.as_post()

    def create_post(self, post: NewPost) -> SitePost:
        return self.client.write(
            _POSTS[post.type], _WrittenPostRow, Body.of_json(_new_post_json(post))
        ).as_post()

    def create_posts(self, posts: Sequence[NewPost]) -> list[SitePost | None]:
        rows = self.client.write_batch(
            [(_POSTS[post.type], _new_post_json(post)) for post in posts], _WrittenPostRow
        )
        return [row.as_post() if row else None for row in rows]

    def rehearse_post(self, fields: PostFields) -> None:
        body = Body.of_json(_post_json(PostType.POST, fields))
        self.client.expect_rejection(f"{_POSTS[PostType.POST]}/0", body, "rest_post_invalid_id")

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        body = Body.of_json(_post_json(post_type, fields))
        row = self.client.write(f"{_POSTS[post_type]}/{post_id}", _WrittenPostRow, body)
        require_confirmation(row.id == post_id)
        return row.as_post()

    def trash_post(self, post_type: PostType, post_id: int) -> None:
        self.client.delete(f"{_POSTS[post_type]}/{post_id}", _Trashed, force=False)

    def delete_post(self, post_type: PostType, post_id: int) -> None:
        self.client.delete(f"{_POSTS[post_type]}/{post_id}", Deleted, force=True)

    def list_media(self, page: int, query: MediaQuery) -> Page[SiteMedia]:
        """A search finds one hash, or else all of our files."""
        parents, search = ",".join(map(str, query.parent_ids)) or None, "t2w-" if query.hashes else None
        items, more = self._media(page, parent=parents, search=search)
        if not (more and 0 < len(query.hashes) <= FEW):
            return items, more
        searches = (partial(self._media, 1, search=each) for each in query.hashes)
        return [item for each in searches for item in retrying(self.client.connection, each)[0]], False

    def search_media(self, stem: str) -> list[SiteMedia]:
        return self._media(1, slug=stem)[0]

    def _media(self, page: int, **query: object) -> Page[SiteMedia]:
        rows, more = self.client.read_list(_MEDIA, _MediaRow, page, status=_MEDIA_STATUSES, **query)
        return [row.as_media() for row in rows], more

    def upload(self, file: MediaFile, parent_id: int, *, private: bool = False) -> SiteMedia:
        """The slug holds the hash, by which a lost upload is found, and leaves the post's own slug free."""
        query = {
            "post": parent_id,
            "title": as_html(file.title or file.name),
            "slug": file.name.rpartition(".")[0],
            "status": "private" if private else None,
        }
        return self._uploader.send(
            file, lambda body: self.client.write(_MEDIA, _MediaRow, body, **query)
        ).as_media()

    def rehearse_upload(self, file: MediaFile) -> None:
        post = partial(self.client.expect_rejection, _MEDIA, code="rest_invalid_param", post="none")
        self._uploader.send(file, post)

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        self._update(_MEDIA, media_id, _media_json(fields))

    def delete_media(self, media_id: int) -> None:
        self.client.delete(f"{_MEDIA}/{media_id}", Deleted, force=True)

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]:
        rows, more = self.client.read_list(_TERMS[taxonomy], _TermRow, page, context="view")
        return [row.as_term(taxonomy) for row in rows], more

    def create_term(self, term: NewTerm) -> int:
        return self.client.write(_TERMS[term.taxonomy], Identified, Body.of_json(_term_json(term))).id

    def create_terms(self, terms: Sequence[NewTerm]) -> list[int | None]:
        writes = [(_TERMS[term.taxonomy], _term_json(term)) for term in terms]
        return [row.id if row else None for row in self.client.write_batch(writes, Identified)]

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self.client.delete(f"{_TERMS[taxonomy]}/{term_id}", Deleted, force=True)

    def list_comments(self, post_id: int, page: int, search: str = "") -> Page[SiteComment]:
        query = {"post": post_id or None, "status": "any", "search": search or None}
        rows, more = self.client.read_list(_COMMENTS, _CommentRow, page, **query)
        return [row.as_comment() for row in rows], more

    def create_comment(self, post_id: int, fields: CommentFields, parent_id: int) -> SiteComment:
        body = Body.of_json({"post": post_id, "parent": parent_id, **_comment_json(fields)})
        return SiteComment(self.client.write(_COMMENTS, Identified, body).id, post_id, fields.email)

    def complete_comment(self, comment_id: int, fields: CommentFields) -> None:
        self._update(_COMMENTS, comment_id, _comment_json(fields))

    def delete_comment(self, comment_id: int) -> None:
        self.client.delete(f"{_COMMENTS}/{comment_id}", Deleted, force=True)

    def _update(self, route: str, record_id: int, values: Values) -> None:
        row = self.client.write(f"{route}/{record_id}", Identified, Body.of_json(values))
        require_confirmation(row.id == record_id)


def _new_post_json(post: NewPost) -> Values:
    return {**_post_json(post.type, post.fields), "comment_status": "open", "ping_status": "closed"}


def _post_json(post_type: PostType, fields: PostFields) -> dict[str, object]:
    values = {name: value for name, value in fields.items() if name in (*TEXT_FIELDS, "status")}
    if "slug" in fields:
        values["slug"] = stored_slug(fields["slug"])
    if "date" in fields:
        # Not `date_gmt`, which leaves the local date as it was under an earlier time zone.
        values["date"] = f"{_iso(fields['date'])}Z"
    if "cover_id" in fields:
        values["featured_media"] = fields["cover_id"]
    if post_type is PostType.POST:
        values |= {_TERM_FIELDS[taxonomy]: list(ids) for taxonomy, ids in fields.get("term_ids", {}).items()}
    return values


def _media_json(fields: MediaFields) -> dict[str, object]:
    values = {"post" if name == "parent_id" else name: value for name, value in fields.items()}
    if fields.get("status") == "inherit":
        values["status"] = "publish"  # REST refuses "inherit", and stores this as that
    return values


def _term_json(term: NewTerm) -> dict[str, object]:
    parent = {"parent": term.parent_id} if term.parent_id else {}
    return {"name": term.name_html, "slug": stored_slug(term.slug), **parent}


def _comment_json(fields: CommentFields) -> dict[str, object]:
    return {
        "author_name": fields.author_html,
        "author_email": fields.email,
        "author_url": fields.homepage,
        "date_gmt": _iso(fields.date),
        "content": fields.content_html,
        "status": "approved",
    }


def _iso(date: datetime) -> str:
    return date.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")


def _read_other_content(client: RestClient) -> Iterator[OtherContent]:
    with suppress(*REFUSALS):
        branding = client.read("/", _Branding)
        yield from (OtherContent("", branding.site_logo), OtherContent("", branding.site_icon))
    with suppress(*REFUSALS):
        yield from (OtherContent(it.rendered, 0) for it in client.read_whole("/wp/v2/widgets", list[_Widget]))
    yield from _entries(client, "/wp/v2/menu-items", _MenuItem, context="view")  # as an Editor may
    with suppress(*REFUSALS):
        for name, kind in client.read_whole("/wp/v2/types", dict[str, _Type]).items():
            if name not in TYPES_READ_ELSEWHERE and kind.rest_base.replace("-", "_").isidentifier():
                yield from _entries(client, f"/{kind.rest_namespace}/{kind.rest_base}", _Entry, status="any")


def _entries(
    client: RestClient, route: str, shape: type[_Entry] | type[_MenuItem], **query: object
) -> Iterator[OtherContent]:
    with suppress(*REFUSALS):
        for page in count(1):
            rows, more = client.read_list(route, shape, page, **query)
            yield from (row.as_other_content() for row in rows)
            if not more:
                return
