"""A WordPress site by either route: whole lists, retries, and creation that happens once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import TypeVar

from migrator.files.naming import hash_of
from migrator.identity import UNFINISHED, Marker
from migrator.model import Comment, MediaFile, PostType
from migrator.plan.terms import Taxonomy
from migrator.site.api import (
    Account,
    CommentFields,
    MediaFields,
    NewPost,
    NewTerm,
    Page,
    PostFields,
    SiteApi,
    SiteComment,
    SiteMedia,
    SitePost,
    SiteTerm,
)
from migrator.site.connection import Connection
from migrator.site.discovery import Permalinks
from migrator.site.errors import REFUSALS, BlockedError, RejectedError, SiteError
from migrator.site.findings import Finding
from migrator.site.front_page import on_site
from migrator.site.retry import retrying
from migrator.text import as_html

T = TypeVar("T")
F = TypeVar("F", NewTerm, CommentFields)

_TOO_LARGE = 413
_ALREADY_GONE = (404, 410)


@dataclass(frozen=True)
class Site:
    connection: Connection
    api: SiteApi
    account: Account
    permalinks: Permalinks | None = None
    why_not_rest: Finding | None = None
    """Where XML-RPC was only the second choice."""

    @property
    def url(self) -> str:
        return self.connection.url

    @property
    def wordpress_url(self) -> str:
        """The folder of `wp-admin` and `wp-content`, which may lie below the site's address."""
        return on_site(self.account.wordpress_address, self.account.home, self.url) or self.url

    def may(self, capability: str) -> bool:
        return capability in self.account.capabilities

    def is_up(self) -> bool:
        try:
            retrying(self.connection, self.api.account, retries=2)
        except SiteError:
            return False
        return True

    def posts(self, search: str | None = None) -> Iterator[SitePost]:
        """Those that the user may edit, with the trashed ones."""
        for post_type in PostType:
            if post_type is PostType.POST or self.may("edit_pages"):
                yield from self._all(partial(self.api.list_posts, post_type, search=search))

    def slugs_of_others(self) -> Iterator[str]:
        for post_type in () if self.may("edit_others_posts") else PostType:
            yield from self._all(partial(self.api.list_public_slugs, post_type))

    def post(self, post_type: PostType, post_id: int) -> SitePost:
        return retrying(self.connection, partial(self.api.get_post, post_type, post_id))

    def create_unfinished(self, post_type: PostType, marker: Marker, fields: PostFields) -> SitePost:
        def find() -> SitePost | None:
            same = (post for post in self.posts(UNFINISHED) if Marker.read(post.content) == marker)
            return next((post for post in same if post.status != "trash"), None)

        return retrying(
            self.connection, partial(self.api.create_post, NewPost(post_type, marker.post, fields)), find
        )

    def update(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        return retrying(self.connection, partial(self.api.update_post, post_type, post_id, fields))

    def trash(self, post_type: PostType, post_id: int) -> None:
        self._remove(partial(self.api.trash_post, post_type, post_id))

    def delete(self, post_type: PostType, post_id: int) -> None:
        self._remove(partial(self.api.delete_post, post_type, post_id))

    def media(self) -> list[SiteMedia]:
        """The files that a migration uploaded, oldest first."""
        found = {item.id: item for item in self._all(self.api.list_media) if item.hash}
        return [found[media_id] for media_id in sorted(found)]

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia:
        def find() -> SiteMedia | None:
            found = retrying(self.connection, partial(self.api.search_media, file.name.rpartition(".")[0]))
            return next((item for item in found if item.hash == hash_of(file.name)), None)

        try:
            item = retrying(self.connection, partial(self.api.upload, file, parent_id), find)
        except BlockedError as error:
            if not file.title or error.status == _TOO_LARGE:
                raise
            return self.upload(replace(file, title=""), parent_id)  # a firewall may mind only the title
        if not hash_of(item.url):  # a plugin has renamed it
            self.update_media(item.id, {"description": file.name})
        return replace(item, hash=hash_of(file.name))

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        retrying(self.connection, partial(self.api.update_media, media_id, fields))

    def delete_media(self, media_id: int) -> None:
        self._remove(partial(self.api.delete_media, media_id))

    def terms(self, taxonomy: Taxonomy) -> Iterator[SiteTerm]:
        return self._all(partial(self.api.list_terms, taxonomy))

    def create_term(self, taxonomy: Taxonomy, name: str, slug: str, parent_id: int) -> int:
        def find() -> int | None:
            return next((term.id for term in self.terms(taxonomy) if term.slug == slug), None)

        return self._save(self.api.create_term, NewTerm(taxonomy, as_html(name), slug, parent_id), find)

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._remove(partial(self.api.delete_term, taxonomy, term_id))

    def all_comments(self) -> Iterator[SiteComment]:
        return self._all(partial(self.api.list_comments, 0))

    def comments(self, post_id: int) -> dict[str, SiteComment]:
        """By e-mail address. Of two with one address, the complete one."""
        found = self._all(partial(self.api.list_comments, post_id))
        return {comment.email: comment for comment in sorted(found, key=lambda each: each.is_complete)}

    def ensure_comment(
        self, post_id: int, comment: Comment, parent_id: int, found: SiteComment | None
    ) -> int:
        def find() -> SiteComment | None:
            return self.comments(post_id).get(comment.email)

        fields = CommentFields.of(comment)
        made = found or self._save(
            lambda each: self.api.create_comment(post_id, each, parent_id), fields, find
        )
        if not made.is_complete:
            self._complete(made, fields)
        return made.id

    def _complete(self, placeholder: SiteComment, fields: CommentFields) -> None:
        def complete(spelled: CommentFields) -> bool:
            self.api.complete_comment(placeholder.id, spelled)
            return True

        def find() -> bool | None:
            """XML-RPC calls an edit that changes nothing a failure."""
            now = self.comments(placeholder.post_id).get(placeholder.email)
            return (now == replace(placeholder, is_complete=True)) or None

        try:
            self._save(complete, fields, find)
        except REFUSALS:
            self.delete_comment(placeholder.id)
            raise

    def delete_comment(self, comment_id: int) -> None:
        self._remove(partial(self.api.delete_comment, comment_id))

    def _save(self, send: Callable[[F], T], fields: F, find: Callable[[], T | None]) -> T:
        """WordPress also says no when a lost request got there first, or when it cannot store emoji."""
        try:
            return retrying(self.connection, partial(send, fields), find)
        except RejectedError:
            if (found := find()) is not None:
                return found
            if (respelled := fields.with_emoji_as_references()) == fields:
                raise
        return self._save(send, respelled, find)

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
