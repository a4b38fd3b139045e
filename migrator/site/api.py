"""What REST and XML-RPC have in common.

Each method is one attempt; `Site` retries. It returns what the site confirmed, or raises `SiteError`.
"""

from collections.abc import Sequence
from typing import Protocol, TypeVar

from migrator.config.settings import Route
from migrator.model import MediaFile, PostType
from migrator.plan.terms import Taxonomy
from migrator.site.account import Account
from migrator.site.resources import (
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

T = TypeVar("T")
Page = tuple[list[T], bool]
"""Some records, and whether more follow."""

BATCH = 25
STATUSES = "publish,future,draft,pending,private,trash"


class SiteApi(Protocol):
    route: Route

    def account(self) -> Account: ...

    def list_posts(self, post_type: PostType, page: int, search: str | None) -> Page[SitePost]: ...

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        """For a user who may not read other people's posts."""

    def list_other_content(self) -> list[OtherContent]:
        """As much of it as this route tells this user."""

    def get_post(self, post_type: PostType, post_id: int) -> SitePost: ...

    def create_post(self, post: NewPost) -> SitePost: ...

    def create_posts(self, posts: Sequence[NewPost]) -> list[SitePost | None]:
        """Up to `BATCH` in one request. None for each that was not made, as by a route with no batches."""

    def rehearse_post(self, fields: PostFields) -> None:
        """Sends a post all the way to WordPress, in a request that WordPress is sure to turn down."""

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost: ...

    def trash_post(self, post_type: PostType, post_id: int) -> None: ...

    def delete_post(self, post_type: PostType, post_id: int) -> None: ...

    def list_media(self, page: int) -> Page[SiteMedia]: ...

    def search_media(self, stem: str) -> list[SiteMedia]:
        """By the name under which a file was uploaded, without its extension."""

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia: ...

    def rehearse_upload(self, file: MediaFile) -> None: ...

    def update_media(self, media_id: int, fields: MediaFields) -> None: ...

    def delete_media(self, media_id: int) -> None: ...

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]: ...

    def create_term(self, term: NewTerm) -> int: ...

    def create_terms(self, terms: Sequence[NewTerm]) -> list[int | None]: ...

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None: ...

    def list_comments(self, post_id: int, page: int) -> Page[SiteComment]:
        """Of the whole site if `post_id` is 0."""

    def create_comment(self, post_id: int, fields: CommentFields, parent_id: int) -> SiteComment: ...

    def complete_comment(self, comment_id: int, fields: CommentFields) -> None:
        """Gives a comment its author, date and text, where creating it could not."""

    def delete_comment(self, comment_id: int) -> None:
        """For good."""
