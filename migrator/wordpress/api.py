"""What REST and XML-RPC have in common.

Each method is one attempt; `Site` retries. It returns what the site confirmed, or raises `SiteError`.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from migrator.config.settings import Route
from migrator.model import MediaFile, PostType, Taxonomy
from migrator.wordpress.resources import (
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

OF_AN_EDITOR = frozenset(
    ("edit_posts", "edit_others_posts", "publish_posts", "upload_files", "edit_pages", "publish_pages")
) | {"manage_categories", "moderate_comments", "unfiltered_html"}
"""The capabilities that matter here, for where a site tells no more than the user's rank."""
OF_AN_ADMINISTRATOR = OF_AN_EDITOR | {"manage_options", "edit_theme_options", "activate_plugins"}


@dataclass(frozen=True)
class Account:
    name: str
    capabilities: frozenset[str]
    home: str
    """The address by which WordPress calls itself."""
    has_current_blocks: bool
    wordpress_address: str = ""
    """Where WordPress says that its own files are, which may be a folder of `home`."""
    utc_offset: float | None = None
    """In hours."""
    time_zone_name: str = ""
    has_math_block: bool = True
    namespaces: Sequence[str] = ()
    """Those of the REST API, which tell of the active plugins."""

    @property
    def has_time_zone(self) -> bool:
        """A new site has neither a zone's name nor an offset."""
        return bool(self.time_zone_name) or self.utc_offset != 0

    @property
    def time_zone(self) -> str | None:
        return None if self.utc_offset is None else f"UTC{self.utc_offset:+g}"


def hours_of(offset: object) -> float | None:
    """The option is a number, a number as text, or empty."""
    return float(str(offset)) if re.fullmatch(r"[-+]?\d+(\.\d+)?", str(offset)) else None


T = TypeVar("T")
Page = tuple[list[T], bool]
"""Some records, and whether more follow."""

SEOUL_HOURS = 9
BATCH = 25
FEW = 20
"""So many records are asked for one by one, where the other way is to list them all."""
STATUSES = "publish,future,draft,pending,private,trash"


class SiteApi(Protocol):
    route: Route

    def account(self) -> Account: ...

    def set_time_zone(self, *, is_seoul: bool) -> None:
        """Seoul's, or none."""

    def list_posts(self, post_type: PostType, page: int, query: PostQuery) -> Page[SitePost]:
        """Like every list, it may hold more than was asked for."""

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

    def list_media(self, page: int, query: MediaQuery) -> Page[SiteMedia]: ...

    def search_media(self, stem: str) -> list[SiteMedia]:
        """By the name under which a file was uploaded, without its extension."""

    def upload(self, file: MediaFile, parent_id: int, *, private: bool = False) -> SiteMedia:
        """XML-RPC cannot make it private yet."""

    def rehearse_upload(self, file: MediaFile) -> None: ...

    def update_media(self, media_id: int, fields: MediaFields) -> None: ...

    def delete_media(self, media_id: int) -> None: ...

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]: ...

    def create_term(self, term: NewTerm) -> int: ...

    def create_terms(self, terms: Sequence[NewTerm]) -> list[int | None]: ...

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None: ...

    def list_comments(self, post_id: int, page: int, search: str = "") -> Page[SiteComment]:
        """Of the whole site if `post_id` is 0."""

    def create_comment(self, post_id: int, fields: CommentFields, parent_id: int) -> SiteComment: ...

    def complete_comment(self, comment_id: int, fields: CommentFields) -> None:
        """Gives a comment its author, date and text, where creating it could not."""

    def delete_comment(self, comment_id: int) -> None:
        """For good."""
