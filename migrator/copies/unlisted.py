"""Holds the site's list of posts to the receipts, since a post that it lacks would be sent twice."""

from collections.abc import Collection, Iterator
from itertools import islice

from migrator.copies.receipts import Receipts
from migrator.errors import UserError
from migrator.i18n import _
from migrator.model import PostType
from migrator.sync.marker import Marker
from migrator.wordpress.api import STATUSES
from migrator.wordpress.errors import RejectedError
from migrator.wordpress.resources import SitePost
from migrator.wordpress.site import Site

_MOST_DELETED = 5  # after so many in a row that are really gone, the list is believed


def find_unlisted(site: Site, receipts: Receipts, listed_ids: Collection[int]) -> Iterator[SitePost]:
    """Asks by id for delivered posts that the list lacks. Yields those in a status that a plugin added."""
    missing = (
        receipt
        for receipt in receipts.newest_first(site.url)
        if receipt.post_id not in listed_ids and not receipt.is_undone
    )
    while batch := list(islice(missing, _MOST_DELETED)):
        asked = ((receipt, _post_by_id(site, receipt.post_id)) for receipt in batch)
        found = [post for receipt, post in asked if post and receipt.is_for(post, Marker.read(post.content))]
        if not found:
            return
        if any(post.status in STATUSES.split(",") for post in found):
            message = _(
                "The site's list of posts lacks some that it has, so a cache or a plugin answers in "
                "WordPress's place. Empty the cache or pause the plugin, and run the same command again."
            )
            raise UserError(message)
        yield from found


def _post_by_id(site: Site, post_id: int) -> SitePost | None:
    for post_type in PostType:
        try:
            return site.post(post_type, post_id)
        except RejectedError as error:
            if error.status in (401, 403) and not site.may("edit_others_posts"):
                message = _(
                    "{user} may not see the posts that were moved earlier; use the account that moved them."
                )
                raise UserError(message.format(user=site.account.name)) from None
    return None
