"""A WordPress site by either route: whole lists, retries, and creation that happens once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TypeVar

from migrator.files.naming import hash_of
from migrator.identity import UNFINISHED, Marker
from migrator.model import Comment, MediaFile, PostType
from migrator.plan.terms import Taxonomy
from migrator.site.api import Account, Page, PostFields, SiteApi, SiteComment, SiteMedia, SitePost, SiteTerm
from migrator.site.connection import Connection
from migrator.site.errors import RejectedError, SiteError
from migrator.site.retry import retrying

T = TypeVar("T")

_ALREADY_GONE = (404, 410)


@dataclass(frozen=True)
class Site:
    connection: Connection
    api: SiteApi
    account: Account

    @property
    def url(self) -> str:
        return self.connection.url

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

        return retrying(self.connection, partial(self.api.create_post, post_type, marker.post, fields), find)

    def update(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        return retrying(self.connection, partial(self.api.update_post, post_type, post_id, fields))

    def trash(self, post_type: PostType, post_id: int) -> None:
        self._remove(partial(self.api.trash_post, post_type, post_id))

    def delete(self, post_type: PostType, post_id: int) -> None:
        self._remove(partial(self.api.delete_post, post_type, post_id))

    def media(self) -> list[SiteMedia]:
        """The files that a migration uploaded, oldest first."""
        found = {item.id: item for item in self._all(self.api.list_media) if hash_of(item.url)}
        return [found[media_id] for media_id in sorted(found)]

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia:
        def find() -> SiteMedia | None:
            found = retrying(self.connection, partial(self.api.search_media, file.name.rpartition(".")[0]))
            return next((item for item in found if hash_of(item.url) == hash_of(file.name)), None)

        return retrying(self.connection, partial(self.api.upload, file, parent_id), find)

    def attach(self, media_id: int, parent_id: int) -> None:
        retrying(self.connection, partial(self.api.attach, media_id, parent_id))

    def delete_media(self, media_id: int) -> None:
        self._remove(partial(self.api.delete_media, media_id))

    def terms(self, taxonomy: Taxonomy) -> Iterator[SiteTerm]:
        return self._all(partial(self.api.list_terms, taxonomy))

    def create_term(self, taxonomy: Taxonomy, name: str, slug: str, parent_id: int) -> int:
        def find() -> int | None:
            return next((term.id for term in self.terms(taxonomy) if term.slug == slug), None)

        try:
            return retrying(
                self.connection, partial(self.api.create_term, taxonomy, name, slug, parent_id), find
            )
        except RejectedError:
            if (found := find()) is None:  # else a request that seemed lost got there first
                raise
            return found

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._remove(partial(self.api.delete_term, taxonomy, term_id))

    def comments(self, post_id: int) -> dict[str, SiteComment]:
        return {comment.email: comment for comment in self._all(partial(self.api.list_comments, post_id))}

    def ensure_comment(
        self, post_id: int, comment: Comment, parent_id: int, found: SiteComment | None
    ) -> int:
        create = partial(self.api.create_comment, post_id, comment, parent_id)
        made = found or retrying(self.connection, create, lambda: self.comments(post_id).get(comment.email))
        if not made.is_complete:
            retrying(self.connection, partial(self.api.complete_comment, made.id, comment))
        return made.id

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
