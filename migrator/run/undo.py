"""Removes from the site what a migration put there."""

from functools import partial

from migrator.config.selection import EVERY_POST, Selection
from migrator.config.settings import Settings
from migrator.copies.publication import require_on_site
from migrator.copies.receipts import Receipts
from migrator.copies.removal import Removal, plan_removal
from migrator.i18n import _
from migrator.run.changes import Change, make_changes, open_migrated_posts, table_of_posts
from migrator.run.consent import require_consent
from migrator.run.front_end import FrontEnd
from migrator.wording import listed
from migrator.wordpress.site import Site


def undo(settings: Settings, front: FrontEnd, selection: Selection = EVERY_POST) -> bool:
    """Returns whether the site did all that it was asked to."""
    with open_migrated_posts(settings, front) as (site, workspace, inventory, copies):
        require_on_site(selection, {copy.marker.post for copy in copies})
        copies = [copy for copy in copies if not selection or copy.marker.post in selection]
        removal = plan_removal(
            inventory,
            copies,
            site.other_content(),
            sees_all=site.may("edit_others_posts"),
            is_partial=bool(selection),
        )
        counts = {"posts": len(removal.posts), "files": len(removal.files), "terms": len(removal.terms)}

        if edited := sorted(copy.marker.post for copy in removal.edited):
            front.tell(_("Edited on WordPress, so these stay: {numbers}").format(numbers=listed(edited)))
        if removal.files_to_hide:
            message = _(
                "Files that stay, as private items of the Media Library, because this user cannot see "
                "whether somebody else's post shows them: {count}. An Administrator's undo deletes those "
                "that are unused."
            )
            front.tell(message.format(count=len(removal.files_to_hide)))
        if not (any(counts.values()) or removal.files_to_hide or removal.shared_files):
            front.tell(_("There is nothing to remove."))
            return True
        front.tell(table_of_posts(removal.posts))
        message = _(
            "Posts to move to the trash: {posts}. To delete for good: files {files}, categories and "
            "tags {terms}."
        )
        front.tell(message.format(**counts))
        require_consent(front, _("Remove them?"))

        # First, or a migration after an interrupted undo would think that the user had trashed them.
        Receipts(workspace.db, site.url).mark_undone(it.marker for it in copies if not it.is_edited)
        if make_changes(_rounds(removal, site), _("Removing"), settings.workers, front):
            return False
    front.tell(_("Removed: posts {posts}, files {files}, categories and tags {terms}.").format(**counts))
    return True


def _rounds(removal: Removal, site: Site) -> list[list[Change]]:
    """Posts go first, so that none is ever shown without its pictures."""
    hidden = [*removal.files_to_hide, *removal.shared_files]
    return [
        [(copy.title, partial(site.trash, copy.post.type, copy.post.id)) for copy in removal.posts],
        [(item.url, partial(site.delete_media, item.id)) for item in removal.files],
        [(it.url, partial(site.update_media, it.id, {"status": "private"})) for it in hidden],
        [(term.name, partial(site.delete_term, term.taxonomy, term.id)) for term in removal.terms],
    ]
