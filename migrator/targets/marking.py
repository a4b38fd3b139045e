"""The marker that a post gets when it is first delivered, by any route."""

from migrator.convert import ConvertedPost
from migrator.model import PlannedPost, Status, Visibility, assigned_to
from migrator.sync.marker import Marker, details_of, fingerprint
from migrator.text import digest


def first_marker(blog: str, post: ConvertedPost, markup: str) -> Marker:
    planned, visibility = post.planned, post.planned.answer.visibility
    return Marker(
        blog,
        planned.post.number,
        fingerprint(post.title_html, markup),
        planned.status,
        private=visibility.is_hidden,
        details=details_of(planned.post),
        source=planned.post.digest,
        proven=planned.status is Status.PUBLISH or visibility is Visibility.PUBLIC,
        retitled=planned.is_retitled,
        written=planned.post.date.isoformat(),
        assigned=dict.fromkeys((key.label for key in assigned_to(planned.post)), 0),
        slug=slug_for_marker(planned),
    )


def slug_for_marker(planned: PlannedPost) -> str:
    return digest(planned.slug) if planned.has_slug_of_refused_title else ""
