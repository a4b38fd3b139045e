"""Cuts a post's body out of its live page as the author wrote it, and changes the addresses of its files.

A parser would mend unbalanced markup otherwise than the converter does, so this works on the source.
"""

import html
import re
from collections.abc import Callable, Iterator

from migrator.tistory.content import soup_of
from processors.dom import urls

NewAddress = Callable[[str, bool, str], str | None]
"""From an address, whether it is shown or only linked, and any name that it has, to a new address."""

_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)"
    r"""|<(?P<end>/?)(?P<name>[a-z][^\s/<>]*+)(?:=\s*"[^"]*"|=\s*'[^']*'|[^<>])*+>""",
    re.I | re.S,
)
_BODY_BOX = re.compile(r"""class\s*=\s*["'][^"']*\b(contents_style|tt_article_useless_p_margin)\b""")
_ONLY_END_TAG = re.compile(r"</div\s*>\s*", re.I)
_ADDED_BY_TISTORY = re.compile(
    r"""class\s*=\s*["'][^"']*\b(revenue_unit_wrap|another_category|tt_adsense_\w+|tt-plugin)\b"""
)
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
    if not bars:
        end = unmatched[0] if unmatched else None
    elif unmatched:
        end = unmatched[-1]
    else:  # the author left a `div` open, or the bar is inside the post's box
        end = ends[-1] if ends and _ONLY_END_TAG.fullmatch(page, ends[-1], limit) else limit
    return None if end is None else _without_additions(page[box.end() : end]).strip()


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


def _without_additions(body: str) -> str:
    """Tistory's adverts and plugins. One that is not closed stays, as it would take the rest along."""
    kept, position, start, depth = [], 0, 0, 0
    for tag in _tags(body, "div"):
        if depth:
            depth += -1 if tag["end"] else 1
            if not depth:
                kept.append(body[position:start])
                position = tag.end()
        elif _ADDED_BY_TISTORY.search(tag[0]):
            start, depth = tag.start(), 1
    return "".join(kept) + body[position:]


def _tags(page: str, name: str) -> Iterator[re.Match[str]]:
    return (token for token in _TOKEN.finditer(page) if (token["name"] or "").lower() == name)
