"""What is wanted on the site: each post's slug, status and terms, and the new address of each old link.

It is decided for the whole backup, so that one post comes out as it does in a full run.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from migrator.config.settings import StatusChoice
from migrator.convert import ConvertedPost
from migrator.i18n import status_name
from migrator.inputs import Inputs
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
from migrator.sync.copies import Copy
from migrator.sync.marker import details_of
from migrator.sync.merge import merge_status
from migrator.sync.slugs import Slugs, encoded, is_slug_of, wanted_slug
from migrator.sync.state import State
from migrator.sync.terms import term_slugs
from migrator.text import digest
from migrator.wording import listed
from processors.notes import Note, NoteKind
from processors.own_links import Place
from processors.ports import AddressMap

DATE_MOVED = NoteKind(
    "DateMoved",
    "Another post has the same title and time, and WordPress's importer would drop one; this one is "
    "{seconds} s later.",
    needs_review=False,
)
PAGE_TAGS_DROPPED = NoteKind(
    "PageTagsDropped", "This becomes a page, and pages have no tags: {tags}.", needs_review=False
)
TAGS_AS_TEXT = NoteKind(
    "TagsAsText",
    "WordPress shows every tag to visitors, so these are the post's last line until it is public: {tags}.",
    needs_review=False,
)
TYPE_KEPT = NoteKind(
    "TypeKept",
    "On Tistory it has changed between a post and a notice. WordPress cannot change a post into a page or "
    "back, so it stays what it was.",
    needs_review=False,
)
EXCLUDED = NoteKind("Excluded", "It is left out by your choices. {remedy.left_out_by}", needs_review=False)
EXCLUDED_BUT_ON_SITE = NoteKind(
    "ExcludedButOnSite",
    "It is left out by your choices, but is on the site already, with the status {status}. "
    "{remedy.left_out_by} {remedy.undo_post}",
)
EXCLUDED_BUT_PUBLIC = NoteKind(
    "ExcludedButOnSite",
    "These posts are left out by your choices, but an earlier run published them: {numbers}. "
    "{remedy.undo_post}",
)
LEFT_THE_BACKUP = NoteKind(
    "LeftTheBackup",
    "These posts are on the site but not in this backup: {numbers}. They stay, and so do their redirects. "
    "If you deleted one on Tistory, delete it on WordPress too.",
)
LEFT_THE_IMPORT_FILES = NoteKind(
    "LeftTheBackup",
    "These posts were in the last import files but are not in this backup: {numbers}. If you imported one "
    "and have deleted it on Tistory, delete it on WordPress too.",
)
OLD_BLOG_CLOSED = NoteKind(
    "OldBlogClosed",
    "The old blog now hides most of the posts that it showed when they moved ({count}). That looks like "
    "closing it, so they stay public here. To hide one, make it private on WordPress.",
)
POST_NOT_MOVED = NoteKind(
    "LinkToUnmovedPost",
    "It links to post {number}, which this run does not move or publish, so readers get an error there. "
    "{remedy.move_linked_post}",
)
TERM_NOT_MOVED = NoteKind(
    "LinkToUnmovedPost",
    "It links to the category or tag {name}, none of whose posts is moved yet. Readers get an error there "
    "until one is.",
)

_FEW_HIDDEN = 5


@dataclass(frozen=True)
class Options:
    """What the user asked of one run."""

    selected: Collection[int]
    named: Collection[int] = ()
    """Each by its own number, and not by a range."""
    force: bool = False
    is_whole: bool = True


@dataclass(frozen=True)
class Plan:
    blog: str
    """The blog's short name, or empty where it is not known."""
    site: str
    posts: Mapping[int, PlannedPost]
    term_slugs: Mapping[TermKey, str]
    addresses: AddressMap
    existing: State
    excluded: Mapping[Post, Note]
    departed: Mapping[int, PlannedPost]
    """On the site, but not among the posts to move. They stay, and so do links and redirects to them."""
    notes: Sequence[Note]

    def only(self, numbers: Collection[int]) -> list[PlannedPost]:
        return [planned for number, planned in self.posts.items() if number in numbers]


