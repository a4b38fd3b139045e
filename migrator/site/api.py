"""What REST and XML-RPC have in common. Each method is one attempt; `Site` retries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol, TypedDict, TypeVar
from urllib.parse import urljoin

from migrator.config.settings import Route
from migrator.model import Comment, MediaFile, PostType
from migrator.plan.terms import Taxonomy

T = TypeVar("T")
Page = tuple[list[T], bool]
"""Some records, and whether more follow."""

STATUSES = "publish,future,draft,pending,private,trash"
_WIDE_ENOUGH = 1600


@dataclass(frozen=True)
class Account:
    name: str
    capabilities: frozenset[str]
    home: str
    """The address by which WordPress calls itself."""
    has_current_blocks: bool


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


class PostFields(TypedDict, total=False):
    title: str
    content: str
    status: str
    slug: str
    date: datetime
    term_ids: Mapping[Taxonomy, Sequence[int]]
    cover_id: int


@dataclass(frozen=True)
class SiteMedia:
    id: int
    url: str
    parent_id: int

    @classmethod
    def at_best_address(cls, media_id: int, url: str, parent_id: int, details: object) -> "SiteMedia":
        """WordPress shrinks a picture's long side to 2560 px, which leaves a tall screenshot unreadable."""
        if isinstance(details, dict) and "-scaled" in url and int(details.get("width") or 0) < _WIDE_ENOUGH:
            url = urljoin(url, details.get("original_image") or url)
        return cls(media_id, url, parent_id)


@dataclass(frozen=True)
class SiteTerm:
    id: int
    taxonomy: Taxonomy
    name: str
    slug: str
    parent_id: int


@dataclass(frozen=True)
class SiteComment:
    id: int
    email: str
    is_complete: bool = True


class SiteApi(Protocol):
    route: Route

    def account(self) -> Account: ...

    def list_posts(self, post_type: PostType, page: int, search: str | None) -> Page[SitePost]: ...

    def list_public_slugs(self, post_type: PostType, page: int) -> Page[str]:
        """For a user who may not read other people's posts."""

    def get_post(self, post_type: PostType, post_id: int) -> SitePost: ...

    def create_post(self, post_type: PostType, number: int, fields: PostFields) -> SitePost: ...

    def update_post(self, post_type: PostType, post_id: int, fields: PostFields) -> SitePost: ...

    def trash_post(self, post_type: PostType, post_id: int) -> None: ...

    def delete_post(self, post_type: PostType, post_id: int) -> None: ...

    def list_media(self, page: int) -> Page[SiteMedia]: ...

    def search_media(self, word: str) -> list[SiteMedia]: ...

    def upload(self, file: MediaFile, parent_id: int) -> SiteMedia: ...

    def attach(self, media_id: int, parent_id: int) -> None: ...

    def delete_media(self, media_id: int) -> None: ...

    def list_terms(self, taxonomy: Taxonomy, page: int) -> Page[SiteTerm]: ...

    def create_term(self, taxonomy: Taxonomy, name: str, slug: str, parent_id: int) -> int: ...

    def delete_term(self, taxonomy: Taxonomy, term_id: int) -> None: ...

    def list_comments(self, post_id: int, page: int) -> Page[SiteComment]: ...

    def create_comment(self, post_id: int, comment: Comment, parent_id: int) -> SiteComment: ...

    def complete_comment(self, comment_id: int, comment: Comment) -> None:
        """Gives a comment its author, date and text, where creating it could not."""
