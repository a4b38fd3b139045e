"""How a plan shows the blogger's rules for whole posts."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from migrator.choices import Choices
from migrator.model import Post
from migrator.plan.existing import Existing
from processors.notes import Note, NoteKind
from processors.ports import AddressMap

EXCLUDED = NoteKind("Excluded", "It is left out by {setting} in your settings.", needs_review=False)
EXCLUDED_BUT_ON_SITE = NoteKind(
    "ExcludedButOnSite",
    "It is left out by {setting} in your settings, but is on the site already, with the status {status}. It "
    "stays there until you run undo --post {number}.",
)


def exclusion_notes(posts: Iterable[Post], choices: Choices, existing: Existing) -> Mapping[Post, Note]:
    def note(number: int, setting: str) -> Note:
        if present := existing.present.get(number):
            return EXCLUDED_BUT_ON_SITE(setting=setting, status=present.status, number=number)
        return EXCLUDED(setting=setting)

    return {it: note(it.number, choices.excluded[it.number]) for it in posts if it.number in choices.excluded}


def under_old_names(addresses: AddressMap, choices: Choices, excluded: Iterable[Post]) -> AddressMap:
    """A link names a category as the old blog did, and may name a post that does not travel."""
    titles = {post.number: post.title for post in excluded}
    renamed = choices.new_categories.items()
    return replace(
        addresses,
        excluded=titles.keys(),
        titles={**addresses.titles, **titles},
        categories={old: addresses.categories[new] for old, new in renamed if new in addresses.categories},
    )