def make_plan(inputs: Inputs, state: State, site: str, options: Options) -> Plan:
    choices, posts = inputs.choices, inputs.posts()
    each = [_plan_post(post, inputs, state, options) for post in posts if post.number not in choices.excluded]
    closed = _closed_after_the_move(each, state, options)
    each = [
        replace(it, answer=Answer(slug=it.answer.slug), status=Status.PENDING)
        if it.post.number in closed
        else it
        for it in each
    ]
    each = list(_importable(each))
    slugs = _slugs(each, state, options)
    planned = {
        it.post.number: replace(it, slug=slugs[it.post.number]) for it in _with_tag_lines(each, inputs, state)
    }
    departed = {
        number: _plan_departed(copy, inputs, state)
        for number, copy in state.copies.items()
        if number not in planned and not copy.is_shell
    }
    needed = (key for it in planned.values() for key in needed_by(it.post))
    terms = term_slugs(needed, {key: term.slug for key, term in state.terms.items()})
    excluded = {it: _exclusion(it, inputs, departed, state) for it in posts if it.number in choices.excluded}
    links = {
        number: _link_to(it, inputs, state, site, options) for number, it in (planned | departed).items()
    }
    addresses = _address_map(planned | departed, links, terms, excluded, inputs, site)
    notes = [
        *_notes_on_departed(departed, inputs, state),
        *([OLD_BLOG_CLOSED(count=len(closed))] if closed else []),
    ]
    return Plan(inputs.blog, site, planned, terms, addresses, state, excluded, departed, notes)


def status_for(post: ConvertedPost) -> Status:
    """Only its conversion can tell that a post has nothing to show, and is not to be published."""
    return Status.PENDING if post.is_empty and post.planned.status is Status.PUBLISH else post.planned.status


def _plan_post(source: Post, inputs: Inputs, state: State, options: Options) -> PlannedPost:
    """All but its slug and its line of tags, which depend on the others."""
    answer = state.with_memory(inputs.answers.about(source), source.number)
    post, copy = inputs.choices.renamed(source), state.copies.get(source.number)
    notes = []
    if copy and copy.post.type is not post.type:
        post, notes = replace(post, type=copy.post.type), [TYPE_KEPT()]
    if post.type is PostType.PAGE and post.tags:
        notes.append(PAGE_TAGS_DROPPED(tags=", ".join(post.tags)))
    # On a site the user vouches for the posts that she names, and not for those that they link to.
    is_concerned = post.number in options.selected or not inputs.settings.is_live
    choice = inputs.settings.status if is_concerned else StatusChoice.AUTO
    is_vouched_for = choice is StatusChoice.PUBLISH
    return PlannedPost(post, "", _status(choice, answer), answer, tuple(notes), is_vouched_for)


def _status(choice: StatusChoice, answer: Answer) -> Status:
    """Pending, unlike a draft, keeps its date when many posts are published at once on WordPress."""
    if choice in (StatusChoice.DRAFT, StatusChoice.PRIVATE):
        return Status(choice)
    if answer.visibility.is_hidden:
        return Status.PRIVATE
    is_public = choice is StatusChoice.PUBLISH or answer.visibility is Visibility.PUBLIC
    return Status.PUBLISH if is_public else Status.PENDING


