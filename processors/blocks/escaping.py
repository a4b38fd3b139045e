"""Writes text so that the page shows it as it was typed.

WordPress rewrites a post's text each time it is shown. It looks at the stored characters, so writing one of
them as a character reference hides the pattern from it and changes nothing for the reader.
"""

import re

# Each alternative matches the one character that is written as a reference.
_MARKUP_AND_SHORTCODES = r"[&<>\r\[]"
_BRAND = r"p(?<=Wordp)(?=ress)"
_TYPOGRAPHY = r"""['"`]|-(?<=--)|-(?=-)|-(?<!\S-)(?!\S)|\.(?=\.\.)|\((?=tm\))|x(?<=\dx)(?=\d)"""
_SMILEYS = r"[:;8](?<!\S.)(?=-?[()?|DPOox]|[a-z]+:|!:)"
_QUICK_LOOK = r"""(?=[-&<>\xa0\r\[:;8'"`.(xp])"""

_IN_CODE = re.compile(f"{_MARKUP_AND_SHORTCODES}|{_BRAND}")
_IN_PROSE = re.compile(f"{_QUICK_LOOK}(?:\xa0|{_MARKUP_AND_SHORTCODES}|{_BRAND}|{_TYPOGRAPHY}|{_SMILEYS})")
_LONE_ADDRESS = re.compile(r"\s*https?://\S+\s*", re.I)
_UNEMBEDDED = ":&#047;&#047;"
_IN_ATTRIBUTE = re.compile(r"""[&<>"'\[\r\n\t]""")
_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\xa0": "&nbsp;"}


def prose(text: str) -> str:
    return _IN_PROSE.sub(_reference, text.replace("\n", " "))


def whole_paragraph(html: str) -> str:
    """An address alone in a paragraph, like one alone on a line of code, would turn into an embed."""
    return html.replace("://", _UNEMBEDDED, 1) if _LONE_ADDRESS.fullmatch(html) else html


def code(text: str) -> str:
    return _IN_CODE.sub(_reference, text).replace("://", _UNEMBEDDED)


def attribute(value: str) -> str:
    return _IN_ATTRIBUTE.sub(_reference, value)


def _reference(match: re.Match[str]) -> str:
    # Three digits is how WordPress itself respells a reference when an Author saves.
    return _NAMED.get(match[0]) or f"&#{ord(match[0]):03};"
