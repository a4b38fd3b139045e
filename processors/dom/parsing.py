"""HTML to an lxml tree, read as a browser reads it.

lxml's own HTML parser differs between its wheels for Windows and for other systems. So lexbor, an HTML5
parser, reads the markup, and its tree is copied. Comments are dropped, and so is what XML refuses.
"""

import re
from collections import Counter
from contextlib import suppress

from lxml import etree
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from processors.characters import xml_safe
from processors.dom.query import Element
from processors.dom.tree import append_text

MAX_DEPTH = 2000

_BODY = "<!DOCTYPE html><body>"
_VOID_TAG = re.compile(rb"<((?:br|img|hr|col|input|meta|link|source|embed|param|wbr)(?: [^>]*)?)>")
# What would be well-formed XML and yet mean something else there.
_UNLIKE_XML = re.compile(
    rb"<(?:script|style|xmp|iframe|noembed|noframes|plaintext|template)\b[^>]*>(?!</[a-z]+>)"
)
_RESPELLED_FOR_XML = {b"&nbsp;": "\xa0".encode(), b"\n": b"&#10;", b"\t": b"&#9;", b"\r": b"&#13;"}
_XML_NAME = re.compile(r"(?!xmlns)[A-Za-z_][\w.-]*", re.A)
_TAG = re.compile(r"<(/?)([a-z][^\s/<>]*)", re.I)
_CONTROL_BYTES = bytes(code for code in range(128) if not xml_safe(chr(code)))
_MANY_TAGS = 10_000


class TooDeepError(Exception):
    """Elements are nested deeper than the limit."""


def parse_page(markup: str, max_depth: int = MAX_DEPTH) -> Element:
    """The `html` element of a whole page. `max_depth` counts the levels below its `body`."""
    for end in _suspect_lengths(markup):
        _parse(markup[:end], max_depth)
    return _parse(markup, max_depth)


def parse_body(markup: str, max_depth: int = MAX_DEPTH) -> Element:
    """A `body` element that holds the markup."""
    return parse_page(_BODY + markup, max_depth)[1]


def _suspect_lengths(markup: str) -> list[int]:
    """Where the number of unclosed tags doubles, if it is large.

    HTML5 parsing takes time with the square of the depth, so a page that is far too deep must be refused
    from its beginning. Tags may be left unclosed without nesting, so the count alone cannot decide.
    """
    lengths: list[int] = []
    unclosed: Counter[str] = Counter()
    total = 0
    for tag in _TAG.finditer(markup) if markup.count("<") > _MANY_TAGS else ():
        name = tag[2].lower()
        step = -min(unclosed[name], 1) if tag[1] else 1
        unclosed[name] += step
        if (total := total + step) > MAX_DEPTH << len(lengths):
            lengths.append(tag.start())
    return lengths


def _parse(markup: str, max_depth: int) -> Element:
    data = markup.encode(errors="ignore").translate(None, _CONTROL_BYTES)  # much quicker than `xml_safe`
    page = LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS).root
    assert page is not None  # HTML5 makes one for any input
    root = _copy_through_xml(page)
    return _copy_by_nodes(page, max_depth) if root is None else root


def _copy_through_xml(page: LexborNode) -> Element | None:
    """A short cut to the same tree, for the many pages that lexbor writes out as nearly well-formed XML.

    The XML parser refuses control characters, odd names and more than 256 levels, so those go the long way.
    """
    markup = (page.html or "").encode()
    if b" xml" in markup or _UNLIKE_XML.search(markup):
        return None
    for spelling, in_xml in _RESPELLED_FOR_XML.items():
        markup = markup.replace(spelling, in_xml)
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, collect_ids=False)
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(_VOID_TAG.sub(rb"<\1/>", markup), parser)
    return None


def _copy_by_nodes(page: LexborNode, max_depth: int) -> Element:
    root = _element(page)
    pending = [(page, root, -1)]
    while pending:
        source, target, depth = pending.pop()
        if depth > max_depth:
            raise TooDeepError
        texts: list[str] = []
        holders = source.template_fragments() if source.tag == "template" else []
        for child in next(iter(holders), source).iter(include_text=True):
            if child.is_text_node:
                texts.append(child.text_content or "")
            elif child.is_element_node:
                append_text(target, xml_safe("".join(texts)))
                texts.clear()
                target.append(element := _element(child))
                pending.append((child, element, depth + 1))
        append_text(target, xml_safe("".join(texts)))
    return root


def _element(node: LexborNode) -> Element:
    """A tag whose name XML refuses, such as Word's `o:p`, means no more to a browser than `span` does."""
    tag = node.tag or ""
    attributes = {
        name: xml_safe(value or "") for name, value in node.attributes.items() if _XML_NAME.fullmatch(name)
    }
    return etree.Element(tag if _XML_NAME.fullmatch(tag) else "span", attributes)
