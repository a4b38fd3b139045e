"""HTML to an lxml tree, read as a browser reads it.

lxml's own HTML parser differs between its wheels for Windows and for other systems. So lexbor, an HTML5
parser, reads the markup, and its tree is copied. Comments are dropped, and so is what XML refuses.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from lxml import etree
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from processors.characters import xml_safe
from processors.dom.query import Element

MAX_DEPTH = 2000
MAX_TAGS = 400_000
"""Memory follows their number, at up to a kilobyte each, far more than the length of the markup."""

_is_xml_name = lru_cache(maxsize=1024)(re.compile(r"(?!xmlns)[A-Za-z_][\w.-]*", re.A).fullmatch)
_TAG = re.compile(r"<(/?)([a-z][^\s/<>]*)", re.I)
_CONTROL_BYTES = bytes(code for code in range(128) if not xml_safe(chr(code)))
_MANY_TAGS = 10_000


class TooDeepError(Exception):
    """Elements are nested deeper than the limit."""


class TooManyTagsError(TooDeepError):
    """The tree would outgrow a small computer's memory. Most callers need not tell the two apart."""


def parse_page(markup: str, max_depth: int = MAX_DEPTH, *, start: bytes = b"") -> Element:
    """The `html` element of a whole page. `max_depth` counts the levels below its `body`."""
    if (tags := markup.count("<")) > MAX_TAGS:
        raise TooManyTagsError
    for end in _suspect_lengths(markup) if tags > _MANY_TAGS else ():
        _copy(_read(start, markup[:end]), max_depth)
    return _copy(_read(start, markup), max_depth)


def parse_body(markup: str, max_depth: int = MAX_DEPTH) -> Element:
    """A `body` element that holds the markup."""
    return parse_page(markup, max_depth, start=b"<!DOCTYPE html><body>")[1]


def _suspect_lengths(markup: str) -> list[int]:
    """Where the number of unclosed tags doubles, if it is large.

    HTML5 parsing takes time with the square of the depth, so a page that is far too deep must be refused
    from its beginning. Tags may be left unclosed without nesting, so the count alone cannot decide.
    """
    lengths: list[int] = []
    unclosed: Counter[str] = Counter()
    total = 0
    for tag in _TAG.finditer(markup):
        name = tag[2].lower()
        step = -min(unclosed[name], 1) if tag[1] else 1
        unclosed[name] += step
        if (total := total + step) > MAX_DEPTH << len(lengths):
            lengths.append(tag.start())
    return lengths


def _read(start: bytes, markup: str) -> LexborNode:
    data = start + markup.encode(errors="ignore").translate(None, _CONTROL_BYTES)  # quicker than `xml_safe`
    page = LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS).root
    assert page is not None  # HTML5 makes one for any input
    return page


def _copy(page: LexborNode, max_depth: int) -> Element:
    builder = etree.TreeBuilder()

    def copy_start(node: LexborNode) -> tuple[str, Iterator[LexborNode]]:
        """A tag whose name XML refuses, such as Word's `o:p`, means no more to a browser than `span` does."""
        name = node.tag or ""
        attributes = {
            key: xml_safe(value or "") for key, value in node.attributes.items() if _is_xml_name(key)
        }
        builder.start(tag := name if _is_xml_name(name) else "span", attributes)
        holder = next(iter(node.template_fragments()), node) if name == "template" else node
        return tag, holder.iter(include_text=True)

    unfinished = [copy_start(page)]
    while unfinished:
        for child in unfinished[-1][1]:
            if child.is_text_node:
                builder.data(xml_safe(child.text_content or ""))
            elif child.is_element_node:
                if len(unfinished) - 1 > max_depth:
                    raise TooDeepError
                unfinished.append(copy_start(child))
                break
        else:
            builder.end(unfinished.pop()[0])
    return builder.close()
