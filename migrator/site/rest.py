"""WordPress's REST API."""

import json
import re
import secrets
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

from migrator.config.settings import Route
from migrator.model import Comment, MediaFile, PostType, SourceFile
from migrator.plan.slugs import encoded
from migrator.plan.terms import Taxonomy
from migrator.site.api import STATUSES, Account, Page, PostFields, SiteComment, SiteMedia, SitePost, SiteTerm
from migrator.site.connection import Connection
from migrator.site.errors import BlockedError, RejectedError, TransientError
from migrator.text import as_html, from_html
from migrator.web.reply import retry_after

_POSTS = {PostType.POST: "/wp/v2/posts", PostType.PAGE: "/wp/v2/pages"}
_TERMS = {Taxonomy.CATEGORY: "categories", Taxonomy.TAG: "tags"}
_POST_FIELDS = "id,type,status,slug,date_gmt,title.raw,content.raw,link,categories,tags,featured_media"
_MEDIA_FIELDS = "id,source_url,post,media_details"
_JSON_START = re.compile(r'\[\s*\{\s*"|\{\s*"|\[\s*\]\s*(?:$|<!--)')


class RestApi:
    route = Route.REST

    def __init__(self, connection: Connection, *, pretty: bool) -> None:
        """`pretty` asks at `/wp-json/`, which needs permalinks, instead of `?rest_route=`."""
        self._connection = connection
        self._pretty = pretty

    def index(self, *, signed: bool) -> Mapping[str, Any]:
        index, _pages = self._call("GET", "/", {"_fields": "home,namespaces,authentication"}, signed=signed)
        return index if isinstance(index, dict) else {}

    def account(self) -> Account:
        me = self._get("/wp/v2/users/me", _fields="username,capabilities")
        capabilities = frozenset(name for name, held in me["capabilities"].items() if held)
        has_current_blocks = True
        try:
            self._get("/wp/v2/block-types/core/details", _fields="name")
        except RejectedError as error:
            has_current_blocks = error.status != 404
        except BlockedError:
            pass  # a firewall that minds this question need not mind the migration
        home = self.index(signed=True).get("home") or self._connection.url
        return Account(me["username"], capabilities, home, has_current_blocks)

    def list_posts(self, post_type: PostType, page: int, search: str | None) -> Page[SitePost]:
        rows, more = self._list(
            _POSTS[post_type], page, _POST_FIELDS, status=STATUSES, search=search, per_page=50
        )
        return [_post(row) for row in rows], more

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        rows, more = self._list(_POSTS[post_type], page, "slug", context="view")
        return [unquote(row["slug"]) for row in rows], more

    def get_post(self, post_type: PostType, post_id: int) -> SitePost:
        return _post(self._get(f"{_POSTS[post_type]}/{post_id}", _fields=_POST_FIELDS))

    def create_post(self, post_type: PostType, number: int, fields: PostFields) -> SitePost:
        values = {**_post_values(fields), "comment_status": "open", "ping_status": "closed"}
        return _post(self._write(_POSTS[post_type], _POST_FIELDS, values))

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        return _post(self._write(f"{_POSTS[post_type]}/{post_id}", _POST_FIELDS, _post_values(fields)))

    def trash_post(self, post_type: PostType, post_id: int) -> None:
        self._delete(f"{_POSTS[post_type]}/{post_id}", force=False)

    def delete_post(self, post_type: PostType, post_id: int) -> None:
        self._delete(f"{_POSTS[post_type]}/{post_id}", force=True)

    def list_media(self, page: int) -> Page[SiteMedia]:
        rows, more = self._list("/wp/v2/media", page, _MEDIA_FIELDS)
        return [_media(row) for row in rows], more

    def search_media(self, word: str) -> list[SiteMedia]:
        return [_media(row) for row in self._list("/wp/v2/media", 1, _MEDIA_FIELDS, search=word)[0]]

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia:
        query = {"post": parent_id, "title": file.name, "_fields": _MEDIA_FIELDS}
        headers = {
            "Content-Type": file.media_type,
            "Content-Disposition": f'attachment; filename="{file.name}"',
        }
        return _media(self._call("POST", "/wp/v2/media", query, headers, data=_Streamed(file.source))[0])

    def attach(self, media_id: int, parent_id: int) -> None:
        self._write(f"/wp/v2/media/{media_id}", "id", {"post": parent_id})

    def delete_media(self, media_id: int) -> None:
        self._delete(f"/wp/v2/media/{media_id}", force=True)

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]:
        rows, more = self._list(f"/wp/v2/{_TERMS[taxonomy]}", page, "id,name,slug,parent", context="view")
        terms = [
            SiteTerm(row["id"], taxonomy, from_html(row["name"]), unquote(row["slug"]), row.get("parent", 0))
            for row in rows
        ]
        return terms, more

    def create_term(self, taxonomy: Taxonomy, name: str, slug: str, parent_id: int) -> int:
        values = {"name": as_html(name), "slug": encoded(slug)} | ({"parent": parent_id} if parent_id else {})
        return int(self._write(f"/wp/v2/{_TERMS[taxonomy]}", "id", values)["id"])

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._delete(f"/wp/v2/{_TERMS[taxonomy]}/{term_id}", force=True)

    def list_comments(self, post_id: int, page: int) -> Page[SiteComment]:
        rows, more = self._list("/wp/v2/comments", page, "id,author_email", post=post_id, status="any")
        return [SiteComment(row["id"], row["author_email"]) for row in rows], more

    def create_comment(self, post_id: int, comment: Comment, parent_id: int) -> SiteComment:
        values = {"post": post_id, "parent": parent_id, **_comment_values(comment)}
        return SiteComment(self._write("/wp/v2/comments", "id", values)["id"], comment.email)

    def complete_comment(self, comment_id: int, comment: Comment) -> None:
        self._write(f"/wp/v2/comments/{comment_id}", "id", _comment_values(comment))

    def _get(self, route: str, **query: object) -> Any:
        return self._call("GET", route, {"context": "edit", **query})[0]

    def _list(self, route: str, page: int, fields: str, **query: object) -> Page[Any]:
        paging = {"context": "edit", "orderby": "id", "order": "asc", "per_page": 100, "page": page}
        query = {**paging, "_fields": fields, **query}
        try:
            rows, pages = self._call("GET", route, query)
        except RejectedError as error:
            if error.code.endswith("invalid_page_number"):
                return [], False
            raise
        return rows, page < pages if pages else len(rows) == query["per_page"]  # a proxy may drop the count

    def _write(self, route: str, fields: str, values: Mapping[str, object]) -> Any:
        return self._call("POST", route, {"_fields": fields}, json=values)[0]

    def _delete(self, route: str, *, force: bool) -> None:
        self._call(
            "POST", route, {"_method": "DELETE", "force": int(force)}
        )  # many hosts refuse a real DELETE

    def _call(
        self,
        method: str,
        route: str,
        query: Mapping[str, Any],
        headers: Mapping[str, str] | None = None,
        *,
        signed: bool = True,
        **body: object,
    ) -> tuple[Any, int]:
        """The reply, and its number of pages if it tells one."""
        site = self._connection
        query = {**query, "_": secrets.token_hex(4)} if method == "GET" else query  # past any cache
        url, params = (
            (f"{site.url}/wp-json{route}", query)
            if self._pretty
            else (f"{site.url}/", {"rest_route": route, **query})
        )
        login = {"Authorization": f"Basic {site.login.token}"} if signed else {}
        reply = site.send(
            method, url, {"Accept": "application/json", **login, **(headers or {})}, params=params, **body
        )
        value = None if reply.is_redirect else _json_in(reply.content.decode("utf-8", "replace"))
        if isinstance(value, dict) and "code" in value and "message" in value:
            status, code, reason = reply.status_code, str(value["code"]), site.quoted(str(value["message"]))
            if status == 429 or (status >= 500 and not code.startswith("rest_")):
                raise TransientError(reason, status, retry_after(reply.headers))
            raise RejectedError(reason, status, code)
        if isinstance(value, dict) and set(value) == {"message"} and reply.ok:  # how some firewalls say no
            raise BlockedError(site.quoted(str(value["message"])), 403)
        if value is None or not reply.ok:
            raise site.not_from_wordpress(reply)
        return value, int(reply.headers.get("X-WP-TotalPages", 0))


