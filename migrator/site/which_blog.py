"""Which blog's posts a command means, on a site that may have taken in several."""

from collections.abc import Collection, Iterable

from migrator.config.typed_addresses import tistory_name
from migrator.errors import UserError
from migrator.i18n import _
from migrator.site.inventory import Inventory, Migrated


def posts_of_blog(
    inventory: Inventory, addresses: Iterable[str], delivered: Collection[str]
) -> list[Migrated]:
    """The blog is the one that `addresses` name, else the one delivered from here, else the only one."""
    copies = list(inventory.migrated())
    on_site = {copy.marker.blog for copy in copies if not copy.is_trashed} or {
        copy.marker.blog for copy in copies
    }
    named = set(filter(None, map(tistory_name, addresses)))
    if on_site == {""}:
        blogs = on_site
    else:
        blogs = (named or set(delivered) or on_site) & {copy.marker.blog for copy in copies}
    if len(blogs) > 1 or (on_site and not blogs):
        message = _(
            "The site holds posts from these blogs: {names}. Say which one you mean with --blog NAME."
        )
        raise UserError(message.format(names=", ".join(sorted(on_site))))
    return [copy for copy in copies if copy.marker.blog in blogs]
