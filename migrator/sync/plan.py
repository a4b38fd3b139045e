"""Decides every slug and status for the whole backup, so that one post comes out as it does in a full run."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from migrator.choices import Choices
from migrator.config.selection import Selection
from migrator.config.settings import StatusChoice
from migrator.convert import ConvertedPost
from migrator.model import (
    GUESTBOOK_NUMBER,
    Answer,
    PlannedPost,
    Post,
    PostType,
    Status,
    Taxonomy,
    TermKey,
    Visibility,
    needed_by,
)
from migrator.sync.slugs import Slugs, encoded, is_slug_of, wanted_slug
from migrator.sync.terms import Term, plan_terms
from migrator.tistory.answers import Answers
from processors.notes import Note, NoteKind
from processors.own_links import Place
from processors.ports import AddressMap


@dataclass(frozen=True)
class Present:
    """A post of this blog that is on the site."""

    post: Post
    """With the title, date and type that it has there, and the digest of the source that was delivered."""
    status: str = Status.DRAFT
    is_edited: bool = False
    is_retitled: bool = False
    linked_slugs: Collection[str] = ()

    @property
    def is_public(self) -> bool:
        return self.status == Status.PUBLISH


@dataclass(frozen=True)
class Existing:
    foreign_slugs: Collection[str] = ()
    delivered_slugs: Mapping[int, str] = field(default_factory=dict)
    settled_slugs: Collection[int] = ()
    """The posts whose slug stays whatever their title becomes: readers know it, or the user chose it."""
    present: Mapping[int, Present] = field(default_factory=dict)
    """Those that have left the backup too. Import files tell nothing of the site, so they leave it empty."""
    written: Collection[int] = ()
    """The posts of the last import files."""
    terms: Sequence[Term] = ()
    known_private: Collection[int] = ()
    file_hashes: Collection[str | None] = ()
    was_published: bool = False
    """An earlier migration published some post, unlike a user who publishes drafts one by one."""

    @property
    def public(self) -> set[int]:
        return {number for number, each in self.present.items() if each.is_public}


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


def address_of_post(site: str, post_type: PostType, slug: str) -> str:
    return Place[post_type.name].link(site, encoded(slug))


def address_of_term(site: str, key: TermKey, slug: str) -> str:
    return Place[key.taxonomy.name].link(site, encoded(slug))


def hidden_posts(posts: Mapping[int, PlannedPost]) -> set[int]:
    return {number for number, planned in posts.items() if planned.answer.visibility.is_hidden}


def doubtful_posts(posts: Mapping[int, PlannedPost], existing: Existing) -> set[int]:
    """Those whose slug may tell a title that no visitor has been shown."""

    def is_known(planned: PlannedPost) -> bool:
        present = existing.present.get(planned.post.number)
        if present and present.is_edited and not is_slug_of(planned.slug, planned.post, planned.answer.slug):
            return False  # left alone, it keeps the slug of an earlier title
        return planned.answer.was_readable or planned.status is Status.PUBLISH

    return {number for number, planned in posts.items() if not is_known(planned)} - existing.public


def withholding_new_links(
    posts: Mapping[int, PlannedPost], doubtful_slugs: Mapping[int, str], existing: Existing
) -> dict[int, PlannedPost]:
    """A post that the user has published keeps its links to drafts, and gains none."""
    guarded = dict(posts)
    for number in existing.public & posts.keys():
        linked = existing.present[number].linked_slugs
        withheld = frozenset(other for other, slug in doubtful_slugs.items() if slug not in linked)
        guarded[number] = replace(posts[number], withheld_links=withheld)
    return guarded


def address_map(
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
    terms = {key: address_of_term(site, key, slug) for key, slug in term_slugs.items()}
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


POST_NOT_MOVED = NoteKind(
    "LinkToUnmovedPost",
    "It links to post {number}, which this run does not move or publish. Readers get an error there until "
    "you run with --post {number}, or without --post.",
)
TERM_NOT_MOVED = NoteKind(
    "LinkToUnmovedPost",
    "It links to the category or tag {name}, none of whose posts is moved yet. Readers get an error there "
    "until one is.",
)


def find_gaps(plan: Plan, selected: Collection[int]) -> dict[str, Note]:
    """The addresses that will lead nowhere after this run, each with what to say of a link to it."""
    lacking = {
        number: planned
        for number, planned in plan.posts.items()
        if number not in selected and not _is_in_place(planned, plan)
    }
    terms = {key for planned in lacking.values() for key in needed_by(planned.post)}
    terms -= {key for number, it in plan.posts.items() if number not in lacking for key in needed_by(it.post)}
    terms -= {term.key for term in plan.existing.terms}
    return {
        address_of_post(plan.site, planned.post.type, planned.slug): POST_NOT_MOVED(number=number)
        for number, planned in lacking.items()
    } | {
        address_of_term(plan.site, key, plan.term_slugs[key]): TERM_NOT_MOVED(name=key.name) for key in terms
    }


def noting_gaps(post: ConvertedPost, gaps: Mapping[str, Note]) -> ConvertedPost:
    links = dict.fromkeys(link.get("href", "").partition("#")[0] for link in post.document.root.iter("a"))
    return replace(post, notes=(*post.notes, *(gaps[link] for link in links if link in gaps)))


def _is_in_place(planned: PlannedPost, plan: Plan) -> bool:
    number = planned.post.number
    present = plan.existing.present.get(number)
    awaits_publishing = present is not None and planned.status is Status.PUBLISH and not present.is_public
    return plan.existing.delivered_slugs.get(number) == planned.slug and not awaits_publishing
