"""The values that pass between reading, planning and delivering."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from enum import StrEnum
from typing import IO, NamedTuple

from migrator.text import digest
from processors.notes import Note

KOREAN_TIME = timezone(timedelta(hours=9))  # no daylight saving since 1988
MAX_FILE_BYTES = 1024**3
GUESTBOOK_NUMBER = 0  # Tistory numbers its posts from 1


class PostType(StrEnum):
    POST = "post"
    PAGE = "page"


class Status(StrEnum):
    DRAFT = "draft"
    PENDING = "pending"
    PRIVATE = "private"
    PUBLISH = "publish"


class Outcome(StrEnum):
    PLANNED = "planned"
    WRITTEN = "written"
    CREATED = "created"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    SKIPPED = "skipped"
    FAILED = "failed"


class Visibility(StrEnum):
    PUBLIC = "public"
    PRIVATE = "private"
    PROTECTED = "protected"
    UNKNOWN = "unknown"

    @property
    def is_hidden(self) -> bool:
        return self in (Visibility.PRIVATE, Visibility.PROTECTED)


@dataclass(frozen=True, slots=True)
class Post:
    """A post as the backup lists it. Its body and files are read on demand."""

    number: int
    title: str
    date: datetime
    type: PostType = PostType.POST
    category: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    digest: str = ""
    """Of the title, body and files in the backup. No setting, rule or conversion changes it."""


class Taxonomy(StrEnum):
    CATEGORY = "category"
    TAG = "post_tag"


class TermKey(NamedTuple):
    taxonomy: Taxonomy
    path: tuple[str, ...]
    """The names from the top category down; a tag has one."""

    @property
    def name(self) -> str:
        return self.path[-1]

    @property
    def label(self) -> str:
        """How a marker names it: short, and with no character that WordPress or a firewall would mind."""
        return digest(self.taxonomy, *self.path)[:8]

    @property
    def parent(self) -> "TermKey | None":
        return TermKey(self.taxonomy, self.path[:-1]) if len(self.path) > 1 else None

    def with_parents(self) -> "list[TermKey]":
        return [TermKey(self.taxonomy, self.path[: depth + 1]) for depth in range(len(self.path))]


def assigned_to(post: Post) -> list[TermKey]:
    if post.type is PostType.PAGE:
        return []
    category = [TermKey(Taxonomy.CATEGORY, post.category)] if post.category else []
    return category + [TermKey(Taxonomy.TAG, (tag,)) for tag in post.tags]


def needed_by(post: Post) -> list[TermKey]:
    """With the categories above its own, which come first."""
    return [each for key in assigned_to(post) for each in key.with_parents()]


@dataclass(frozen=True, slots=True)
class Answer:
    """What the old blog showed an anonymous visitor of one post."""

    visibility: Visibility = Visibility.UNKNOWN
    slug: str | None = None
    """The text address, decoded and as Tistory spells it."""
    notes: tuple[Note, ...] = ()
    was_readable: bool = False
    """A visitor could read this very source, however long ago."""


@dataclass(frozen=True, slots=True)
class Comment:
    """`author` and `text` are plain text; `homepage` is a checked web address, or empty."""

    id: int
    parent_id: int | None
    author: str
    homepage: str
    date: datetime
    text: str

    @property
    def email(self) -> str:
        """Tistory shows none and REST demands one, so this undeliverable one is the comment's identity."""
        return f"{self.id}@tistory.invalid"


@dataclass(frozen=True, slots=True)
class PlannedPost:
    """A post with the slug and status that it gets. The slug is not percent-encoded."""

    post: Post
    slug: str
    status: Status
    answer: Answer = Answer()
    notes: tuple[Note, ...] = ()
    is_vouched_for: bool = False
    """With `--status publish` the user takes the place of the old blog's proof."""
    tag_line: tuple[str, ...] = ()
    """The tags that no visitor may know of. They have left `post.tags`, and are the post's last line."""
    details: str = ""
    """A digest of its date, its category and all its tags."""


@dataclass(frozen=True, slots=True)
class SourceFile:
    """Bytes that can be read more than once, under the name that the author knew them by."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]
    crc32: int | None = None
    """Where it is known without reading, as in a zip."""
    modified: float = 0.0
    """When a backup's file was written, in seconds since 1970."""


@dataclass(frozen=True, slots=True)
class MediaFile:
    """A file that travels. Its name is ASCII and holds a hash of its content."""

    name: str
    media_type: str
    source: SourceFile
    title: str = ""
    """For the Media Library, as plain text. Empty where `name` has to do."""
    fallback: Callable[[], "MediaFile"] | None = None
    """For a site that refuses WebP: makes the picture in another format, under the same hash."""

    @property
    def is_picture(self) -> bool:
        return self.media_type.startswith("image/")


@dataclass(frozen=True)
class Login:
    user: str
    password: str = field(repr=False)

    @property
    def token(self) -> str:
        return b64encode(f"{self.user}:{self.password}".encode("utf-8", "replace")).decode()
