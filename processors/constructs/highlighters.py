"""Tells the code in a highlighter's markup from its furniture: line numbers, toolbars and credits."""

import re
from itertools import islice

from processors.dom.query import BLANKS, Element, classes, raw_text, select, text_of, with_class
from processors.dom.tree import reduce_to_text, remove

# Each highlighter's frame, and the class of the part of it that is code.
FRAMES = {
    "syntaxhighlighter": "code",
    "crayon-syntax": "crayon-pre",
    "urvanov-syntax-highlighter-syntax": "crayon-pre",
    "highlighttable": "code",
    "rouge-table": "rouge-code",
    "hljs-ln": "hljs-ln-code",
    "js-file-line-container": "blob-code",
    "dp-highlighter": "",
    "se-code-source": "",
    "se_code": "",
}
# Such common names mean furniture only inside one of those frames.
_TOOLBARS = {"bar", "toolbar", "crayon-toolbar", "crayon-info", "crayon-plain-wrap"}
_GUTTERS = ("linenos", "lineno", "hljs-ln-numbers", "line-number")
_TOOL_LABEL = re.compile(
    r"\b(?:copy(?: code| to clipboard)?|copied|edit|download|run)\b!?"
    r"|(?:코드 ?)?복사(?:하기|됨)?|편집|다운로드",
    re.I,
)


def table_parts(table: Element) -> list[Element] | None:
    """The cells that hold the code, if the table is a highlighter's."""
    if _is_color_scripter(table):
        return _color_scripter_parts(table)
    return None if (code := _beside_line_numbers(table)) is None else [code]


def frame_parts(frame: Element) -> list[Element]:
    """The parts that hold the code. The frame loses its toolbars, which stand within two levels of it."""
    for part in select(frame, "*[@class] | */*[@class]"):
        if part.tag != "span" and not _TOOLBARS.isdisjoint(classes(part)):
            reduce_to_text(part, " ".join(map(text_of, with_class(part, "crayon-title"))))
    name = next(name for name in classes(frame) if name in FRAMES)
    return with_class(frame, FRAMES[name]) or [frame]


def remove_furniture(code: Element) -> None:
    """What is named like furniture goes only if its text is furniture's too."""
    for gutter in with_class(code, *_GUTTERS):
        if not any(map(str.isalpha, raw_text(gutter))):
            reduce_to_text(gutter)
    for button in list(code.iter("button")):
        if not _TOOL_LABEL.sub("", text_of(button)).strip():
            reduce_to_text(button)


def below_toolbar(node: Element, language: str) -> Element:
    """Chat services put the language's name and a copy button inside the `pre`, above the `code`."""
    for code in select(node, "self::pre/div//code")[:1]:
        outside = " ".join(text for text in node.xpath(".//text()[not(ancestor::code)]"))
        words, tools = _TOOL_LABEL.subn(" ", outside)
        is_toolbar = len(words.split()) <= 1 if tools else words.strip().lower() in ("", language)
        if is_toolbar and len(node.findall(".//code")) == 1:
            return code
    return node


def _is_color_scripter(table: Element) -> bool:
    if "colorscripter-code-table" in classes(table):
        return True
    # Its early tables have no class, only the credit.
    credit = "*/tr/td/a[contains(@href, 'colorscripter.com')]"
    return bool(select(table, f"self::*[{credit}][.//div[contains(@style, 'white-space')]]"))


def _color_scripter_parts(table: Element) -> list[Element]:
    for link in list(table.iter("a")):
        if "colorscripter.com" in link.get("href", ""):
            remove(link)
    cells = [(cell, raw_text(cell).strip(BLANKS)) for cell in select(table, "*/tr/td")]
    filled = [cell for cell, text in cells if text and not _is_gutter(cell, text)]
    return [cell for cell in filled if _keeps_white_space(cell)] or filled


def _is_gutter(cell: Element, text: str) -> bool:
    is_first_of_several = cell.getprevious() is None and cell.getnext() is not None
    numbers_only = is_first_of_several and "".join(text.split()).isdigit()
    return numbers_only and not _keeps_white_space(cell)


def _keeps_white_space(cell: Element) -> bool:
    return bool(select(cell, "(.//div[contains(@style, 'white-space')])[1]"))


def _beside_line_numbers(table: Element) -> Element | None:
    """The `pre` of any highlighter's table whose only other cell counts its lines."""
    cells = list(islice(table.iter("td", "th"), 3))
    if len(cells) != 2 or (code := cells[1].find(".//pre")) is None:
        return None
    numbers = " ".join(map(str, cells[0].itertext())).split()
    counts = numbers and numbers == [str(n) for n in range(1, len(numbers) + 1)]
    return code if counts and text_of(code) == text_of(cells[1]) else None
