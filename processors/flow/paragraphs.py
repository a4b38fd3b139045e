"""The last touches to flat blocks: paragraphs, text sizes, floats, buttons and long words."""

import re
from collections import Counter
from itertools import takewhile

from lxml import etree

from processors.document import Document
from processors.dom.colours import background_of, is_dark
from processors.dom.css import percent, style_of
from processors.dom.query import HEADINGS, LISTS, Element, is_in, raw_text, role_of, select, with_role
from processors.dom.text import TextLine, text_lines
from processors.dom.tree import make, move_content, replace, set_role, unwrap_all
from processors.flow.as_lines import is_empty_line, trimmed
from processors.marks import ALIGN, Role

_LINE_HEIGHT = 24
_MAX_SPACER = 240
_ENOUGH_TO_JUDGE = 200  # characters

TEXT_BLOCKS = ("p", *HEADINGS, "li", "summary", "figcaption", "td", "th")
_FORMULAS = (Role.FORMULA, Role.INLINE_MATH)

# A line may end after any Hangul, Chinese or Japanese character, and after an emoji.
_UNBROKEN = "[!-~\xa0-\u10ff\u1e00-\u1fff\u2010-\u27ff]"
_WIDE_SIGN = "[\u2010-\u27ff]"
# What may not fit in 330 px, the column of the default theme on a phone.
_TOO_LONG = re.compile(f"{_UNBROKEN}{{24,}}|{_WIDE_SIGN}{{14,}}")
_TOO_LONG_IF_LARGE = re.compile(f"{_UNBROKEN}{{16,}}|{_WIDE_SIGN}{{8,}}")
# A table breaks no word, in any script. It scrolls, so only one column has to fit.
TOO_LONG_FOR_A_CELL = re.compile(r"\S{30,}|[\u3000-\ud7ff]{16,}")
_MAY_BE_LONG = re.compile(f"{_UNBROKEN}{_UNBROKEN}{{7}}(?:{_UNBROKEN}{{8}}|(?<={_WIDE_SIGN}{{8}}))")


def join_lines(document: Document) -> None:
    containers = [document.root, *filter(_is_container, document.root.iter("blockquote", "details", "div"))]
    contents = [trimmed(list(container)) for container in containers]
    has_blank_breaks = any(role_of(block) is Role.BLANK for blocks in contents for block in blocks)
    for container, blocks in zip(containers, contents, strict=True):
        container[:] = _paragraphs(blocks, has_blank_breaks)


def _is_container(node: Element) -> bool:
    return node.tag != "div" or role_of(node) in (Role.BOX, Role.COLUMN)


def _paragraphs(blocks: list[Element], joins: bool) -> list[Element]:
    result: list[Element] = []
    empty_lines = 0
    for block in blocks:
        if is_empty_line(block):
            empty_lines += 1
            continue
        if empty_lines > 1:
            result.append(_spacer(empty_lines))
        if joins and not empty_lines and result and _continues(result[-1], block):
            etree.SubElement(result[-1], "br")
            move_content(block, result[-1])
        elif not empty_lines and result and _are_banners_in_a_row(result[-1], block):
            result[-1].extend(list(block))
        else:
            result.append(block)
        empty_lines = 0
    return result


def _continues(paragraph: Element, line: Element) -> bool:
    is_alike = paragraph.get(ALIGN) == line.get(ALIGN) and paragraph.get("style") == line.get("style")
    return paragraph.tag == line.tag == "p" and is_alike and not line.get("id")


def _are_banners_in_a_row(first: Element, second: Element) -> bool:
    return role_of(first) is role_of(second) is Role.FRAME and first.get(ALIGN) == second.get(ALIGN)


def _spacer(empty_lines: int) -> Element:
    """The first empty line is the space that paragraphs have anyway."""
    return make("div", role=Role.SPACER, detail=str(min((empty_lines - 1) * _LINE_HEIGHT, _MAX_SPACER)))


def settle_sizes(document: Document) -> None:
    spans = [span for span in document.root.iter("span") if "font-size" in style_of(span)]
    if not spans:
        return
    body_size = _small_body_size(document.root, spans)
    unwrap_all(document.root, [span for span in spans if style_of(span)["font-size"] == body_size])
    for paragraph in select(document.root, "descendant::p[span][not(text()[normalize-space()])]"):
        styles = {
            child.get("style") if child.tag == "span" else None for child in paragraph if child.tag != "br"
        }
        if len(styles) == 1 and (style := styles.pop()):
            paragraph.set("style", ";".join(filter(None, (paragraph.get("style"), style))))
            unwrap_all(paragraph, paragraph.findall("span"))