class _Streamed:
    """A request body that is read as it is sent, yet has the Content-Length that PHP needs."""

    def __init__(self, source: SourceFile) -> None:
        self._source = source

    def __len__(self) -> int:
        return self._source.size

    def __iter__(self) -> Iterator[bytes]:
        with self._source.open() as stream:
            while chunk := stream.read(1 << 16):
                yield chunk


def _json_in(text: str) -> Any:
    """PHP's warnings and stray byte-order marks may come first, and a cache plugin's comment last."""
    if start := _JSON_START.search(text):
        with suppress(ValueError):
            return json.JSONDecoder().raw_decode(text, start.start())[0]
    return None


def _post(row: Mapping[str, Any]) -> SitePost:
    return SitePost(
        row["id"],
        PostType(row["type"]),
        "publish" if row["status"] == "future" else row["status"],
        unquote(row["slug"]),
        datetime.fromisoformat(row["date_gmt"] or "1970-01-01").replace(tzinfo=UTC),
        row["title"]["raw"],
        row["content"]["raw"],
        row["link"],
        {taxonomy: row.get(name, []) for taxonomy, name in _TERMS.items()},
        row.get("featured_media", 0),
    )


def _post_values(fields: PostFields) -> dict[str, object]:
    values: dict[str, object] = {
        name: value for name, value in fields.items() if name in ("title", "content", "status")
    }
    if "slug" in fields:
        values["slug"] = encoded(fields["slug"])
    if "date" in fields:
        values["date_gmt"] = _gmt(fields["date"])
    if "cover_id" in fields:
        values["featured_media"] = fields["cover_id"]
    return values | {
        _TERMS[taxonomy]: list(ids) for taxonomy, ids in fields.get("term_ids", {}).items() if ids
    }


def _comment_values(comment: Comment) -> dict[str, object]:
    return {
        "author_name": as_html(comment.author),
        "author_email": comment.email,
        "author_url": comment.homepage,
        "date_gmt": _gmt(comment.date),
        "content": as_html(comment.text),
        "status": "approved",
    }


def _media(row: Mapping[str, Any]) -> SiteMedia:
    return SiteMedia.at_best_address(
        row["id"], row["source_url"] or "", row.get("post") or 0, row.get("media_details")
    )


def _gmt(date: datetime) -> str:
    return date.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S")
