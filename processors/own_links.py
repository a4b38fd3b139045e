"""The form of a link within the new site: the one spelling that works under every permalink setting."""

import re
from enum import StrEnum
from typing import NamedTuple
from urllib.parse import unquote


class Place(StrEnum):
    """What a link leads to, by the name of WordPress's query variable for it."""

    POST = "name"
    PAGE = "pagename"
    ID = "p"
    CATEGORY = "category_name"
    TAG = "tag"
    SEARCH = "s"
    FEED = "feed"

    def link(self, site: str, encoded_name: str) -> str:
        return f"{site.rstrip('/')}/?{self}={encoded_name}"


class OwnLink(NamedTuple):
    site: str
    place: Place
    name: str


_OWN_LINK = re.compile(rf"""(https?://[^\s"<>?#]{{1,500}})/\?({"|".join(Place)})=([\w%.~-]*)""")


def own_links_in(text: str) -> list[OwnLink]:
    """What has the form of an own link, on whichever site."""
    return [OwnLink(site, Place(place), unquote(name)) for site, place, name in _OWN_LINK.findall(text)]
