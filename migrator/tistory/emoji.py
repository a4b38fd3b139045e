"""Tistory's backup writes `?` for each emoji, in titles, categories, tags and text."""

import html
import re

from migrator.model import Post

_JOINERS = "\u200d\ufe0f\u20e3"
_EMOJI_OR_MARKS = re.compile(f"[?\U0001f000-\U0010ffff\u2190-\u2bff{_JOINERS}]+")
_CODE = re.compile(
    r"<(pre|code|script|style)\b.*?(?:</\1>|\Z)|<table[^<>]*colorscripter.*?(?:</table>|\Z)", re.I | re.S
)
_BLOCK_TAG = re.compile(r"</?(?:p|div|h\d|li|t[dh]|br|figcaption|blockquote)\b[^<>]*>", re.I)
# A question mark follows its word. One that does not, and is no operator, was something else.
_STRAY_MARK = re.compile(
    rf"^\?+(?![?.:=])(?!$)|^\?{{2,}}$|[.!~] \?|[가-힣]\.\?|\s\?+$|\?[{_JOINERS}]|[가-힣] \?+ [가-힣]"
)
_AROUND = 12


def as_exported(name: str) -> str:
    """The same for a name and for what a backup makes of it, however many marks stand for one emoji."""
    return _EMOJI_OR_MARKS.sub("?", name)


def is_same_name(one: str, other: str) -> bool:
    """`? 여행` is `🧳 여행`, but `🍜 여행` is not."""
    return one == other or ("?" in one + other and as_exported(one) == as_exported(other))


def lost_emoji(post: Post, body: str) -> list[str]:
    """The places where a `?` seems to have been an emoji."""
    text = _BLOCK_TAG.sub("\n", _CODE.sub("", body).replace("\n", " ")) if "?" in body else ""
    lines = (line for line in re.sub("<[^<>]*>", "", text).split("\n") if "?" in line)
    places = [name for name in (*post.category, *post.tags) if "?" in name]
    for line in (post.title, *(" ".join(html.unescape(line).split()) for line in lines)):
        if found := _STRAY_MARK.search(line):
            places.append(line[max(found.start() - _AROUND, 0) : found.end() + _AROUND])
    return places
