"""Categories and tags, each with a slug of its own, since WordPress merges terms that share one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from migrator.identity import digest
from migrator.model import Post, PostType
from migrator.plan.slugs import Slugs, from_title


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


@dataclass(frozen=True)
class Term:
    key: TermKey
    slug: str


def assigned_to(post: Post) -> list[TermKey]:
    if post.type is PostType.PAGE:
        return []
    category = [TermKey(Taxonomy.CATEGORY, post.category)] if post.category else []
    return category + [TermKey(Taxonomy.TAG, (tag,)) for tag in post.tags]


def needed_by(post: Post) -> list[TermKey]:
    """With the categories above its own, which come first."""
    keys = assigned_to(post)
    return [TermKey(key.taxonomy, key.path[: depth + 1]) for key in keys for depth in range(len(key.path))]


def plan_terms(posts: Iterable[Post], on_site: Iterable[Term]) -> Mapping[TermKey, str]:
    """A term that the site has under the same name and parent is used as it is."""
    on_site = list(on_site)
    known = {term.key: term.slug for term in reversed(on_site)}
    free = {
        taxonomy: Slugs((term.slug for term in on_site if term.key.taxonomy is taxonomy), for_posts=False)
        for taxonomy in Taxonomy
    }
    keys = dict.fromkeys(key for post in posts for key in needed_by(post))
    # The importer also looks a slug up among the names, so a name that is a slug must get that slug.
    in_order = sorted(keys, key=lambda key: (from_title(key.name) != key.name.lower(), len(key.path)))
    names = Counter((key.taxonomy, key.name) for key in keys)
    slugs = {key: known.get(key) or free[key.taxonomy].claim(_wanted_slug(key, names)) for key in in_order}
    return {key: slugs[key] for key in keys}


def _wanted_slug(key: TermKey, names: Counter[tuple[Taxonomy, str]]) -> str:
    has_namesake = key.parent and names[key.taxonomy, key.name] > 1
    fallback = "category" if key.taxonomy is Taxonomy.CATEGORY else "tag"
    return from_title(" ".join(key.path) if has_namesake else key.name) or fallback