def _small_body_size(root: Element, spans: list[Element]) -> str:
    """Small print that makes up most of a post was its editor's default, not the author's choice."""
    lengths: Counter[str] = Counter()
    for span in spans:
        lengths[style_of(span)["font-size"]] += len(raw_text(span))
    size, length = lengths.most_common(1)[0]
    prose = len(raw_text(root)) - sum(len(code.text or "") for code in root.iter("pre"))
    return size if length >= max(prose / 2, _ENOUGH_TO_JUDGE) and percent(size) < 100 else ""


def contain_floats(document: Document) -> None:
    for figure in document.root.findall("figure"):
        if _is_floated(figure) and figure.getparent() is document.root:
            beside = list(takewhile(_flows_around, figure.itersiblings()))
            figure.addprevious(group := make("div", role=Role.GROUP))
            group.extend([figure, *beside])


def _is_floated(block: Element) -> bool:
    return block.tag == "figure" and block.get(ALIGN) in ("left", "right")


def _flows_around(block: Element) -> bool:
    return block.tag in ("p", *LISTS) or _is_floated(block)


def form_buttons(document: Document) -> None:
    for link in with_role(document.root, "a", Role.BUTTON_LINK):
        paragraph, face = link.getparent(), link.find(".//mark")
        if paragraph is None or face is None or not _fills(face, paragraph) or link.get("id"):
            continue
        link.set("style", _colours(face))
        unwrap_all(link, [face])
        paragraph.tag = "div"
        set_role(paragraph, Role.BUTTON)


def _fills(face: Element, paragraph: Element) -> bool:
    is_alone = paragraph.tag == "p" and len(paragraph) == 1 and not paragraph.get("id")
    is_filled = bool(background_of(style_of(face)))
    return is_alone and is_filled and raw_text(face).strip() == raw_text(paragraph).strip()


def _colours(face: Element) -> str:
    """A theme's button text suits only the theme's button colour."""
    background = background_of(style_of(face))
    text = style_of(face).get("color") or ("#ffffff" if is_dark(background) else "#000000")
    return f"color:{text};background-color:{background}"


def lines_of(block: Element) -> list[TextLine]:
    """A formula ends a line, and its source is in none."""
    return list(text_lines(block, (), lambda node: node.tag in LISTS or role_of(node) in _FORMULAS))


def let_long_words_wrap(document: Document) -> None:
    """Themes leave a long address, name or row of signs unbroken, and no block has a setting for it.

    Cards, code and buttons wrap anywhere by themselves.
    """
    for block in list(document.root.iter(*TEXT_BLOCKS, "figure")):
        if block.tag == "figure" and role_of(block) is not Role.FILE:
            continue
        text = raw_text(block)
        if block.tag in ("td", "th"):
            too_long = TOO_LONG_FOR_A_CELL
        elif _MAY_BE_LONG.search(text):
            too_long = _TOO_LONG_IF_LARGE if _may_be_large(block) else _TOO_LONG
        else:
            continue
        if too_long.search(text) and not is_in(block, Role.CARD):
            for line in lines_of(block):
                _mark(line, too_long)
            for formula in with_role(block, "span", Role.FORMULA):
                if too_long.search(formula.text or ""):
                    replace(formula, holder := make("span", role=Role.LONG_WORD))
                    holder.append(formula)


def _may_be_large(block: Element) -> bool:
    return block.tag in HEADINGS or any(
        "font-size" in node.get("style", "") for node in block.iter("p", "span")
    )


def _mark(line: TextLine, too_long: re.Pattern[str]) -> None:
    """A word may lie in several formats, and each part of it is marked."""
    words = [word.span() for word in too_long.finditer(line.text)][::-1]
    offset = 0
    for piece in line.pieces if words else ():
        text, parts = piece.text, []
        while words and (start := max(words[-1][0] - offset, 0)) < len(text):
            end = words[-1][1] - offset
            parts.append((start, end, make("span", text[start:end], role=Role.LONG_WORD)))
            if end > len(text):
                break
            words.pop()
        if parts:
            piece.splice(parts)
        offset += len(text)
