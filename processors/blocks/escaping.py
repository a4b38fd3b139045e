"""Writes text so that WordPress does not take it for an instruction.

Each time it shows a post, WordPress runs `[shortcodes]`, embeds an address that stands alone, and turns `:x`
into an emoji. It looks at the stored characters, so an element around the first one hides the pattern. So
would a character reference, but the editor writes those back as plain characters when a post is saved.
"""

import re

_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\xa0": "&nbsp;"}

# Each alternative matches one character.
_MARKUP = r"[&<>\r]"
_SHORTCODE = r"\[(?=[A-Za-z][A-Za-z0-9_-])"
_SMILEY = r"[:;8](?<!\S.)(?=(?:-?[()?|DPOox]|[a-z?!]+:)(?!\S))"

_IN_PROSE = re.compile(rf"(?=[&<>\r\xa0\[:;8])(?:{_MARKUP}|\xa0|(?P<instruction>{_SHORTCODE}|{_SMILEY}))")
_IN_CODE = re.compile(rf"{_MARKUP}|\[")
_IN_FORMULA = re.compile(rf"{_MARKUP}|[\[\xa0]|{_SMILEY}")
_IN_ATTRIBUTE = re.compile(r"""[&<>"'\[\r\n\t]""")
_TYPOGRAPHY = re.compile(r"""[-'"`]|\.\.\.|\dx\d""")
_LONE_ADDRESS = re.compile(r"^([^\S\n]*)(https?:)(?=//\S+[^\S\n]*$)", re.I | re.M)


def prose(text: str) -> str:
    return _IN_PROSE.sub(_in_prose, text.replace("\n", " "))


def whole_paragraph(html: str) -> str:
    return _without_embeds(html) if "<" not in html else html


def code(text: str) -> str:
    """In a code block the editor keeps `[` a reference. WordPress corrects its own name even there."""
    return _without_embeds(_IN_CODE.sub(_reference, text)).replace("Wordpress", "<span>W</span>ordpress")


def formula(source: str) -> str:
    """With references alone, since a plugin does not draw a formula that has an element in it."""
    return _IN_FORMULA.sub(_reference, source)


def typed_formula(source: str) -> str:
    """WordPress leaves the quotes and dashes in `tt` alone, and plugins draw there, unlike in `code`."""
    html = formula(source).replace("\n", "<br>")
    return f'<tt style="font:inherit">{html}</tt>' if _TYPOGRAPHY.search(source) else html


def attribute(value: str) -> str:
    return _IN_ATTRIBUTE.sub(_reference, value)


def _without_embeds(html: str) -> str:
    return _LONE_ADDRESS.sub(r"\1<span>\2</span>", html) if "://" in html else html


def _in_prose(match: re.Match[str]) -> str:
    return f"<span>{match[0]}</span>" if match["instruction"] else _reference(match)


def _reference(match: re.Match[str]) -> str:
    # Three digits is how WordPress itself respells a reference when an Author saves.
    return _NAMED.get(match[0]) or f"&#{ord(match[0]):03};"
