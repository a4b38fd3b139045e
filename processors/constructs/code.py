"""Code in all its disguises becomes a `pre` of text, without a highlighter's line numbers and toolbars."""

import re
from itertools import islice

from processors.constructs.hidden import hidden_by, remove_hidden_within
from processors.document import Document
from processors.dom import urls
from processors.dom.css import style_of, white_space_of
from processors.dom.query import (
    BLANKS,
    Element,
    classes,
    is_within,
    raw_text,
    role_of,
    select,
    still_within,
    text_of,
    with_class,
)
from processors.dom.tree import copy_attributes, make, move_content, reduce_to_text, remove, replace
from processors.marks import DETAIL, Role
from processors.notes import NoteKind

LINK_IN_CODE = NoteKind(
    "LinkInCode",
    'A code block holds only text, so "{text}" in it no longer links to {url}.',
    needs_review=False,
)

_LANGUAGE = re.compile(r"(?:\blang(?:uage)?-|\bbrush\s*:\s*|\bhighlight-source-)([\w+#-]+)", re.I)
_MONOSPACE = re.compile("mono|consolas|menlo|monaco|courier|coding|fira code")
_ROWS = ("div", "p", "li", "tr", "pre")
# Non-characters, which Unicode reserves for such use.
_ROW_EDGE, _BREAK = "\ufdd0", "\ufdd1"

# Each highlighter's frame, and the class of the part of it that is code.
_FRAMES = {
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


def extract_code(document: Document) -> None:
    root = document.root
    for table in reversed(list(root.iter("table"))):
        if (parts := _table_parts(table)) is not None:
            _move_words_out(table, parts)
            _replace_with_code(document, table, parts)
    for frame in still_within(root, with_class(root, *_FRAMES)):
        _convert_frame(document, frame)
    for node in list(root.iter("pre", "xmp", "listing", "textarea", "script", "div", "code")):
        if _is_code(node) and is_within(node, root):
            remove_hidden_within(document, node)
            code = _below_toolbar(node, _language(node))
            _remove_furniture(code)
            _replace_with_code(document, node, [code])


def _move_words_out(table: Element, parts: list[Element]) -> None:
    """A caption, a heading or a remark that the author put on a highlighter's table stays by the code."""
    code_cells = {*parts, *(cell for part in parts for cell in part.iterancestors("td"))}
    is_below, last = False, table
    for cell in select(table, "caption | */tr/*"):
        if cell in code_cells:
            is_below = True
        elif _count_letters(cell):
            words = make("div", move_content(cell, make("b" if cell.tag == "th" else "span")))
            if is_below:
                words.tail, last.tail = last.tail, None
                last.addnext(last := words)
            else:
                table.addprevious(words)


def _convert_frame(document: Document, frame: Element) -> None:
    """Words beside the code, such as a file's name, stay around it."""
    _remove_furniture(frame)
    parts = _frame_parts(frame)
    if _count_letters(frame) <= sum(map(_count_letters, parts)):
        _replace_with_code(document, frame, parts)
        return
    holder = copy_attributes(frame, make("div"), "class", "data-language", "data-lang")
    parts[0].addprevious(holder)
    holder.extend([make("div", part) for part in parts])
    _replace_with_code(document, holder, list(holder))
    for part in list(frame.iter("table", "tbody", "tr", "td", "caption")):
        if part.tag == "td" and not _count_letters(part):
            reduce_to_text(part)
        part.tag = "div"


def _count_letters(node: Element) -> int:
    return sum(map(str.isalpha, raw_text(node)))


def _is_code(node: Element) -> bool:
    if node.tag == "div":  # pasted from a programmer's editor
        if "white-space" not in node.get("style", "").lower():
            return False
        style = style_of(node)
        space = white_space_of(style)
        keeps_lines = space == "pre" or (space == "pre-wrap" and "\n" in raw_text(node).strip())
        return (
            bool(keeps_lines and _MONOSPACE.search(style.get("font-family", "")))
            and node.find(".//pre") is None
        )
    if node.tag == "code":  # pasted without its `pre`
        is_highlighted = "hljs" in classes(node) or _LANGUAGE.search(node.get("class", ""))
        return bool(is_highlighted) and "\n" in raw_text(node).strip()
    if node.tag == "script":
        return node.get("type") == "syntaxhighlighter"
    return role_of(node) is None


def _replace_with_code(document: Document, node: Element, parts: list[Element]) -> None:
    language = _language(node)
    for link in (link for part in parts for link in part.iter("a")):
        address = link.get("href", "")
        if urls.is_web(address) and address.partition("//")[2].rstrip("/") not in text_of(link):
            document.note(LINK_IN_CODE(text=text_of(link), url=address))
    # A picture or a player that the author put among the lines follows the code.
    media = [each for each in node.iter("img", "iframe", "video", "audio") if each.get("src")]
    for each in media:
        remove(each)
    text = "\n".join(_code_text(part).removesuffix("\n") for part in parts)
    if node.tag == "script":
        text = text.strip().removeprefix("<![CDATA[").removesuffix("]]>")
    code = code_block(text, language)
    if "display" in hidden_by(node):  # whether it stays is decided with all else that is hidden
        copy_attributes(node, code, "id", "class").set("style", "display:none")
    replace(node, *([code] if code.text else []), *media)


def code_block(text: str, language: str) -> Element:
    """Without the blank lines at either end."""
    lines = text.replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "").split("\n")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    kept = lines[filled[0] : filled[-1] + 1] if filled else []
    return make("pre", "\n".join(kept), role=Role.CODE, detail=_language_class(language))


