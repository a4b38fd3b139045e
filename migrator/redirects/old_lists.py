"""The addresses under which Tistory listed a category's or a tag's posts."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from migrator.model import Post, PostType
from migrator.plan.slugs import encoded
from migrator.plan.terms import Taxonomy, TermKey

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
