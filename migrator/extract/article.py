"""Finds a page's title, language and main content, the last as blocks of plain text."""

import logging
import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum
from itertools import groupby, takewhile

import requests  # noqa: F401  (first, as it silences the warning that trafilatura would cause about SOCKS)
import trafilatura
from lxml.html import HtmlElement
from lxml.html.builder import E
from trafilatura.settings import Document, Extractor

from migrator.web.html import WebPage
from processors.characters import one_line, printable
from processors.dom.query import Element

logging.getLogger("trafilatura").addHandler(logging.NullHandler())

STRUCK = "\ufdd0"  # a code point that Unicode keeps for a program's own use

# Below its minimum trafilatura falls back to bare text. The default, 250, is a whole post in Korean.
_SHORTEST_ARTICLE = 80
# On a page with little else, that fallback would also take these for the article.
_NEVER_CONTENT = [
    "//nav | //*[@role='navigation'] | /html/body/footer",
    "//noscript[string-length(normalize-space()) < 200]",  # "Please enable JavaScript"
]
_SURELY_AN_ARTICLE = 1000
_SAMPLE_LETTERS = 5000
_DECLARED_LANGUAGES = (
    "/html/@lang",
    "//meta[translate(@http-equiv, 'CL', 'cl')='content-language']/@content",
    "//meta[@property='og:locale']/@content",
)
# Japanese comes before Chinese, whose letters it uses too.
_SCRIPTS = {"ko": "[가-힣]", "ja": "[ぁ-ヿ]", "zh": "[一-鿿]", "th": "[ก-๛]", "el": "[α-ω]"}
_COMMON_WORDS = {
    "de": "der die und das ist nicht mit den ein eine auf für sich wir",
    "en": "the and of to is that it for with you this are have we",
    "es": "el la de que y los las en del por una con para es",
    "fr": "le la les de des et est une que pour dans du pas nous",
    "id": "yang dan di dengan untuk ini itu dari tidak akan pada adalah",
    "it": "il la di che e per non una del della sono con è gli",
    "nl": "de het een en van dat niet op zijn voor met ook",
    "pt": "o de que e do da em um uma para com não os é",
    "ru": "и в не на что с это как по для но он",
    "uk": "і в не на що з це як до для але та",
    "vi": "và của là có không được trong một cho người các những",
}
_SMALLEST_SHARE = 0.1
_FEWEST_WORDS = 3

_LIST_START = re.compile(r"⟦(\d{1,9})⟧")
"""Opens the first item of a list that does not count from one. trafilatura keeps no attribute."""
_RAISED = {
    "sup": ("^", dict(zip("0123456789+-−=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿ", strict=True))),
    "sub": ("_", dict(zip("0123456789+-−=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎", strict=True))),
}
_READS_THE_SAME = re.compile(r"st|nd|rd|th|er?|TM|\W*|\[.*\]")
_BOXES = "(//div | //section | //center)[not(ancestor::pre or ancestor::code or ancestor::p)]"
_INLINE_TAGS = frozenset(
    (
        *("a", "abbr", "b", "big", "br", "cite", "code", "del", "em", "font", "i", "img", "ins", "kbd"),
        *("mark", "q", "s", "small", "span", "strike", "strong", "sub", "sup", "time", "u", "wbr"),
    )
)
# trafilatura's own tags.
_INLINE = ("hi", "ref", "del", "lb", "graphic")
_RUNNING_TEXT = ("p", "item", "head", "cell", "quote", *_INLINE)
_LEVELS = {f"h{level}": level for level in range(1, 7)}


class BlockType(StrEnum):
    HEADING = "HEADING"
    PARAGRAPH = "PARAGRAPH"
    LIST_ITEM = "LIST_ITEM"
    QUOTE = "QUOTE"
    CODE = "CODE"


@dataclass(frozen=True)
class Block:
    type: BlockType
    marked_text: str
    """With `STRUCK` on both sides of what is struck out."""
    level: int | None = None
    """Of a heading."""
    depth: int = 0
    """Of a list item: how many other items it lies within."""
    number: int | None = None
    """Of an item in a numbered list."""

    @property
    def content(self) -> str:
        return self.marked_text.replace(STRUCK, "~~")


