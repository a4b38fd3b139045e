"""Folds (더보기) of all three generations become `details`."""

import re

from processors.constructs.hidden import HANDLERS, NEXT_ELEMENT
from processors.document import Document
from processors.dom import urls
from processors.dom.css import style_of
from processors.dom.query import Element, classes, has_content, has_picture, text_of, with_class
from processors.dom.text import enclose
from processors.dom.tree import make, move_content, reduce_to_text, remove, replace
from processors.flow.flatten import FOLD_LABEL

_OLD_OPENERS = {"txt_fold", "btn_more", "moreless_fold"}
_OLD_CLOSERS = ("btn_less", "moreless_top", "moreless_bottom")
_OLD_OPENER_ID = re.compile(r"more\d+_\d+")

_QUOTED_ID = re.compile(r"""['"]#?([\w-]+)(?=['"])""")


def convert_folds(document: Document) -> None:
    root = document.root
    for span, code in enclose(root, r"\[#M_(?P<label>[^|]{0,200})\|[^|]{0,200}\|", r"_M#\]"):
        _fold(span, code["label"])
    for toggle in with_class(root, "btn-toggle-moreless", *_OLD_CLOSERS):
        remove(toggle)
    for node in list(root.iter("div")):
        if node.get("data-ke-type") == "moreLess":
            for content in with_class(node, "moreless-content", "moreless-content-ignore"):
                content.attrib.pop("style", None)
            _fold(node, node.get("data-text-more", ""))
        elif "moreless_content" in classes(node):
            _fold(node, _take_old_label(node))


def _fold(content: Element, label: str) -> None:
    replace(content, move_content(content, make("details", make("summary", label.strip() or FOLD_LABEL))))


def _neighbour(node: Element, *, preceding: bool = False) -> Element | None:
    """The next or previous element, line breaks aside."""
    return next((each for each in node.itersiblings(preceding=preceding) if each.tag != "br"), None)


def _take_old_label(content: Element) -> str:
    """The opener ends the element before the content. The closer, inside the content, has the same class."""
    for closer in with_class(content, "txt_fold"):
        if not _opens_a_fold(closer):
            reduce_to_text(closer)
    before = _neighbour(content, preceding=True)
    if before is None or not (openers := list(filter(_is_old_opener, before.iter()))):
        return ""
    label = text_of(openers[-1])
    holds_nothing_else = text_of(before) == label and not has_picture(before)
    remove(before if holds_nothing_else else openers[-1])
    return label


def _is_old_opener(node: Element) -> bool:
    return bool(_OLD_OPENERS.intersection(classes(node)) or _OLD_OPENER_ID.fullmatch(node.get("id", "")))


def _opens_a_fold(label: Element) -> bool:
    following = (_neighbour(node) for node in (label, label.getparent()) if node is not None)
    return any(each is not None and "moreless_content" in classes(each) for each in following)


def convert_handmade_folds(document: Document) -> None:
    root = document.root
    hidden = [node for node in root.iter("div") if style_of(node).get("display") == "none"]
    if not hidden:
        return
    named_ids = set(_QUOTED_ID.findall(" ".join(root.xpath(f"{HANDLERS} | .//script/text()"))))
    for content in filter(has_content, hidden):
        if (switch := _switch_before(content)) is not None:
            _fold(content, text_of(switch))
            reduce_to_text(switch)
        elif content.get("id") in named_ids:
            _fold(content, "")


def _switch_before(content: Element) -> Element | None:
    before = _neighbour(content, preceding=True)
    if before is None or (before.tail or "").strip() or not _is_only_a_label(before):
        return None
    script = " ".join(before.xpath(HANDLERS))
    return before if NEXT_ELEMENT.search(script) or content.get("id") in _QUOTED_ID.findall(script) else None


def _is_only_a_label(node: Element) -> bool:
    links = (link.get("href", "") for link in node.iter("a"))
    return next(node.iter("img", "iframe", "details"), None) is None and not any(map(urls.is_web, links))
