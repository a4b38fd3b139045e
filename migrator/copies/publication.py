"""Which migrated posts `publish` makes public."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from migrator.config.selection import Selection
from migrator.copies.inventory import Migrated
from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import GUESTBOOK_NUMBER, Status, Visibility
from migrator.tistory.answers import Answers


@dataclass(frozen=True)
class Candidate:
    copy: Migrated
    visibility: Visibility


@dataclass(frozen=True)
class Publication:
    chosen: list[Candidate] = field(default_factory=list)
    held_back: list[int] = field(default_factory=list)
    """Private, and not asked for by its own number."""
    excluded: list[int] = field(default_factory=list)
    empty: list[int] = field(default_factory=list)
    """Also published only by its own number."""
    unfinished: list[int] = field(default_factory=list)
    links_to_unpublished: list[tuple[int, int]] = field(default_factory=list)


def choose(
    copies: Mapping[int, Migrated],
    answers: Answers,
    wanted: Selection,
    excepted: Selection,
    excluded: Collection[int] = (),
) -> Publication:
    """An empty `wanted` means all. A mistyped exception could publish a diary, so it is refused too."""
    require_on_site(wanted, copies)
    require_on_site(excepted, copies)
    publication = Publication()
    for number, copy in sorted(copies.items()):
        if (wanted and number not in wanted) or number in excepted or copy.post.status == Status.PUBLISH:
            continue
        visibility = _visibility(copy, answers)
        is_private = visibility.is_hidden or copy.post.status == Status.PRIVATE
        if number in excluded:
            publication.excluded.append(number)
        elif copy.marker.is_unfinished:
            publication.unfinished.append(number)
        elif is_private and not wanted.names_singly(number):
            publication.held_back.append(number)
        elif copy.is_empty and number != GUESTBOOK_NUMBER and not wanted.names_singly(number):
            publication.empty.append(number)
        else:
            publication.chosen.append(Candidate(copy, visibility))
    publication.links_to_unpublished.extend(_links_to_unpublished(copies, publication.chosen))
    return publication


def require_on_site(selection: Selection, migrated: Collection[int]) -> None:
    if absent := selection.unmatched(migrated):
        message = _(
            "The site has no migrated post {numbers}; use the numbers from Tistory, as in the report."
        )
        raise UserError(message.format(numbers=absent))


def _visibility(copy: Migrated, answers: Answers) -> Visibility:
    """A public answer counts only if it was shown for the source and the title that the site has."""
    answer = answers.answer(copy.marker.post, copy.marker.source)
    if copy.marker.private:
        return Visibility.PRIVATE
    return answer.visibility if answer.other_title in (None, copy.title) else Visibility.UNKNOWN


def _links_to_unpublished(copies: Mapping[int, Migrated], chosen: list[Candidate]) -> list[tuple[int, int]]:
    going = {each.copy.marker.post: each.copy for each in chosen}
    staying = {
        copy.post.slug: number
        for number, copy in copies.items()
        if number not in going and copy.post.status != Status.PUBLISH
    }
    return sorted(
        (number, staying[slug])
        for number, copy in going.items()
        for slug in copy.linked_slugs
        if slug in staying
    )
