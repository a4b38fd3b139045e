"""What a page says of itself: OpenGraph first, then Twitter Card, then plain HTML.

A login form, a consent form or a page that only forwards says nothing of the page that was asked for.
"""

import html
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from migrator.web import errors
from migrator.web.address import MAX_ADDRESS_LENGTH, host_and_port, is_plainly_private, web_address
from migrator.web.html import WebPage
from processors.characters import one_line
from processors.titles import TITLE_SEPARATOR

_LONGEST_TITLE = 500
_LONGEST_DESCRIPTION = 2000
_DESCRIPTION_TAGS = ("og:description", "twitter:description", "description")
_IMAGE_TAGS = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")
_REFERENCE = re.compile(r"&(?:#\d{1,7}|#x[0-9a-f]{1,6}|[a-z][a-z0-9]*);", re.I)
_ICON_RELATIONS = ("icon", "apple-touch-icon", "apple-touch-icon-precomposed")
_NOT_THE_PAGE = ("Organization", "Person", "WebSite")  # types in JSON-LD

_WALL_TEXT = 1500  # a form with its small print; a post about logging in has more
_FORM_TEXT = 300
_LOGIN_ADDRESS = re.compile(r"/(\w{0,10}log_?in|sign[-_]?in|sso|authwall)[/.]|//(accounts|auth)\.", re.I)
_LOGIN_TITLE = re.compile(
    r"(\S+ )?로그인|로그인(이 필요|하세요| 후| 또는).*|카카오 ?계정|ログイン|登录"
    r"|(log|sign)[ -]?(in|on)( (to|or|required)\b.*)?|access denied",
    re.I,
)
_CONSENT_ADDRESS = re.compile(r"/(\w{0,10}consent|guce|cookie-?wall)[/.]", re.I)
_CONSENT_TITLE = re.compile(
    r".*(이동|계속)하기 전에|쿠키 (사용 )?동의"
    r"|before you continue.*|(your )?(cookie|privacy) (consent|choices)|we value your privacy",
    re.I,
)
_WAITING_TITLE = re.compile(
    r"(redirecting|loading|just a moment|please wait|(이동|로딩) ?중(입니다)?)\W*", re.I
)


@dataclass(frozen=True)
class Metadata:
    title: str
    description: str = ""
    image_url: str = ""
    favicon_url: str = ""
    tags: Mapping[str, str | list[str]] = field(default_factory=dict)
    """Every meta tag, a repeated one as a list. `og:url` is there only as one checked, absolute address."""

    @property
    def site_name(self) -> str:
        name = self.tags.get("og:site_name") or self.tags.get("application-name", "")
        return _unescaped(name if isinstance(name, str) else name[0])


def read_page_metadata(page: WebPage, asked: str) -> Metadata:
    tags = dict(page.meta)

    def values(*names: str) -> list[str]:
        return [value for name in names for value in tags.get(name, ())]

    title = _first_text([*values("og:title", "twitter:title"), page.title], _LONGEST_TITLE)
    description = _first_text(values(*_DESCRIPTION_TAGS), _LONGEST_DESCRIPTION)
    pictures = chain(values(*_IMAGE_TAGS), _json_ld_pictures(page))
    image_url = _first_address(map(_unescaped, pictures), page.url)
    if not (title or description or image_url):
        raise errors.MetadataMissingError(asked, page.reply.status)
    if own_address := _first_address(tags.pop("og:url", ()), page.url):
        tags["og:url"] = [own_address]
    return Metadata(
        title=title or asked,
        description=description,
        image_url=image_url,
        favicon_url=_favicon(page),
        tags={name: found if len(found) > 1 else found[0] for name, found in tags.items()},
    )


def _favicon(page: WebPage) -> str:
    base = _first_address(page.tree.xpath("//base/@href"), page.url)
    links = [(link.get("href", ""), link.get("rel", "").lower().split()) for link in page.tree.iter("link")]
    icons = (href for wanted in _ICON_RELATIONS for href, relations in links if wanted in relations)
    return _first_address(icons, base or page.url)


