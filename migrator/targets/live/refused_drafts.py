"""Takes back the empty draft of a post whose content the site refused, and what was sent for it alone."""

from collections.abc import Collection
from contextlib import suppress

from migrator.copies.inventory import Inventory, files_used_by
from migrator.copies.removal import plan_removal
from migrator.model import Status
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.site import Site


def remove_refused_drafts(site: Site, inventory: Inventory, post_ids: Collection[int]) -> None:
    """The drafts go last: without one, its files would be listed to the public and its terms unclaimed."""
    ours = (copy for copy in inventory.migrated() if copy.post.id in post_ids)
    drafts = {copy.post.id: copy for copy in ours if copy.marker.is_unfinished and not copy.is_edited}
    removal = plan_removal(
        inventory, list(drafts.values()), sees_all=site.may("edit_others_posts"), is_partial=True
    )
    others = [listed for listed in inventory.posts if listed.post.id not in drafts]
    with suppress(*REFUSALS):
        for item in (item for item in inventory.media if item.parent_id in drafts):
            if item in removal.files:
                site.delete_media(item.id)
            elif user := next((each for each in others if files_used_by([each]).name_file_of(item)), None):
                site.update_media(item.id, {"parent_id": user.post.id})
            else:
                site.update_media(item.id, {"status": Status.PRIVATE})
        for term in removal.terms:
            site.delete_term(term.taxonomy, term.id)
        for draft in drafts.values():
            site.delete(draft.post.type, draft.post.id)
