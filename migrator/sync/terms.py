"""Categories and tags: their slugs, which of the site's stand for the backup's, and the line of tags.

WordPress lists every tag to every visitor. So the tags that only a hidden post has are no terms, but a last
line of its text.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence

from migrator.model import Taxonomy, TermKey
from migrator.sync.slugs import Slugs, from_title
from migrator.text import from_html
from migrator.wordpress.resources import SiteTerm
from processors.blocks import escaping
from processors.blocks.markup import block, tag

UNCATEGORISED_ID = 1  # the category that WordPress starts with, and gives to a post that has none

_DEEPEST = 20  # parents can form a ring
_LINE_CLASS = "tistory-tags"
_TAG_LINE = re.compile(
    rf'\s*<!-- wp:paragraph (?:(?!-->).)*-->\s*<p class="{_LINE_CLASS}">(.*?)</p>\s*<!-- /wp:paragraph -->',
    re.S,
)


def tag_key(name: str) -> TermKey:
    return TermKey(Taxonomy.TAG, (name,))


def claim_on(taxonomy: Taxonomy, slug: str) -> str:
    """How a marker names a term that a migration created."""
    return f"{taxonomy}:{slug}"


def term_slugs(needed: Iterable[TermKey], on_site: Mapping[TermKey, str]) -> dict[TermKey, str]:
    """Each gets its own, since WordPress merges terms that share one. The site's terms keep theirs."""
    free = {
        taxonomy: Slugs((slug for key, slug in on_site.items() if key.taxonomy is taxonomy), for_posts=False)
        for taxonomy in Taxonomy
    }
    keys = dict.fromkeys(needed)
    # The importer also looks a slug up among the names, so a name that is a slug must get that slug.
    in_order = sorted(keys, key=lambda key: (from_title(key.name) != key.name.lower(), len(key.path)))
    names = Counter((key.taxonomy, key.name) for key in keys)
    slugs = {key: on_site.get(key) or free[key.taxonomy].claim(_wanted_slug(key, names)) for key in in_order}
    return {key: slugs[key] for key in keys}


def _wanted_slug(key: TermKey, names: Counter[tuple[Taxonomy, str]]) -> str:
    has_namesake = key.parent and names[key.taxonomy, key.name] > 1
    fallback = "category" if key.taxonomy is Taxonomy.CATEGORY else "tag"
    return from_title(" ".join(key.path) if has_namesake else key.name) or fallback


def terms_by_key(terms: Sequence[SiteTerm], ids: Mapping[TermKey, int]) -> dict[TermKey, SiteTerm]:
    """Every term under its name on the site, and under the backup's name for it where `ids` tells that."""
    by_id = {term.id: term for term in terms}
    named = _by_path(by_id, {})
    used = {key: by_id[term_id] for key, term_id in ids.items() if term_id in by_id}
    for key, term in list(used.items()):
        if key.parent and key.parent not in named and term.parent_id in by_id:
            used.setdefault(key.parent, by_id[term.parent_id])
    return named | _by_path(by_id, {term.id: key.path for key, term in used.items()}) | used


def _by_path(by_id: Mapping[int, SiteTerm], paths: Mapping[int, tuple[str, ...]]) -> dict[TermKey, SiteTerm]:
    """`paths` has the backup's names for some terms, under which their children are then found."""

    def path(term: SiteTerm, depth: int = 0) -> tuple[str, ...]:
        parent = by_id.get(term.parent_id) if depth < _DEEPEST else None
        return (*((paths.get(parent.id) or path(parent, depth + 1)) if parent else ()), term.name)

    return {TermKey(term.taxonomy, path(term)): term for term in reversed([*by_id.values()])}


def tag_line_in(content: str, labels: Container[str]) -> tuple[str, ...]:
    """`labels` are of the tags that a run put there. A line with anything else in it is the user's text."""
    lines = map(_names_in, _TAG_LINE.finditer(content) if _LINE_CLASS in content else ())
    return next((names for names in lines if all(tag_key(name).label in labels for name in names)), ())


def with_tag_line(content: str, tags: Sequence[str]) -> str:
    line = tag("p", escaping.prose(", ".join(f"#{name}" for name in tags)), {"class": _LINE_CLASS})
    return f"{content}\n\n{block('paragraph', line, {'className': _LINE_CLASS})}" if tags else content


def without_tag_line(content: str, tags: tuple[str, ...]) -> str:
    return (
        _TAG_LINE.sub(lambda line: "" if _names_in(line) == tags else line[0], content) if tags else content
    )


def _names_in(line: re.Match[str]) -> tuple[str, ...]:
    text = from_html(re.sub("<[^>]*>", "", line[1]))
    return tuple(name for each in re.split(r"(?:^|,\s*)#", text) if (name := each.strip(", ")))
