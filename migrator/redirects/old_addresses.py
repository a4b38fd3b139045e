"""The addresses under which Tistory served posts, categories and tags."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

import msgspec

from migrator.disk import whole_file
from migrator.model import GUESTBOOK_NUMBER, PlannedPost, Post, PostType, Taxonomy, TermKey
from migrator.sync.slugs import encoded

_BOOK_FILE = "old-addresses.json"
_SECTIONS = {Taxonomy.CATEGORY: "category", Taxonomy.TAG: "tag"}


@dataclass(frozen=True)
class OldList:
    path: str
    """Decoded, with the names that Tistory showed."""
    term: TermKey
    """What it is on WordPress, where a category may have another name."""
    slugs: tuple[str, ...]
    """Of the term's parent, if it has one, and of the term."""
    post: int
    """One of its posts, through which a category is found again once its slug has changed."""
    levels_above_post: int = 0

    @property
    def usual_new_path(self) -> str:
        """Under WordPress's ready-made permalink settings."""
        return "/".join(("", _SECTIONS[self.term.taxonomy], *self.slugs))

    def new_address(self, site: str) -> str:
        """The one spelling that works under every permalink setting."""
        field = "category_name" if self.term.taxonomy is Taxonomy.CATEGORY else "tag"
        return f"{site}/?{field}={encoded(self.slugs[-1])}"


def old_lists(posts: Iterable[tuple[Post, Post]], term_slugs: Mapping[TermKey, str]) -> list[OldList]:
    """`posts` are pairs of a post as the backup has it and as it is moved. Each path comes once."""
    found = (each for old, new in posts if new.type is PostType.POST for each in _lists_of(old, new))
    lists: dict[str, OldList] = {}
    # A category's own posts say where it went; its children's do only if it has none.
    for names, term, number, levels in sorted(found, key=lambda each: each[-1]):
        path = "/".join(("", _SECTIONS[term.taxonomy], *names))
        if path not in lists and term in term_slugs:
            slugs = tuple(term_slugs[key] for key in (term.parent, term) if key and key in term_slugs)
            lists[path] = OldList(path, term, slugs, number, levels)
    return list(lists.values())


def _lists_of(old: Post, new: Post) -> Iterator[tuple[tuple[str, ...], TermKey, int, int]]:
    category = TermKey(Taxonomy.CATEGORY, new.category)
    if old.category:
        yield old.category, category, new.number, 0
    if old.category[1:]:
        yield old.category[:-1], category.parent or category, new.number, 1
    for tag in old.tags:
        yield (tag,), TermKey(Taxonomy.TAG, (tag,)), new.number, 0


@dataclass(frozen=True)
class OldAddress:
    path: str
    """Decoded."""
    target: str
    """The new address, with nothing in it that a server's configuration would read as syntax."""
    has_comments: bool = False
    """The path was also served with `/comments` after it."""


def old_paths(planned: PlannedPost) -> list[str]:
    """Decoded. Each is also asked for with a query, such as `?category=`."""
    number, slug = planned.post.number, planned.answer.slug
    if number == GUESTBOOK_NUMBER:
        paths = ["/guestbook"]
    elif planned.post.type is PostType.PAGE:  # a backup does not tell notices from pages reliably
        paths = [f"/{number}", f"/notice/{number}", *([f"/pages/{slug}", f"/entry/{slug}"] if slug else [])]
    else:
        paths = [f"/{number}", *([f"/entry/{slug}"] if slug else [])]
    return [prefix + path for path in paths for prefix in ("", "/m")]


def old_addresses(posts: Sequence[tuple[PlannedPost, str]]) -> list[OldAddress]:
    """Each path once. One that is also its post's new address is left to WordPress, or it would loop."""
    targets: dict[str, str] = {}
    for planned, address in posts:
        for path in old_paths(planned):
            if path != f"/{planned.slug}":
                targets.setdefault(path, escaped(address))
    return [OldAddress(path, target, has_comments=True) for path, target in targets.items()]


def old_list_addresses(lists: Sequence[OldList], site: str) -> list[OldAddress]:
    """A path that is also a new one is left to WordPress, for the same reason."""
    taken = {old.usual_new_path.casefold() for old in lists}
    return [
        OldAddress(path, escaped(old.new_address(site)))
        for old in lists
        for path in (old.path, f"/m{old.path}")
        if path.casefold() not in taken
    ]


def escaped(address: str) -> str:
    return quote(address, safe="%/:?=&[]")


@dataclass(frozen=True)
class MovedPost:
    address: str
    """Without the site's own address, which may change."""
    old_paths: Sequence[str]
    is_public: bool


@dataclass(frozen=True)
class AddressBook:
    """What the last whole run moved, so that the site can be tried with neither the backup nor a login."""

    blogs: Sequence[str]
    posts: Sequence[MovedPost]
    format: int = 1

    def save(self, out: Path) -> None:
        with whole_file(out / _BOOK_FILE) as file:
            file.write(msgspec.json.encode(self))

    @classmethod
    def load(cls, out: Path) -> "AddressBook | None":
        try:
            return msgspec.json.decode((out / _BOOK_FILE).read_bytes(), type=cls)
        except (FileNotFoundError, NotADirectoryError, msgspec.DecodeError):
            return None
