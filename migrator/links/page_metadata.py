"""What a page says of itself: OpenGraph first, then Twitter Card, then plain HTML."""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from migrator.web.address import host_and_port, web_address
from migrator.web.errors import InvalidAddressError, MetadataMissingError
from migrator.web.guard import is_plainly_private
from migrator.web.html import WebPage
from processors.characters import one_line

_NOT_THE_PAGE = ("Organization", "Person", "WebSite")


def json_ld_pictures(page: WebPage) -> Iterator[str]:
    nodes = list(_nodes(page))
    by_id = {str(node["@id"]): node for node in nodes if "@id" in node}
    for node in nodes:
        if node.get("@type") not in _NOT_THE_PAGE:
            for picture in _listed(node.get("image") or node.get("thumbnailUrl")):
                if isinstance(picture, dict):
                    picture = by_id.get(str(picture.get("@id")), {}) | picture
                    picture = picture.get("contentUrl") or picture.get("url")
                if isinstance(picture, str):
                    yield picture


def _nodes(page: WebPage) -> Iterator[dict[str, Any]]:
    for script in page.tree.xpath("//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for top in _listed(data):
            graph = _listed(top.get("@graph")) if isinstance(top, dict) else []
            yield from (node for node in (top, *graph) if isinstance(node, dict))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


ADDRESS_LENGTH_LIMIT = 2048
_LONGEST_TITLE = 500
_LONGEST_DESCRIPTION = 2000
_DESCRIPTION_TAGS = ("og:description", "twitter:description", "description")
_IMAGE_TAGS = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]*);", re.I)
_ICON_RELATIONS = ("icon", "apple-touch-icon", "apple-touch-icon-precomposed")


@dataclass(frozen=True)
class Metadata:
    title: str
    description: str = ""
    image_url: str = ""
    favicon_url: str = ""
    tags: Mapping[str, str | list[str]] = field(default_factory=dict)
    """Every meta tag, a repeated one as a list. `og:url` is there only as one checked, absolute address."""

    @property
    def site_name(self) -> str:
        name = self.tags.get("og:site_name") or self.tags.get("application-name", "")
        return _unescaped(name if isinstance(name, str) else name[0])


def read_page_metadata(page: WebPage, asked: str) -> Metadata:
    tags = dict(page.meta)

    def values(*names: str) -> list[str]:
        return [value for name in names for value in tags.get(name, ())]

    title = _first_text([*values("og:title", "twitter:title"), page.title], _LONGEST_TITLE)
    description = _first_text(values(*_DESCRIPTION_TAGS), _LONGEST_DESCRIPTION)
    pictures = chain(values(*_IMAGE_TAGS), json_ld_pictures(page))
    image_url = _first_address(map(_unescaped, pictures), page.url)
    if not (title or description or image_url):
        raise MetadataMissingError(asked, page.reply.status)
    if own_address := _first_address(tags.pop("og:url", ()), page.url):
        tags["og:url"] = [own_address]
    return Metadata(
        title=title or asked,
        description=description,
        image_url=image_url,
        favicon_url=_favicon(page),
        tags={name: found if len(found) > 1 else found[0] for name, found in tags.items()},
    )


def _favicon(page: WebPage) -> str:
    base = _first_address(page.tree.xpath("//base/@href"), page.url)
    links = [(link.get("href", ""), link.get("rel", "").lower().split()) for link in page.tree.iter("link")]
    icons = (href for wanted in _ICON_RELATIONS for href, relations in links if wanted in relations)
    return _first_address(icons, base or page.url)


def _first_text(texts: Iterable[str], longest: int) -> str:
    text = next(filter(None, map(_unescaped, texts)), "")
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _unescaped(text: str) -> str:
    """Many sites escape their metadata twice. Without its semicolon, `&copy=1` is a part of an address."""
    return one_line(_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text))


def _first_address(candidates: Iterable[str], base: str) -> str:
    """Many pages name a picture on their author's `localhost`, which no reader could load."""
    for candidate in filter(str.strip, candidates):
        try:
            address = web_address(candidate, base)
        except InvalidAddressError:
            continue
        host = host_and_port(address)[0]
        is_reachable = host == host_and_port(base)[0] or not is_plainly_private(host)
        if is_reachable and len(address) < ADDRESS_LENGTH_LIMIT:
            return address
    return ""
