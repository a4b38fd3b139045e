"""The blogger's own rules for whole posts: which are left out, and what their categories are called."""

import difflib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self
from unicodedata import normalize

from migrator.backup.post_file import NO_CATEGORY
from migrator.config.selection import Selection
from migrator.config.settings import CategoryPath, Formulas, Settings
from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import GUESTBOOK_NUMBER, Post, PostType

Rule = tuple[str, str]
"""A setting, and the one of its values that makes this rule."""


@dataclass(frozen=True)
class Choices:
    excluded: Mapping[int, str]
    """The setting that leaves each post out."""
    new_categories: Mapping[CategoryPath, CategoryPath]
    """What each of the old blog's categories is called on the new site."""
    hits: Mapping[Rule, int]
    """Every rule in the settings. Those for text have no hits until posts are converted."""

    @classmethod
    def of(cls, settings: Settings, posts: Sequence[Post]) -> Self:
        categories = {path for post in posts for path in _with_parents(_category_of(post))}
        renames = dict(settings.rename_categories)
        _require_known("exclude_categories", settings.exclude_categories, categories)
        _require_known("rename_categories", renames, categories)

        hits = Counter(dict.fromkeys(_rules_in(settings), 0))
        excluded = {}
        filed = {post.number: _with_parents(_category_of(post)) for post in posts}
        for number, paths in {**filed, GUESTBOOK_NUMBER: []}.items():
            if rules := rules_excluding(settings, number, paths):
                excluded[number] = rules[0][0]
                hits.update(rules)
            elif renamed := next((path for path in reversed(paths) if path in renames), None):
                hits["rename_categories", "/".join(renamed)] += 1
        return cls(excluded, {path: renamed_path(path, renames) for path in categories}, hits)

    def renamed(self, post: Post) -> Post:
        category = self.new_categories.get(_category_of(post), ())
        return replace(post, category=() if category == (NO_CATEGORY,) else category)


def rules_excluding(settings: Settings, number: int, categories: Iterable[CategoryPath]) -> list[Rule]:
    """The rules that leave out a post with this number, which is in or under these categories."""
    ranges = [Selection((each,)) for each in settings.exclude_posts.ranges if number in each]
    paths = [path for path in categories if path in settings.exclude_categories]
    return [("exclude_posts", str(each)) for each in ranges] + [
        ("exclude_categories", "/".join(path)) for path in paths
    ]


def is_excluded_on_site(settings: Settings, number: int, categories: Iterable[CategoryPath]) -> bool:
    """For a command that reads no backup. On the site, a category may have its old name or its new one."""
    renames = dict(settings.rename_categories)
    old_names = set(settings.exclude_categories)
    old_names |= {old for old in renames if not old_names.isdisjoint(_with_parents(old))}
    names = old_names | {renamed_path(old, renames) for old in old_names}
    paths = {each for path in categories for each in _with_parents(path)}
    return number in settings.exclude_posts or not paths.isdisjoint(names)


def renamed_path(path: CategoryPath, renames: Mapping[CategoryPath, CategoryPath]) -> CategoryPath:
    """A rule for the category itself beats one for its parent."""
    old = next((each for each in reversed(_with_parents(path)) if each in renames), None)
    return (*renames[old], *path[len(old) :]) if old else path


def _category_of(post: Post) -> CategoryPath:
    return post.category or ((NO_CATEGORY,) if post.type is PostType.POST else ())


def _with_parents(path: CategoryPath) -> list[CategoryPath]:
    return [path[:length] for length in range(1, len(path) + 1)]


def _rules_in(settings: Settings) -> list[Rule]:
    values: Mapping[str, Iterable[str]] = {
        "exclude_posts": (str(Selection((each,))) for each in settings.exclude_posts.ranges),
        "exclude_categories": map("/".join, settings.exclude_categories),
        "rename_categories": ("/".join(old) for old, _new in settings.rename_categories),
        "remove_elements": settings.remove_elements,
        "remove_lines": settings.remove_lines,
        "replace_text": (old for old, _new in settings.replace_text),
        "code_language": [""] if settings.code_language else [],
        "formulas": [""] if settings.formulas is Formulas.BLOCKS else [],
    }
    return [(setting, value) for setting, each in values.items() for value in each]


def _require_known(setting: str, named: Iterable[CategoryPath], known: set[CategoryPath]) -> None:
    """A misspelt category would let a diary through, so it stops the run."""
    for path in (path for path in named if path not in known):
        message = _("{setting}: the backup has no category {name}; did you mean {close}?")
        raise UserError(message.format(setting=setting, name="/".join(path), close=_closest(path, known)))


def _closest(path: CategoryPath, known: Iterable[CategoryPath]) -> str:
    """Compared letter by letter within each syllable, since a Korean name may have only two."""

    def likeness(known_path: CategoryPath) -> float:
        spellings = (normalize("NFD", it).casefold() for it in ("/".join(known_path), known_path[-1]))
        return max(difflib.SequenceMatcher(None, typed, each).ratio() for each in spellings)

    typed = normalize("NFD", "/".join(path)).casefold()
    return "/".join(max(sorted(known), key=likeness, default=(NO_CATEGORY,)))
