"""Finds a page's title, language and main content."""

import logging
from dataclasses import dataclass

import requests  # noqa: F401  (first, as it silences the warning that trafilatura would cause about SOCKS)
import trafilatura
from lxml import etree, html
from trafilatura.settings import Document, Extractor

from migrator.extract.blocks import blocks_of
from migrator.extract.extraction import Block
from migrator.web.html import decoded_text
from migrator.web.reply import Reply
from processors.characters import one_line, printable

logging.getLogger("trafilatura").addHandler(logging.NullHandler())

# Below its minimum trafilatura falls back to bare text. The default, 250, is a whole post in Korean.
_SHORTEST_ARTICLE = 80
# On a page with little else, that fallback would also take these for the article.
_NEVER_CONTENT = [
    "//nav | //*[@role='navigation'] | /html/body/footer",
    "//noscript[string-length(normalize-space()) < 200]",  # "Please enable JavaScript"
]
_SURELY_AN_ARTICLE = 1000
_TITLES = ("//meta[@property='og:title']/@content", "//title[not(ancestor::svg)]/text()")
_LANGUAGES = (
    "/html/@lang",
    "/html/@*[name()='xml:lang']",
    "//meta[translate(@http-equiv, 'CL', 'cl')='content-language']/@content",
    "//meta[@property='og:locale']/@content",
)


@dataclass(frozen=True)
class MainContent:
    title: str | None = None
    language: str | None = None
    blocks: tuple[Block, ...] = ()


def find_main_content(reply: Reply) -> MainContent:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        tree = html.document_fromstring(printable(decoded_text(reply)).encode(), parser)
    except etree.ParserError:  # nothing but space or comments
        return MainContent()
    title = _first(tree, _TITLES)
    language = _first(tree, _LANGUAGES) or one_line(reply.headers.get("Content-Language", ""))
    blocks = _article_blocks(tree, fast=True)
    if sum(len(block.content) for block in blocks) < _SURELY_AN_ARTICLE:
        blocks = _article_blocks(tree, fast=False)
    return MainContent(
        title=title or None,
        language=language.partition(",")[0].strip().replace("_", "-") or None,
        blocks=blocks,
    )


def _article_blocks(tree: html.HtmlElement, *, fast: bool) -> tuple[Block, ...]:
    """Unless `fast`, trafilatura tries other algorithms too and keeps the best result."""
    options = Extractor(comments=False, fast=fast)
    options.min_extracted_size = _SHORTEST_ARTICLE
    document = trafilatura.bare_extraction(tree, options=options, prune_xpath=_NEVER_CONTENT)
    return tuple(blocks_of(document.body)) if isinstance(document, Document) else ()


def _first(tree: html.HtmlElement, paths: tuple[str, ...]) -> str:
    return next(filter(None, (one_line(text) for path in paths for text in tree.xpath(path))), "")
