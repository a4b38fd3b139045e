"""The one allow-list, applied to everything. This is the only file that knows bleach.

bleach's own parser is slow, quadratic in a long post, and would read the post a second time. So it is used as
an html5lib filter, on the start tags alone, each distinct one once. The writer escapes the text.
"""

import re
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from bleach.sanitizer import BleachSanitizerFilter

from processors.document import Document
from processors.dom.css import declarations
from processors.dom.query import HEADINGS, Element, excerpt
from processors.dom.tree import remove, unwrap_all
from processors.marks import RESERVED
from processors.notes import NoteKind

ADDRESS_REMOVED = NoteKind(
    "UnsafeAddressRemoved",
    "The address {url} is a script or of a kind that WordPress refuses, so it was removed.",
)

_PLAIN_TAGS = (
    *("p", "div", "span", "br", "hr", "blockquote", "pre"),
    *("ul", "li", "summary", "figure", "figcaption"),
    *("strong", "b", "em", "i", "u", "s", "code", "kbd", "sub", "sup", "mark"),
    *("table", "thead", "tbody", "tr", *HEADINGS),
)
ALLOWED: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(_PLAIN_TAGS, ()),
    **dict.fromkeys(("td", "th"), ("colspan", "rowspan")),
    **dict.fromkeys(("audio", "video"), ("src",)),
    "a": ("href", "target", "rel", "title"),
    "details": ("open",),
    "iframe": (
        *("src", "title", "width", "height"),
        *("loading", "scrolling", "referrerpolicy", "allowfullscreen"),
    ),
    "img": ("src", "alt", "width"),
    "ol": ("start", "type"),
}
ALLOWED_EVERYWHERE = ("id", "class", "style", *RESERVED)
ALLOWED_SCHEMES = ("http", "https", "ftp", "mailto", "tel", "sms")
_COLOUR, _LENGTH = "#[0-9a-f]{6}|transparent", r"\d+(?:\.\d+)?(?:px|em|%)?"
ALLOWED_STYLES = {
    **dict.fromkeys(("color", "background-color", "border-color", "border-left-color"), _COLOUR),
    **dict.fromkeys(("font-size", "max-width", "padding-left"), _LENGTH),
    **dict.fromkeys(("border", "border-width", "border-left-width", "border-radius"), _LENGTH),
    **dict.fromkeys(("border-style", "border-left-style"), "solid|dashed|dotted|double"),
}
_ALLOWED_CLASSES = re.compile(r"og-[a-z]+")  # the parts of a bookmark that is kept as it was
_REMOVED_WITH_CONTENT = ("script", "style", "template", "noscript", "object", "svg", "textarea", "select")

_Attributes = tuple[tuple[str, str], ...]


def sanitise(document: Document) -> None:
    refused: list[Element] = []
    for node in list(document.root.iterdescendants()):
        if node.tag in _REMOVED_WITH_CONTENT:
            remove(node)
        elif node.tag not in ALLOWED:
            refused.append(node)
        elif (attributes := tuple(node.items())) and (kept := _clean(node.tag, attributes)) != attributes:
            node.attrib.clear()
            node.attrib.update(kept)
            if address := _refused_address(node, dict(attributes)):
                document.note(ADDRESS_REMOVED(url=excerpt(address)))
                refused += [node] if node.tag == "a" else []
    if refused:
        unwrap_all(document.root, refused)


def _refused_address(node: Element, before: dict[str, str]) -> str:
    names = (name for name in ("href", "src") if name in ALLOWED[str(node.tag)] and not node.get(name))
    return next(filter(None, map(before.get, names)), "")


@lru_cache(maxsize=2048)
def _clean(tag: str, attributes: _Attributes) -> _Attributes:
    data = {(None, name): value for name, value in attributes}
    tokens: Any = [{"type": "StartTag", "name": tag, "data": data}]
    cleaned, *_ = BleachSanitizerFilter(tokens, ALLOWED, _is_allowed, ALLOWED_SCHEMES, css_sanitizer=_STYLES)
    return tuple((name, value) for (_, name), value in cleaned["data"].items() if value or name != "style")


def _is_allowed(tag: str, name: str, value: str) -> bool:
    if name == "class":
        return bool(_ALLOWED_CLASSES.fullmatch(value))
    return name in ALLOWED_EVERYWHERE or name in ALLOWED[tag]


def _clean_style(style: str) -> str:
    """bleach's own CSS sanitiser checks the names of properties, but not their values."""
    return ";".join(
        f"{name}:{value}"
        for name, value in declarations(style).items()
        if name in ALLOWED_STYLES and re.fullmatch(ALLOWED_STYLES[name], value)
    )


_STYLES: Any = SimpleNamespace(sanitize_css=_clean_style)
