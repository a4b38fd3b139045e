"""Fetches one page's metadata, politely. It only makes requests, so any thread may call it."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from urllib.parse import urljoin

from migrator.links.page_metadata import ADDRESS_LENGTH_LIMIT, Metadata, read_page_metadata
from migrator.web.address import web_address, without_password
from migrator.web.client import WebClient
from migrator.web.errors import (
    AddressTooLongError,
    AffiliateRedirectError,
    BlockedAddressError,
    BlockedRedirectError,
    ConsentWallError,
    FetchError,
    InvalidAddressError,
    LoginWallError,
    StandInError,
)
from migrator.web.forwarding import fetch_page
from migrator.web.html import WebPage
from migrator.web.robots import Robots
from processors.dom import urls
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


@dataclass(frozen=True)
class Attempt:
    outcome: Metadata | FetchError
    status_code: int | None
    time: datetime
    milliseconds: float


def link_key(url: str) -> str:
    """The one spelling under which a link is fetched and stored. One that cannot be fetched keeps its own."""
    try:
        return _fetchable(url)
    except InvalidAddressError as error:
        return error.url


def _fetchable(url: str) -> str:
    written = urls.tidy(url).partition("#")[0]
    if len(written) >= ADDRESS_LENGTH_LIMIT:
        raise AddressTooLongError(without_password(written))
    return web_address(written)


class MetadataFetcher:
    def __init__(self, client: WebClient, affiliate_hosts: tuple[str, ...]) -> None:
        self._affiliate_hosts = affiliate_hosts
        self._client = client
        self._robots = Robots(client)
        self._site_icons: dict[str, str] = {}

    def attempt(self, url: str) -> Attempt:
        started = time.monotonic()
        outcome: Metadata | FetchError
        status: int | None
        try:
            outcome, status = self._fetch(_fetchable(url))
        except FetchError as error:
            outcome, status = error, error.status_code
        return Attempt(outcome, status, datetime.now(UTC), (time.monotonic() - started) * 1000)

    def _fetch(self, address: str) -> tuple[Metadata, int]:
        page = self._get_page(address)
        require_real_page(page, address)
        metadata = read_page_metadata(page, address)
        if not metadata.favicon_url:
            metadata = replace(metadata, favicon_url=self._site_icon(page.url))
        return metadata, page.reply.status

    def _get_page(self, address: str) -> WebPage:
        steps = []

        def before_request(step: str) -> None:
            steps.append(step)
            if urls.is_on(step, self._affiliate_hosts) and not urls.is_on(address, self._affiliate_hosts):
                raise AffiliateRedirectError(step)
            self._robots.require(step)

        try:
            return fetch_page(self._client, address, before_request=before_request)
        except FetchError as error:
            if isinstance(error, BlockedAddressError) and len(steps) > 1:
                raise BlockedRedirectError(address) from error
            raise error.about(address) from error

    def _site_icon(self, page: str) -> str:
        """Looked for once a site, since a guessed address would be a broken picture on the card."""
        address = urljoin(page, "/favicon.ico")
        if address not in self._site_icons:
            self._site_icons[address] = ""
            try:
                reply = self._client.get(address, max_bytes=1, before_request=self._robots.require)
            except FetchError:
                return ""
            if reply.ok and reply.body and reply.media_type.startswith("image/"):
                self._site_icons[address] = address
        return self._site_icons[address]