@dataclass(frozen=True)
class Article:
    title: str | None
    language: str | None
    source_url: str
    extracted_at: str
    blocks: tuple[Block, ...]

    @property
    def text(self) -> str:
        return "\n\n".join(block.content for block in self.blocks)


def read_article(page: WebPage) -> Article:
    tree = E.html(dict(page.tree.attrib), *deepcopy(page.tree))  # trafilatura expects lxml.html's class
    _prepare(tree)
    blocks = _main_blocks(tree, fast=True)
    if sum(len(block.content) for block in blocks) < _SURELY_AN_ARTICLE:
        blocks = _main_blocks(tree, fast=False)
    headings = (one_line(heading.text_content()) for heading in tree.iter("h1"))
    titles = (*page.meta.get("og:title", ()), page.title, *page.meta.get("twitter:title", ()), *headings)
    prose = " ".join(block.content for block in blocks if block.type is not BlockType.CODE)
    return Article(
        title=next(filter(None, titles), None),
        language=_declared_language(page) or _detect_language(prose[:_SAMPLE_LETTERS]),
        source_url=page.url,
        extracted_at=datetime.now(UTC).isoformat(timespec="seconds"),
        blocks=blocks,
    )


def _main_blocks(tree: HtmlElement, *, fast: bool) -> tuple[Block, ...]:
    """Unless `fast`, trafilatura tries other algorithms too and keeps the best result."""
    options = Extractor(comments=False, fast=fast)
    options.min_extracted_size = _SHORTEST_ARTICLE
    document = trafilatura.bare_extraction(tree, options=options, prune_xpath=_NEVER_CONTENT)
    return tuple(_blocks_of(document.body)) if isinstance(document, Document) else ()


def _declared_language(page: WebPage) -> str:
    in_page = (text for path in _DECLARED_LANGUAGES for text in page.tree.xpath(path))
    declared = map(one_line, (*in_page, page.reply.headers.get("Content-Language", "")))
    return next(filter(None, declared), "").partition(",")[0].strip().replace("_", "-")


def _detect_language(text: str) -> str | None:
    """By its letters or commonest words. trafilatura's detector needs NumPy, 75 MB for this one field."""
    words = re.findall(r"[^\W\d_]+", text.lower())
    for language, script in _SCRIPTS.items():
        if len(re.findall(script, text)) > _SMALLEST_SHARE * sum(map(len, words)):
            return language
    hits, language = max(
        (sum(map(words.count, common.split())), code) for code, common in _COMMON_WORDS.items()
    )
    return language if hits >= max(_FEWEST_WORDS, _SMALLEST_SHARE * len(words)) else None


def _prepare(tree: HtmlElement) -> None:
    """Rewrites as plain text and paragraphs what trafilatura would lose."""
    for node in list(tree.iter(*_RAISED)):
        _spell_out(node)
    for node in tree.xpath("//*[contains(@style, 'line-through')][normalize-space()]"):
        if all(map(_is_inline, node)):
            node[:], node.text = [E("del", node.text or "", *node)], None
    for item in tree.xpath("//ol[@start]/li[1]"):
        if _LIST_START.fullmatch(mark := f"⟦{item.getparent().get('start').strip()}⟧"):
            item.text = mark + (item.text or "")
    for box in tree.xpath(_BOXES):
        _make_paragraphs(box)


def _spell_out(node: HtmlElement) -> None:
    """`10<sup>2</sup>` as 10², and as 10^(x+1) where Unicode has no such letters."""
    sign, letters = _RAISED[str(node.tag)]
    text = node.text_content().strip()
    if not _READS_THE_SAME.fullmatch(text) or text in letters:
        spelled = f"{sign}{text}" if len(text) == 1 else f"{sign}({text})"
        node[:] = []
        node.text = "".join(map(letters.__getitem__, text)) if set(text) <= set(letters) else spelled


def _make_paragraphs(box: HtmlElement) -> None:
    """Each run of text that lies loose in the box. One of links alone is a menu, and stays as it is."""
    pieces: list[HtmlElement | str] = [box.text or ""]
    for child in box:
        pieces += [child, child.tail or ""]
        child.tail = None
    rebuilt: list[HtmlElement | str] = []
    for is_inline, run in groupby(pieces, _is_inline):
        line = list(run)
        rebuilt += [E.p(*line)] if is_inline and any(map(_has_plain_text, line)) else line
    holder = E.div(*rebuilt)
    box.text, box[:] = holder.text, list(holder)


