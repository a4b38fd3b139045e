"""`SiteApi` by REST."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import count
from urllib.parse import unquote

from msgspec import Struct

from migrator.config.settings import Route
from migrator.model import MediaFile, PostType, Taxonomy
from migrator.text import as_html
from migrator.wordpress import rest_records as records
from migrator.wordpress.api import OF_AN_EDITOR, STATUSES, Account, Page, hours_of
from migrator.wordpress.errors import REFUSALS, BlockedError, RejectedError, require_confirmation
from migrator.wordpress.resources import (
    TYPES_READ_ELSEWHERE,
    CommentFields,
    MediaFields,
    NewPost,
    NewTerm,
    OtherContent,
    PostFields,
    SiteComment,
    SiteMedia,
    SitePost,
    SiteTerm,
)
from migrator.wordpress.rest_client import Body, RestClient, Uploader, Values
from migrator.wordpress.rest_records import Deleted, Identified, Index, MediaRow, PostRow, Raw


class _Type(Struct):
    rest_base: str
    rest_namespace: str = "wp/v2"


class _Entry(Struct):
    content: Raw | str = ""  # a global style has none, and a plugin's type may spell it in its own way
    featured_media: int = 0
    categories: object = None
    tags: object = None

    def term_ids(self) -> frozenset[int]:
        lists = (each for each in (self.categories, self.tags) if isinstance(each, list))
        return frozenset(term_id for each in lists for term_id in each if isinstance(term_id, int))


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
    with suppress(*REFUSALS):
        for name, kind in client.read_whole("/wp/v2/types", dict[str, _Type]).items():
            if name not in TYPES_READ_ELSEWHERE and kind.rest_base.replace("-", "_").isidentifier():
                yield from _entries(client, f"/{kind.rest_namespace}/{kind.rest_base}")


def _entries(client: RestClient, route: str) -> Iterator[OtherContent]:
    with suppress(*REFUSALS):
        for page in count(1):
            rows, more = client.read_list(route, _Entry, page, status="any")
            for row in rows:
                content = row.content if isinstance(row.content, str) else row.content.raw
                yield OtherContent(content, row.featured_media, row.term_ids())
            if not more:
                return


_POSTS = {PostType.POST: "/wp/v2/posts", PostType.PAGE: "/wp/v2/pages"}
_TERMS = {taxonomy: f"/wp/v2/{name}" for taxonomy, name in records.TERM_FIELDS.items()}
_MEDIA, _COMMENTS = "/wp/v2/media", "/wp/v2/comments"
_MEDIA_STATUSES = "inherit,private"


class RestApi:
    route = Route.REST

    def __init__(self, client: RestClient, index: Index | None) -> None:
        """`index` is None where a plugin shows it only to those who are logged in."""
        self._client = client
        self._index = index
        self._uploader = Uploader()

    def account(self) -> Account:
        name, capabilities = self._user()
        index = self._index or self._client.read("/", Index)
        home, offset = index.home or self._client.connection.url, hours_of(index.gmt_offset)
        return Account(name, capabilities, home, self._has_current_blocks(), index.url, offset)

    def _user(self) -> tuple[str, frozenset[str]]:
        """Many sites hide the route for users. An Administrator is then known by access to the settings."""
        try:
            user = self._client.read("/wp/v2/users/me", records.User, context="edit")
        except REFUSALS as error:
            if error.status == 401:
                raise
            try:
                self._client.read("/wp/v2/settings", records.Titled)
            except BlockedError:
                raise error from None
            return self._client.connection.login.user, OF_AN_EDITOR
        return user.username, frozenset(name for name, held in user.capabilities.items() if held)

    def _has_current_blocks(self) -> bool:
        try:
            self._client.read("/wp/v2/block-types/core/details", records.Named)
        except REFUSALS as error:  # a firewall that minds this question need not mind the migration
            return not (isinstance(error, RejectedError) and error.code == "rest_block_type_invalid")
        return True

    def list_posts(self, post_type: PostType, page: int, search: str | None) -> Page[SitePost]:
        query = {"status": STATUSES, "search": search, "per_page": 50}
        rows, more = self._client.read_list(_POSTS[post_type], PostRow, page, **query)
        return [row.as_post() for row in rows], more

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        rows, more = self._client.read_list(_POSTS[post_type], records.Slugged, page, context="view")
        return [unquote(row.slug) for row in rows], more

    def list_other_content(self) -> list[OtherContent]:
        return list(read_other_content(self._client))

    def get_post(self, post_type: PostType, post_id: int) -> SitePost:
        row = self._client.read(f"{_POSTS[post_type]}/{post_id}", PostRow, context="edit")
        require_confirmation(row.id == post_id)
        return row.as_post()

    def create_post(self, post: NewPost) -> SitePost:
        return self._client.write(_POSTS[post.type], PostRow, Body.of_json(_new_post_json(post))).as_post()

    def create_posts(self, posts: Sequence[NewPost]) -> list[SitePost | None]:
        rows = self._client.write_batch(
            [(_POSTS[post.type], _new_post_json(post)) for post in posts], PostRow
        )
        return [row.as_post() if row else None for row in rows]

    def rehearse_post(self, fields: PostFields) -> None:
        body = Body.of_json(records.post_json(PostType.POST, fields))
        self._client.expect_rejection(f"{_POSTS[PostType.POST]}/0", body, "rest_post_invalid_id")

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        body = Body.of_json(records.post_json(post_type, fields))
        row = self._client.write(f"{_POSTS[post_type]}/{post_id}", PostRow, body)
        require_confirmation(row.id == post_id)
        return row.as_post()

    def trash_post(self, post_type: PostType, post_id: int) -> None:
        self._client.delete(f"{_POSTS[post_type]}/{post_id}", records.Trashed, force=False)

    def delete_post(self, post_type: PostType, post_id: int) -> None:
        self._client.delete(f"{_POSTS[post_type]}/{post_id}", Deleted, force=True)

    def list_media(self, page: int) -> Page[SiteMedia]:
        rows, more = self._client.read_list(_MEDIA, MediaRow, page, status=_MEDIA_STATUSES)
        return [row.as_media() for row in rows], more

    def search_media(self, stem: str) -> list[SiteMedia]:
        rows, _more = self._client.read_list(_MEDIA, MediaRow, 1, status=_MEDIA_STATUSES, slug=stem)
        return [row.as_media() for row in rows]

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia:
        """The slug holds the hash, by which a lost upload is found, and leaves the post's own slug free."""
        query = {
            "post": parent_id,
            "title": as_html(file.title or file.name),
            "slug": file.name.rpartition(".")[0],
        }
        return self._uploader.send(
            file, lambda body: self._client.write(_MEDIA, MediaRow, body, **query)
        ).as_media()

    def rehearse_upload(self, file: MediaFile) -> None:
        post = partial(self._client.expect_rejection, _MEDIA, code="rest_invalid_param", post="none")
        self._uploader.send(file, post)

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        self._update(_MEDIA, media_id, records.media_json(fields))

    def delete_media(self, media_id: int) -> None:
        self._client.delete(f"{_MEDIA}/{media_id}", Deleted, force=True)

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]:
        rows, more = self._client.read_list(_TERMS[taxonomy], records.TermRow, page, context="view")
        return [row.as_term(taxonomy) for row in rows], more

    def create_term(self, term: NewTerm) -> int:
        return self._client.write(_TERMS[term.taxonomy], Identified, Body.of_json(records.term_json(term))).id

    def create_terms(self, terms: Sequence[NewTerm]) -> list[int | None]:
        writes = [(_TERMS[term.taxonomy], records.term_json(term)) for term in terms]
        return [row.id if row else None for row in self._client.write_batch(writes, Identified)]

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._client.delete(f"{_TERMS[taxonomy]}/{term_id}", Deleted, force=True)

    def list_comments(self, post_id: int, page: int) -> Page[SiteComment]:
        query = {"post": post_id or None, "status": "any"}
        rows, more = self._client.read_list(_COMMENTS, records.CommentRow, page, **query)
        return [row.as_comment() for row in rows], more

    def create_comment(self, post_id: int, fields: CommentFields, parent_id: int) -> SiteComment:
        body = Body.of_json({"post": post_id, "parent": parent_id, **records.comment_json(fields)})
        return SiteComment(self._client.write(_COMMENTS, Identified, body).id, post_id, fields.email)

    def complete_comment(self, comment_id: int, fields: CommentFields) -> None:
        self._update(_COMMENTS, comment_id, records.comment_json(fields))

    def delete_comment(self, comment_id: int) -> None:
        self._client.delete(f"{_COMMENTS}/{comment_id}", Deleted, force=True)

    def _update(self, route: str, record_id: int, values: Values) -> None:
        row = self._client.write(f"{route}/{record_id}", Identified, Body.of_json(values))
        require_confirmation(row.id == record_id)


def _new_post_json(post: NewPost) -> Values:
    return {**records.post_json(post.type, post.fields), "comment_status": "open", "ping_status": "closed"}
