"""Writes text so that WordPress does not take it for an instruction.

Each time it shows a post, WordPress runs `[shortcodes]`, embeds an address that stands alone, and turns `:x`
into an emoji. It looks at the stored characters, so an element around the first one hides the pattern. So
would a character reference, but the editor writes those back as plain characters when a post is saved.

It also respells quotes, dashes, dots and `4x3` everywhere but in a few elements. No rule can tell a sentence
from a command or a value that a reader will copy, so every word that it would respell is put in one of those.
"""

import re
from itertools import groupby

_NAMED = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\xa0": "&nbsp;"}

_WORD_END = r"(?![^\s\[])"  # a bracket may get an element around it, which ends the text before

# Each alternative matches one character.
_MARKUP = r"[&<>\r]"
_SHORTCODE = r"\[(?=[A-Za-z][A-Za-z0-9_-])"
_SMILEY = rf"[:;8](?<!\S.)(?=(?:-?[()?|DPOox]|[a-z?!]+:){_WORD_END})"
_INSTRUCTION = rf"{_SHORTCODE}|{_SMILEY}|(?<=W)o(?=rdpress)"  # WordPress corrects its own name

_IN_PROSE = re.compile(rf"(?=[&<>\r\xa0\[:;8o])(?:{_MARKUP}|\xa0|(?P<instruction>{_INSTRUCTION}))")
_IN_CODE = re.compile(rf"{_MARKUP}|\[")
_IN_FORMULA = re.compile(rf"{_MARKUP}|[\[\xa0]|{_SMILEY}")
_IN_ATTRIBUTE = re.compile(r"""[&<>"'\[\r\n\t]""")
# All that `wptexturize` changes. Each alternative begins with a rare character, which makes the search quick.
_RESPELLED = re.compile(rf"""["']|``|\.\.\.|--|-(?<!\S.){_WORD_END}|x(?<=[0-9].)[0-9]|\(tm\)""")
_LONE_ADDRESS = re.compile(r"^([^\S\n]*)(https?:)//(?=\S+[^\S\n]*$)", re.I | re.M)


def prose(text: str) -> str:
    if not _RESPELLED.search(text):
        return inline_code(text)
    runs = groupby(text.replace("\n", " ").split(" "), lambda word: bool(_RESPELLED.search(word)))
    parts = ((inline_code(" ".join(words)), is_respelled) for is_respelled, words in runs)
    return " ".join(_as_typed(html) if is_respelled else html for html, is_respelled in parts)


def inline_code(text: str) -> str:
    """For text in an element whose content WordPress does not respell."""
    return _IN_PROSE.sub(_in_prose, text.replace("\n", " "))


def whole_paragraph(html: str) -> str:
    return _LONE_ADDRESS.sub(r"\1<span>\2</span>//", html) if "://" in html and "<" not in html else html


def code(text: str) -> str:
    """With references, as the editor writes code, since a highlighter may show an element in it as code."""
    html = _IN_CODE.sub(_reference, text).replace("Wordpress", "&#087;ordpress")
    return _LONE_ADDRESS.sub(r"\1\2&#047;&#047;", html) if "://" in html else html


def formula(source: str) -> str:
    """With references alone, since a plugin does not draw a formula that has an element in it."""
    return _IN_FORMULA.sub(_reference, source)


def typed_formula(source: str) -> str:
    html = formula(source).replace("\n", "<br>")
    return _as_typed(html) if _RESPELLED.search(source) else html


def attribute(value: str) -> str:
    return _IN_ATTRIBUTE.sub(_reference, value)


def _as_typed(html: str) -> str:
    """Of the elements that WordPress leaves alone, `tt` has no meaning, and plugins draw formulas in it."""
    return f'<tt style="font:inherit">{html}</tt>'


def _in_prose(match: re.Match[str]) -> str:
    return f"<span>{match[0]}</span>" if match["instruction"] else _reference(match)


def _reference(match: re.Match[str]) -> str:
    # Three digits is how WordPress itself respells a reference when an Author saves.
    return _NAMED.get(match[0]) or f"&#{ord(match[0]):03};"