def _closed_after_the_move(posts: Sequence[PlannedPost], state: State, options: Options) -> set[int]:
    """If the old blog now hides most of the posts that both showed, she is closing it, not hiding them."""
    shown = {number for number in state.public if state.copies[number].marker.was_shown}
    hidden = {it.post.number for it in posts if it.answer.visibility.is_hidden} & shown
    return hidden - set(options.named) if len(hidden) > max(_FEW_HIDDEN, len(shown) // 2) else set()


def _plan_departed(copy: Copy, inputs: Inputs, state: State) -> PlannedPost:
    answer = state.answer_about(copy, inputs.answers)
    post = Post(copy.number, copy.title, copy.post.date, copy.post.type, digest=copy.marker.source)
    return PlannedPost(post, copy.post.slug, Status.PUBLISH if copy.is_public else Status.PENDING, answer)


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
        moved = replace(post, date=date)
        yield replace(planned, post=moved, notes=(*notes, *planned.notes), details=details_of(moved))


def _with_tag_lines(posts: Sequence[PlannedPost], inputs: Inputs, state: State) -> Iterator[PlannedPost]:
    """A post that may be a secret has as terms only the tags that a public post has too."""

    def is_public(it: PlannedPost) -> bool:
        return it.answer.was_readable or it.status is Status.PUBLISH

    def creates_tags(it: PlannedPost) -> bool:
        copy, is_hidden = state.copies.get(it.post.number), it.answer.visibility.is_hidden
        if is_public(it) or (copy and copy.is_readable and (copy.marker.stood_as_private or not is_hidden)):
            return True
        is_doubted = is_hidden or inputs.answers.was_asked(it.post.number) or (copy and copy.tag_line)
        return inputs.settings.offline and not is_doubted and it.status is not Status.PRIVATE

    public = {key.name for key, term in state.terms.items() if key.taxonomy is Taxonomy.TAG and term.count}
    public.update(*(it.post.tags for it in posts if is_public(it) and it.post.type is PostType.POST))
    for it in posts:
        line = tuple(tag for tag in it.post.tags if tag not in public)
        if line and it.post.type is PostType.POST and not creates_tags(it):
            post = replace(it.post, tags=tuple(tag for tag in it.post.tags if tag in public))
            yield replace(it, post=post, tag_line=line, notes=(*it.notes, TAGS_AS_TEXT(tags=", ".join(line))))
        else:
            yield it


def _slugs(posts: Sequence[PlannedPost], state: State, options: Options) -> dict[int, str]:
    """A delivered post keeps its slug, unless that tells an earlier title and is not settled yet."""
    held = {number: (it.post.slug, _is_slug_settled(it, options)) for number, it in state.copies.items()}
    if not options.force:
        held |= {number: (twin.slug, True) for number, twin in state.lookalikes.items()}
    if not options.is_whole:  # single posts join the last import files, so they link by the slugs in those
        public = {it.post.number for it in posts if it.status is Status.PUBLISH}
        held |= {
            n: (slug, was_public or n not in public) for n, (slug, was_public) in state.imported_slugs.items()
        }
    slugs = {number: slug for number, (slug, _is_settled) in held.items()}
    free = Slugs([*state.foreign_slugs, *slugs.values()], for_posts=True)
    for planned in sorted(posts, key=lambda it: it.answer.slug is None):  # old text addresses choose first
        post, old_address = planned.post, planned.answer.slug
        slug, is_settled = held.get(post.number, ("", False))
        if not (slug and (is_settled or is_slug_of(slug, post, old_address))):
            slugs[post.number] = free.claim(wanted_slug(post, old_address))
    return slugs


def _is_slug_settled(copy: Copy, options: Options) -> bool:
    """Readers know it, or the user chose it."""
    if copy.is_public or copy.marker.status == Status.PUBLISH:
        return True
    if copy.is_edited or copy.is_shell:
        return copy.is_edited and not options.force
    slug = copy.post.slug
    return not (
        is_slug_of(slug, Post(copy.number, copy.title, copy.written)) or copy.marker.slug == digest(slug)
    )


def _exclusion(post: Post, inputs: Inputs, departed: Collection[int], state: State) -> Note:
    setting, number = inputs.choices.excluded[post.number], post.number
    if number in departed:
        return EXCLUDED_BUT_ON_SITE(
            setting=setting, status=status_name(state.copies[number].post.status), number=number
        )
    return EXCLUDED(setting=setting)


def _notes_on_departed(departed: Collection[int], inputs: Inputs, state: State) -> Iterator[Note]:
    known = {
        GUESTBOOK_NUMBER,
        *(it.number for it in inputs.backup.posts),
        *(it.number for it in inputs.backup.left_out),
    }
    absent = {
        LEFT_THE_BACKUP: set(departed) - known,
        LEFT_THE_IMPORT_FILES: state.imported_slugs.keys() - known,
        EXCLUDED_BUT_PUBLIC: inputs.choices.excluded.keys() & state.public,
    }
    for kind, numbers in absent.items():
        if numbers:
            yield kind(numbers=listed(sorted(numbers)), number=min(numbers))


def address_of_post(site: str, post_type: PostType, slug: str) -> str:
    return Place[post_type.name].link(site, encoded(slug))


def address_of_term(site: str, key: TermKey, slug: str) -> str:
    return Place[key.taxonomy.name].link(site, encoded(slug))


def numbered_slug(blog: str, number: int) -> str:
    """An old slug that import files give a post, by which a link finds it without telling its title."""
    return f"{blog or 'tistory'}-{number}"


def _link_to(planned: PlannedPost, inputs: Inputs, state: State, site: str, options: Options) -> str | None:
    """A slug tells a title, so a link has it only if a visitor may know it. None if no other way leads."""
    post, number = planned.post, planned.post.number
    copy, twin = state.copies.get(number), state.lookalikes.get(number)
    is_public = number in state.public and not planned.answer.visibility.is_hidden
    if copy and number in options.selected and (options.force or not copy.is_edited):  # as the run leaves it
        is_public = merge_status(planned.status, copy)[0] == Status.PUBLISH and (
            is_public or planned.status is Status.PUBLISH
        )
    # One that the run leaves alone may have the slug of an earlier title.
    has_own_slug = not (copy or twin) or is_slug_of(planned.slug, post, planned.answer.slug)
    if is_public or number == GUESTBOOK_NUMBER or (planned.status is Status.PUBLISH and has_own_slug):
        return address_of_post(site, post.type, planned.slug)
    if not inputs.settings.is_live:  # WordPress follows no old slug of a page
        by_number = address_of_post(site, post.type, numbered_slug(inputs.blog, number))
        return by_number if post.type is PostType.POST else None
    if copy:
        return Place.ID.link(site, str(copy.post.id))
    if twin and not options.force:
        return Place.ID.link(site, str(twin.id))
    if number in options.selected and (number not in state.removed or number in options.named):
        return Place.ID.link(site, f"t{number}")  # its id is put in once the site has told it
    return None


def _address_map(
    posts: Mapping[int, PlannedPost],
    links: Mapping[int, str | None],
    slugs: Mapping[TermKey, str],
    excluded: Collection[Post],
    inputs: Inputs,
    site: str,
) -> AddressMap:
    numbered = {number: planned for number, planned in posts.items() if number != GUESTBOOK_NUMBER}
    terms = {key: address_of_term(site, key, slug) for key, slug in slugs.items()}
    categories = {key.path: link for key, link in terms.items() if key.taxonomy is Taxonomy.CATEGORY}
    renamed = inputs.choices.new_categories.items()  # a link names a category as the old blog did
    return AddressMap(
        blogs=inputs.settings.blog,
        home=f"{site}/",
        posts={number: links[number] for number in numbered},
        titles={post.number: post.title for post in (*(it.post for it in numbered.values()), *excluded)},
        entries={planned.answer.slug: number for number, planned in numbered.items() if planned.answer.slug},
        categories={old: categories[new] for old, new in renamed if new in categories},
        tags={key.name: link for key, link in terms.items() if key.taxonomy is Taxonomy.TAG},
        guestbook=links.get(GUESTBOOK_NUMBER),
        excluded={post.number for post in excluded},
    )


def dead_ends(plan: Plan, selected: Collection[int]) -> dict[str, Note]:
    """The addresses that lead nowhere after a run of single posts, with what to say of a link to each."""
    state = plan.existing

    def is_in_place(number: int, planned: PlannedPost) -> bool:
        if copy := state.copies.get(number):
            return copy.is_public or not (copy.is_shell or planned.status is Status.PUBLISH)
        return number in state.lookalikes or state.imported_slugs.get(number, ("",))[0] == planned.slug

    lacking = {n: it for n, it in plan.posts.items() if n not in selected and not is_in_place(n, it)}
    terms = {key for planned in lacking.values() for key in needed_by(planned.post)} - state.terms.keys()
    terms -= {key for number, it in plan.posts.items() if number not in lacking for key in needed_by(it.post)}
    posts = {link: number for number in lacking if (link := plan.addresses.posts.get(number))}
    return {link: POST_NOT_MOVED(number=number) for link, number in posts.items()} | {
        address_of_term(plan.site, key, plan.term_slugs[key]): TERM_NOT_MOVED(name=key.name) for key in terms
    }
