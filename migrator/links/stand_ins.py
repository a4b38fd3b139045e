"""Tells the pages that a site shows in place of the one that was asked for."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from migrator.web.errors import ConsentWallError, LoginWallError, StandInError
from migrator.web.html import WebPage
from processors.titles import TITLE_SEPARATOR

_WALL_TEXT = 1500  # a form with its small print; a post about logging in has more
_FORM_TEXT = 300


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


_LOGIN_ADDRESS = _any_of(r"/(\w{0,10}log_?in|sign[-_]?in|sso|authwall)[/.]", r"//(accounts|auth)\.")
_LOGIN_TITLE = _any_of(
    r"(\S+ )?로그인|로그인(이 필요|하세요| 후| 또는).*|카카오 ?계정",
    r"(log|sign)[ -]?(in|on)( (to|or|required)\b.*)?|access denied",
    "ログイン|登录",
)
_CONSENT_ADDRESS = _any_of(r"/(\w{0,10}consent|guce|cookie-?wall)[/.]")
_CONSENT_TITLE = _any_of(
    r".*(이동|계속)하기 전에|쿠키 (사용 )?동의",
    r"before you continue.*|(your )?(cookie|privacy) (consent|choices)|we value your privacy",
)
_WAITING_TITLE = _any_of(r"(redirecting|loading|just a moment|please wait|(이동|로딩) ?중(입니다)?)\W*")


@dataclass(frozen=True)
class _Wall:
    error: type[StandInError]
    address: re.Pattern[str]
    title: re.Pattern[str]
    has_form: Callable[[WebPage], bool]

    def stands_before(self, asked: str, page: WebPage) -> bool:
        if _is_at(self.address, asked) or page.meta.get("og:type") == ["article"]:
            return False
        titles = (page.title, *page.meta.get("og:title", ()))
        is_titled = any(self.title.fullmatch(part) for it in titles for part in TITLE_SEPARATOR.split(it))
        looks_like_one = is_titled or (not page.has_card and self.has_form(page))
        return _is_at(self.address, page.url) or (looks_like_one and page.text_length < _WALL_TEXT)


def _is_at(address: re.Pattern[str], url: str) -> bool:
    return bool(address.search(url.partition("?")[0] + "/"))


def _has_consent_form(page: WebPage) -> bool:
    return any(_is_at(_CONSENT_ADDRESS, action) for action in page.tree.xpath("//form/@action"))


def _has_login_form(page: WebPage) -> bool:
    """A comment form asks for a password too, but has a box for text."""
    has_password = page.tree.xpath("//input[@type='password'] and not(//textarea)")
    return bool(has_password) and page.text_length < _FORM_TEXT


_WALLS = (
    _Wall(ConsentWallError, _CONSENT_ADDRESS, _CONSENT_TITLE, _has_consent_form),
    _Wall(LoginWallError, _LOGIN_ADDRESS, _LOGIN_TITLE, _has_login_form),
)


def require_real_page(page: WebPage, asked: str) -> None:
    for wall in _WALLS:
        if wall.stands_before(asked, page):
            raise wall.error(asked, page.reply.status)
    if not page.has_card and (_WAITING_TITLE.fullmatch(page.title) or _only_forwards(page)):
        raise StandInError(asked, page.reply.status)


def _only_forwards(page: WebPage) -> bool:
    """By a frame or a refresh that `fetch_page` could not follow."""
    forwarders = "//frame | //iframe | //meta[@http-equiv][@content='0' or starts-with(@content, '0;')]"
    found = page.tree.xpath(f"({forwarders})[not(ancestor::noscript)]")
    return (
        any(tag.get("http-equiv", "refresh").lower() == "refresh" for tag in found) and not page.text_length
    )
