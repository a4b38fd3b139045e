"""What to do with one post. The dry run, the counts before consent and `verify` only show these actions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from migrator.files.naming import hash_of
from migrator.model import (
    GUESTBOOK_NUMBER,
    Outcome,
    PlannedPost,
    Status,
    Taxonomy,
    TermKey,
    Visibility,
    assigned_to,
)
from migrator.sync.copies import Copy
from migrator.sync.merge import Amendment, Held, Wanted, excerpt_digest, merge, merge_status
from migrator.sync.plan import Options
from migrator.sync.terms import tag_key
from migrator.text import from_html
from processors.own_links import Place


class Verb(Enum):
    CREATE = Outcome.CREATED
    UPDATE = Outcome.UPDATED
    KEEP = Outcome.UNCHANGED
    SKIP = Outcome.SKIPPED


class Reason(Enum):
    NOT_CONVERTED = auto()
    LOOKALIKE = auto()
    REMOVED = auto()
    NEW = auto()
    EDITED = auto()
    UNPROVEN = auto()
    CHANGED = auto()
    CURRENT = auto()
    # Of `publish`:
    EXCLUDED = auto()
    UNFINISHED = auto()
    PRIVATE = auto()
    WITHDRAWN = auto()
    EMPTY = auto()
    ASKED_FOR = auto()


@dataclass(frozen=True)
class Action:
    verb: Verb
    reason: Reason
    status: str | None = None
    """The one that the post has afterwards, if it is on the site."""
    amendment: Amendment | None = None
    """Made first, whatever the verb."""
    was_exposed: bool = False
    """It is public, and the amendment makes it private because the old blog hides it."""
    uploads: Sequence[str] = ()
    new_terms: Sequence[TermKey] = ()
    sends_comments: bool = False

    @property
    def outcome(self) -> Outcome:
        is_amended = self.was_exposed or (self.amendment and self.verb is Verb.KEEP)
        return Outcome.UPDATED if is_amended else self.verb.value


def decide(planned: PlannedPost, wanted: Wanted | None, held: Held, options: Options) -> Action:
    """`wanted` is None for a post that could not be converted."""
    copy, is_named = held.copy, planned.post.number in options.named
    if copy is None:
        return _decide_absent(wanted, held, is_named=is_named, force=options.force)
    hiding = hiding_of(planned, copy)
    was_exposed = bool(hiding and copy.is_public)
    if hiding:
        marker = replace(copy.marker, **hiding.marker)
        copy = replace(copy, post=replace(copy.post, status=Status.PRIVATE), marker=marker)
        # Its tags go into their line at once. Should this request arrive late, they may have been deleted.
        hiding = mending(copy, held, planned, hiding)

    def skip(reason: Reason) -> Action:
        return Action(Verb.SKIP, reason, copy.post.status, mending(copy, held, planned, hiding), was_exposed)

    if wanted is None:
        return skip(Reason.NOT_CONVERTED)
    if copy.is_edited and not options.force:
        return skip(Reason.EDITED)
    status, _is_chosen = merge_status(wanted.status, copy)
    if copy.is_public and status == Status.PUBLISH and not is_proven(wanted, copy, held):
        return skip(Reason.UNPROVEN)

    given_up = copy.marker.refused if options.is_whole and not options.force else ()
    uploads = [
        name for name, media_id in wanted.files.items() if not media_id and hash_of(name) not in given_up
    ]
    merged = merge(wanted, copy, held, force=options.force)
    if merged.marker == copy.marker and not (merged.has_drifted or merged.lacking_terms or uploads):
        return Action(Verb.KEEP, Reason.CURRENT, status, hiding, was_exposed)
    if copy.is_public and status != Status.PUBLISH:  # first, or visitors could list its new files
        hiding = Amendment(status, {"status": status})
    verb, reason = (Verb.CREATE, Reason.NEW) if copy.is_shell else (Verb.UPDATE, Reason.CHANGED)
    sends_comments = merged.marker.comments != copy.marker.comments
    return Action(verb, reason, status, hiding, was_exposed, uploads, merged.lacking_terms, sends_comments)


def _decide_absent(wanted: Wanted | None, held: Held, *, is_named: bool, force: bool) -> Action:
    if wanted is None:
        return Action(Verb.SKIP, Reason.NOT_CONVERTED)
    if held.has_lookalike and not force:
        return Action(Verb.SKIP, Reason.LOOKALIKE)
    if held.is_removed and not is_named:
        return Action(Verb.SKIP, Reason.REMOVED)
    uploads = [name for name, media_id in wanted.files.items() if not media_id]
    terms = [key for key in assigned_to(wanted.planned.post) if key.label not in held.term_ids]
    return Action(Verb.CREATE, Reason.NEW, wanted.status, None, False, uploads, terms, bool(wanted.comments))


def is_proven(wanted: Wanted, copy: Copy, held: Held) -> bool:
    """Whether this version may replace the one that is public."""
    planned, marker = wanted.planned, copy.marker
    if planned.is_vouched_for or planned.answer.was_readable:
        return True
    if copy.is_edited and not marker.proven:  # she has not published what she took out
        return False
    had = {*marker.assigned, *(tag_key(name).label for name in copy.tag_line)}
    tags = (key.label for key in assigned_to(planned.post) if key.taxonomy is Taxonomy.TAG)
    gains_a_tag = any(it not in had and held.term_ids.get(it) not in copy.post.all_term_ids for it in tags)
    is_same = bool(marker.source and marker.source == planned.post.digest)
    # A tag that the site refused last time is not on the post, and yet is nothing new.
    has_same_tags = marker.details == planned.details or not gains_a_tag
    return has_same_tags and (is_same or marker.fits(wanted.title_html, wanted.markup))


def hiding_of(planned: PlannedPost, copy: Copy) -> Amendment | None:
    """A post that the old blog hides is neither public nor pending, unless she made it so knowingly."""
    is_in_reach = copy.post.status in (Status.PUBLISH, Status.PENDING) and not copy.is_shell
    if planned.answer.visibility.is_hidden and is_in_reach and not copy.marker.stood_as_private:
        return Amendment(Status.PRIVATE, {"status": Status.PRIVATE, "private": True, "chosen": False})
    return None


def mending(
    copy: Copy, held: Held, planned: PlannedPost | None = None, hiding: Amendment | None = None
) -> Amendment | None:
    """A post that is left alone still gives nothing away, and gets its tags once visitors can read it."""
    tells_a_slug = any(it.place in (Place.POST, Place.PAGE) and it.name in held.waiting for it in copy.links)
    has_our_excerpt = excerpt_digest(from_html(copy.post.excerpt)) == copy.marker.excerpt
    if copy.is_readable:
        return (
            Amendment()
            if copy.tag_line or tells_a_slug or (copy.has_cut_excerpt and has_our_excerpt)
            else None
        )
    if planned is None:
        return None
    if planned.answer.visibility.is_hidden and not copy.marker.private:  # so that `publish` knows
        hiding = Amendment(marker={"private": True})
    labels = {name: tag_key(name).label for name in planned.tag_line}
    given = [name for name, label in labels.items() if label in copy.marker.assigned]
    leaked = [name for name in given if held.term_ids.get(labels[name]) in copy.post.all_term_ids]
    return replace(hiding or Amendment(), tags_to_hide=leaked) if leaked else hiding


def decide_publication(copy: Copy, visibility: Visibility, *, is_named: bool, is_excluded: bool) -> Action:
    """For `publish`, of a copy that is not public."""
    is_hidden = visibility.is_hidden or copy.marker.private
    table = (
        (is_excluded, Reason.EXCLUDED),
        (copy.is_shell, Reason.UNFINISHED),
        ((is_hidden or copy.post.status == Status.PRIVATE) and not is_named, Reason.PRIVATE),
        (copy.marker.published and not is_named, Reason.WITHDRAWN),
        (copy.is_empty and copy.number != GUESTBOOK_NUMBER and not is_named, Reason.EMPTY),
    )
    if reason := next((reason for applies, reason in table if applies), None):
        return Action(Verb.SKIP, reason, copy.post.status)
    knowingly = {"private": True, "status": Status.PRIVATE} if is_hidden else {}
    return Action(
        Verb.UPDATE,
        Reason.ASKED_FOR,
        Status.PUBLISH,
        Amendment(Status.PUBLISH, {"chosen": True, **knowingly}),
    )