def _first_text(texts: Iterable[str], longest: int) -> str:
    text = next(filter(None, map(_unescaped, texts)), "")
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _unescaped(text: str) -> str:
    """Many sites escape their metadata twice. Without its semicolon, `&copy=1` is a part of an address."""
    return one_line(_REFERENCE.sub(lambda reference: html.unescape(reference[0]), text))


def _first_address(candidates: Iterable[str], base: str) -> str:
    """Many pages name a picture on their author's `localhost`, which no reader could load."""
    for candidate in filter(str.strip, candidates):
        try:
            address = web_address(candidate, base)
        except errors.InvalidAddressError:
            continue
        host = host_and_port(address)[0]
        is_reachable = host == host_and_port(base)[0] or not is_plainly_private(host)
        if is_reachable and len(address) < MAX_ADDRESS_LENGTH:
            return address
    return ""


def _json_ld_pictures(page: WebPage) -> Iterator[str]:
    nodes = list(_nodes(page))
    by_id = {str(node["@id"]): node for node in nodes if "@id" in node}
    for node in nodes:
        if node.get("@type") not in _NOT_THE_PAGE:
            for picture in _listed(node.get("image") or node.get("thumbnailUrl")):
                if isinstance(picture, dict):
                    picture = by_id.get(str(picture.get("@id")), {}) | picture
                    picture = picture.get("contentUrl") or picture.get("url")
                if isinstance(picture, str):
                    yield picture


def _nodes(page: WebPage) -> Iterator[dict[str, Any]]:
    for script in page.tree.xpath("//script[@type='application/ld+json']"):
        try:
            data = json.loads(script.text or "", strict=False)
        except (ValueError, RecursionError):
            continue
        for top in _listed(data):
            graph = _listed(top.get("@graph")) if isinstance(top, dict) else []
            yield from (node for node in (top, *graph) if isinstance(node, dict))


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def require_real_page(page: WebPage, asked: str) -> None:
    def is_wall(address: re.Pattern[str], title: re.Pattern[str], has_form: bool) -> bool:
        if _is_at(address, asked) or page.meta.get("og:type") == ["article"]:
            return False
        titles = (page.title, *page.meta.get("og:title", ()))
        is_titled = any(title.fullmatch(part) for it in titles for part in TITLE_SEPARATOR.split(it))
        looks_like_one = is_titled or (has_form and not page.has_card)
        return _is_at(address, page.url) or (looks_like_one and page.text_length < _WALL_TEXT)

    has_consent_form = any(_is_at(_CONSENT_ADDRESS, action) for action in page.tree.xpath("//form/@action"))
    if is_wall(_CONSENT_ADDRESS, _CONSENT_TITLE, has_consent_form):
        raise errors.ConsentWallError(asked, page.reply.status)
    # A comment form asks for a password too, but has a box for text.
    asks_for_password = bool(page.tree.xpath("//input[@type='password'] and not(//textarea)"))
    if is_wall(_LOGIN_ADDRESS, _LOGIN_TITLE, asks_for_password and page.text_length < _FORM_TEXT):
        raise errors.LoginWallError(asked, page.reply.status)
    if not page.has_card and (_WAITING_TITLE.fullmatch(page.title) or _only_forwards(page)):
        raise errors.StandInError(asked, page.reply.status)


def _is_at(address: re.Pattern[str], url: str) -> bool:
    return bool(address.search(url.partition("?")[0] + "/"))


def _only_forwards(page: WebPage) -> bool:
    """By a frame or a refresh that `fetch_page` could not follow."""
    forwarders = "//frame | //iframe | //meta[@http-equiv][@content='0' or starts-with(@content, '0;')]"
    found = page.tree.xpath(f"({forwarders})[not(ancestor::noscript)]")
    return (
        any(tag.get("http-equiv", "refresh").lower() == "refresh" for tag in found) and not page.text_length
    )
