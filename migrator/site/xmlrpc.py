"""WordPress's XML-RPC API, through python-wordpress-xmlrpc."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote
from xml.parsers.expat import ExpatError
from xmlrpc.client import Binary, DateTime, Fault, ResponseError, loads

from wordpress_xmlrpc import Client
from wordpress_xmlrpc.methods import comments, media, options, posts, taxonomies, users

from migrator.config.settings import Route
from migrator.model import GUESTBOOK_NUMBER, Comment, MediaFile, PostType
from migrator.plan.slugs import encoded
from migrator.plan.terms import Taxonomy
from migrator.site.api import STATUSES, Account, Page, PostFields, SiteComment, SiteMedia, SitePost, SiteTerm
from migrator.site.connection import Connection
from migrator.site.errors import RejectedError
from migrator.text import as_html, from_html
from processors.characters import xml_safe

MAX_UPLOAD_BYTES = 32 * 1024 * 1024  # a file is held in memory several times over, here and in PHP
SWITCHED_OFF = "405"
_PAGE = 50
_POST_FIELDS = ["post", "terms"]
_LIMITED_ROLES = {"author", "contributor", "subscriber"}
_OF_AN_EDITOR = frozenset(
    ("edit_posts", "edit_others_posts", "publish_posts", "upload_files", "edit_pages", "publish_pages")
) | {"manage_categories", "moderate_comments", "unfiltered_html"}


class _Transport:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def request(self, host: str, handler: str, body: bytes, verbose: bool = False) -> Any:
        site = self._connection
        reply = site.send("POST", f"{site.url}/xmlrpc.php", {"Content-Type": "text/xml"}, data=body)
        # PHP's warnings may come before the reply, and a post may hold what XML cannot.
        found = re.search(
            r"<methodResponse>.*</methodResponse>", reply.content.decode("utf-8", "replace"), re.S
        )
        try:
            return loads(xml_safe(found[0]) if found else "")[0]
        except Fault as fault:
            raise RejectedError(
                site.quoted(fault.faultString), fault.faultCode, str(fault.faultCode)
            ) from None
        except (ExpatError, ResponseError, ValueError):
            raise site.not_from_wordpress(reply) from None


class XmlRpcApi:
    route = Route.XMLRPC

    def __init__(self, connection: Connection) -> None:
        """Asks the site for its methods, which takes no password."""
        login = connection.login
        self._client = Client(
            f"{connection.url}/xmlrpc.php", login.user, login.password, transport=_Transport(connection)
        )

    def account(self) -> Account:
        profile = self._call(users.GetProfile)
        settings = self._call(options.GetOptions, ["software_version", "home_url"])
        version = tuple(map(int, re.findall(r"\d+", settings["software_version"]["value"])[:2]))
        is_limited = set(profile["roles"]) <= _LIMITED_ROLES  # XML-RPC tells roles, not capabilities
        capabilities = frozenset() if is_limited else _OF_AN_EDITOR
        return Account(profile["username"], capabilities, settings["home_url"]["value"], version >= (6, 3))

    def list_posts(self, post_type: PostType, page: int, search: str | None) -> Page[SitePost]:
        query = {"post_type": str(post_type), "post_status": STATUSES, "s": search or "", **_paging(page)}
        rows = self._call(posts.GetPosts, {**query, "orderby": "ID", "order": "ASC"}, _POST_FIELDS)
        return [_post(row) for row in rows], len(rows) == _PAGE

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        found, more = self.list_posts(post_type, page, None)
        return [post.slug for post in found], more

    def get_post(self, post_type: PostType, post_id: int) -> SitePost:
        return _post(self._call(posts.GetPost, post_id, _POST_FIELDS))

    def create_post(self, post_type: PostType, number: int, fields: PostFields) -> SitePost:
        values = {
            **_post_values(fields),
            "post_type": str(post_type),
            "comment_status": "open",
            "ping_status": "closed",
        }
        if number != GUESTBOOK_NUMBER:
            values["custom_fields"] = [{"key": "tistory_id", "value": str(number)}]
        return self.get_post(post_type, int(self._call(posts.NewPost, values)))

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        self._call(posts.EditPost, post_id, _post_values(fields))
        return self.get_post(post_type, post_id)

    def trash_post(self, post_type: PostType, post_id: int) -> None:
        if self.get_post(post_type, post_id).status != "trash":  # a second deletion would be for good
            self._call(posts.DeletePost, post_id)

    def delete_post(self, post_type: PostType, post_id: int) -> None:
        self.trash_post(post_type, post_id)
        self._call(posts.DeletePost, post_id)

    def list_media(self, page: int) -> Page[SiteMedia]:
        # Ordered by date alone, so pages overlap lest an upload of the same second fall between two.
        rows = self._call(media.GetMediaLibrary, {"number": 200, "offset": (page - 1) * 170})
        return [_media(row) for row in rows], len(rows) == 200

    def search_media(self, word: str) -> list[SiteMedia]:
        rows = self._call(
            posts.GetPosts, {"post_type": "attachment", "post_status": "inherit", "s": word}, ["guid"]
        )
        return [_media(self._call(media.GetMediaItem, int(row["post_id"]))) for row in rows]

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia:
        if file.source.size > MAX_UPLOAD_BYTES:
            raise RejectedError("XML-RPC: > 32 MB", 413, "413")
        with file.source.open() as stream:
            values = {
                "name": file.name,
                "type": file.media_type,
                "bits": Binary(stream.read()),
                "post_id": parent_id,
            }
        return _media(self._call(media.UploadFile, values))

    def attach(self, media_id: int, parent_id: int) -> None:
        self._call(posts.EditPost, media_id, {"post_parent": parent_id})

    def delete_media(self, media_id: int) -> None:
        self._call(posts.DeletePost, media_id)

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]:
        rows = self._call(taxonomies.GetTerms, str(taxonomy), {"hide_empty": False})
        terms = [
            SiteTerm(
                int(row["term_id"]),
                taxonomy,
                from_html(row["name"]),
                unquote(row["slug"]),
                int(row["parent"]),
            )
            for row in rows
        ]
        return terms, False

    def create_term(self, taxonomy: Taxonomy, name: str, slug: str, parent_id: int) -> int:
        values = {"taxonomy": str(taxonomy), "name": as_html(name), "slug": encoded(slug)}
        return int(self._call(taxonomies.NewTerm, values | ({"parent": parent_id} if parent_id else {})))

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._call(taxonomies.DeleteTerm, str(taxonomy), term_id)

    def list_comments(self, post_id: int, page: int) -> Page[SiteComment]:
        rows = self._call(comments.GetComments, {"post_id": post_id, "status": "any", "number": 0})
        return [_comment(row) for row in rows], False

    def create_comment(self, post_id: int, comment: Comment, parent_id: int) -> SiteComment:
        """XML-RPC signs a new comment as the user, so until it is completed its text is its identity."""
        comment_id = self._call(
            comments.NewComment, post_id, {"content": comment.email, "comment_parent": parent_id}
        )
        return SiteComment(int(comment_id), comment.email, is_complete=False)

    def complete_comment(self, comment_id: int, comment: Comment) -> None:
        values = {
            "author": as_html(comment.author),
            "author_email": comment.email,
            "author_url": comment.homepage,
            "date_created_gmt": _gmt(comment.date),
            "content": as_html(comment.text),
            "status": "approve",
        }
        self._call(comments.EditComment, comment_id, values)

    def _call(self, kind: Any, *arguments: object) -> Any:
        if kind.method_name not in self._client.supported_methods:
            raise RejectedError(kind.method_name, None, SWITCHED_OFF)
        method = kind(*arguments)
        method.process_result = lambda result: result  # the library's own crashes on Python 3.10 and later
        return self._client.call(method)


def _paging(page: int) -> dict[str, int]:
    return {"number": _PAGE, "offset": (page - 1) * _PAGE}


def _post(row: Mapping[str, Any]) -> SitePost:
    date = row["post_date_gmt"].value
    return SitePost(
        int(row["post_id"]),
        PostType(row["post_type"]),
        row["post_status"],
        unquote(row["post_name"]),
        datetime.fromisoformat("1970-01-01" if date.startswith("0000") else date.replace(":", "")).replace(
            tzinfo=UTC
        ),
        row["post_title"],
        row["post_content"],
        row["link"],
        {
            each: [int(term["term_id"]) for term in row["terms"] if term["taxonomy"] == each]
            for each in Taxonomy
        },
        int(row["post_thumbnail"]["attachment_id"]) if row["post_thumbnail"] else 0,
    )


def _post_values(fields: PostFields) -> dict[str, object]:
    texts = ("title", "content", "status")
    values: dict[str, object] = {
        f"post_{name}": str(value) for name, value in fields.items() if name in texts
    }
    if "slug" in fields:
        values["post_name"] = encoded(fields["slug"])
    if "date" in fields:
        values["post_date_gmt"] = _gmt(fields["date"])
    if "cover_id" in fields:
        values["post_thumbnail"] = fields["cover_id"]
    if terms := {str(taxonomy): list(ids) for taxonomy, ids in fields.get("term_ids", {}).items() if ids}:
        values["terms"] = terms
    return values


def _media(row: Mapping[str, Any]) -> SiteMedia:
    return SiteMedia.at_best_address(
        int(row["attachment_id"]), row["link"] or "", int(row["parent"]), row["metadata"]
    )


def _comment(row: Mapping[str, Any]) -> SiteComment:
    is_half_made = re.fullmatch(r"\d+@tistory\.invalid", row["content"])
    return SiteComment(
        int(row["comment_id"]), row["content" if is_half_made else "author_email"], not is_half_made
    )


def _gmt(date: datetime) -> DateTime:
    return DateTime(date.astimezone(UTC).strftime("%Y%m%dT%H:%M:%S"))
