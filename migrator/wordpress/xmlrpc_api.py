"""`SiteApi` by XML-RPC, with the methods of python-wordpress-xmlrpc."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar
from xml.parsers.expat import ExpatError
from xmlrpc.client import Binary, Fault, ResponseError, dumps, loads

from wordpress_xmlrpc import AnonymousMethod, XmlrpcMethod
from wordpress_xmlrpc.methods import comments, media, options, posts, taxonomies, users

from migrator.config.settings import Route
from migrator.model import GUESTBOOK_NUMBER, MediaFile, PostType, Taxonomy
from migrator.wordpress import xmlrpc_records as records
from migrator.wordpress.api import OF_AN_EDITOR, STATUSES, Account, Page, hours_of
from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import REFUSALS, RejectedError, require_confirmation, shaped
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
from migrator.wordpress.xmlrpc_records import CommentStruct, MediaStruct, Options, PostStruct
from processors.characters import xml_safe

T = TypeVar("T")

_RESPONSE = re.compile(r"<methodResponse>.*</methodResponse>", re.S)


class XmlRpcClient:
    """Stands in for python-wordpress-xmlrpc's `Client`, whose methods read these three attributes.

    That one begins with a call of its own, and some hosts ban an address for a few calls.
    """

    def __init__(self, connection: Connection, url: str) -> None:
        self.blog_id, self.username, self.password = 0, connection.login.user, connection.login.password
        self.connection = connection
        self._url = url

    def call(self, method: XmlrpcMethod, shape: type[T]) -> T:
        return shaped(self._result_of(method.method_name, method.get_args(self)), shape)

    def confirm(self, method: XmlrpcMethod) -> None:
        require_confirmation(self.call(method, bool))

    def unless_fault(self, method: XmlrpcMethod, shape: type[T], *codes: int) -> T | None:
        try:
            return self.call(method, shape)
        except RejectedError as error:
            if error.status not in codes:
                raise
        return None

    def _result_of(self, name: str, arguments: Iterable[Any]) -> object:
        connection, body = self.connection, dumps(tuple(arguments), name).encode("utf-8", "replace")
        reply = connection.send("POST", self._url, {"Content-Type": "text/xml"}, body)
        # PHP's warnings may come before the reply, and a post may hold what XML cannot.
        found = _RESPONSE.search(reply.content.decode("utf-8", "replace"))
        try:
            (result,), _name = loads(xml_safe(found[0]) if found else "")
        except Fault as fault:
            reason = connection.quoted(str(fault.faultString))
            raise RejectedError(reason, shaped(fault.faultCode, int), str(fault.faultCode)) from None
        except (ExpatError, ResponseError, ValueError, TypeError, IndexError):  # all that `loads` may raise
            raise connection.not_from_wordpress(reply) from None
        return result


MAX_UPLOAD_BYTES = 32 * 1024 * 1024  # a file is held in memory several times over, here and in PHP
_PAGE = 50
_POST_FIELDS = ["post", "terms"]
_LIMITED_ROLES = {"author", "contributor", "subscriber"}


class _SupportedMethods(AnonymousMethod):  # type: ignore[misc]
    method_name = "mt.supportedMethods"


class _PostTypes(posts.GetPostTypes):  # type: ignore[misc]
    method_args = ("filter", "fields")  # the library's takes none, and then only public types are told


class XmlRpcApi:
    route = Route.XMLRPC

    def __init__(self, client: XmlRpcClient, *, is_surely_wordpress: bool) -> None:
        self._client = client
        self._is_surely_wordpress = is_surely_wordpress
        self.site_options = cache(self._ask_options)

    def _ask_options(self) -> Options:
        """The first call with the password, which goes only to what has proved to be WordPress."""
        if not self._is_surely_wordpress:
            self._client.call(_SupportedMethods(), list[str])
        return self._client.call(options.GetOptions(list(Options.__struct_fields__)), Options)

    def account(self) -> Account:
        site, profile = self.site_options(), self._client.call(users.GetProfile(), records.Profile)
        version = tuple(map(int, re.findall(r"\d+", str(site.software_version.value))[:2]))
        roles = profile.roles.values() if isinstance(profile.roles, dict) else profile.roles
        return Account(
            profile.username,
            frozenset() if set(roles) <= _LIMITED_ROLES else OF_AN_EDITOR,
            str(site.home_url.value),
            version >= (6, 3),
            str(site.blog_url.value),
            hours_of(site.time_zone.value),
        )

    def list_posts(self, post_type: PostType, page: int, search: str | None) -> Page[SitePost]:
        query = {"post_type": str(post_type), "post_status": STATUSES, "s": search or "", **_paging(page)}
        method = posts.GetPosts({**query, "orderby": "ID", "order": "ASC"}, _POST_FIELDS)
        rows = self._client.call(method, list[PostStruct])
        return [row.as_post() for row in rows], len(rows) == _PAGE

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        found, more = self.list_posts(post_type, page, None)
        return [post.slug for post in found], more

    def list_other_content(self) -> list[OtherContent]:
        """XML-RPC tells nothing of widgets or the logo."""
        method = _PostTypes({}, ["name"])
        found = []
        for name in self._client.call(method, dict[str, object]).keys() - TYPES_READ_ELSEWHERE:
            query = {"post_type": name, "post_status": "any", "number": 10_000}
            with suppress(*REFUSALS):
                found += self._client.call(posts.GetPosts(query, _POST_FIELDS), list[records.OtherStruct])
        return [row.as_other_content() for row in found]

    def get_post(self, post_type: PostType, post_id: int) -> SitePost:
        row = self._client.call(posts.GetPost(post_id, _POST_FIELDS), PostStruct)
        require_confirmation(row.post_id == post_id)
        return row.as_post()

    def create_post(self, post: NewPost) -> SitePost:
        values = records.post_struct(post.type, post.fields)
        values |= {"post_type": str(post.type), "comment_status": "open", "ping_status": "closed"}
        if post.number != GUESTBOOK_NUMBER:
            values["custom_fields"] = [{"key": "tistory_id", "value": str(post.number)}]
        return self.get_post(post.type, self._client.call(posts.NewPost(values), int))

    def create_posts(self, posts: Sequence[NewPost]) -> list[SitePost | None]:
        return [None] * len(posts)  # hosts take `system.multicall` for an attack on the password

    def rehearse_post(self, fields: PostFields) -> None:
        method = posts.EditPost(0, records.post_struct(PostType.POST, fields))
        require_confirmation(self._client.unless_fault(method, object, 404) is None)

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        self._client.confirm(posts.EditPost(post_id, records.post_struct(post_type, fields)))
        return self.get_post(post_type, post_id)

    def trash_post(self, post_type: PostType, post_id: int) -> None:
        if self.get_post(post_type, post_id).status != "trash":  # a second deletion would be for good
            self._client.confirm(posts.DeletePost(post_id))

    def delete_post(self, post_type: PostType, post_id: int) -> None:
        self.trash_post(post_type, post_id)
        self._client.confirm(posts.DeletePost(post_id))

    def list_media(self, page: int) -> Page[SiteMedia]:
        # Ordered by date alone, so pages overlap lest an upload of the same second fall between two.
        method = media.GetMediaLibrary({"number": 200, "offset": (page - 1) * 170})
        rows = self._client.call(method, list[MediaStruct])
        private = self._media_among_posts("private") if page == 1 else []  # which the library leaves out
        return [row.as_media() for row in rows] + private, len(rows) == 200

    def search_media(self, stem: str) -> list[SiteMedia]:
        return self._media_among_posts("inherit", stem)

    def _media_among_posts(self, status: str, search: str = "") -> list[SiteMedia]:
        query = {"post_type": "attachment", "post_status": status, "s": search, "number": 10_000}
        ids = self._client.call(posts.GetPosts(query, ["guid"]), list[records.PostId])
        rows = (self._client.call(media.GetMediaItem(each.post_id), MediaStruct) for each in ids)
        return [row.as_media(is_private=status == "private") for row in rows]

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia:
        if file.source.size > MAX_UPLOAD_BYTES:
            raise RejectedError("XML-RPC: > 32 MB", 413, "413")
        values = {"name": file.name, "post_id": parent_id, **_content_of(file)}
        return self._client.call(media.UploadFile(values), MediaStruct).as_media()

    def rehearse_upload(self, file: MediaFile) -> None:
        """A missing name is the one fault that WordPress finds before it writes the file."""
        nameless = media.UploadFile({"name": "", **_content_of(file)})
        if saved := self._client.unless_fault(nameless, MediaStruct, 400, 500):  # a plugin has named it
            self.delete_media(saved.attachment_id)

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        self._client.confirm(posts.EditPost(media_id, records.media_struct(fields)))

    def delete_media(self, media_id: int) -> None:
        self._client.confirm(posts.DeletePost(media_id))

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]:
        method = taxonomies.GetTerms(str(taxonomy), {"hide_empty": False})
        return [row.as_term(taxonomy) for row in self._client.call(method, list[records.TermStruct])], False

    def create_term(self, term: NewTerm) -> int:
        return self._client.call(taxonomies.NewTerm(records.term_struct(term)), int)

    def create_terms(self, terms: Sequence[NewTerm]) -> list[int | None]:
        return [None] * len(terms)

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._client.confirm(taxonomies.DeleteTerm(str(taxonomy), term_id))

    def list_comments(self, post_id: int, page: int) -> Page[SiteComment]:
        query = {"post_id": post_id, "status": "any", **_paging(page)}
        rows = self._client.call(comments.GetComments(query), list[CommentStruct])
        return [row.as_comment() for row in rows], len(rows) == _PAGE

    def create_comment(self, post_id: int, fields: CommentFields, parent_id: int) -> SiteComment:
        method = comments.NewComment(post_id, {"content": fields.email, "comment_parent": parent_id})
        return SiteComment(self._client.call(method, int), post_id, fields.email, is_complete=False)

    def complete_comment(self, comment_id: int, fields: CommentFields) -> None:
        self._client.confirm(comments.EditComment(comment_id, records.comment_struct(fields)))

    def delete_comment(self, comment_id: int) -> None:
        if self._client.call(comments.GetComment(comment_id), CommentStruct).status not in ("trash", "spam"):
            self._client.confirm(comments.DeleteComment(comment_id))  # which only moves it to the trash
        self._client.confirm(comments.DeleteComment(comment_id))


def _paging(page: int) -> dict[str, int]:
    return {"number": _PAGE, "offset": (page - 1) * _PAGE}


def _content_of(file: MediaFile) -> dict[str, object]:
    with file.source.open() as stream:
        return {"type": file.media_type, "bits": Binary(stream.read())}
