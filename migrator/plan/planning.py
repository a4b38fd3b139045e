"""Decides every slug and status for the whole backup, so that one post comes out as it does in a full run."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from migrator.choices import Choices
from migrator.config.selection import Selection
from migrator.config.settings import StatusChoice
from migrator.model import Answer, PlannedPost, Post, PostType, Status, Visibility
from migrator.oldblog.answers import Answers
from migrator.plan.exclusions import exclusion_notes, under_old_names
from migrator.plan.existing import Existing, Present
from migrator.plan.linking import address_map, doubtful_posts, hidden_posts, withholding_new_links
from migrator.plan.slugs import Slugs, is_slug_of, wanted_slug
from migrator.plan.terms import TermKey, plan_terms
from processors.notes import Note, NoteKind
from processors.ports import AddressMap

DATE_MOVED = NoteKind(
    "DateMoved",
    "Another post has the same title and time, and WordPress's importer would drop one; this one is "
    "{seconds} s later.",
    False,
)
PAGE_TAGS_DROPPED = NoteKind(
    "PageTagsDropped", "This becomes a page, and pages have no tags: {tags}.", needs_review=False
)
RETITLED = NoteKind(
    "EditedSinceBackup",
    "The old blog shows this post under another title, so that one is used. The backup's is: {title}",
)
TYPE_KEPT = NoteKind(
    "TypeKept",
    "On Tistory it has changed between a post and a notice. WordPress cannot change a post into a page or "
    "back, so it stays what it was.",
    needs_review=False,
)


@dataclass(frozen=True)
class Plan:
    blog: str
    """The blog's short name, or empty where it is not known."""
    site: str
    posts: Mapping[int, PlannedPost]
    term_slugs: Mapping[TermKey, str]
    addresses: AddressMap
    existing: Existing
    excluded: Mapping[Post, Note]
    departed: Mapping[int, PlannedPost]
    """On the site, but not among the posts to move. They stay, and so do links and redirects to them."""

    def only(self, numbers: Collection[int]) -> list[PlannedPost]:
        return [planned for number, planned in self.posts.items() if number in numbers]


def make_plan(
    posts: Sequence[Post],
    answers: Answers,
    existing: Existing,
    *,
    choices: Choices,
    status_choice: StatusChoice,
    blog: str,
    old_addresses: tuple[str, ...],
    site: str,
    selection: Selection,
) -> Plan:
    def choice_for(post: Post) -> StatusChoice:
        """Once a move has begun, the user vouches for the posts she names, not for those they link to."""
        stays_as_it_is = selection and post.number not in selection and existing.present
        return StatusChoice.AUTO if stays_as_it_is else status_choice

    excluded = exclusion_notes(posts, choices, existing)
    chosen = (choices.renamed(post) for post in posts if post.number not in choices.excluded)
    each = [_plan_post(post, _answer(post, answers, existing), existing, choice_for(post)) for post in chosen]
    slugs = _slugs(each, existing)
    planned = {it.post.number: replace(it, slug=slugs[it.post.number]) for it in _importable(each)}
    departed = {
        number: _as_it_stands(present, _answer(present.post, answers, existing), slugs[number])
        for number, present in existing.present.items()
        if number not in planned and number in slugs
    }
    term_slugs = plan_terms([it.post for it in planned.values()], existing.terms)

    everything = planned | departed
    unlinkable, doubtful = hidden_posts(everything), doubtful_posts(everything, existing)
    is_publishing = any(it.status is Status.PUBLISH for it in planned.values())
    if is_publishing or existing.was_published or any(answers.once_readable()):
        unlinkable |= doubtful
    else:  # all are drafts and link to each other; `publish` warns of that
        planned = withholding_new_links(planned, {it: everything[it].slug for it in doubtful}, existing)
    addresses = address_map(everything, term_slugs, unlinkable, old_addresses, site)
    addresses = under_old_names(addresses, choices, excluded)
    return Plan(blog, site, planned, term_slugs, addresses, existing, excluded, departed)


