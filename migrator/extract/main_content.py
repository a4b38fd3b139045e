"""Finds a page's title, language and main content."""

import logging
from copy import deepcopy
from dataclasses import dataclass

import requests  # noqa: F401  (first, as it silences the warning that trafilatura would cause about SOCKS)
import trafilatura
from lxml import html
from trafilatura.settings import Document, Extractor

from migrator.extract.blocks import blocks_of, prepare
from migrator.extract.extraction import Block, BlockType
from migrator.extract.language_detection import detect_language
from migrator.web.html import WebPage
from processors.characters import one_line
from processors.dom.query import Element

logging.getLogger("trafilatura").addHandler(logging.NullHandler())

# Below its minimum trafilatura falls back to bare text. The default, 250, is a whole post in Korean.
_SHORTEST_ARTICLE = 80
# On a page with little else, that fallback would also take these for the article.
_NEVER_CONTENT = [
    "//nav | //*[@role='navigation'] | /html/body/footer",
    "//noscript[string-length(normalize-space()) < 200]",  # "Please enable JavaScript"
]
_SURELY_AN_ARTICLE = 1000
_SAMPLE_LETTERS = 5000
_LANGUAGES = (
    "/html/@lang",
    "//meta[translate(@http-equiv, 'CL', 'cl')='content-language']/@content",
    "//meta[@property='og:locale']/@content",
)


@dataclass(frozen=True)
class MainContent:
    title: str | None
    language: str | None
    blocks: tuple[Block, ...]


def find_main_content(page: WebPage) -> MainContent:
    prepare(tree := _as_html_elements(page.tree))
    headings = (one_line(heading.text_content()) for heading in tree.iter("h1"))
    titles = (*page.meta.get("og:title", ()), page.title, *page.meta.get("twitter:title", ()), *headings)
    declared = _first(tree, _LANGUAGES) or one_line(page.reply.headers.get("Content-Language", ""))
    blocks = _article_blocks(tree, fast=True)
    if sum(len(block.content) for block in blocks) < _SURELY_AN_ARTICLE:
        blocks = _article_blocks(tree, fast=False)
    prose = " ".join(block.content for block in blocks if block.type is not BlockType.CODE)
    return MainContent(
        title=next(filter(None, titles), None),
        language=declared.partition(",")[0].strip().replace("_", "-")
        or detect_language(prose[:_SAMPLE_LETTERS]),
        blocks=blocks,
    )


def _as_html_elements(root: Element) -> html.HtmlElement:
    """A copy whose elements are of lxml.html's class, as trafilatura expects."""
    copy = html.Element("html", root.attrib)
    copy.extend(deepcopy(root))
    return copy


def _article_blocks(tree: html.HtmlElement, *, fast: bool) -> tuple[Block, ...]:
    """Unless `fast`, trafilatura tries other algorithms too and keeps the best result."""
    options = Extractor(comments=False, fast=fast)
    options.min_extracted_size = _SHORTEST_ARTICLE
    document = trafilatura.bare_extraction(tree, options=options, prune_xpath=_NEVER_CONTENT)
    return tuple(blocks_of(document.body)) if isinstance(document, Document) else ()


def _first(tree: html.HtmlElement, paths: tuple[str, ...]) -> str:
    return next(filter(None, (one_line(text) for path in paths for text in tree.xpath(path))), "")
