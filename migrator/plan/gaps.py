"""What a run of single posts lacks: the posts, categories and tags that their links would not find."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from migrator.convert import ConvertedPost
from migrator.model import PlannedPost, Status
from migrator.plan.linking import address_of_post, address_of_term
from migrator.plan.planning import Plan
from migrator.plan.terms import needed_by
from processors.notes import Note, NoteKind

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
