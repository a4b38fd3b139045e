"""The spellings under which Tistory served a post."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from migrator.model import GUESTBOOK_NUMBER, PlannedPost, PostType
from migrator.redirects.old_lists import OldList


@dataclass(frozen=True)
class OldAddress:
    path: str
    """Decoded."""
    target: str
    """The new address, with nothing in it that a server's configuration would read as syntax."""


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
    return [OldAddress(path, target) for path, target in targets.items()]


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
