"""The blogger's own rules for whole posts: which are left out, and what their categories are called."""

import difflib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self
from unicodedata import normalize

from migrator.backup.post_file import NO_CATEGORY
from migrator.config.selection import Selection
from migrator.config.settings import CategoryPath, Formulas, Settings
from migrator.errors import UserError
from migrator.i18n import Message
from migrator.model import GUESTBOOK_NUMBER, Post, PostType
from migrator.tistory.emoji import is_same_name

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
    unknown_categories: Sequence[Rule]

    @classmethod
    def of(cls, settings: Settings, posts: Sequence[Post], in_backup: Sequence[Post] = ()) -> Self:
        """`in_backup` are the same posts as the backup files them, where their pages may differ."""
        filed = {post.number: _with_parents(_category_of(post)) for post in posts}
        # What she left out stays out when its category is renamed on Tistory.
        earlier = {post.number: _category_of(post) for post in in_backup}
        categories = {path for paths in filed.values() for path in paths}
        categories |= {path for category in earlier.values() for path in _with_parents(category)}
        renames = dict(settings.rename_categories)

        hits = Counter(dict.fromkeys(_rules_in(settings), 0))
        excluded = {}
        for number, paths in {**filed, GUESTBOOK_NUMBER: []}.items():
            former = [path for path in _with_parents(earlier.get(number, ())) if not _named_in(path, paths)]
            if rules := _rules_excluding(settings, number, paths + former):
                excluded[number] = rules[0][0]
                hits.update(rules)
            elif paths and (renamed := _rename_for(paths[-1], renames)):
                hits["rename_categories", "/".join(renamed)] += 1
        named = {"exclude_categories": settings.exclude_categories, "rename_categories": renames}
        unknown = [
            (setting, "/".join(it))
            for setting, each in named.items()
            for it in each
            if not _named_in(it, categories)
        ]
        return cls(excluded, {path: renamed_path(path, renames) for path in categories}, hits, unknown)

    def require_known_categories(self) -> None:
        """A misspelt category would let a diary through, so it stops the run."""
        for setting, name in self.unknown_categories:
            raise UserError(
                Message(
                    "The backup has no category {name}; did you mean {close}? {remedy.correct_setting}",
                    setting=setting,
                    name=name,
                    close=_closest(name, self.new_categories),
                )
            )

    def renamed(self, post: Post) -> Post:
        category = self.new_categories.get(_category_of(post), ())
        return replace(post, category=() if category == (NO_CATEGORY,) else category)


def certainly_excluded(settings: Settings, in_backup: Sequence[Post]) -> set[int]:
    """The posts that stay out whatever their pages show. Only a page tells which emoji a `?` stands for."""
    unclear = {post.number for post in in_backup if "?" in "".join(post.category)}
    excluded = Choices.of(settings, in_backup).excluded
    return {number for number in excluded if number not in unclear or number in settings.exclude_posts}


def is_excluded_on_site(settings: Settings, number: int, categories: Iterable[CategoryPath]) -> bool:
    """For a command that reads no backup. On the site, a category may have its old name or its new one."""
    renames = dict(settings.rename_categories)
    old_names = set(settings.exclude_categories)
    old_names |= {old for old in renames if any(_named_in(path, old_names) for path in _with_parents(old))}
    names = old_names | {renamed_path(old, renames) for old in old_names}
    paths = (each for path in categories for each in _with_parents(path))
    return number in settings.exclude_posts or any(_named_in(path, names) for path in paths)


def renamed_path(path: CategoryPath, renames: Mapping[CategoryPath, CategoryPath]) -> CategoryPath:
    old = _rename_for(path, renames)
    return (*renames[old], *path[len(old) :]) if old else path


def _rename_for(path: CategoryPath, renames: Collection[CategoryPath]) -> CategoryPath | None:
    """A rule for the category itself beats one for its parent."""
    return next(filter(None, (_named_in(each, renames) for each in reversed(_with_parents(path)))), None)


def _rules_excluding(settings: Settings, number: int, categories: Iterable[CategoryPath]) -> list[Rule]:
    """The rules that leave out a post with this number, which is in or under these categories."""
    ranges = [Selection((each,)) for each in settings.exclude_posts.ranges if number in each]
    paths = filter(None, (_named_in(path, settings.exclude_categories) for path in categories))
    return [("exclude_posts", str(each)) for each in ranges] + [
        ("exclude_categories", "/".join(path)) for path in paths
    ]


def _named_in(path: CategoryPath, others: Collection[CategoryPath]) -> CategoryPath | None:
    """The same category among these, whether it is spelled with an emoji or with a backup's `?`."""
    if path in others:
        return path
    return next((it for it in others if len(it) == len(path) and all(map(is_same_name, it, path))), None)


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


def _closest(name: str, known: Iterable[CategoryPath]) -> str:
    """Compared letter by letter within each syllable, since a Korean name may have only two."""

    def likeness(known_path: CategoryPath) -> float:
        spellings = (normalize("NFD", it).casefold() for it in ("/".join(known_path), known_path[-1]))
        return max(difflib.SequenceMatcher(None, typed, each).ratio() for each in spellings)

    typed = normalize("NFD", name).casefold()
    return "/".join(max(sorted(known), key=likeness, default=(NO_CATEGORY,)))
