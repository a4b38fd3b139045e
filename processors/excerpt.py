"""A post's first real sentences, for lists, search results and chats."""

import re
from collections.abc import Iterator

from lxml import etree

from processors.characters import one_line
from processors.constructs.contents import CONTENTS_LABEL
from processors.dom.css import style_of
from processors.dom.parsing import TooDeepError, parse_body
from processors.dom.query import HEADINGS, Element, classes
from processors.dom.text import TextLine, text_lines
from processors.flow.look import BLOCK_TAGS

MAX_LENGTH = 160

_MARKUP_READ = 200_000  # characters
# Whatever another program draws. A bracket that was typed as text is stored inside an element.
_NOT_WRITING = re.compile(
    r"<!--\s+wp:(html|shortcode)\s.*?(?:<!--\s+/wp:\1\s+-->|\Z)"
    r"|\[(caption|code|embed)\b.*?(?:\[/\2\]|\Z)|\[/?[a-z][\w-]+(?:\s[^\[\]<>]*)?\]",
    re.S | re.A,
)
_SKIPPED_TAGS = frozenset(
    ("figure", "figcaption", "table", "pre", "details", "nav", "aside", "form", "script", "style", "iframe")
)
_SKIPPED_CLASSES = re.compile(
    r"bookmark-card|gist-files|footnotes|table-of-contents|\btoc\b|adsbygoogle|wp-block-(?:button|file|math)"
)
_NOTICE = re.compile(
    r"활동의? ?일환|(?:수수료|커미션|원고료|제작비)[를을가이]? ?(?:\S+ )?(?:제공|지급|지원|받)"
    r"|(?:제공|지원|협찬)[을를]? ?받(?:아|고|았).{0,30}(?:작성|후기|리뷰)"
    r"|(?:제휴|광고) ?(?:링크|마케팅)?[를가]? ?포함"
    r"|affiliate links?|as an amazon associate|^\W*(?:광고|협찬|반응형|ad|advertisement|sponsored)\W*$",
    re.I,
)
_NO_WORDS = re.compile(r"(?:https?://\S+|#\S+|[\W\d_])*+")
_NUMBERED = re.compile(r"\W*\d|[-•·①-⑳]")
_SENTENCE_END = re.compile(r"(?<!\d)[.!?…。~]+(?= |$)")


def excerpt_of(markup: str) -> str:
    """Plain text, from stored markup that anyone may have edited. Headings serve if there is no prose."""
    try:
        root = parse_body(_NOT_WRITING.sub(" ", markup[:_MARKUP_READ]))
    except TooDeepError:
        return ""
    etree.strip_elements(root, "annotation", "s", "del", with_tail=False)
    prose = headings = ""
    for text, is_heading in _lines(root):
        if is_heading:
            headings += f" {text}"
        elif len(prose := f"{prose} {text}") > MAX_LENGTH + 1:
            break
    return _shortened((prose or headings).strip())


def _lines(root: Element) -> Iterator[tuple[str, bool]]:
    """Each line of the author's own prose, and whether it is a heading."""
    is_in_contents = False
    for line in text_lines(root, BLOCK_TAGS, _is_skipped):
        text = one_line("".join(piece.text for piece in line.pieces if not _is_footnote_mark(piece.holder)))
        if _NO_WORDS.fullmatch(text) or _NOTICE.search(text) or _is_only_links_or_code(line):
            continue
        tags = _tags_around(line.pieces[0].holder)
        is_heading = not tags.isdisjoint(HEADINGS)
        is_entry = not is_heading and ("li" in tags or bool(_NUMBERED.match(text)))
        is_in_contents = bool(CONTENTS_LABEL.fullmatch(text[:100])) or (is_in_contents and is_entry)
        if not is_in_contents:
            yield text, is_heading


def _is_skipped(node: Element) -> bool:
    style = style_of(node)
    is_spoiler = "color" in style and style["color"] == style.get("background-color")
    is_hidden = is_spoiler or style.get("display") == "none"
    return is_hidden or node.tag in _SKIPPED_TAGS or any(map(_SKIPPED_CLASSES.search, classes(node)))


def _is_footnote_mark(node: Element) -> bool:
    return {"a", "sup"} <= _tags_around(node)


def _is_only_links_or_code(line: TextLine) -> bool:
    words = (piece for piece in line.pieces if not _NO_WORDS.fullmatch(piece.text))
    return all(_tags_around(piece.holder) & {"a", "code"} for piece in words)


def _tags_around(node: Element) -> set[object]:
    return {each.tag for each in (node, *node.iterancestors())}


def _shortened(text: str) -> str:
    """At the end of a sentence if one is near, or else of a word."""
    if len(text) <= MAX_LENGTH:
        return text
    ends = [end.end() for end in _SENTENCE_END.finditer(text, 0, MAX_LENGTH + 1) if end.end() <= MAX_LENGTH]
    if ends and ends[-1] > MAX_LENGTH // 2:
        return text[: ends[-1]]
    words = text[:MAX_LENGTH].rpartition(" ")[0]
    return f"{words if len(words) > MAX_LENGTH // 2 else text[: MAX_LENGTH - 1]}…"
