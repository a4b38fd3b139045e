"""A WordPress site by either route: whole lists, retries, and creation that happens once."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count, product
from typing import Any, TypeVar
from urllib.parse import quote

from migrator.config.settings import Route
from migrator.files.naming import hash_of
from migrator.model import MediaFile, PostType, Taxonomy
from migrator.text import as_html, with_emoji_as_references
from migrator.wordpress.api import Account, Page, SiteApi
from migrator.wordpress.connection import Connection
from migrator.wordpress.diagnosis import is_application_password
from migrator.wordpress.discovery import Permalinks, on_site
from migrator.wordpress.errors import REFUSALS, BlockedError, RejectedError, SiteError, TransientError
from migrator.wordpress.findings import Finding
from migrator.wordpress.resources import (
    TEXT_FIELDS,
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
)
from migrator.wordpress.rest_api import RestApi
from migrator.wordpress.rest_client import Identified, RestClient
from migrator.wordpress.retry import retrying
from migrator.wordpress.xmlrpc_api import XmlRpcClient

T = TypeVar("T")
K = TypeVar("K", int, str)
R = TypeVar("R", PostFields, NewTerm, CommentFields)

_TOO_LARGE = 413
_ALREADY_GONE = (404, 410)
_BUSY = (429, 503)
_LARGE_BYTES = 1024 * 1024
_MOST_QUERY_CHARACTERS = 1500  # servers and firewalls limit an address
_ALL_POSTS = PostQuery()


@dataclass(frozen=True)
class Site:
    connection: Connection
    api: SiteApi
    account: Account
    permalinks: Permalinks | None = None
    why_not_rest: Finding | None = None
    """Where XML-RPC was only the second choice."""
    rest: RestClient | None = None
    """Also where the route is XML-RPC, whose password REST may refuse."""
    xmlrpc: XmlRpcClient | None = None
    """Where it is the route."""
    api_for_comments: Callable[[], SiteApi] | None = None
    """Where comments cannot simply take the same route."""

    @property
    def url(self) -> str:
        return self.connection.url

    @property
    def wordpress_url(self) -> str:
        """The folder of `wp-admin` and `wp-content`, which may lie below the site's address."""
        return on_site(self.account.wordpress_address, self.account.home, self.url) or self.url

    @property
    def rest_if_open(self) -> RestClient | None:
        """Where it may take the password, whatever the route."""
        is_open = not self.why_not_rest and is_application_password(self.connection.login.password)
        return self.rest if is_open else None

    def may(self, capability: str) -> bool:
        return capability in self.account.capabilities

    def is_up(self) -> bool:
        try:
            retrying(self.connection, self.api.account, retries=2)
        except SiteError:
            return False
        return True

    def set_seoul_time(self) -> None:
        retrying(self.connection, partial(self.api.set_time_zone, is_seoul=True))

    def unset_time_zone(self) -> None:
        retrying(self.connection, partial(self.api.set_time_zone, is_seoul=False))

    def posts(self, query: PostQuery = _ALL_POSTS) -> Iterator[SitePost]:
        """Posts and pages that the user may edit, trashed ones too. There may be more than were asked for."""
        seen: set[int] = set()
        for post_type in PostType if self.may("edit_pages") else [PostType.POST]:
            missing = set(query.ids) - seen
            if query.ids and not missing:
                return
            for post in self._posts_of(post_type, replace(query, ids=missing)):
                if post.id not in seen:
                    seen.add(post.id)
                    yield post

    def _posts_of(self, post_type: PostType, query: PostQuery) -> Iterator[SitePost]:
        try:
            for ids, slugs in product(self._split(query.ids), self._split(query.slugs)):
                part = replace(query, ids=ids, slugs=slugs)
                yield from self._all(partial(self.api.list_posts, post_type, query=part))
        except BlockedError:  # a firewall may mind one of the words
            if not (query.search or query.slugs):
                raise
            yield from self._posts_of(post_type, replace(query, search="", slugs=()))

    def slugs_of_others(self) -> Iterator[str]:
        for post_type in () if self.may("edit_others_posts") else PostType:
            yield from self._all(partial(self.api.list_public_slugs, post_type))

    def other_content(self) -> list[OtherContent]:
        found = retrying(self.connection, self.api.list_other_content)
        if self.xmlrpc:
            found += self._hidden_from_xmlrpc(self.xmlrpc)
        elif self.rest and not self.may("manage_options"):
            found += self._theme_as_shown()
        return [each.with_linked_terms() for each in found]

    def _hidden_from_xmlrpc(self, xmlrpc: XmlRpcClient) -> list[OtherContent]:
        """XML-RPC tells nothing of widgets, logo and icon, nor what a classic menu names."""
        found = self._theme_as_shown()
        if rest := self.rest_if_open:
            with suppress(SiteError):
                rest.read("/wp/v2/users/me", Identified)  # or each list would be refused, and look empty
                return found + retrying(self.connection, RestApi(rest, None).list_other_content)
        if retrying(self.connection, xmlrpc.may_have_classic_menu):
            # Not a tag with no public post: it may be a private post's, which must be free to go.
            terms = (*self.terms(Taxonomy.CATEGORY), *(it for it in self.terms(Taxonomy.TAG) if it.count))
            found.append(OtherContent("", 0, frozenset(term.id for term in terms)))
        return found

    def _theme_as_shown(self) -> list[OtherContent]:
        """A search that finds nothing shows a visitor the logo, the icon and the widgets, and no post."""
        with suppress(SiteError):
            return [OtherContent(self.connection.send("GET", f"{self.url}/?s=t2w0nothing").text, 0)]
        return []

    def post(self, post_type: PostType, post_id: int) -> SitePost:
        return retrying(self.connection, partial(self.api.get_post, post_type, post_id))

    def create_post(self, post: NewPost, find: Callable[[], SitePost | None]) -> SitePost:
        """`find` looks for the post on the site, should the reply be lost."""
        return self._save(
            lambda fields: self.api.create_post(post._replace(fields=fields)), post.fields, find
        )

    def update(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        return self._save(partial(self.api.update_post, post_type, post_id), fields)

    def trash(self, post_type: PostType, post_id: int) -> None:
        self._remove(partial(self.api.trash_post, post_type, post_id))

    def delete(self, post_type: PostType, post_id: int) -> None:
        self._remove(partial(self.api.delete_post, post_type, post_id))

    def media(self, parent_ids: Collection[int] | None = None) -> list[SiteMedia]:
        """The files that a migration uploaded, oldest first: all, or those attached to these posts."""
        if parent_ids is not None and not parent_ids:
            return []
        return self._media(*map(MediaQuery, self._split(parent_ids or ())))

    def media_named(self, file_names: Iterable[str]) -> list[SiteMedia]:
        """By the hash in each name, whatever WordPress has made of the rest."""
        hashes = set(filter(None, map(hash_of, file_names)))
        return self._media(MediaQuery(hashes=hashes)) if hashes else []

    def _media(self, *queries: MediaQuery) -> list[SiteMedia]:
        found: dict[int, SiteMedia] = {}
        for query in queries:
            items = self._all(partial(self.api.list_media, query=query))
            found |= {item.id: item for item in items if query.admits(item)}
        return [found[media_id] for media_id in sorted(found)]

    def upload(self, file: MediaFile, parent_id: int, *, private: bool = False) -> SiteMedia:
        """A file that seems to crash the host is sent twice at most, since each try costs traffic."""

        def find() -> SiteMedia | None:
            found = retrying(self.connection, partial(self.api.search_media, file.name.rpartition(".")[0]))
            return next((item for item in found if item.hash == hash_of(file.name)), None)

        def is_crash(error: TransientError) -> bool:
            return error.status == 500 or (file.source.size > _LARGE_BYTES and error.status not in _BUSY)

        send = partial(self.api.upload, file, parent_id, private=private)
        try:
            item = retrying(self.connection, send, find, is_grave=is_crash)
        except BlockedError as error:
            if not file.title or error.status == _TOO_LARGE:
                raise
            return self.upload(replace(file, title=""), parent_id, private=private)  # a firewall may mind it
        return replace(self._complete_upload(item, file, private), hash=hash_of(file.name))

    def _complete_upload(self, item: SiteMedia, file: MediaFile, private: bool) -> SiteMedia:
        """Sends what the upload could not carry. The description keeps the hash that identifies it."""
        fields: MediaFields = {}
        if file.title and self.api.route is Route.XMLRPC:
            fields = {"title": as_html(file.title), "description": file.name}
        if private and not item.is_private:
            fields |= {"status": "private", "description": item.url}
        if not hash_of(item.url):  # a plugin has renamed it
            fields["description"] = file.name
        if fields:
            with suppress(TransientError, *REFUSALS):  # the file is there, and must not be uploaded again
                self.update_media(item.id, fields)
                return replace(item, is_private=item.is_private or private)
        return item

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        retrying(self.connection, partial(self.api.update_media, media_id, fields))

    def delete_media(self, media_id: int) -> None:
        self._remove(partial(self.api.delete_media, media_id))

    def terms(self, taxonomy: Taxonomy) -> Iterator[SiteTerm]:
        return self._all(partial(self.api.list_terms, taxonomy))

    def create_term(self, term: NewTerm) -> int:
        def find() -> int | None:
            return next((each.id for each in self.terms(term.taxonomy) if each.slug == term.slug), None)

        return self._save(self.api.create_term, term, find)

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._remove(partial(self.api.delete_term, taxonomy, term_id))

    def all_comments(self, search: str = "") -> Iterator[SiteComment]:
        """REST searches the text and the e-mail address. XML-RPC cannot search."""
        return self._all(partial(self.api.list_comments, 0, search=search))

    def comments(self, post_id: int) -> dict[str, SiteComment]:
        """By e-mail address. Of two with one address, the complete one."""
        found = self._all(partial(self.api.list_comments, post_id))
        return {comment.email: comment for comment in sorted(found, key=lambda each: each.is_complete)}

    def ensure_comment(
        self, post_id: int, fields: CommentFields, parent_id: int, found: SiteComment | None
    ) -> int:
        """`found` is what the site already holds of it, which may be only XML-RPC's placeholder."""
        if found and found.is_complete:
            return found.id
        api = self.api_for_comments() if self.api_for_comments else self.api

        def find() -> SiteComment | None:
            return self.comments(post_id).get(fields.email)

        comment = found or self._save(lambda each: api.create_comment(post_id, each, parent_id), fields, find)
        if not comment.is_complete:
            self._complete_comment(api, comment, fields)
        return comment.id

    def _complete_comment(self, api: SiteApi, placeholder: SiteComment, fields: CommentFields) -> None:
        """A placeholder whose text is refused does not stay."""
        completed = replace(placeholder, is_complete=True)

        def complete(text: CommentFields) -> SiteComment:
            api.complete_comment(placeholder.id, text)
            return completed

        def find() -> SiteComment | None:  # XML-RPC calls an edit that changes nothing a failure
            return completed if self.comments(placeholder.post_id).get(fields.email) == completed else None

        try:
            self._save(complete, fields, find)
        except REFUSALS:
            self.delete_comment(placeholder.id)
            raise

    def delete_comment(self, comment_id: int) -> None:
        self._remove(partial(self.api.delete_comment, comment_id))

    def _save(self, send: Callable[[R], T], record: R, find: Callable[[], T | None] = lambda: None) -> T:
        """After a refusal, tries once more with the emoji escaped, which an old database cannot hold."""
        try:
            return retrying(self.connection, partial(send, record), find)
        except RejectedError:
            if (found := find()) is not None:  # a request that seemed lost may have got there first
                return found
            if (escaped := _with_emoji_escaped(record)) == record:
                raise
        return self._save(send, escaped, find)

    def _split(self, values: Collection[K]) -> Sequence[Collection[K]]:
        """Into parts that fit in an address of REST's. No values make one empty part."""
        if self.api.route is Route.XMLRPC:
            return [set(values)]
        parts: list[list[K]] = [[]]
        length = 0
        for value in sorted(set(values)):
            if length > _MOST_QUERY_CHARACTERS:
                parts.append([])
                length = 0
            parts[-1].append(value)
            length += len(quote(f"{value},"))
        return parts

    def _all(self, list_page: Callable[[int], Page[T]]) -> Iterator[T]:
        for page in count(1):
            records, more = retrying(self.connection, partial(list_page, page))
            yield from records
            if not more:
                return

    def _remove(self, action: Callable[[], None]) -> None:
        try:
            retrying(self.connection, action)
        except RejectedError as error:
            if error.status not in _ALREADY_GONE:
                raise


def _with_emoji_escaped(record: Any) -> Any:
    values = record if isinstance(record, dict) else vars(record)
    names = [name for name in values if name in TEXT_FIELDS or name.endswith("_html")]
    return type(record)(**values | {name: with_emoji_as_references(values[name]) for name in names})
