"""Who can see a migrated post."""

from collections.abc import Callable
from dataclasses import replace

from migrator.copies.inventory import Migrated
from migrator.i18n import _
from migrator.model import PlannedPost, Status
from migrator.sync.marker import Marker
from migrator.wordpress.errors import RejectedError
from migrator.wordpress.resources import PostFields, SitePost
from migrator.wordpress.site import Site
from processors.notes import NoteKind

EXPOSED = NoteKind("PrivatePostIsPublic", "It is public on the site, but the old blog hides it.")


def is_exposed(planned: PlannedPost, copy: Migrated) -> bool:
    """Public, and not because the user published it while it plainly stood as private."""
    return planned.answer.visibility.is_hidden and copy.is_public and not copy.marker.stood_as_private


def set_status(site: Site, copy: Migrated, status: Status, *, known_private: bool) -> SitePost:
    """Changes nothing else, except that the marker learns of a post's being private."""

    def as_private(marker: Marker) -> Marker:
        return replace(marker, private=True, status=marker.status if marker.is_unfinished else Status.PRIVATE)

    return _send_status(site, copy, status, as_private if known_private else lambda marker: marker)


def reopen(site: Site, copy: Migrated) -> None:
    """Makes a draft pending. The marker says so, in case the run stops or this request arrives late."""
    _send_status(site, copy, "pending", lambda marker: replace(marker, reopened=True))


def _send_status(site: Site, copy: Migrated, status: str, amend: Callable[[Marker], Marker]) -> SitePost:
    post = site.post(copy.post.type, copy.post.id)
    # Without their ids WordPress looks terms up again by name, and takes C++ for C.
    fields: PostFields = {"status": status, "date": post.date, "term_ids": post.term_ids}
    # A run may go on to change the terms. If this arrives after that, the marker must go back with them.
    if (marker := Marker.read(post.content)) and (amend(marker) != marker or status != Status.PUBLISH):
        fields["content"] = amend(marker).stamp(post.content)
    stored = site.update(post.type, post.id, fields)
    if stored.status != status:  # as a plugin for editorial review does
        raise RejectedError(_("it left the status at {status}").format(status=stored.status), None, "status")
    return stored
