"""Mends a body's text where parsing it as it stands would lose content or show scraps of markup."""

import html
import re

from processors.characters import xml_safe
from processors.dom.query import excerpt
from processors.notes import Note, NoteKind

OLD_PICTURE_TAG = NoteKind(
    "OldPictureTag",
    "The backup holds Tistory's tag {code} in place of a picture. Only its caption was kept, "
    "so check whether a picture is missing there.",
)

_CHARACTER_REFERENCE = re.compile(r"&#(?:[xX]0*([0-9a-fA-F]{1,4})(?![0-9a-fA-F])|0*(\d{1,5})(?!\d));?")
_MISREAD_TAG = re.compile(
    r"<(?!/?(?:span|div|p|td)\b)"  # only for speed: most tags are one of these
    r"(?:(?P<page>/?(?:html|head|body|frameset))(?:\s[^<>]*)?>"
    r"|(?P<void>embed|source|track|wbr|keygen|bgsound)(?:[\s/][^<>]*)?>"
    r"|(?P<unclosed>iframe|video|audio)(?:\s[^<>]*)?>(?:\s*<source\s[^<>]*>)*+"
    r"(?!(?:(?!<(?P=unclosed)).)*?</(?P=unclosed))"
    r"|(?P<format>[bius]|h[1-6])(?:\s[^<>]*)?>(?=\s*<(?:p|center)[\s>])"
    r"|(?P<break>/br\s*>)"
    r"|(?P<verbatim>textarea|xmp|script)[\s>].*?(?:</(?P=verbatim)|\Z)"
    r"|!--.*?(?:-->|\Z))",
    re.I | re.S,
)
# For inserted HTML the editor shows a label, and keeps the HTML itself in an attribute.
_HTML_STAND_IN = re.compile(
    r'<figure\s[^<>]*?data-source="([^"]*)"[^<>]*>\s*<div data-ke-class="header".{0,500}?</figure>', re.S
)
# Tistory's export ends a tag at the first `>` in a label or caption, and the other attributes spill out.
_TEXTCUBE_ATTRIBUTE = re.compile(r"_(?<=\stt_)")  # `_` first, since it is rare and so quick to find
_SPILT_FOLD = re.compile(
    r'(<div class="moreless_content">)(?:(?!<div).){0,600}?"\s*tt_id="\d+"\s*(?:>|&gt;)', re.S
)
_PICTURE_TAG = re.compile(r'<ttml\s(?:(?!<ttml).){0,1500}?"\s*/(?:>|&gt;)', re.S)
_CAPTION = re.compile(r'tt_caption\d?="(.*?)"\s*(?:(?=tt_\w+=)|/(?:>|&gt;)$)', re.S)


def repair(body: str) -> tuple[str, list[Note]]:
    if 'data-ke-class="article"' in body:
        body = _HTML_STAND_IN.sub(lambda figure: f"<div>{html.unescape(figure[1])}</div>", body)
    body = _CHARACTER_REFERENCE.sub(_unless_illegal, xml_safe(body))
    body = _MISREAD_TAG.sub(_respell, body)
    if not _TEXTCUBE_ATTRIBUTE.search(body):
        return body, []
    notes = [OLD_PICTURE_TAG(code=excerpt(tag, 100)) for tag in _PICTURE_TAG.findall(body)]
    return _PICTURE_TAG.sub(_captions, _SPILT_FOLD.sub(r"\1", body)), notes


def _unless_illegal(reference: re.Match[str]) -> str:
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return reference[0] if xml_safe(chr(code)) else ""


def _respell(tag: re.Match[str]) -> str:
    """So that lxml reads the tag as a browser does."""
    if tag["page"]:  # it would end the post with a pasted page
        return ""
    if tag["break"]:
        return "<br>"
    if tag["format"]:  # it would end at the paragraph that it is meant to hold
        return f"{tag[0]}<span>"
    name = tag["void"] or tag["unclosed"]  # what follows would be taken for its content
    return f"{tag[0]}</{name}>" if name else tag[0]


def _captions(tag: re.Match[str]) -> str:
    return "".join(f"<div>{caption}</div>" for caption in _CAPTION.findall(tag[0]))