def _is_inline(piece: HtmlElement | str) -> bool:
    return isinstance(piece, str) or all(node.tag in _INLINE_TAGS for node in piece.iter())


def _has_plain_text(piece: HtmlElement | str) -> bool:
    texts = [piece] if isinstance(piece, str) else piece.xpath(".//text()[not(ancestor::a)]")
    return any(map(str.isalnum, "".join(texts)))


def _blocks_of(element: Element, inherited: BlockType = BlockType.PARAGRAPH) -> Iterator[Block]:
    """Flattens trafilatura's tree, in page order. A paragraph inside a quotation is that quotation."""
    if _is_code_block(element):
        if code := printable(_text(element, verbatim=True)).strip("\n").rstrip():
            yield Block(BlockType.CODE, code)
    elif element.tag == "head":
        if heading := one_line(_text(element)):
            yield Block(BlockType.HEADING, heading, _LEVELS.get(element.get("rend", ""), 2))
    elif element.tag == "list":
        yield from _list(element)
    elif element.tag == "row" and _holds_data(element):
        if any(cells := [one_line(_text(cell)) for cell in element]):
            yield Block(inherited, " | ".join(cells))
    else:
        yield from _mixed_content(element, BlockType.QUOTE if element.tag == "quote" else inherited)


def _list(element: Element) -> Iterator[Block]:
    start = _LIST_START.search("".join(element.itertext())[:20])
    depth = len(list(element.iterancestors("list")))
    yield from _text_block(BlockType.PARAGRAPH, [_flowing(element.text)])
    for number, item in enumerate(element, int(start[1]) if start else 1):
        blocks = list(_blocks_of(item))
        opening = list(takewhile(lambda block: block.type is BlockType.PARAGRAPH, blocks))
        if text := "\n".join(block.marked_text for block in opening):
            shown = number if element.get("rend") == "ol" else None
            yield Block(BlockType.LIST_ITEM, text, depth=depth, number=shown)
        yield from blocks[len(opening) :]


def _mixed_content(element: Element, kind: BlockType) -> Iterator[Block]:
    pieces = [_flowing(element.text)]
    for child in element:
        if child.tag in _INLINE or (child.tag == "code" and not _is_code_block(child)):
            pieces.append(_text(child))
        else:
            yield from _text_block(kind, pieces)
            yield from _blocks_of(child, kind)
            pieces = []
        pieces.append(_flowing(child.tail))
    yield from _text_block(kind, pieces)


def _text_block(kind: BlockType, pieces: list[str]) -> Iterator[Block]:
    lines = (
        one_line(line).strip("\u200b\ufeff ") for line in _LIST_START.sub("", "".join(pieces)).split("\n")
    )
    if text := "\n".join(filter(None, lines)):
        yield Block(kind, text)


def _is_code_block(element: Element) -> bool:
    """trafilatura has one tag for code in a sentence and in a block, and calls most `pre` quotations."""
    if element.tag == "quote":
        return element.get("rend") == "pre"
    if element.tag != "code":
        return False
    parent = element.getparent()
    return parent is None or parent.tag not in _RUNNING_TEXT or "\n" in _text(element, verbatim=True).strip()


def _holds_data(row: Element) -> bool:
    """As against a table that lays out a whole page."""
    return not row.xpath("cell[count(p) > 1 or head or list or quote or table or count(.//lb) > 1]")


def _text(element: Element, *, verbatim: bool = False) -> str:
    if element.tag == "lb":
        return "\n"
    pieces = [(element.text or "") if verbatim else _flowing(element.text)]
    for child in element:
        pieces.append(_text(child, verbatim=verbatim))
        pieces.append((child.tail or "") if verbatim else _flowing(child.tail))
    text = _LIST_START.sub("", "".join(pieces))
    return _struck(text) if element.tag == "del" else text


def _struck(text: str) -> str:
    return re.sub(r"\S(?:.*\S)?", rf"{STRUCK}\g<0>{STRUCK}", text.replace(STRUCK, ""))


def _flowing(text: str | None) -> str:
    """Outside code, only `<br>` breaks a line."""
    return (text or "").replace("\n", " ")
