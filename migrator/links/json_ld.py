"""The pictures that a page names in its JSON-LD."""

import json
from collections.abc import Iterator
from typing import Any

from migrator.web.html import WebPage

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
