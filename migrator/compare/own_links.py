"""Whether a link to one of the blog's own posts or terms leads there, once that post is published."""

import re
from urllib.parse import unquote

from migrator.model import PostType
from migrator.plan.terms import Taxonomy
from migrator.site.inventory import Inventory

_OWN_LINK = re.compile(r"(https?://[^?#]+)/\?(name|pagename|category_name|tag)=([^&#]+)(#.*)?")
_PARAMETERS = {
    PostType.POST: "name",
    PostType.PAGE: "pagename",
    Taxonomy.CATEGORY: "category_name",
    Taxonomy.TAG: "tag",
}


class OwnLinks:
    def __init__(self, site: str, inventory: Inventory) -> None:
        present = [listed for listed in inventory.posts if not listed.is_trashed]
        ours = {(_PARAMETERS[each.post.type], each.post.slug) for each in present if each.marker}
        others = {(_PARAMETERS[each.post.type], each.post.slug) for each in present if not each.marker}
        self._site = site
        self._posts = ours - others
        self._places = self._posts | {(_PARAMETERS[term.taxonomy], term.slug) for term in inventory.terms}

    def is_broken(self, link: str) -> bool:
        if not (found := _OWN_LINK.fullmatch(link)):
            return False
        place = found[2], unquote(found[3])
        if found[1] == self._site:
            return place not in self._places
        return place in self._posts  # it still names an earlier address of this site
