"""Adds those of a post's comments that the site lacks."""

from collections.abc import Sequence
from dataclasses import replace

from migrator.copies.inventory import Migrated
from migrator.copies.status import reopen
from migrator.model import Comment
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.resources import CommentFields, SiteComment
from migrator.wordpress.retry import comment_spellings, saving
from migrator.wordpress.site import Site
from processors.notes import Note, NoteKind

COMMENT_REFUSED = NoteKind("CommentRefused", "The site refused a comment by {author} ({reason}).")


def send_comments(site: Site, copy: Migrated, comments: Sequence[Comment], *, is_new: bool) -> list[Note]:
    """May leave a draft pending, since REST takes no comment on a draft. The post's status is set last."""
    post = copy.post
    try:
        found = {} if is_new else site.comments(post.id)
    except REFUSALS as error:  # without the list, a comment could be made twice
        return [COMMENT_REFUSED(author=comment.author, reason=str(error)) for comment in comments]
    if post.status == "draft" and any(comment.email not in found for comment in comments):
        reopen(site, copy)
    ids: dict[int | None, int] = {}
    notes = []
    for comment in comments:
        try:
            parent_id = ids.get(comment.parent_id, 0)
            ids[comment.id] = _ensure(
                site, post.id, CommentFields.of(comment), parent_id, found.get(comment.email)
            )
        except REFUSALS as error:
            notes.append(COMMENT_REFUSED(author=comment.author, reason=str(error)))
    return notes


def _ensure(
    site: Site, post_id: int, fields: CommentFields, parent_id: int, found: SiteComment | None
) -> int:
    def create(spelled: CommentFields) -> SiteComment:
        return site.api.create_comment(post_id, spelled, parent_id)

    def find() -> SiteComment | None:
        return site.comments(post_id).get(fields.email)

    made = found or saving(site.connection, create, comment_spellings(fields), find)
    if not made.is_complete:
        _complete(site, made, fields)
    return made.id


def _complete(site: Site, placeholder: SiteComment, fields: CommentFields) -> None:
    """A placeholder whose text is refused does not stay."""
    completed = replace(placeholder, is_complete=True)

    def complete(spelled: CommentFields) -> SiteComment:
        site.api.complete_comment(placeholder.id, spelled)
        return completed

    def find() -> SiteComment | None:  # XML-RPC calls an edit that changes nothing a failure
        return completed if site.comments(placeholder.post_id).get(fields.email) == completed else None

    try:
        saving(site.connection, complete, comment_spellings(fields), find)
    except REFUSALS:
        site.delete_comment(placeholder.id)
        raise
