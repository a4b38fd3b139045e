"""Flattens trafilatura's tree into blocks of plain text, in page order."""

import re
from collections.abc import Iterator
from itertools import groupby, takewhile

from lxml.etree import _Element as Element
from lxml.html import HtmlElement
from lxml.html.builder import E

from migrator.extract.extraction import STRUCK, Block, BlockType
from processors.characters import one_line, printable

LIST_START = re.compile(r"⟦(\d{1,9})⟧")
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


def prepare(tree: HtmlElement) -> None:
    for node in list(tree.iter(*_RAISED)):
        _spell_out(node)
    for node in tree.xpath("//*[contains(@style, 'line-through')][normalize-space()]"):
        if all(map(_is_inline, node)):
            node[:], node.text = [E("del", node.text or "", *node)], None
    for item in tree.xpath("//ol[@start]/li[1]"):
        if LIST_START.fullmatch(mark := f"⟦{item.getparent().get('start').strip()}⟧"):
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


_INLINE = ("hi", "ref", "del", "lb", "graphic")
_RUNNING_TEXT = ("p", "item", "head", "cell", "quote", *_INLINE)
_LEVELS = {f"h{level}": level for level in range(1, 7)}


def blocks_of(element: Element, inherited: BlockType = BlockType.PARAGRAPH) -> Iterator[Block]:
    """A paragraph inside a quotation is that quotation."""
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
    start = LIST_START.search("".join(element.itertext())[:20])
    depth = len(list(element.iterancestors("list")))
    yield from _text_block(BlockType.PARAGRAPH, [_flowing(element.text)])
    for number, item in enumerate(element, int(start[1]) if start else 1):
        blocks = list(blocks_of(item))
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
            yield from blocks_of(child, kind)
            pieces = []
        pieces.append(_flowing(child.tail))
    yield from _text_block(kind, pieces)


def _text_block(kind: BlockType, pieces: list[str]) -> Iterator[Block]:
    lines = (
        one_line(line).strip("\u200b\ufeff ") for line in LIST_START.sub("", "".join(pieces)).split("\n")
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
    text = LIST_START.sub("", "".join(pieces))
    return _struck(text) if element.tag == "del" else text


def _struck(text: str) -> str:
    return re.sub(r"\S(?:.*\S)?", rf"{STRUCK}\g<0>{STRUCK}", text.replace(STRUCK, ""))


def _flowing(text: str | None) -> str:
    """Outside code, only `<br>` breaks a line."""
    return (text or "").replace("\n", " ")
