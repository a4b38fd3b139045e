"""What REST and XML-RPC have in common.

Each method is one attempt; `Site` retries. It returns what the site confirmed, or raises `SiteError`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, Protocol, TypedDict, TypeVar
from urllib.parse import urljoin

from migrator.config.settings import Route
from migrator.files.naming import hash_of
from migrator.model import Comment, MediaFile, PostType
from migrator.plan.terms import Taxonomy
from migrator.text import as_html

T = TypeVar("T")
Page = tuple[list[T], bool]
"""Some records, and whether more follow."""

BATCH = 25
STATUSES = "publish,future,draft,pending,private,trash"
_WIDE_ENOUGH = 1600
_PLACEHOLDER = re.compile(r"\d+@tistory\.invalid")
OF_AN_EDITOR = frozenset(
    ("edit_posts", "edit_others_posts", "publish_posts", "upload_files", "edit_pages", "publish_pages")
) | {"manage_categories", "moderate_comments", "unfiltered_html"}
"""The capabilities that matter here, for where a site tells no more than the user's rank."""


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

    @property
    def time_zone(self) -> str | None:
        return None if self.utc_offset is None else f"UTC{self.utc_offset:+g}"


def hours_of(offset: object) -> float | None:
    """The option is a number, a number as text, or empty."""
    return float(str(offset)) if re.fullmatch(r"[-+]?\d+(\.\d+)?", str(offset)) else None


@dataclass(frozen=True)
class SitePost:
    """A scheduled post counts as published. The slug is decoded."""

    id: int
    type: PostType
    status: str
    slug: str
    date: datetime
    title_html: str
    content: str
    link: str
    term_ids: Mapping[Taxonomy, Sequence[int]]
    cover_id: int

    @property
    def all_term_ids(self) -> set[int]:
        return {term_id for ids in self.term_ids.values() for term_id in ids}


def gmt_date(text: str) -> datetime:
    """A draft may have no date, which each API spells in its own impossible way."""
    try:
        return datetime.fromisoformat(text.replace(":", "")).replace(tzinfo=UTC)
    except ValueError:
        return datetime(1970, 1, 1, tzinfo=UTC)


class PostFields(TypedDict, total=False):
    title: str
    content: str
    status: str
    slug: str
    date: datetime
    term_ids: Mapping[Taxonomy, Sequence[int]]
    cover_id: int


class NewPost(NamedTuple):
    type: PostType
    number: int
    fields: PostFields


@dataclass(frozen=True)
class SiteMedia:
    id: int
    url: str
    parent_id: int
    hash: str | None
    """Of the file that a migration uploaded. None for anybody else's."""
    is_private: bool = False

    @classmethod
    def of(
        cls, media_id: int, url: str, parent_id: int, details: object, names: Sequence[str], is_private: bool
    ) -> "SiteMedia":
        """`names` are its other fields that may hold the hash, if a plugin has renamed the file."""
        found = next(filter(None, map(hash_of, (url, *names))), None)
        return cls(media_id, _best_address(url, details), parent_id, found, is_private)


def _best_address(url: str, details: object) -> str:
    """WordPress shrinks a picture's long side to 2560 px, which leaves a tall screenshot unreadable."""
    match details:
        case {"width": int(width), "original_image": str(name)} if "-scaled" in url and width < _WIDE_ENOUGH:
            return urljoin(url, name)
    return url


class MediaFields(TypedDict, total=False):
    parent_id: int
    title: str
    description: str
    status: str


@dataclass(frozen=True)
class SiteTerm:
    id: int
    taxonomy: Taxonomy
    name: str
    slug: str
    parent_id: int


@dataclass(frozen=True)
class NewTerm:
    taxonomy: Taxonomy
    name_html: str
    slug: str
    parent_id: int


@dataclass(frozen=True)
class SiteComment:
    id: int
    post_id: int
    email: str
    is_complete: bool = True

    @classmethod
    def of(cls, comment_id: int, post_id: int, email: str, text: str) -> "SiteComment":
        """XML-RPC signs a new comment as the user, so until it is completed its text is its identity."""
        if _PLACEHOLDER.fullmatch(text):
            return cls(comment_id, post_id, text, is_complete=False)
        return cls(comment_id, post_id, email)


@dataclass(frozen=True)
class CommentFields:
    author_html: str
    email: str
    homepage: str
    date: datetime
    content_html: str

    @classmethod
    def of(cls, comment: Comment) -> "CommentFields":
        return cls(
            as_html(comment.author), comment.email, comment.homepage, comment.date, as_html(comment.text)
        )


class SiteApi(Protocol):
    route: Route

    def account(self) -> Account: ...

    def list_posts(self, post_type: PostType, page: int, search: str | None) -> Page[SitePost]: ...

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        """For a user who may not read other people's posts."""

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
