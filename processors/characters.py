"""The control characters: which ones XML refuses, and which others have no place in text that is shown."""

import re

# A delivered post's fingerprint is taken without these, so the set must never change.
_REFUSED_BY_XML = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_OBEYED_BY_TERMINALS = "\r\x7f-\x9f\u202a-\u202e\u2066-\u2069"
_UNSAFE = re.compile(f"[{_REFUSED_BY_XML}]")
_UNPRINTABLE = re.compile(f"[{_REFUSED_BY_XML}{_OBEYED_BY_TERMINALS}]")


def xml_safe(text: str) -> str:
    return text if text.isprintable() else _UNSAFE.sub("", text)


def printable(value: object) -> str:
    return _UNPRINTABLE.sub("", str(value))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())
