"""A hidden part that the blogger's own script opened becomes a fold, before what is hidden is removed."""

import re

from processors.constructs.folds import fold, neighbour
from processors.constructs.switches import HANDLERS, NEXT_ELEMENT
from processors.document import Document
from processors.dom import urls
from processors.dom.css import style_of
from processors.dom.query import Element, has_content, text_of
from processors.dom.tree import reduce_to_text

_QUOTED_ID = re.compile(r"""['"]#?([\w-]+)(?=['"])""")


def convert_handmade_folds(document: Document) -> None:
    root = document.root
    hidden = [node for node in root.iter("div") if style_of(node).get("display") == "none"]
    if not hidden:
        return
    named_ids = set(_QUOTED_ID.findall(" ".join(root.xpath(f"{HANDLERS} | .//script/text()"))))
    for content in filter(has_content, hidden):
        if (switch := _switch_before(content)) is not None:
            fold(content, text_of(switch))
            reduce_to_text(switch)
        elif content.get("id") in named_ids:
            fold(content, "")


def _switch_before(content: Element) -> Element | None:
    before = neighbour(content, preceding=True)
    if before is None or (before.tail or "").strip() or not _is_only_a_label(before):
        return None
    script = " ".join(before.xpath(HANDLERS))
    return before if NEXT_ELEMENT.search(script) or content.get("id") in _QUOTED_ID.findall(script) else None


def _is_only_a_label(node: Element) -> bool:
    links = (link.get("href", "") for link in node.iter("a"))
    return next(node.iter("img", "iframe", "details"), None) is None and not any(map(urls.is_web, links))
