"""Every decision to delete or hide something: for `undo`, and for what a run leaves over. Nothing is sent."""

from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from migrator.model import Status
from migrator.sync.copies import Copy, Mentions
from migrator.sync.terms import claim_on
from migrator.wordpress.resources import OtherContent, SiteComment, SiteMedia, SitePost, SiteTerm


class Use(NamedTuple):
    """The files and terms that one post, menu, widget or template needs."""

    post_id: int
    is_public: bool
    files: Mentions
    term_ids: Collection[int]

    @classmethod
    def of(cls, it: SitePost | OtherContent | Copy) -> "Use":
        if isinstance(it, Copy):
            return cls(it.post.id, it.is_readable, it.files, it.post.all_term_ids)
        if isinstance(it, SitePost):
            return cls(
                it.id,
                it.status == Status.PUBLISH and not it.has_password,
                Mentions.of(it.content, it.cover_id),
                it.all_term_ids,
            )
        return cls(0, True, Mentions.of(it.content, it.media_id), it.term_ids)


@dataclass(frozen=True)
class Removal:
    posts: Sequence[Copy] = ()
    """A shell is deleted for good, and any other post goes to the trash."""
    files: Sequence[SiteMedia] = ()
    files_to_hide: Sequence[SiteMedia] = ()
    """They stay, and no public post shows them. Once their post is gone, WordPress would list them."""
    terms: Sequence[SiteTerm] = ()


@dataclass(frozen=True)
class Candidates:
    """What may go. A file or term goes only if nothing that stays uses it."""

    posts: Sequence[Copy] = ()
    files: Sequence[SiteMedia] = ()
    """Also those of the posts."""
    terms: Sequence[SiteTerm] = ()
    second_uploads: Sequence[SiteMedia] = ()
    """Left by requests that seemed lost. They go even if another upload of the same file is in use."""
    orphans: Sequence[SiteMedia] = ()
    """Of posts that were deleted for good. These are only hidden."""
    trashed: Collection[int] = ()
    """The ids of copies in the trash. They keep their files, but no tag is listed for their sake."""

    @classmethod
    def of_shells(cls, shells: Sequence[Copy], media: Iterable[SiteMedia]) -> "Candidates":
        ids = {shell.post.id for shell in shells}
        return cls(shells, [item for item in media if item.parent_id in ids])

    @property
    def needs_every_use(self) -> bool:
        return bool(self.files or self.terms or self.second_uploads or self.orphans)


def plan_removal(
    may_go: Candidates, uses: Iterable[Use], terms: Collection[SiteTerm], *, sees_all: bool
) -> Removal:
    """Without sight of all posts, as for an Author, no file or term is known to be unused."""
    leaving = {copy.post.id for copy in may_go.posts}
    staying = [use for use in uses if use.post_id not in leaving]
    in_use = Mentions.together([use.files for use in staying])
    public = Mentions.together([use.files for use in staying if use.is_public])
    files = {item.id: item for item in may_go.files if sees_all and not in_use.may_use_file(item)}
    files |= {item.id: item for item in may_go.second_uploads if sees_all and not in_use.may_use_item(item)}
    listed = [*(item for item in may_go.files if item.parent_id in leaving), *may_go.orphans]
    with_terms = (use for use in staying if use.post_id not in may_go.trashed)
    return Removal(
        posts=[copy for copy in may_go.posts if copy.is_shell or not copy.is_trashed],
        files=list(files.values()),
        files_to_hide=[it for it in listed if not (it.id in files or it.is_private or public.shows(it))],
        terms=_unused_terms(may_go.terms, terms, with_terms) if sees_all else [],
    )


def _unused_terms(
    may_go: Iterable[SiteTerm], every: Collection[SiteTerm], uses: Iterable[Use]
) -> list[SiteTerm]:
    """One that she has described is hers, and one that stays keeps its parents."""
    in_use = {term_id for use in uses for term_id in use.term_ids}
    unused = {term.id: term for term in may_go if term.id not in in_use and not term.description}
    while parents := unused.keys() & {term.parent_id for term in every if term.id not in unused}:
        unused = {term_id: term for term_id, term in unused.items() if term_id not in parents}
    return list(unused.values())


def claimed_by(copies: Iterable[Copy], terms: Iterable[SiteTerm]) -> list[SiteTerm]:
    claims = {claim for copy in copies for claim in copy.marker.terms}
    return [term for term in terms if claim_on(term.taxonomy, term.slug) in claims]


