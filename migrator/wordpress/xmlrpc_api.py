"""`SiteApi` by XML-RPC, with the methods of python-wordpress-xmlrpc."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, partial
from itertools import count
from typing import Any, TypeVar
from urllib.parse import unquote
from xml.parsers.expat import ExpatError
from xmlrpc.client import Binary, DateTime, Fault, ResponseError, dumps, loads

from msgspec import Struct
from wordpress_xmlrpc import AnonymousMethod, XmlrpcMethod
from wordpress_xmlrpc.methods import comments, media, options, posts, taxonomies, users

from migrator.config.settings import Route
from migrator.model import GUESTBOOK_NUMBER, MediaFile, PostType, Taxonomy
from migrator.text import from_html
from migrator.wordpress.api import (
    FEW,
    OF_AN_ADMINISTRATOR,
    OF_AN_EDITOR,
    SEOUL_HOURS,
    STATUSES,
    Account,
    Page,
    hours_of,
)
from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import (
    COMMENTS_CLOSED,
    REFUSALS,
    RejectedError,
    convert_reply,
    require_confirmation,
)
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
from migrator.wordpress.rest_client import Index
from migrator.wordpress.retry import retrying
from processors.characters import xml_safe

T = TypeVar("T")
S = TypeVar("S", bound=Struct)

_RESPONSE = re.compile(r"<methodResponse>.*</methodResponse>", re.S)
MAX_UPLOAD_BYTES = 32 * 1024 * 1024  # a file is held in memory several times over, here and in PHP
_PAGE, _LIGHT_PAGE = 50, 200
_POST_FIELDS = ["post", "terms"]
_LIMITED_ROLES = {"author", "contributor", "subscriber"}
_MEDIA_NAMES = {
    "parent_id": "post_parent",
    "title": "post_title",
    "description": "post_content",
    "status": "post_status",
}


class _Option(Struct, frozen=True):
    value: str | float


class _Options(Struct):
    software_version: _Option
    home_url: _Option
    blog_url: _Option = _Option("")
    time_zone: _Option = _Option("")


class _Profile(Struct):
    username: str
    roles: list[str] | dict[str, str]  # PHP's list becomes a struct once a role has been removed from it


class _TermStruct(Struct):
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


class _MediaStruct(Struct):
    attachment_id: int
    link: str | bool
    parent: int
    title: str
    description: str
    metadata: Any

    def as_media(self) -> SiteMedia:
        url, names = str(self.link or ""), (self.title, self.description)
        return SiteMedia.of(self.attachment_id, url, self.parent, self.metadata, names, is_private=False)


class _FeaturedMedia(Struct):
    attachment_id: int


class _AttachmentStruct(Struct):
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


class _OtherStruct(Struct):
    post_content: str
    post_thumbnail: _FeaturedMedia | tuple[()]
    terms: list[_TermStruct]

    def as_other_content(self) -> OtherContent:
        cover_id = self.post_thumbnail.attachment_id if self.post_thumbnail else 0
        return OtherContent(self.post_content, cover_id, frozenset(term.term_id for term in self.terms))


class _IndexStruct(Struct):
    post_id: int
    post_name: str
    post_date_gmt: DateTime

    def meets(self, query: PostQuery) -> bool:
        return query.admits(self.post_id, unquote(self.post_name), gmt_date(self.post_date_gmt.value))


class _PostStruct(_IndexStruct):
    post_type: str
    post_status: str
    post_date: DateTime
    post_modified_gmt: DateTime
    post_title: str
    post_excerpt: str
    link: str
    terms: list[_TermStruct]
    post_thumbnail: _FeaturedMedia | tuple[()]
    post_content: str = ""
    post_password: str = ""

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
            bool(self.post_password),
        )


_LIGHT_POST_FIELDS = [name for name in _PostStruct.__struct_fields__ if name != "post_content"]


class _CommentStruct(Struct):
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


class XmlRpcClient:
    """Stands in for python-wordpress-xmlrpc's `Client`, whose methods read these three attributes.

    That one begins with a call of its own, and some hosts ban an address for a few calls.
    """

    def __init__(self, connection: Connection, url: str) -> None:
        self.blog_id, self.username, self.password = 0, connection.login.user, connection.login.password
        self.connection = connection
        self.writes = 0
        self._url = url

    def call(self, method: XmlrpcMethod, shape: type[T]) -> T:
        return convert_reply(self._result_of(method.method_name, method.get_args(self)), shape)

    def confirm(self, method: XmlrpcMethod) -> None:
        require_confirmation(self.call(method, bool))

    def unless_fault(self, method: XmlrpcMethod, shape: type[T], *codes: int) -> T | None:
        try:
            return self.call(method, shape)
        except RejectedError as error:
            if error.status not in codes:
                raise
        return None

    def may_have_classic_menu(self) -> bool:
        """Only an Administrator is told."""
        method = posts.GetPosts({"post_type": "nav_menu_item", "number": 1}, ["post_id"])
        return self.unless_fault(method, list[object], 401, 403) != []

    def _result_of(self, name: str, arguments: Iterable[Any]) -> object:
        self.writes += not name.startswith("wp.get")
        connection, body = self.connection, dumps(tuple(arguments), name).encode("utf-8", "replace")
        reply = connection.call_api("POST", self._url, {"Content-Type": "text/xml"}, body)
        # PHP's warnings may come before the reply, and a post may hold what XML cannot.
        found = _RESPONSE.search(reply.content.decode("utf-8", "replace"))
        try:
            (result,), _name = loads(xml_safe(found[0]) if found else "")
        except Fault as fault:
            reason = connection.redacted(str(fault.faultString))
            raise RejectedError(reason, convert_reply(fault.faultCode, int), str(fault.faultCode)) from None
        except (ExpatError, ResponseError, ValueError, TypeError, IndexError):  # all that `loads` may raise
            raise connection.not_from_wordpress(reply) from None
        return result


class _SupportedMethods(AnonymousMethod):  # type: ignore[misc]
    method_name = "mt.supportedMethods"


class _PostTypes(posts.GetPostTypes):  # type: ignore[misc]
    method_args = ("filter", "fields")  # the library's takes none, and then only public types are told


class XmlRpcApi:
    route = Route.XMLRPC

    def __init__(
        self, client: XmlRpcClient, index: Index | None = None, *, is_surely_wordpress: bool
    ) -> None:
        """`index` is what REST tells every visitor."""
        self._rest_index = index or Index([])
        self._lists: dict[tuple[str, str], tuple[int, list[Any]]] = {}
        self.client = client
        self._is_surely_wordpress = is_surely_wordpress
        self.site_options = cache(self._ask_options)

    def _ask_options(self) -> _Options:
        """The first call with the password, which goes only to what has proved to be WordPress."""
        if not self._is_surely_wordpress:
            self.client.call(_SupportedMethods(), list[str])
        return self.client.call(options.GetOptions(list(_Options.__struct_fields__)), _Options)

    def account(self) -> Account:
        site, profile = self.site_options(), self.client.call(users.GetProfile(), _Profile)
        version = tuple(map(int, re.findall(r"\d+", str(site.software_version.value))[:2]))
        roles = profile.roles.values() if isinstance(profile.roles, dict) else profile.roles
        rank = OF_AN_ADMINISTRATOR if "administrator" in roles else OF_AN_EDITOR
        return Account(
            profile.username,
            frozenset() if set(roles) <= _LIMITED_ROLES else rank,
            str(site.home_url.value),
            version >= (6, 3),
            str(site.blog_url.value),
            hours_of(site.time_zone.value),
            str(self._rest_index.timezone_string or ""),
            version >= (6, 9),
            self._rest_index.namespaces,
        )

    def set_time_zone(self, *, is_seoul: bool) -> None:
        hours = str(SEOUL_HOURS if is_seoul else 0)
        self.client.call(options.SetOptions({"time_zone": hours}), dict[str, _Option])

    def list_posts(self, post_type: PostType, page: int, query: PostQuery) -> Page[SitePost]:
        fields = _POST_FIELDS if query.with_content else _LIGHT_POST_FIELDS
        if page == 1 and (ids := self._few_matches(post_type, query)) is not None:
            found = (self._post_if_any(post_id, fields) for post_id in ids)
            return [row.as_post() for row in found if row and row.post_type == post_type], False
        size = _PAGE if query.with_content else _LIGHT_PAGE
        method = posts.GetPosts(_filter(post_type, query.search, page, size), fields)
        rows = self.client.call(method, list[_PostStruct])
        return [row.as_post() for row in rows if row.meets(query)], _is_full(rows, size)

    def _post_if_any(self, post_id: int, fields: Sequence[str]) -> _PostStruct | None:
        ask = partial(self.client.unless_fault, posts.GetPost(post_id, fields), _PostStruct, 401, 404)
        return retrying(self.client.connection, ask)

    def _few_matches(self, post_type: PostType, query: PostQuery) -> list[int] | None:
        """XML-RPC filters by nothing but a search. None where listing costs less than asking for each."""
        if 0 < len(query.ids) <= FEW:
            return list(query.ids)
        if not (query.ids or query.slugs or query.between):
            return None
        rows = self._light_list(post_type, _IndexStruct, query.search)
        ids = [row.post_id for row in rows if row.meets(query)]
        return ids if len(ids) <= max(FEW, len(rows) // 10) else None

    def _light_list(self, post_type: str, shape: type[S], search: str = "") -> list[S]:
        """All of a type. It is asked for again only after a write."""
        writes, rows = self._lists.get((post_type, search), (-1, []))
        if writes != self.client.writes:
            writes, rows = self.client.writes, []
            for page in count(1):
                query = _filter(post_type, search, page, _LIGHT_PAGE)
                found = self._read(posts.GetPosts(query, shape.__struct_fields__), list[object])
                rows += [convert_reply(row, shape) for row in found]
                if not _is_full(found, _LIGHT_PAGE):
                    break
            self._lists[post_type, search] = writes, rows
        return rows

    def _read(self, method: XmlrpcMethod, shape: type[T]) -> T:
        """One of the several requests of a list, so that a failure does not repeat them all."""
        return retrying(self.client.connection, partial(self.client.call, method, shape))

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        found, more = self.list_posts(post_type, page, PostQuery(with_content=False))
        return [post.slug for post in found], more

    def list_other_content(self) -> list[OtherContent]:
        method = _PostTypes({}, ["name"])
        found = []
        for name in self.client.call(method, dict[str, object]).keys() - TYPES_READ_ELSEWHERE:
            query = {"post_type": name, "post_status": "any", "number": 10_000}
            with suppress(*REFUSALS):
                found += self.client.call(posts.GetPosts(query, _POST_FIELDS), list[_OtherStruct])
        return [row.as_other_content() for row in found]

    def get_post(self, post_type: PostType, post_id: int) -> SitePost:
        row = self.client.call(posts.GetPost(post_id, _POST_FIELDS), _PostStruct)
        require_confirmation(row.post_id == post_id)
        if row.post_type not in tuple(PostType):
            raise RejectedError(f"XML-RPC: {row.post_type}", 404, "404")
        return row.as_post()

    def create_post(self, post: NewPost) -> SitePost:
        values = _post_struct(post.type, post.fields)
        values |= {"post_type": str(post.type), "comment_status": "open", "ping_status": "closed"}
        if post.number != GUESTBOOK_NUMBER:
            values["custom_fields"] = [{"key": "tistory_id", "value": str(post.number)}]
        return self.get_post(post.type, self.client.call(posts.NewPost(values), int))

    def create_posts(self, posts: Sequence[NewPost]) -> list[SitePost | None]:
        return [None] * len(posts)  # hosts take `system.multicall` for an attack on the password

    def rehearse_post(self, fields: PostFields) -> None:
        method = posts.EditPost(0, _post_struct(PostType.POST, fields))
        require_confirmation(self.client.unless_fault(method, object, 404) is None)

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        self.client.confirm(posts.EditPost(post_id, _post_struct(post_type, fields)))
        return self.get_post(post_type, post_id)

    def trash_post(self, post_type: PostType, post_id: int) -> None:
        if self.get_post(post_type, post_id).status != "trash":  # a second deletion would be for good
            self.client.confirm(posts.DeletePost(post_id))

    def delete_post(self, post_type: PostType, post_id: int) -> None:
        self.trash_post(post_type, post_id)
        self.client.confirm(posts.DeletePost(post_id))

    def list_media(self, page: int, query: MediaQuery) -> Page[SiteMedia]:
        items = (row.as_media() for row in self._light_list("attachment", _AttachmentStruct))
        return self._with_addresses(list(filter(query.admits, items))), False

    def search_media(self, stem: str) -> list[SiteMedia]:
        method = posts.GetPosts(_filter("attachment", stem, 1, _PAGE), _AttachmentStruct.__struct_fields__)
        return self._with_addresses(
            [it.as_media() for it in self.client.call(method, list[_AttachmentStruct])]
        )

    def _with_addresses(self, items: list[SiteMedia]) -> list[SiteMedia]:
        """The library omits private files, so `Site.upload` describes each by its address."""
        folder = f"{self.site_options().blog_url.value}/" if items else ""
        urls = {it.id: it.url for it in items if it.is_private and it.url.startswith(folder)}
        if sum(not item.is_private for item in items) > FEW:
            for offset in count(0, _LIGHT_PAGE):
                method = media.GetMediaLibrary({"number": _LIGHT_PAGE, "offset": offset})
                rows = self._read(method, list[_MediaStruct])
                urls |= {row.attachment_id: row.as_media().url for row in rows}
                if len(rows) < _LIGHT_PAGE:
                    break
        for media_id in {item.id for item in items} - urls.keys():
            urls[media_id] = self._read(media.GetMediaItem(media_id), _MediaStruct).as_media().url
        return [replace(item, url=urls[item.id]) for item in items]

    def upload(self, file: MediaFile, parent_id: int, *, private: bool = False) -> SiteMedia:
        if file.source.size > MAX_UPLOAD_BYTES:
            raise RejectedError("XML-RPC: > 32 MB", 413, "413")
        values = {"name": file.name, "post_id": parent_id, **_content_of(file)}
        return self.client.call(media.UploadFile(values), _MediaStruct).as_media()

    def rehearse_upload(self, file: MediaFile) -> None:
        """A missing name is the one fault that WordPress finds before it writes the file."""
        nameless = media.UploadFile({"name": "", **_content_of(file)})
        if saved := self.client.unless_fault(nameless, _MediaStruct, 400, 500):  # a plugin has named it
            self.delete_media(saved.attachment_id)

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        self.client.confirm(posts.EditPost(media_id, _media_struct(fields)))

    def delete_media(self, media_id: int) -> None:
        self.client.confirm(posts.DeletePost(media_id))

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]:
        method = taxonomies.GetTerms(str(taxonomy), {"hide_empty": False})
        return [row.as_term(taxonomy) for row in self.client.call(method, list[_TermStruct])], False

    def create_term(self, term: NewTerm) -> int:
        return self.client.call(taxonomies.NewTerm(_term_struct(term)), int)

    def create_terms(self, terms: Sequence[NewTerm]) -> list[int | None]:
        return [None] * len(terms)

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self.client.confirm(taxonomies.DeleteTerm(str(taxonomy), term_id))

    def list_comments(self, post_id: int, page: int, search: str = "") -> Page[SiteComment]:
        query = {"post_id": post_id, "status": "any", "number": _PAGE, "offset": (page - 1) * _PAGE}
        rows = self.client.call(comments.GetComments(query), list[_CommentStruct])
        return [row.as_comment() for row in rows], len(rows) == _PAGE

    def create_comment(self, post_id: int, fields: CommentFields, parent_id: int) -> SiteComment:
        method = comments.NewComment(post_id, {"content": fields.email, "comment_parent": parent_id})
        try:
            return SiteComment(self.client.call(method, int), post_id, fields.email, is_complete=False)
        except RejectedError as error:
            if error.status == 403:  # also said of a duplicate, which `Site` then finds
                error.code = COMMENTS_CLOSED
            raise

    def complete_comment(self, comment_id: int, fields: CommentFields) -> None:
        self.client.confirm(comments.EditComment(comment_id, _comment_struct(fields)))

    def delete_comment(self, comment_id: int) -> None:
        if self.client.call(comments.GetComment(comment_id), _CommentStruct).status not in ("trash", "spam"):
            self.client.confirm(comments.DeleteComment(comment_id))  # which only moves it to the trash
        self.client.confirm(comments.DeleteComment(comment_id))


def _filter(post_type: str, search: str, page: int, size: int) -> dict[str, object]:
    statuses = "inherit,private" if post_type == "attachment" else STATUSES
    paging = {"orderby": "ID", "order": "ASC", "number": size, "offset": (page - 1) * size}
    return {"post_type": str(post_type), "post_status": statuses, "s": search, **paging}


def _is_full(rows: Sequence[object], size: int) -> bool:
    """WordPress drops from a page what the user may not edit, such as the privacy policy."""
    return len(rows) > size * 0.8


def _content_of(file: MediaFile) -> dict[str, object]:
    with file.source.open() as stream:
        return {"type": file.media_type, "bits": Binary(stream.read())}


def _post_struct(post_type: PostType, fields: PostFields) -> dict[str, object]:
    texts = (*TEXT_FIELDS, "status")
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


def _media_struct(fields: MediaFields) -> dict[str, object]:
    return {_MEDIA_NAMES[name]: str(value) for name, value in fields.items()}


def _term_struct(term: NewTerm) -> dict[str, object]:
    parent = {"parent": term.parent_id} if term.parent_id else {}
    return {"taxonomy": str(term.taxonomy), "name": term.name_html, "slug": stored_slug(term.slug), **parent}


def _comment_struct(fields: CommentFields) -> dict[str, object]:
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
