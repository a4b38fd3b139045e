"""Tells formulas from what else has dollars and backslashes: prices, shell variables, regular expressions."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

_ENVIRONMENTS = r"(?:equation|align|aligned|alignat|eqnarray|gather|multline|cases|array|[pbBvV]?matrix)\*?"
_DELIMITED = re.compile(
    r"(?<!\\)(?:\$\$(?P<display>[^$]{1,4000})\$\$"
    r"|\\\[(?P<bracketed>.{1,4000}?)\\\]"
    r"|\\\((?P<inline>.{1,1000}?)\\\)"
    rf"|(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}.{{1,4000}}?\\end\{{(?P=name)\}})"
    r"|(?<![\w$])\$(?P<dollars>(?:\\\$|[^$\n]){1,500}?)(?<!\\)\$(?![\w({]))",
    re.A | re.S,
)
_TEX = re.compile(r"\\[A-Za-z]{2}|[\^_]\{|\w\^\w|\)\^", re.A)
_NO_FORMULA = re.compile(
    r"\\(?:\d|[a-z](?![a-z]))"  # \d, \e, \033
    r"|^[.,:;/=~)]|[-+,:;/=~(<>|&]$"  # the text between two variables or prices
    r"|[A-Z]{2}_[A-Z]{2}"
)
_HANGUL = re.compile("[가-힣]")
_FUNCTIONS = re.compile("log|sin|cos|tan|exp|max|min|mod|gcd|lcm")


class _Likeness(Enum):
    NONE = auto()
    SOME = auto()
    CLEAR = auto()


class Formula(NamedTuple):
    start: int
    end: int
    latex: str
    is_display: bool
    is_clear: bool
    """One that is not, such as `$HOME$` or `$100$`, is a formula only in a post that has others."""


def formulas_in(text: str) -> Iterator[Formula]:
    position = 0
    while found := _DELIMITED.search(text, position):
        kind = "environment" if found["environment"] else str(found.lastgroup)
        likeness = _likeness(found[kind], kind)
        if likeness is _Likeness.NONE:
            position = found.start() + 1  # its last dollar may open a real one
            continue
        latex = found[kind].replace("\xa0", " ").strip()
        yield Formula(*found.span(), latex, kind not in ("inline", "dollars"), likeness is _Likeness.CLEAR)
        position = found.end()


def _likeness(between: str, kind: str) -> _Likeness:
    source = between.strip()
    if not source or (kind == "dollars" and _is_cut_from_a_sentence(between)):
        return _Likeness.NONE
    if _TEX.search(source):
        return _Likeness.CLEAR
    if _NO_FORMULA.search(source) or (_HANGUL.search(source) and "=" not in source):
        return _Likeness.NONE
    words = re.findall("[A-Za-z]+", _FUNCTIONS.sub(" ", source))
    longest = 1 if source.isalpha() else 2  # `$Id$` is a variable, and `$dx + 1$` is not
    is_symbols = words and max(map(len, words)) <= longest and (kind != "dollars" or source == between)
    return _Likeness.CLEAR if is_symbols or (kind == "display" and "=" in source) else _Likeness.SOME


def _is_cut_from_a_sentence(between: str) -> bool:
    """As in `$5 and $`, or in a path such as `$HOME\\bin;$`."""
    is_lopsided = between[-1].isspace() and not between[0].isspace() and not between.startswith("\\")
    return (is_lopsided and "{" not in between) or bool(re.match(r"[A-Za-z_]{3,}\\|\(\w{3,}\)\\", between))
