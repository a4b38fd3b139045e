"""Posts, files, terms and comments, as a site holds them and as they are sent to it."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple, TypedDict
from urllib.parse import quote, urljoin

from migrator.files.naming import hash_of
from migrator.model import Comment, PostType, Taxonomy
from migrator.text import as_html

_WIDE_ENOUGH = 1600
_PLACEHOLDER = re.compile(r"\d+@tistory\.invalid")
_LINK_TO_A_TERM = re.compile(
    r'<!--\s+wp:navigation-(?:link|submenu)\s(?=[^>]*"(?:kind":"taxonomy|type":"(?:category|tag))")[^>]*"id":"?(\d+)'
)
_UNDATED = datetime(1970, 1, 1, tzinfo=UTC)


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
    modified: datetime = _UNDATED
    excerpt: str = ""
    """Like the content, it is left out of a light list. REST also leaves it out of the reply to a write."""
    is_dated_in_utc: bool = False
    has_password: bool = False

    @property
    def all_term_ids(self) -> set[int]:
        return {term_id for ids in self.term_ids.values() for term_id in ids}


def gmt_date(text: str) -> datetime:
    """A draft may have no date, which each API spells in its own impossible way."""
    try:
        return datetime.fromisoformat(text.replace(":", "")).replace(tzinfo=UTC)
    except ValueError:
        return _UNDATED


def stored_slug(slug: str) -> str:
    return quote(slug, safe="").lower()


@dataclass(frozen=True)
class PostQuery:
    """Posts that meet every condition. An empty one is no condition, so `ids=()` asks for all posts."""

    search: str = ""
    ids: Collection[int] = ()
    slugs: Collection[str] = ()
    between: tuple[datetime, datetime] | None = None
    with_content: bool = True

    def admits(self, post_id: int, slug: str, date: datetime) -> bool:
        """Only WordPress can judge `search`."""
        return (
            (not self.ids or post_id in self.ids)
            and (not self.slugs or slug in self.slugs)
            and (not self.between or self.between[0] <= date <= self.between[1])
        )


class OtherContent(NamedTuple):
    """A menu, pattern, template, widget, logo or a plugin's kind of post, which may use what is ours."""

    content: str
    media_id: int
    term_ids: frozenset[int] = frozenset()

    def with_linked_terms(self) -> "OtherContent":
        """A block theme's menu has the ids of terms in its markup, where they would pass for files'."""
        term_ids = self.term_ids.union(map(int, _LINK_TO_A_TERM.findall(self.content)))
        return self._replace(content=_LINK_TO_A_TERM.sub("", self.content), term_ids=term_ids)


TYPES_READ_ELSEWHERE = ("post", "page", "attachment", "revision", "nav_menu_item")
TEXT_FIELDS = ("title", "content", "excerpt")


class PostFields(TypedDict, total=False):
    title: str
    content: str
    excerpt: str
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


@dataclass(frozen=True)
class MediaQuery:
    """An empty condition is no condition."""

    parent_ids: Collection[int] = ()
    hashes: Collection[str] = ()

    def admits(self, item: SiteMedia) -> bool:
        return (
            item.hash is not None
            and (not self.parent_ids or item.parent_id in self.parent_ids)
            and (not self.hashes or item.hash in self.hashes)
        )


class MediaFields(TypedDict, total=False):
    parent_id: int
    title: str
    description: str
    status: str
    """`private`, or `inherit` for that of its post."""


@dataclass(frozen=True)
class SiteTerm:
    id: int
    taxonomy: Taxonomy
    name: str
    slug: str
    parent_id: int
    description: str = ""
    count: int = 0
    """Of its published posts."""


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
    is_discarded: bool = False
    """Spam, trash or a pingback."""

    @classmethod
    def of(
        cls, comment_id: int, post_id: int, email: str, text: str, status: object, kind: str
    ) -> "SiteComment":
        """XML-RPC signs a new comment as the user, so until it is completed its text is its identity."""
        is_complete = not _PLACEHOLDER.fullmatch(text)
        is_discarded = status in ("spam", "trash") or kind in ("pingback", "trackback")
        return cls(comment_id, post_id, email if is_complete else text, is_complete, is_discarded)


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
