"""Whether a page's scripts load MathJax or KaTeX, and which delimiters they give it."""

import re
from collections.abc import Iterable

from migrator.tistory.records import Delimiters
from processors.dom.query import Element

_INLINE = ((r"\(", r"\)", False),)
_DISPLAY = (("$$", "$$", True), (r"\[", r"\]", True))

_LIBRARY = re.compile(r"mathjax|katex", re.I)
_LOADER = re.compile(r"""["'](?:https?:)?//[^"'\s]{0,200}(?:mathjax|katex)[^"'\s]{0,200}\.m?js\b""", re.I)
_COMMENT = re.compile(r"^\s*//.*|(?<=[,\[{])[ \t]*//.*|/\*[\s\S]{0,5000}?\*/", re.M)
_STRING = r"""(?:"(?:[^"\\\n]|\\.){1,30}"|'(?:[^'\\\n]|\\.){1,30}')"""
_PAIR = rf"\[\s*({_STRING})\s*,\s*({_STRING})\s*\]"
_KATEX_RULE = re.compile(rf"\{{(?:\s*[\"']?\w+[\"']?\s*:\s*(?:{_STRING}|\w+)\s*,?){{2,4}}\s*\}}")
_KATEX_FIELD = re.compile(rf"(\w+)[\"']?\s*:\s*({_STRING}|\w+)")


def formula_delimiters(scripts: Iterable[Element]) -> Delimiters:
    """Empty where neither is loaded. A setup in a file of the skin is not seen, and the defaults count."""
    code = [script for script in scripts if "json" not in script.get("type", "")]
    text = _COMMENT.sub("", "\n".join(script.text or "" for script in code))
    if not (any(_LIBRARY.search(script.get("src", "")) for script in code) or _LOADER.search(text)):
        return ()
    found = _of_katex(text) or _of_mathjax(text, "inlineMath", _INLINE) + _of_mathjax(
        text, "displayMath", _DISPLAY
    )
    # In a script, '\(' is a plain bracket. Nobody means that, and `\begin{…}` needs no setting up.
    return tuple(dict.fromkeys(it for it in found if it[0] not in "([" and not it[0].startswith(r"\begin")))


def _of_mathjax(text: str, setting: str, default: Delimiters) -> Delimiters:
    """A list replaces the default one, and `{'[+]': …}` adds to it."""
    adding = r"""(\{\s*["']\[\+\]["']\s*:\s*)?"""
    if not (found := re.search(rf"""{setting}["']?\s*:\s*{adding}\[((?:\s*{_PAIR}\s*,?)*)\s*\]""", text)):
        return default
    pairs = re.findall(_PAIR, found[2])
    given = tuple((_value(opening), _value(closing), default is _DISPLAY) for opening, closing in pairs)
    return default + given if found[1] else given


def _of_katex(text: str) -> Delimiters:
    rules = (
        dict(_KATEX_FIELD.findall(rule)) for rule in _KATEX_RULE.findall(text.partition("delimiters")[2])
    )
    return tuple(
        (_value(rule["left"]), _value(rule["right"]), rule.get("display") in ("true", "!0"))
        for rule in rules
        if all(re.fullmatch(_STRING, rule.get(side, "")) for side in ("left", "right"))
    )


def _value(literal: str) -> str:
    return re.sub(r"\\(.)", r"\1", literal[1:-1])
