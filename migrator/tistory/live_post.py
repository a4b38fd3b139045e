"""Reads a post from its live page, from the parts that Tistory writes whatever the skin."""

import html
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from migrator.backup.layout import POST_NUMBER
from migrator.backup.post_file import PAGE_CATEGORIES, category_path
from migrator.model import KOREAN_TIME, Post, PostType
from migrator.text import from_html, plain_line
from migrator.tistory.content import Content, soup_of
from migrator.web.html import WebPage, decoded_text
from processors.dom import urls

NewAddress = Callable[[str, bool, str], str | None]
"""From an address, whether it is shown or only linked, and any name that it has, to a new address."""

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)"
    r"""|<(?P<end>/?)(?P<name>[a-z][^\s/<>]*+)(?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+>""",
    re.I | re.S,
)
_BODY_BOX = re.compile(r"""class\s*=\s*["'][^"']*\b(contents_style|tt_article_useless_p_margin)\b""")
_ADDRESS_ATTRIBUTES = {"a": "href", "img": "src", "audio": "src", "video": "src", "source": "src"}
_TISTORYS_FALLBACK = "no-image-v1.png"


def body_of(page: str) -> str | None:
    """An author's `div`s need not balance, so the button bar under the post tells where the body ends."""
    divs = list(_tags(page, "div"))
    box = next((tag for tag in divs if _BODY_BOX.search(tag[0])), None)
    if box is None:
        return None
    following = [tag for tag in divs if tag.start() > box.start()]
    bars = [tag.start() for tag in following if "container_postbtn" in tag[0]]
    limit = bars[-1] if bars else len(page)
    if bars and (ads := page.rfind("<!-- System - START -->", box.end(), limit)) > 0:
        limit = ads
    depth, ends, unmatched = 0, [], []
    for tag in (tag for tag in following if tag.start() < limit):
        ends += [tag.start()] if tag["end"] else []
        unmatched += [tag.start()] if tag["end"] and not depth else []
        depth = max(0, depth + (-1 if tag["end"] else 1))
    candidates = (unmatched or ends)[-1:] if bars else unmatched
    return page[box.end() : candidates[0]].strip() if candidates else None


def with_files(body: str, take: NewAddress) -> str:
    def rewrite(token: re.Match[str]) -> str:
        name = (token["name"] or "").lower()
        tag = soup_of(token[0]).find(name) if name in _ADDRESS_ATTRIBUTES and not token["end"] else None
        if tag is None:
            return token[0]
        attributes = {key: " ".join(tag.get_attribute_list(key)) for key in tag.attrs}
        key = _ADDRESS_ATTRIBUTES[name]
        local = take(urls.tidy(attributes.get(key, "")), name != "a", attributes.get("filename", ""))
        if not local and _TISTORYS_FALLBACK not in attributes.get("onerror", ""):
            return token[0]
        attributes[key] = local or attributes.get(key, "")
        kept = (
            f' {key}="{html.escape(value)}"'
            for key, value in attributes.items()
            if key not in ("srcset", "onerror")
        )
        return f"<{name}{''.join(kept)}{' /' if token[0].endswith('/>') else ''}>"

    return _TOKEN.sub(rewrite, body)


def _tags(page: str, name: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(page) if (token["name"] or "").lower() == name)


@dataclass(frozen=True)
class LivePost:
    post: Post
    body: str
    modified: datetime

    def differs_from(self, post: Post, body: str, copied_at: datetime) -> bool:
        """A page draws the same body otherwise than a backup, so only what a reader gets is compared."""
        if self.modified > max(copied_at, self.post.date + timedelta(minutes=1)):
            return True  # which also catches a swapped picture or a changed link
        if _filing(self.post) != _filing(post) or abs(self.post.date - post.date) >= timedelta(minutes=1):
            return True
        live, copy = Content.of_backup(self.body), Content.of_backup(body)
        return ("".join(live.lines), live.media) != ("".join(copy.lines), copy.media)


def _filing(post: Post) -> object:
    """A page or a backup may escape a name once or twice more than the other does."""
    title, category, tags = (
        [from_html(html.unescape(name)) for name in names]
        for names in ([post.title], post.category, post.tags)
    )
    return title, category, set(tags)


def number_on(page: WebPage) -> int | None:
    """A protected post may tell it only in its password form."""
    numbers = [str(_script_value(page, "T.entryInfo").get("entryId"))]
    numbers += re.findall(r"\bentry(\d+)password\b", " ".join(page.tree.xpath("//input/@id")))
    return next((int(number) for number in numbers if POST_NUMBER.fullmatch(number)), None)


def read_live_post(page: WebPage, number: int) -> LivePost | None:
    """None if the page lacks a body or a date. It does not tell whether the post is public."""
    body, date = body_of(decoded_text(page.reply)), _time(page, "article:published_time")
    if body is None or date is None:
        return None
    entry = _script_value(page, "window.tiara").get("entry")
    entry = entry if isinstance(entry, dict) else {}
    label = _text(entry.get("categoryName") or _script_value(page, "T.entryInfo").get("categoryLabel"))
    tags = entry.get("tags")
    if not isinstance(tags, list):
        tags = ["".join(link.itertext()) for link in page.tree.xpath("//a[@rel='tag']")]
    post = Post(
        number,
        _title(page, entry),
        date,
        category=category_path(label),
        tags=tuple(filter(None, map(_text, tags))),
    )
    if (
        post.category in PAGE_CATEGORIES
        or entry.get("entryType") in ("NOTICE", "PAGE")
        or re.search(r"//[^/]+/(notice|pages)/", page.url)
    ):
        post = replace(post, type=PostType.PAGE, category=())
    return LivePost(post, body, _time(page, "article:modified_time") or date)


def _title(page: WebPage, entry: dict[str, Any]) -> str:
    """Either of the two may be escaped once too often."""
    in_meta, in_script = _text(page.meta.get("og:title", [""])[0]), _text(entry.get("entryTitle"))
    if not in_script:
        return html.unescape(in_meta)
    return in_meta if html.unescape(in_script) == in_meta else in_script


def _script_value(page: WebPage, name: str) -> dict[str, Any]:
    for script in page.tree.iter("script"):
        for assignment in re.finditer(rf"\b{re.escape(name)}\s*=\s*(?=\{{)", script.text or ""):
            try:
                return dict(json.JSONDecoder(strict=False).raw_decode(assignment.string, assignment.end())[0])
            except (ValueError, RecursionError):
                continue
    return {}


def _time(page: WebPage, name: str) -> datetime | None:
    return korean_time(page.meta.get(name, [""])[0])


def korean_time(text: str) -> datetime | None:
    try:
        time = datetime.fromisoformat(text.strip())
        return time.replace(tzinfo=time.tzinfo or KOREAN_TIME).astimezone(KOREAN_TIME)
    except (ValueError, OverflowError):
        return None


def _text(value: object) -> str:
    return plain_line(value) if isinstance(value, str) else ""
