"""The blogger's own rules for the text of her posts. None of them touches code."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from processors.document import Document
from processors.dom.query import BLANKS, Element, has_content, is_in, role_of, select, still_within
from processors.dom.selectors import selector_path
from processors.dom.text import TextLine, text_lines
from processors.dom.tree import make, reduce_to_text
from processors.flow.look import BLOCK_TAGS
from processors.marks import UNWANTED, Role

_INLINE_CODE = ("code", "kbd", "samp", "tt")
_CODE = ("pre", *_INLINE_CODE)
_NOT_PROSE = (Role.CARD, Role.EMBED, Role.ORIGINAL, Role.FOOTNOTES)
_WHITE_SPACE = rf"[\s{BLANKS}]+"
_CLOSING_BLOCKS = 4
_CLOSING_LENGTHS = range(6, 300)


def mark_unwanted(selectors: Sequence[str], document: Document) -> None:
    """Selectors are written against the original body, while code is known only once it is set apart."""
    for selector in selectors:
        for node in select(document.root, selector_path(selector)):
            node.set(UNWANTED, node.get(UNWANTED, selector))


def remove_elements(document: Document) -> None:
    for node in still_within(document.root, select(document.root, f"descendant::*[@{UNWANTED}]")):
        selector = node.attrib.pop(UNWANTED)
        if node.tag in _CODE or is_in(node, *_CODE):
            continue
        code = [each for each in node.iter(*_CODE) if not is_in(each, *_CODE)]
        document.count_hit("remove_elements", selector)
        emptied = node.tag if node.tag in ("td", "th") else "div" if node.tag in BLOCK_TAGS else "span"
        reduce_to_text(node)
        node.tag = emptied  # a cell keeps its column, and a block still parts the lines around it
        node.extend(make("div" if each.tag == "pre" else "p", each) for each in code)


def remove_lines(lines: Sequence[str], document: Document) -> None:
    unwanted = {without_white_space(line): line for line in lines}
    for line in list(_prose(document.root)):
        if _is_whole(line) and (rule := unwanted.get(without_white_space(line.text))):
            document.count_hit("remove_lines", rule)
            _remove_line(line)


def replace_text(replacements: Mapping[str, str], document: Document) -> None:
    """In one pass and longest first, so that one replacement never feeds another."""
    olds = sorted(replacements, key=len, reverse=True)
    spellings = (_WHITE_SPACE.join(map(re.escape, old.split())) for old in olds)
    pattern = re.compile("|".join(f"({spelling})" for spelling in spellings))
    for line in list(_prose(document.root)):
        matches = [(match.span(), olds[(match.lastindex or 1) - 1]) for match in pattern.finditer(line.text)]
        for _span, old in matches:
            document.count_hit("replace_text", old)
        if matches:
            _rewrite(line, [(span, replacements[old]) for span, old in matches])


def closing_lines(document: Document) -> set[str]:
    """The last lines of a converted post, as `remove_lines` would be given them."""
    blocks = [block for block in document.root[-_CLOSING_BLOCKS:] if block.tag in ("p", "blockquote", "div")]
    lines: list[TextLine] = []
    while blocks and len(lines) < _CLOSING_BLOCKS:
        lines[:0] = filter(_is_whole, _prose(blocks.pop()))
    texts = [" ".join(line.text.split()).strip(BLANKS) for line in lines[-_CLOSING_BLOCKS:]]
    return {text for text in texts if len(text) in _CLOSING_LENGTHS}


def without_white_space(text: str) -> str:
    """Also without U+FE0F, which one keyboard adds to an emoji and another does not."""
    return re.sub(_WHITE_SPACE, "", unicodedata.normalize("NFC", text)).replace("\ufe0f", "")


def _prose(root: Element) -> Iterator[TextLine]:
    return text_lines(root, BLOCK_TAGS, _is_not_prose)


def _is_not_prose(node: Element) -> bool:
    """A bookmark's text is the linked page's, and is written anew."""
    return node.tag in _CODE or role_of(node) in _NOT_PROSE or node.get("data-ke-type") == "opengraph"


def _is_whole(line: TextLine) -> bool:
    return line.start.tag not in _INLINE_CODE and line.end.tag not in _INLINE_CODE


def _remove_line(line: TextLine) -> None:
    """Its break goes too, or an empty line would take its place."""
    for piece in line.pieces:
        piece.write("")
    links = {link for piece in line.pieces for link in (piece.node, *piece.node.iterancestors("a"))}
    for link in links:
        if link.tag == "a" and not has_content(link):
            link.attrib.pop("href", "")  # or it would be followed, and perhaps noted
    line_break = next((edge for edge in (line.end, line.start) if edge.tag == "br"), None)
    if line_break is not None:
        reduce_to_text(line_break)


def _rewrite(line: TextLine, changes: Sequence[tuple[tuple[int, int], str]]) -> None:
    """A replacement takes the format of the first character that it replaces."""
    characters = list(line.text)
    for (start, end), new in changes:
        characters[start:end] = [new, *[""] * (end - start - 1)]
    ends = list(accumulate(len(piece.text) for piece in line.pieces))
    for piece, start, end in zip(line.pieces, [0, *ends], ends, strict=False):
        piece.write("".join(characters[start:end]))
