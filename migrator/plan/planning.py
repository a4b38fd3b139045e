"""Decides every slug and status for the whole backup, so that one post comes out as it does in a full run."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from migrator.config.settings import StatusChoice
from migrator.model import GUESTBOOK_NUMBER, Answer, PlannedPost, Post, PostType, Status, Visibility
from migrator.oldblog.answers import Answers
from migrator.plan.slugs import Slugs, encoded, from_old_address, from_title
from migrator.plan.terms import Taxonomy, Term, TermKey, plan_terms
from processors.notes import Note, NoteKind
from processors.own_links import Place
from processors.ports import AddressMap

DATE_MOVED = NoteKind(
    "DateMoved",
    "Another post has the same title and time, and WordPress's importer would drop one; this one is "
    "{seconds} s later.",
    False,
)
PAGE_TAGS_DROPPED = NoteKind("PageTagsDropped", "This becomes a page, and pages have no tags: {tags}.")


@dataclass(frozen=True)
class Existing:
    """What the destination holds already."""

    foreign_slugs: Collection[str] = ()
    delivered_slugs: Mapping[int, str] = field(default_factory=dict)
    terms: Sequence[Term] = ()
    known_private: Collection[int] = ()
    public: Collection[int] = ()
    was_published: bool = False
    """An earlier migration published some post, unlike a user who publishes drafts one by one."""


@dataclass(frozen=True)
class Plan:
    blog: str
    """The blog's short name, or empty where it is not known."""
    site: str
    posts: Mapping[int, PlannedPost]
    term_slugs: Mapping[TermKey, str]
    addresses: AddressMap

    def only(self, numbers: Collection[int]) -> list[PlannedPost]:
        return [planned for number, planned in self.posts.items() if number in numbers]


def address_of_post(site: str, post_type: PostType, slug: str) -> str:
    return Place[post_type.name].link(site, encoded(slug))


def make_plan(
    posts: Sequence[Post],
    answers: Answers,
    existing: Existing,
    *,
    choice: StatusChoice,
    blog: str,
    old_addresses: tuple[str, ...],
    site: str,
) -> Plan:
    heard = {post.number: _answer(post.number, answers, existing) for post in posts}
    slugs = _slugs(posts, heard, existing)
    planned = {
        post.number: PlannedPost(
            post, slugs[post.number], _status(choice, heard[post.number]), heard[post.number], notes
        )
        for post, notes in _importable(posts)
    }
    term_slugs = plan_terms(posts, existing.terms)
    unlinkable = _unlinkable(planned, set(answers.once_readable()), existing)
    addresses = _address_map(planned, term_slugs, unlinkable, old_addresses, site)
    return Plan(blog, site, planned, term_slugs, addresses)


def _answer(number: int, answers: Answers, existing: Existing) -> Answer:
    answer = answers.answer(number)
    if answer.visibility is Visibility.UNKNOWN and number in existing.known_private:
        return Answer(Visibility.PRIVATE, answer.slug)
    return answer


def _status(choice: StatusChoice, answer: Answer) -> Status:
    if choice in (StatusChoice.DRAFT, StatusChoice.PRIVATE):
        return Status(choice)
    if answer.visibility.is_hidden:
        return Status.PRIVATE
    is_public = choice is StatusChoice.PUBLISH or answer.visibility is Visibility.PUBLIC
    return Status.PUBLISH if is_public else Status.DRAFT


def _slugs(posts: Sequence[Post], heard: Mapping[int, Answer], existing: Existing) -> dict[int, str]:
    """A delivered post keeps its slug, and old text addresses choose before titles do."""
    slugs = dict(existing.delivered_slugs)
    free = Slugs([*existing.foreign_slugs, *slugs.values()], for_posts=True)
    for post in sorted(posts, key=lambda post: heard[post.number].slug is None):
        if post.number not in slugs:
            title = "guestbook" if post.number == GUESTBOOK_NUMBER else post.title
            wanted = from_old_address(heard[post.number].slug or "") or from_title(title)
            slugs[post.number] = free.claim(wanted or f"post-{post.number}")
    return slugs


def _importable(posts: Sequence[Post]) -> Iterator[tuple[Post, tuple[Note, ...]]]:
    """The importer takes a post for a duplicate when its time is taken, under its title or, untitled, any."""
    titles_at: dict[datetime, set[str]] = {}
    for post in posts:
        title, date = post.title.casefold(), post.date
        while (others := titles_at.setdefault(date, set())) and (title in others or not title):
            date += timedelta(seconds=1)
        others.add(title)
        notes = [DATE_MOVED(seconds=(date - post.date).seconds)] if date != post.date else []
        if post.type is PostType.PAGE and post.tags:
            notes.append(PAGE_TAGS_DROPPED(tags=", ".join(post.tags)))
        yield replace(post, date=date), tuple(notes)


def _unlinkable(posts: Mapping[int, PlannedPost], once_readable: set[int], existing: Existing) -> set[int]:
    """A slug tells the title, so a public post must not link by it to one that may be private.

    While nothing is known to be public, all are drafts and link to each other; `publish` then warns.
    """
    hidden = {number for number, planned in posts.items() if planned.answer.visibility.is_hidden}
    public = once_readable | {number for number, planned in posts.items() if planned.status is Status.PUBLISH}
    return hidden | (
        posts.keys() - public - set(existing.public) if public or existing.was_published else set()
    )


def _address_map(
    posts: Mapping[int, PlannedPost],
    term_slugs: Mapping[TermKey, str],
    unlinkable: Collection[int],
    old_addresses: tuple[str, ...],
    site: str,
) -> AddressMap:
    def link_to(planned: PlannedPost) -> str | None:
        is_linkable = planned.post.number not in unlinkable
        return address_of_post(site, planned.post.type, planned.slug) if is_linkable else None

    numbered = {number: planned for number, planned in posts.items() if number != GUESTBOOK_NUMBER}
    terms = {key: Place[key.taxonomy.name].link(site, encoded(slug)) for key, slug in term_slugs.items()}
    guestbook = posts.get(GUESTBOOK_NUMBER)
    return AddressMap(
        blogs=old_addresses,
        home=f"{site}/",
        posts={number: link_to(planned) for number, planned in numbered.items()},
        titles={number: planned.post.title for number, planned in numbered.items()},
        entries={planned.answer.slug: number for number, planned in numbered.items() if planned.answer.slug},
        categories={key.path: link for key, link in terms.items() if key.taxonomy is Taxonomy.CATEGORY},
        tags={key.name: link for key, link in terms.items() if key.taxonomy is Taxonomy.TAG},
        guestbook=address_of_post(site, PostType.PAGE, guestbook.slug) if guestbook else None,
    )
