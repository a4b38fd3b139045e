"""What processors are handed from outside, since they may not reach for it themselves."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from processors.notes import Note


@dataclass(frozen=True)
class PageMetadata:
    """What a bookmarked page says of itself. Addresses are absolute, checked and encoded, or empty."""

    url: str
    title: str = ""
    description: str = ""
    image_url: str = ""
    favicon_url: str = ""
    fetched_at: str = ""
    status_code: int | None = None
    error: Note | None = None
    site_name: str = ""
    is_stand_in: bool = False
    """The error is that the site showed something else, such as its login page. The link may be sound."""

    @property
    def success(self) -> bool:
        return self.error is None


FetchMetadata = Callable[[str], PageMetadata]


@dataclass(frozen=True)
class GistFile:
    name: str
    language: str
    code: str
    """Empty for a file that GitHub does not show as lines of code."""


@dataclass(frozen=True)
class Gist:
    files: tuple[GistFile, ...] = ()
    error: Note | None = None


FetchGist = Callable[[str], Gist]
"""Takes a Gist's page address, perhaps with `?file=` for one of its files."""


Delimiters = tuple[str, str, bool]
"""The signs that open and close a formula, and whether it then stands on a line of its own."""


class TakeFile(Protocol):
    def __call__(self, address: str, *, embedded: bool) -> str | None:
        """Takes a file along with the post and returns its name, or None if it does not travel.

        `address` is as the post spells it: a path in the backup, a `data:` address or a web address.
        `embedded` is true for what is shown or played in the post, false for what is only linked.
        The callee notes a file that is missing or stays remote.
        """


@dataclass(frozen=True)
class FileAddress:
    """Where a file is served from, and its Media Library id if it has one."""

    url: str
    media_id: int | None = None


@dataclass(frozen=True, eq=False)  # hashed by identity, so that what is worked out from it can be cached
class AddressMap:
    """The old blog's addresses and where each leads on the new site."""

    blogs: tuple[str, ...]
    """`scheme://host[:port]` of each old address; relative links belong to the first. May be empty."""
    home: str
    posts: Mapping[int, str | None] = field(default_factory=dict)
    """An address by id (`?p=12`) is written whole, so that it can be searched and replaced."""
    titles: Mapping[int, str] = field(default_factory=dict)
    """Only to tell which post a text address means. They may be secret, and are never written."""
    entries: Mapping[str, int] = field(default_factory=dict)
    """The decoded text addresses (`/entry/<key>`) that the old blog confirmed."""
    categories: Mapping[tuple[str, ...], str] = field(default_factory=dict)
    tags: Mapping[str, str] = field(default_factory=dict)
    guestbook: str | None = None
    excluded: Collection[int] = ()
    """The posts that the user's rules leave out."""