def _answer(post: Post, answers: Answers, existing: Existing) -> Answer:
    answer = answers.answer(post.number, post.digest)
    if answer.visibility is Visibility.UNKNOWN and post.number in existing.known_private:
        return Answer(Visibility.PRIVATE, answer.slug)
    return answer


def _plan_post(post: Post, answer: Answer, existing: Existing, status_choice: StatusChoice) -> PlannedPost:
    """All but its slug, which depends on the others."""
    present = existing.present.get(post.number)
    title, post_type = _proven_title(post, answer, present), present.post.type if present else post.type
    notes: list[Note] = [RETITLED(title=post.title)] if title != post.title else []
    if post_type is not post.type:
        notes.append(TYPE_KEPT())
    if post_type is PostType.PAGE and post.tags:
        notes.append(PAGE_TAGS_DROPPED(tags=", ".join(post.tags)))
    return PlannedPost(
        replace(post, title=title, type=post_type),
        "",
        _status(status_choice, answer),
        answer,
        tuple(notes),
        is_vouched_for=status_choice is StatusChoice.PUBLISH,
        is_retitled=title != post.title,
    )


def _proven_title(post: Post, answer: Answer, present: Present | None) -> str:
    """The page's title. Once the answer is lost, the site still has it."""
    if answer.was_readable:
        return answer.other_title or post.title
    if present and present.is_retitled and present.post.digest == post.digest:
        return present.post.title
    return post.title


def _status(status_choice: StatusChoice, answer: Answer) -> Status:
    if status_choice in (StatusChoice.DRAFT, StatusChoice.PRIVATE):
        return Status(status_choice)
    if answer.visibility.is_hidden:
        return Status.PRIVATE
    is_public = status_choice is StatusChoice.PUBLISH or answer.visibility is Visibility.PUBLIC
    return Status.PUBLISH if is_public else Status.DRAFT


def _as_it_stands(present: Present, answer: Answer, slug: str) -> PlannedPost:
    return PlannedPost(present.post, slug, Status.PUBLISH if present.is_public else Status.DRAFT, answer)


def _slugs(posts: Sequence[PlannedPost], existing: Existing) -> dict[int, str]:
    """A delivered post keeps its slug, unless that tells an earlier title and is not settled yet."""
    slugs = dict(existing.delivered_slugs)
    free = Slugs([*existing.foreign_slugs, *slugs.values()], for_posts=True)
    for planned in sorted(posts, key=lambda it: it.answer.slug is None):  # old text addresses choose first
        post, old_address = planned.post, planned.answer.slug
        # A run renames a draft that it can reach. In import files that would only break the links to it.
        is_out_of_reach = post.number not in existing.present and planned.status is not Status.PUBLISH
        is_settled, slug = is_out_of_reach or post.number in existing.settled_slugs, slugs.get(post.number)
        if not (slug and (is_settled or is_slug_of(slug, post, old_address))):
            slugs[post.number] = free.claim(wanted_slug(post, old_address))
    return slugs


def _importable(posts: Sequence[PlannedPost]) -> Iterator[PlannedPost]:
    """The importer takes a post for a duplicate when its time is taken, under its title or, untitled, any."""
    titles_at: dict[datetime, set[str]] = {}
    last_given: dict[tuple[datetime, str], datetime] = {}
    for planned in posts:
        post, title = planned.post, planned.post.title.casefold()
        date = last_given.get((post.date, title), post.date)
        while (others := titles_at.setdefault(date, set())) and (title in others or not title):
            date += timedelta(seconds=1)
        others.add(title)
        last_given[post.date, title] = date
        notes = [DATE_MOVED(seconds=(date - post.date).seconds)] if date != post.date else []
        yield replace(planned, post=replace(post, date=date), notes=(*notes, *planned.notes))
