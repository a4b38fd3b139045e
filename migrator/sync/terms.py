"""Categories and tags, each with a slug of its own, since WordPress merges terms that share one."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from migrator.model import Post, Taxonomy, TermKey, needed_by
from migrator.sync.slugs import Slugs, from_title


@dataclass(frozen=True)
class Term:
    key: TermKey
    slug: str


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