def with_new_comments(copies: Iterable[Copy], comments: Iterable[SiteComment]) -> list[Copy]:
    """Those that a reader of the new site has answered. The trash would take her words with the post."""
    answered = {
        it.post_id for it in comments if not (it.is_discarded or it.email.endswith("@tistory.invalid"))
    }
    return [copy for copy in copies if copy.post.id in answered and not copy.is_trashed]


def to_undo(
    copies: Sequence[Copy],
    spared: Collection[Copy],
    media: Iterable[SiteMedia],
    terms: Iterable[SiteTerm],
    *,
    is_whole: bool,
) -> Candidates:
    """Counts posts that are in the trash already, so that an interrupted `undo` can be finished."""
    parents, shown = {copy.post.id for copy in copies}, Mentions.together([copy.files for copy in copies])
    spared_ids = {copy.post.id for copy in spared}

    def is_theirs(item: SiteMedia) -> bool:
        """A file has no parent once that is deleted for good, and may have another when posts share it."""
        return item.parent_id in parents or (not item.parent_id if is_whole else shown.may_use_file(item))

    posts = [copy for copy in copies if not (copy.is_edited or copy.post.id in spared_ids)]
    return Candidates(posts, list(filter(is_theirs, media)), claimed_by(copies, terms))


def spare_shells(found: Iterable[Copy], copies: Mapping[int, Copy], given_up: Collection[int]) -> list[Copy]:
    """Empty and untouched, and their post stands elsewhere, or is not coming and no link awaits it."""
    return [
        it
        for it in found
        if it.is_shell
        and not it.is_edited
        and not it.is_trashed
        and (
            copies.get(it.number, it).post.id != it.post.id
            or (it.number in given_up and not any(copy.links_to(it) for copy in copies.values()))
        )
    ]


def leftovers(
    shells: Sequence[Copy],
    copies: Collection[Copy],
    media: Sequence[SiteMedia],
    chosen: Mapping[str | None, int],
    with_location: Container[str | None],
    terms: Collection[SiteTerm],
    wanted_terms: Container[int | None] = (),
) -> Candidates:
    """What a run may remove when it is done. `chosen` has the upload that it uses for each hash."""
    unwanted = [term for term in terms if term.id not in wanted_terms]
    parents, shown = {copy.post.id for copy in copies}, Mentions.together([copy.files for copy in copies])
    of_shells = Candidates.of_shells(shells, media)
    replaced = [it for it in media if it.hash in with_location and not shown.may_use_file(it)]
    seconds = (it for it in media if chosen.get(it.hash, it.id) != it.id and it.parent_id in parents)
    trashed = {copy.post.id for copy in copies if copy.is_trashed}
    in_use = {term_id for copy in copies if not copy.is_trashed for term_id in copy.post.all_term_ids}
    emptied = [*claimed_by(shells, terms), *claimed_by(copies, unwanted)]
    return Candidates(
        shells,
        [*of_shells.files, *replaced],
        [term for term in emptied if not (term.id in in_use or term.count or term.description)],
        second_uploads=[item for item in seconds if not shown.may_use_item(item)],
        orphans=listed_orphans(media, copies),
        trashed=trashed,
    )


def listed_orphans(media: Iterable[SiteMedia], copies: Iterable[Copy]) -> list[SiteMedia]:
    """Once a post is deleted for good, WordPress lists its files to every visitor."""
    public = Mentions.together([copy.files for copy in copies if copy.is_readable])
    return [item for item in media if not (item.parent_id or item.is_private or public.shows(item))]


def files_to_switch(media: Iterable[SiteMedia], copies: Collection[Copy]) -> Iterator[tuple[SiteMedia, bool]]:
    """A file is private unless a public post shows it. Yields each that must change, and if to private."""
    parents = {copy.post.id for copy in copies}
    shown = Mentions.together([copy.files for copy in copies if copy.is_readable])
    for item in media:
        is_shown = shown.shows(item)
        if item.is_private == is_shown and (is_shown or item.parent_id in parents):
            yield item, not is_shown


def comments_to_delete(
    comments: Iterable[SiteComment], post_ids: Collection[int], withdrawn: Iterable[int] = ()
) -> list[SiteComment]:
    """Those that were cut off half made, and those that have been made secret or removed on Tistory."""
    emails = {f"{number}@tistory.invalid" for number in withdrawn}
    return [it for it in comments if it.post_id in post_ids and (not it.is_complete or it.email in emails)]
