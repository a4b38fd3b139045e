"""A WordPress site by either route: whole lists, retries, and creation that happens once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import count
from typing import TypeVar

from migrator.config.settings import Route
from migrator.files.naming import hash_of
from migrator.model import MediaFile, PostType, Taxonomy
from migrator.sync.marker import UNFINISHED, Marker
from migrator.text import as_html
from migrator.wordpress.api import Account, Page, SiteApi
from migrator.wordpress.connection import Connection
from migrator.wordpress.discovery import Permalinks, on_site
from migrator.wordpress.errors import REFUSALS, BlockedError, RejectedError, SiteError, TransientError
from migrator.wordpress.findings import Finding
from migrator.wordpress.resources import (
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
from migrator.wordpress.retry import post_spellings, retrying, saving, term_spellings

T = TypeVar("T")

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

    def other_content(self) -> list[OtherContent]:
        return retrying(self.connection, self.api.list_other_content)

    def post(self, post_type: PostType, post_id: int) -> SitePost:
        return retrying(self.connection, partial(self.api.get_post, post_type, post_id))

    def find_unfinished(self, markers: Sequence[Marker]) -> dict[int, SitePost]:
        """The empty drafts that carry these markers, by the post's number. Of two, the older."""
        drafts = [
            (Marker.read(post.content), post) for post in self.posts(UNFINISHED) if post.status != "trash"
        ]
        return {marker.post: post for marker, post in reversed(drafts) if marker and marker in markers}

    def create_unfinished(self, marker: Marker, draft: NewPost) -> SitePost:
        def create(fields: PostFields) -> SitePost:
            return self.api.create_post(draft._replace(fields=fields))

        def find() -> SitePost | None:
            return self.find_unfinished([marker]).get(marker.post)

        return saving(self.connection, create, post_spellings(draft.fields), find)

    def update(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost:
        return saving(
            self.connection, partial(self.api.update_post, post_type, post_id), post_spellings(fields)
        )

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
        self._label(item, file)
        return replace(item, hash=hash_of(file.name))

    def _label(self, item: SiteMedia, file: MediaFile) -> None:
        """Where a title or a plugin replaces the name with its hash, the description keeps that name."""
        lacks_title = file.title and self.api.route is Route.XMLRPC  # whose uploads cannot carry one
        fields: MediaFields = {"title": as_html(file.title)} if lacks_title else {}
        if lacks_title or not hash_of(item.url):
            with suppress(TransientError, *REFUSALS):  # the file is there, and must not be uploaded again
                self.update_media(item.id, {**fields, "description": file.name})

    def update_media(self, media_id: int, fields: MediaFields) -> None:
        retrying(self.connection, partial(self.api.update_media, media_id, fields))

    def delete_media(self, media_id: int) -> None:
        self._remove(partial(self.api.delete_media, media_id))

    def terms(self, taxonomy: Taxonomy) -> Iterator[SiteTerm]:
        return self._all(partial(self.api.list_terms, taxonomy))

    def create_term(self, term: NewTerm) -> int:
        def find() -> int | None:
            return next((each.id for each in self.terms(term.taxonomy) if each.slug == term.slug), None)

        return saving(self.connection, self.api.create_term, term_spellings(term), find)

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None:
        self._remove(partial(self.api.delete_term, taxonomy, term_id))

    def all_comments(self) -> Iterator[SiteComment]:
        return self._all(partial(self.api.list_comments, 0))

    def comments(self, post_id: int) -> dict[str, SiteComment]:
        """By e-mail address. Of two with one address, the complete one."""
        found = self._all(partial(self.api.list_comments, post_id))
        return {comment.email: comment for comment in sorted(found, key=lambda each: each.is_complete)}

    def delete_comment(self, comment_id: int) -> None:
        self._remove(partial(self.api.delete_comment, comment_id))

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
