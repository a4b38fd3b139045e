"""Adds those of a post's comments that the site lacks."""

from collections.abc import Sequence

from migrator.model import Comment
from migrator.site.errors import BlockedError, RejectedError
from migrator.site.inventory import Migrated
from migrator.site.site import Site
from migrator.site.status import reopen
from processors.notes import Note, NoteKind

COMMENT_REFUSED = NoteKind("CommentRefused", "The site refused a comment by {author} ({reason}).")


def send_comments(site: Site, copy: Migrated, comments: Sequence[Comment], *, is_new: bool) -> list[Note]:
    """May leave a draft pending, since REST takes no comment on a draft. The post's status is set last."""
    post = copy.post
    found = {} if is_new else site.comments(post.id)
    if post.status == "draft" and any(comment.email not in found for comment in comments):
        reopen(site, copy)
    ids: dict[int | None, int] = {}
    notes = []
    for comment in comments:
        try:
            parent_id = ids.get(comment.parent_id, 0)
            ids[comment.id] = site.ensure_comment(post.id, comment, parent_id, found.get(comment.email))
        except (RejectedError, BlockedError) as error:
            notes.append(COMMENT_REFUSED(author=comment.author, reason=str(error)))
    return notes