def _language_class(language: str) -> str:
    name = language.lower().replace("++", "pp").replace("#", "sharp")
    return re.sub(r"[^a-z0-9]+", "-", name).strip("-")


def _code_text(node: Element) -> str:
    """The lines that a browser shows."""
    for each in list(node.iterdescendants("style", "script")):
        reduce_to_text(each)
    for line_break in node.iter("br"):
        line_break.text = _BREAK
    rows = list(node.iterdescendants(*_ROWS)) or [
        span for span in node.iter("span") if style_of(span).get("display") == "block"
    ]
    for row in rows:
        if row.tag == "li" and not (row.text or len(row)):
            row.text = _BREAK  # its number keeps the line open
        row.text, row.tail = _ROW_EDGE + (row.text or ""), _ROW_EDGE + (row.tail or "")
    pieces = raw_text(node).replace("\r\n", "\n").replace("\r", "\n").split(_ROW_EDGE)
    if rows:
        pieces = [
            piece.removesuffix("\n").removesuffix(_BREAK) for piece in pieces if not _is_source_layout(piece)
        ]
    return "\n".join(pieces).replace(_BREAK, "\n")


def _is_source_layout(piece: str) -> bool:
    return not piece or ("\n" in piece and not piece.strip(" \t\n"))


def _language(node: Element) -> str:
    """What the author chose. A bare class on a `pre` is only a highlighter's guess."""
    names = [node.get("data-ke-language"), node.get("data-language"), node.get("data-lang")]
    for holder in (node, node.find(".//code"), node.getparent()):
        if holder is not None and (match := _LANGUAGE.search(holder.get("class", ""))):
            names.append(match[1])
    if node.get("name") == "code" or "syntaxhighlighter" in classes(node):
        words = [word for word in classes(node) if word not in ("syntaxhighlighter", "nogutter", "collapsed")]
        names += [word.partition(":")[0] for word in words[-1:]]
    return next(filter(None, names), "")


def name_default_language(language: str, document: Document) -> None:
    for code in document.root.iter("pre"):
        if not code.get(DETAIL):
            code.set(DETAIL, _language_class(language))
            document.count_hit("code_language")


def _table_parts(table: Element) -> list[Element] | None:
    """The cells that hold the code, if the table is a highlighter's."""
    if _is_color_scripter(table):
        return _color_scripter_parts(table)
    return None if (code := _beside_line_numbers(table)) is None else [code]


def _frame_parts(frame: Element) -> list[Element]:
    """The parts that hold the code. The frame loses its toolbars, which stand within two levels of it."""
    for part in select(frame, "*[@class] | */*[@class]"):
        if part.tag != "span" and not _TOOLBARS.isdisjoint(classes(part)):
            reduce_to_text(part, " ".join(map(text_of, with_class(part, "crayon-title"))))
    name = next(name for name in classes(frame) if name in _FRAMES)
    return with_class(frame, _FRAMES[name]) or [frame]


def _remove_furniture(code: Element) -> None:
    """What is named like furniture goes only if its text is furniture's too."""
    for gutter in with_class(code, *_GUTTERS):
        if not any(map(str.isalpha, raw_text(gutter))):
            reduce_to_text(gutter)
    for button in list(code.iter("button")):
        if not _TOOL_LABEL.sub("", text_of(button)).strip():
            reduce_to_text(button)


def _below_toolbar(node: Element, language: str) -> Element:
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
