"""Whether a link to one of the blog's own posts or terms leads there, once that post is published."""

from migrator.copies.inventory import Inventory
from processors.own_links import Place, own_links_in


class OwnLinks:
    def __init__(self, site: str, inventory: Inventory) -> None:
        present = [listed for listed in inventory.posts if not listed.is_trashed]
        ours = {(Place[each.post.type.name], each.post.slug) for each in present if each.marker}
        others = {(Place[each.post.type.name], each.post.slug) for each in present if not each.marker}
        self._site = site
        self._posts = ours - others
        self._places = self._posts | {(Place[term.taxonomy.name], term.slug) for term in inventory.terms}

    def is_broken(self, link: str) -> bool:
        for site, place, name in own_links_in(link)[:1]:
            if site != self._site:  # it may still name an earlier address of this site
                return (place, name) in self._posts
            return place not in (Place.SEARCH, Place.FEED) and (place, name) not in self._places
        return False
