"""Where else than in posts and pages a site can use a file or term, as far as REST tells this user."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from msgspec import Struct

from migrator.site.errors import REFUSALS
from migrator.site.resources import TYPES_READ_ELSEWHERE, OtherContent
from migrator.site.rest.rest_client import RestClient
from migrator.site.rest.rest_records import Raw


class _Type(Struct):
    rest_base: str
    rest_namespace: str = "wp/v2"


class _Entry(Struct):
    content: Raw | str = ""  # a global style has none, and a plugin's type may spell it in its own way
    featured_media: int = 0
    categories: object = None
    tags: object = None

    def term_ids(self) -> frozenset[int]:
        lists = (each for each in (self.categories, self.tags) if isinstance(each, list))
        return frozenset(term_id for each in lists for term_id in each if isinstance(term_id, int))


class _Widget(Struct):
    rendered: str = ""


class _Branding(Struct):
    site_logo: int = 0
    site_icon: int = 0


def read_other_content(client: RestClient) -> Iterator[OtherContent]:
    with suppress(*REFUSALS):
        branding = client.read("/", _Branding)
        yield from (OtherContent("", branding.site_logo), OtherContent("", branding.site_icon))
    with suppress(*REFUSALS):
        yield from (OtherContent(it.rendered, 0) for it in client.read_whole("/wp/v2/widgets", list[_Widget]))
    with suppress(*REFUSALS):
        for name, kind in client.read_whole("/wp/v2/types", dict[str, _Type]).items():
            if name not in TYPES_READ_ELSEWHERE and kind.rest_base.replace("-", "_").isidentifier():
                yield from _entries(client, f"/{kind.rest_namespace}/{kind.rest_base}")


def _entries(client: RestClient, route: str) -> Iterator[OtherContent]:
    with suppress(*REFUSALS):
        for page in count(1):
            rows, more = client.read_list(route, _Entry, page, status="any")
            for row in rows:
                content = row.content if isinstance(row.content, str) else row.content.raw
                yield OtherContent(content, row.featured_media, row.term_ids())
            if not more:
                return
