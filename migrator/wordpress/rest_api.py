"""`SiteApi` by REST."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import count
from urllib.parse import unquote

from msgspec import Struct

from migrator.config.settings import Route
from migrator.model import MediaFile, PostType, Taxonomy
from migrator.text import as_html
from migrator.wordpress import rest_records as records
from migrator.wordpress.api import FEW, OF_AN_ADMINISTRATOR, STATUSES, Account, Page, hours_of
from migrator.wordpress.errors import REFUSALS, BlockedError, RejectedError, require_confirmation
from migrator.wordpress.resources import (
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
    stored_slug,
)
from migrator.wordpress.rest_client import Body, RestClient, Uploader, Values
from migrator.wordpress.rest_records import Deleted, Identified, Index, MediaRow, Raw, WholePostRow
from migrator.wordpress.retry import retrying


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


def read_other_content(client: RestClient) -> Iterator[OtherContent]:
    with suppress(*REFUSALS):
        branding = client.read("/", _Branding)
        yield from (OtherContent("", branding.site_logo), OtherContent("", branding.site_icon))
    with suppress(*REFUSALS):
        yield from (OtherContent(it.rendered, 0) for it in client.read_whole("/wp/v2/widgets", list[_Widget]))
    yield from _entries(client, "/wp/v2/menu-items", _MenuItem)
    with suppress(*REFUSALS):
        for name, kind in client.read_whole("/wp/v2/types", dict[str, _Type]).items():
            if name not in TYPES_READ_ELSEWHERE and kind.rest_base.replace("-", "_").isidentifier():
                yield from _entries(client, f"/{kind.rest_namespace}/{kind.rest_base}", _Entry)


def _entries(client: RestClient, route: str, shape: type[_Entry] | type[_MenuItem]) -> Iterator[OtherContent]:
    with suppress(*REFUSALS):
        for page in count(1):
            rows, more = client.read_list(route, shape, page, status="any")
            yield from (row.as_other_content() for row in rows)
            if not more:
                return


_POSTS = {PostType.POST: "/wp/v2/posts", PostType.PAGE: "/wp/v2/pages"}
_TERMS = {taxonomy: f"/wp/v2/{name}" for taxonomy, name in records.TERM_FIELDS.items()}
_MEDIA, _COMMENTS = "/wp/v2/media", "/wp/v2/comments"
_MEDIA_STATUSES = "inherit,private"
_ANY_TIME_ZONE = timedelta(
    hours=27
)  # REST compares local dates, of whichever zone was set when each was saved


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
            user = self.client.read("/wp/v2/users/me", records.User, context="edit")
        except REFUSALS as error:
            if error.status == 401:
                raise
            try:
                self.client.read("/wp/v2/settings", records.Titled)
            except BlockedError:
                raise error from None
            return self.client.connection.login.user, OF_AN_ADMINISTRATOR
        return user.username, frozenset(name for name, held in user.capabilities.items() if held)

    def _has_block(self, name: str) -> bool:
        try:
            self.client.read(f"/wp/v2/block-types/{name}", records.Named)
        except REFUSALS as error:  # a firewall that minds this question need not mind the migration
            return not (isinstance(error, RejectedError) and error.code == "rest_block_type_invalid")
        return True

    def set_time_zone(self, *, is_seoul: bool) -> None:
        body = Body.of_json({"timezone": "Asia/Seoul" if is_seoul else ""})
        self.client.write("/wp/v2/settings", records.Titled, body)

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
            values["after"] = records.iso(query.between[0] - _ANY_TIME_ZONE)
            values["before"] = records.iso(query.between[1] + _ANY_TIME_ZONE)
        shape = WholePostRow if query.with_content else records.PostRow
        rows, more = self.client.read_list(_POSTS[post_type], shape, page, **values)
        return [row.as_post() for row in rows], more

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        rows, more = self.client.read_list(_POSTS[post_type], records.Slugged, page, context="view")
        return [unquote(row.slug) for row in rows], more

    def list_other_content(self) -> list[OtherContent]:
        return list(read_other_content(self.client))

    def get_post(self, post_type: PostType, post_id: int) -> SitePost:
        row = self.client.read(f"{_POSTS[post_type]}/{post_id}", WholePostRow, context="edit")
        require_confirmation(row.id == post_id)
        return row.as_post()

    def create_post(self, post: NewPost) -> SitePost:
        return self.client.write(
            _POSTS[post.type], WholePostRow, Body.of_json(_new_post_json(post))
        ).as_post()

    def create_posts(self, posts: Sequence[NewPost]) -> list[SitePost | None]:
        rows = self.client.write_batch(
            [(_POSTS[post.type], _new_post_json(post)) for post in posts], WholePostRow
        )
        return [row.as_post() if row else None for row in rows]

    def rehearse_post(self, fields: PostFields) -> None:
        body = Body.of_json(records.post_json(PostType.POST, fields))
        self.client.expect_rejection(f"{_POSTS[PostType.POST]}/0", body, "rest_post_invalid_id")

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        body = Body.of_json(records.post_json(post_type, fields))
        row = self.client.write(f"{_POSTS[post_type]}/{post_id}", WholePostRow, body)
        require_confirmation(row.id == post_id)
        return row.as_post()

    def trash_post(self, post_type: PostType, post_id: int) -> None:
        self.client.delete(f"{_POSTS[post_type]}/{post_id}", records.Trashed, force=False)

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
        rows, more = self.client.read_list(_MEDIA, MediaRow, page, status=_MEDIA_STATUSES, **query)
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
            file, lambda body: self.client.write(_MEDIA, MediaRow, body, **query)
        ).as_media()

    def rehearse_upload(self, file: MediaFile) -> None:
        post = partial(self.client.expect_rejection, _MEDIA, code="rest_invalid_param", post="none")
        self._uploader.send(file, post)

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        self._update(_MEDIA, media_id, records.media_json(fields))

    def delete_media(self, media_id: int) -> None:
        self.client.delete(f"{_MEDIA}/{media_id}", Deleted, force=True)

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]:
        rows, more = self.client.read_list(_TERMS[taxonomy], records.TermRow, page, context="view")
        return [row.as_term(taxonomy) for row in rows], more

    def create_term(self, term: NewTerm) -> int:
        return self.client.write(_TERMS[term.taxonomy], Identified, Body.of_json(records.term_json(term))).id

    def create_terms(self, terms: Sequence[NewTerm]) -> list[int | None]:
        writes = [(_TERMS[term.taxonomy], records.term_json(term)) for term in terms]
        return [row.id if row else None for row in self.client.write_batch(writes, Identified)]

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self.client.delete(f"{_TERMS[taxonomy]}/{term_id}", Deleted, force=True)

    def list_comments(self, post_id: int, page: int, search: str = "") -> Page[SiteComment]:
        query = {"post": post_id or None, "status": "any", "search": search or None}
        rows, more = self.client.read_list(_COMMENTS, records.CommentRow, page, **query)
        return [row.as_comment() for row in rows], more

    def create_comment(self, post_id: int, fields: CommentFields, parent_id: int) -> SiteComment:
        body = Body.of_json({"post": post_id, "parent": parent_id, **records.comment_json(fields)})
        return SiteComment(self.client.write(_COMMENTS, Identified, body).id, post_id, fields.email)

    def complete_comment(self, comment_id: int, fields: CommentFields) -> None:
        self._update(_COMMENTS, comment_id, records.comment_json(fields))

    def delete_comment(self, comment_id: int) -> None:
        self.client.delete(f"{_COMMENTS}/{comment_id}", Deleted, force=True)

    def _update(self, route: str, record_id: int, values: Values) -> None:
        row = self.client.write(f"{route}/{record_id}", Identified, Body.of_json(values))
        require_confirmation(row.id == record_id)


def _new_post_json(post: NewPost) -> Values:
    return {**records.post_json(post.type, post.fields), "comment_status": "open", "ping_status": "closed"}
