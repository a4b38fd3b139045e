"""Code in all its disguises becomes a `pre` that holds only text."""

import re
from itertools import islice

from processors.document import Document
from processors.dom import urls
from processors.dom.css import style_of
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
from processors.dom.tree import make, reduce_to_text, remove, replace
from processors.marks import Role
from processors.notes import NoteKind

LINK_IN_CODE = NoteKind(
    "LinkInCode",
    'A code block holds only text, so "{text}" in it no longer links to {url}.',
    needs_review=False,
)

# Each highlighter's frame, and the class of the part of it that is code rather than numbers or a toolbar.
_HIGHLIGHTERS = {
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
_FURNITURE = ("line-numbers-rows", "linenos", "lineno", "hljs-ln-numbers", "bar", "toolbar")
_LANGUAGE = re.compile(r"(?:\blang(?:uage)?-|\bbrush\s*:\s*|\bhighlight-source-)([\w+#-]+)", re.I)
_MONOSPACE = re.compile("mono|consolas|menlo|monaco|courier|coding|fira code")
_TOOLBAR_LENGTH = 30
_ROWS = ("div", "p", "li", "tr", "pre")
# Non-characters, which Unicode reserves for such use.
_ROW_EDGE, _BREAK = "\ufdd0", "\ufdd1"


def extract_code(document: Document) -> None:
    root = document.root
    for table in reversed(list(root.iter("table"))):
        if _is_color_scripter(table):
            _replace_with_code(document, table, _color_scripter_parts(table))
        elif (code := _beside_line_numbers(table)) is not None:
            _replace_with_code(document, table, [code])
    for frame in still_within(root, with_class(root, *_HIGHLIGHTERS)):
        name = next(name for name in classes(frame) if name in _HIGHLIGHTERS)
        _replace_with_code(document, frame, with_class(frame, _HIGHLIGHTERS[name]) or [frame])
    for node in list(root.iter("pre", "xmp", "listing", "textarea", "script", "div", "code")):
        if _is_code(node) and is_within(node, root):
            _replace_with_code(document, node, [_without_toolbar(node)])


def _is_color_scripter(table: Element) -> bool:
    if "colorscripter-code-table" in classes(table):
        return True
    # Its early tables have no class, only the credit.
    credit = "(tr | */tr)/td/a[contains(@href, 'colorscripter.com')]"
    return bool(select(table, f"self::*[{credit}][.//div[contains(@style, 'white-space')]]"))


def _color_scripter_parts(table: Element) -> list[Element]:
    for link in list(table.iter("a")):
        if "colorscripter.com" in link.get("href", ""):
            remove(link)
    cells = [(cell, raw_text(cell).strip(BLANKS)) for cell in select(table, "(tr | */tr)/td")]
    return [cell for cell, text in cells if text and not _is_gutter(cell, text)]


def _is_gutter(cell: Element, text: str) -> bool:
    is_first_of_several = cell.getprevious() is None and cell.getnext() is not None
    numbers_only = is_first_of_several and "".join(text.split()).isdigit()
    return numbers_only and not select(cell, "(.//div[contains(@style, 'white-space')])[1]")


def _beside_line_numbers(table: Element) -> Element | None:
    """The `pre` of any highlighter's table whose only other cell counts its lines."""
    if (code := table.find(".//td[2]//pre")) is None:
        return None
    cells = list(islice(table.iter("td", "th"), 3))
    numbers = " ".join(map(str, cells[0].itertext())).split()
    counts = len(cells) == 2 and numbers and numbers == [str(n) for n in range(1, len(numbers) + 1)]
    return code if counts and text_of(code) == text_of(cells[1]) else None


def _is_code(node: Element) -> bool:
    if node.tag == "div":  # pasted from a programmer's editor
        style = style_of(node)
        is_monospace = style.get("white-space") == "pre" and _MONOSPACE.search(style.get("font-family", ""))
        return bool(is_monospace) and node.find(".//pre") is None
    if node.tag == "code":  # pasted without its `pre`
        is_highlighted = "hljs" in classes(node) or _LANGUAGE.search(node.get("class", ""))
        return bool(is_highlighted) and "\n" in raw_text(node).strip()
    if node.tag == "script":
        return node.get("type") == "syntaxhighlighter"
    # A highlighter hides the source beside what it has drawn from it.
    return role_of(node) is None and style_of(node).get("display") != "none"


def _without_toolbar(node: Element) -> Element:
    """Chat services put the language's name and a copy button inside the `pre`, above the `code`."""
    for code in select(node, "self::pre/div//code")[:1]:
        if len(text_of(node)) - len(text_of(code)) <= _TOOLBAR_LENGTH:
            return code
    return node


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
    replace(node, *([code] if code.text else []), *media)


def code_block(text: str, language: str) -> Element:
    """Without the blank lines at either end."""
    lines = text.replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "").split("\n")
    filled = [index for index, line in enumerate(lines) if line.strip()]
    kept = lines[filled[0] : filled[-1] + 1] if filled else []
    return make("pre", "\n".join(kept), role=Role.CODE, detail=language_class(language))


def language_class(language: str) -> str:
    name = language.lower().replace("++", "pp").replace("#", "sharp")
    return re.sub(r"[^a-z0-9]+", "-", name).strip("-")


def _code_text(node: Element) -> str:
    """The lines that a browser shows."""
    for each in [*with_class(node, *_FURNITURE), *node.iterdescendants("button", "style", "script")]:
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
