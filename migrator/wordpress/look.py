"""What surrounds the posts: the site's name and icon, its menu, its lists of posts and its footer."""

import io
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property, partial
from itertools import count
from typing import Any, NamedTuple, TypeVar
from urllib.parse import unquote, urlsplit

import msgspec
from msgspec import Struct
from wordpress_xmlrpc.methods import options, users

from migrator.model import MediaFile, SourceFile
from migrator.text import as_html, from_html
from migrator.tistory.profile import BlogProfile
from migrator.wordpress.errors import REFUSALS, RejectedError, convert_reply
from migrator.wordpress.rest_client import Body, RestClient, Uploader
from migrator.wordpress.retry import FEW_RETRIES, retrying
from migrator.wordpress.site import Site
from processors.blocks.markup import block, opening_comment

S = TypeVar("S", bound=Struct)


class Subject(Enum):
    NAME = auto()
    TAGLINE = auto()
    AUTHOR = auto()
    ICON = auto()
    MENU = auto()
    LISTS = auto()
    FOOTER = auto()
    HIGHLIGHTER = auto()


@dataclass(frozen=True)
class Part:
    """One value of the site. Writing back the value that it had is all that undoing a change takes."""

    subject: Subject
    key: str
    value: str
    wanted: str
    """Empty where there is nothing to put in its place."""
    is_default: bool
    """The value is the installer's or the theme's, so nobody chose it."""
    write: Callable[[str], str]
    """Returns the value as the site stored it."""
    summary: str = ""


def read_look(site: Site, profile: BlogProfile) -> tuple[list[Part], set[Subject]]:
    """The parts that can be changed from here, and the subjects that this user, route or theme rules out."""
    look = _Look(site, profile)
    readers = {
        look.names: {Subject.NAME, Subject.TAGLINE},
        look.author: {Subject.AUTHOR},
        look.icon: {Subject.ICON},
        look.menu: {Subject.MENU},
        look.lists: {Subject.LISTS},
        look.footer: {Subject.FOOTER},
        look.highlighter: {Subject.HIGHLIGHTER},
    }
    parts: list[Part] = []
    out_of_reach: set[Subject] = set()
    for reader, subjects in readers.items():
        try:
            parts += retrying(site.connection, reader, retries=FEW_RETRIES)
        except (*REFUSALS, _OutOfReachError) as error:
            out_of_reach |= subjects
            if isinstance(error, RejectedError) and error.status == 401:
                look.may_use_rest = False  # XML-RPC's password, and a few more tries could lock her out
    return parts, out_of_reach


class _OutOfReachError(Exception):
    pass


# It guesses a language where none is named, and colours core's code blocks as a page is shown.
HIGHLIGHTER = "syntax-highlighting-code-block"
_ANY_HIGHLIGHTER = re.compile(r"syntax|highlight(er|ing|-?js)|enlighter|prism|code-block")
_PLACEHOLDER = re.compile(
    r"|(my )?(wordpress( blog| site| website)?|blog|site|website)|site title|just another wordpress \w+"
    r"|((내|나의) ?)?(워드프레스( ?블로그| ?사이트)?|블로그|사이트)|사이트 제목"
    r"|((또 )?다른 워드프레스|워드프레스로 만든 또 하나의) 사이트",
    re.I,
)
_LIST_OF_PAGES = "<!-- wp:page-list /-->"
_ICON = "tistory-site-icon"
_MENU_NAME, _UNFINISHED_MENU = "Tistory", "tistory2wp-unfinished"
_INSTALLERS_SLUGS = ("uncategorized", "미분류", "sample-page", "예제-페이지", "샘플-페이지")
_MOST_CATEGORIES_IN_A_ROW, _MOST_PAGES_IN_A_ROW = 7, 3


class _Item(Struct):
    id: int


class _Deleted(Struct):
    deleted: bool


class _Raw(Struct):
    raw: str


class _Settings(Struct):
    title: str
    description: str
    site_icon: int | None = None


class _Option(Struct):
    value: str


class _User(Struct):
    name: str


class _Profile(Struct):
    display_name: str


class _Theme(Struct):
    theme_supports: dict[str, Any]


class _Document(Struct):
    """A template, a template part or a block theme's menu."""

    id: int | str
    content: _Raw
    slug: str = ""
    source: str = ""


class _Category(Struct):
    id: int
    name: str
    slug: str
    link: str
    parent: int
    count: int


class _Page(Struct):
    id: int
    title: _Raw
    slug: str
    link: str


class _Location(Struct):
    name: str
    menu: int


class _MenuItem(Struct):
    id: int
    title: _Raw
    parent: int
    menu_order: int


class _Plugin(Struct):
    plugin: str
    status: str


class _Link(NamedTuple):
    label: str
    kind: str
    """`category`, `page`, or `custom` for a heading that only holds other links."""
    id: int = 0
    url: str = ""
    children: Sequence["_Link"] = ()


_LINK_TYPES = {"category": "taxonomy", "page": "post_type", "custom": "custom"}


class _Look:
    def __init__(self, site: Site, profile: BlogProfile) -> None:
        self._site = site
        self._profile = profile
        self.may_use_rest = not site.why_not_rest

    def names(self) -> list[Part]:
        self._require("manage_options")
        if xmlrpc := self._site.xmlrpc:
            found = xmlrpc.call(options.GetOptions(["blog_title", "blog_tagline"]), dict[str, _Option])
            title, tagline = found["blog_title"].value, found["blog_tagline"].value
        else:
            title, tagline = self._settings.title, self._settings.description
        return [
            self._name(Subject.NAME, title, self._profile.name, "title", "blog_title"),
            self._name(Subject.TAGLINE, tagline, self._profile.tagline, "description", "blog_tagline"),
        ]

    def _name(self, subject: Subject, markup: str, wanted: str, setting: str, option: str) -> Part:
        def write(text: str) -> str:
            if xmlrpc := self._site.xmlrpc:
                saved = xmlrpc.call(options.SetOptions({option: as_html(text)}), dict[str, _Option])
                return from_html(saved[option].value)
            return from_html(getattr(self._post("settings", _Settings, **{setting: as_html(text)}), setting))

        value = from_html(markup)
        is_default = bool(_PLACEHOLDER.fullmatch(value)) or _host(value) == _host(self._site.url)
        return Part(subject, setting, value, wanted, is_default, write, wanted)

    def author(self) -> list[Part]:
        def write(text: str) -> str:
            if xmlrpc := self._site.xmlrpc:
                xmlrpc.confirm(users.EditProfile({"display_name": as_html(text)}))
                return text
            return from_html(self._post("users/me", _User, name=as_html(text)).name)

        if xmlrpc := self._site.xmlrpc:
            value = from_html(xmlrpc.call(users.GetProfile(), _Profile).display_name)
        else:
            value = from_html(self._rest.read("/wp/v2/users/me", _User).name)
        login, wanted = self._site.account.name, self._profile.author
        is_default = value.lower() in (login.lower(), "admin", "administrator", "관리자")
        return [Part(Subject.AUTHOR, f"user {login}", value, wanted, is_default, write, wanted)]

    def icon(self) -> list[Part]:
        """Its value is a media item's id, except that the old blog's icon has a name before it has an id."""

        def uploaded() -> list[int]:
            return [item.id for item in self._all("media", _Item, slug=_ICON)]

        def write(value: str) -> str:
            if value == _ICON:
                self._post("settings", _Settings, site_icon=(uploaded() or [self._upload_icon()])[0])
            else:
                self._post("settings", _Settings, site_icon=int(value or 0))
                for media_id in uploaded():
                    self._site.delete_media(media_id)
            return value

        shown = self._settings.site_icon
        value = "" if not shown else _ICON if shown in uploaded() else str(shown)
        return [Part(Subject.ICON, "site_icon", value, _ICON if self._profile.icon else "", not shown, write)]

    def _upload_icon(self) -> int:
        icon, name = self._profile.icon, f"{_ICON}.png"
        file = MediaFile(name, "image/png", SourceFile(name, len(icon), lambda: io.BytesIO(icon)))
        return Uploader().send(file, partial(self._rest.write, "/wp/v2/media", _Item, slug=_ICON)).id

    def menu(self) -> list[Part]:
        self._require("edit_theme_options")
        links = self._links()
        wanted, summary = "".join(map(_navigation_block, links)), ", ".join(link.label for link in links)
        if not self._is_block_theme:
            value, write = self._classic_menu(), partial(self._write_classic_menu, links)
            return [Part(Subject.MENU, "menu", value, wanted, not value, write, summary)]
        # A header that names no menu shows the newest one, else a classic menu, else a list of pages.
        newest = self._newest_navigation()
        value = newest.content.raw.strip() if newest else ""
        is_default = value == _LIST_OF_PAGES if newest else not self._all("menus", _Item)
        return [Part(Subject.MENU, "navigation", value, wanted, is_default, self._write_navigation, summary)]

    def _links(self) -> list[_Link]:
        categories = self._all("categories", _Category, context="view", orderby="name")

        def below(parent: int) -> Iterator[_Link]:
            for it in categories:
                if it.parent == parent and unquote(it.slug) not in _INSTALLERS_SLUGS:
                    children = list(below(it.id))
                    if it.count or children:  # WordPress counts public posts only
                        yield _Link(from_html(it.name), "category", it.id, _path(it.link), children)

        def folded(links: list[_Link], most: int, heading: str) -> list[_Link]:
            return links if len(links) <= most else [_Link(heading, "custom", children=links)]

        pages = [
            _Link(from_html(page.title.raw), "page", page.id, _path(page.link))
            for page in self._all("pages", _Page)
            if unquote(page.slug) not in _INSTALLERS_SLUGS and page.title.raw
        ]
        top = folded(list(below(0)), _MOST_CATEGORIES_IN_A_ROW, "카테고리")
        return top + folded(pages, _MOST_PAGES_IN_A_ROW, "페이지")

    def _newest_navigation(self) -> _Document | None:
        return next(iter(self._all("navigation", _Document, orderby="date", order="desc")), None)

    def _write_navigation(self, markup: str) -> str:
        newest = self._newest_navigation()
        if not markup:
            return self._delete(f"navigation/{newest.id}") if newest else ""
        new = {} if newest else {"title": _MENU_NAME, "status": "publish"}
        route = f"navigation/{newest.id}" if newest else "navigation"
        return self._post(route, _Document, content=markup, **new).content.raw.strip()

    def _main_location(self) -> _Location:
        """Where a classic theme shows its main menu."""
        reply = self._rest.read_whole("/wp/v2/menu-locations", object)
        locations = list(convert_reply(reply or {}, dict[str, _Location]).values())
        if not locations:
            raise _OutOfReachError
        return next((it for it in locations if re.search("primary|main", it.name)), locations[0])

    def _classic_menu(self) -> str:
        """Enough of it to notice a change."""
        menu = self._main_location().menu
        return msgspec.json.encode(self._all("menu-items", _MenuItem, menus=menu)).decode() if menu else ""

    def _write_classic_menu(self, links: list[_Link], is_wanted: str) -> str:
        """It is built aside and shown last, so that a run that is cut off leaves no half of a menu."""
        for leftover in self._all("menus", _Item, slug=_UNFINISHED_MENU):
            self._delete(f"menus/{leftover.id}")
        if is_wanted:
            menu = self._post("menus", _Item, name=_UNFINISHED_MENU).id
            self._add_items(links, menu, 0, count(1))
        location = self._main_location()
        if location.menu:
            self._delete(f"menus/{location.menu}")
        if is_wanted:
            self._post(f"menus/{menu}", _Item, name=_MENU_NAME, locations=[location.name])
        return self._classic_menu()

    def _add_items(self, links: Sequence[_Link], menu: int, parent: int, order: Iterator[int]) -> None:
        for link in links:
            target = {"object": link.kind, "object_id": link.id} if link.id else {"url": "#"}
            fields = {"title": as_html(link.label), "type": _LINK_TYPES[link.kind], "menu_order": next(order)}
            item = self._post("menu-items", _Item, menus=menu, parent=parent, **target, **fields)
            self._add_items(link.children, menu, item.id, order)

    def lists(self) -> list[Part]:
        self._require("edit_theme_options")
        if not self._is_block_theme:
            raise _OutOfReachError
        templates = self._rest.read_whole("/wp/v2/templates", list[_Document])
        usual = {"home", "archive", "search"}
        stand_in = [] if usual <= {it.slug for it in templates} else ["index"]
        lists = [it for it in templates if it.slug in (*usual, "category", "tag", *stand_in)]
        return [self._template(Subject.LISTS, "templates", it, _as_list(it)) for it in lists]

    def footer(self) -> list[Part]:
        self._require("edit_theme_options")
        parts = self._rest.read_whole("/wp/v2/template-parts", list[_Document])
        footers = [(it, _DEAD_LINK.search(it.content.raw)) for it in parts if it.slug == "footer"]
        return [
            self._template(Subject.FOOTER, "template-parts", it, _FOOTER if dead else "")
            for it, dead in footers
        ]

    def _template(self, subject: Subject, kind: str, it: _Document, wanted: str) -> Part:
        """Its value is empty for as long as it is the theme's own file."""
        route = f"{kind}/{it.id}"

        def write(markup: str) -> str:
            return self._post(route, _Document, content=markup).content.raw if markup else self._delete(route)

        value = it.content.raw if it.source == "custom" else ""
        return Part(subject, route, value, wanted, it.source != "custom", write)

    def highlighter(self) -> list[Part]:
        """Its value is the plugin's status, and empty while it is not installed."""
        code = {"search": "wp:code", "status": "any", "per_page": 1}
        has_code = bool(self._rest.read_list("/wp/v2/posts", _Item, 1, **code)[0])
        try:
            plugins = self._rest.read_whole("/wp/v2/plugins", list[_Plugin])
        except REFUSALS:
            if has_code:
                raise
            return []
        route = f"plugins/{HIGHLIGHTER}/{HIGHLIGHTER}"

        def write(status: str) -> str:
            try:
                self._post(route, _Plugin, status=status or "inactive")
            except RejectedError as error:
                if error.code != "rest_plugin_not_found":
                    raise
                return status and self._post("plugins", _Plugin, slug=HIGHLIGHTER, status=status).status
            return status or self._delete(route)

        value = next((it.status for it in plugins if it.plugin.startswith(f"{HIGHLIGHTER}/")), "")
        has_one = any(it.status != "inactive" and _ANY_HIGHLIGHTER.search(it.plugin) for it in plugins)
        wanted = "active" if has_code and not has_one else ""
        return [Part(Subject.HIGHLIGHTER, route, value, wanted, False, write)]

    def _require(self, capability: str) -> None:
        if not self._site.may(capability):
            raise _OutOfReachError

    @property
    def _rest(self) -> RestClient:
        if not (self._site.rest and self.may_use_rest):
            raise _OutOfReachError
        return self._site.rest

    @cached_property
    def _settings(self) -> _Settings:
        return self._rest.read("/wp/v2/settings", _Settings)

    @cached_property
    def _is_block_theme(self) -> bool:
        themes, _more = self._rest.read_list("/wp/v2/themes", _Theme, 1, status="active")
        return any(theme.theme_supports.get("block-templates") for theme in themes)

    def _all(self, route: str, shape: type[S], **query: object) -> list[S]:
        found: list[S] = []
        for page in count(1):
            rows, more = self._rest.read_list(f"/wp/v2/{route}", shape, page, **query)
            found += rows
            if not more:
                break
        return found

    def _post(self, route: str, shape: type[S], **fields: object) -> S:
        return self._rest.write(f"/wp/v2/{route}", shape, Body.of_json(fields))

    def _delete(self, route: str) -> str:
        self._rest.delete(f"/wp/v2/{route}", _Deleted, force=True)
        return ""


def _host(address: str) -> str:
    return re.sub(r"^(https?://)?(www\.)?|[:/].*", "", address.lower())


def _path(address: str) -> str:
    """Without the host, so that the menu still works once her own domain leads to the site."""
    return urlsplit(address)._replace(scheme="", netloc="").geturl()


def _navigation_block(link: _Link) -> str:
    kind = _LINK_TYPES[link.kind].replace("_", "-")
    target = {"type": link.kind, "id": link.id or None, "url": link.url, "kind": kind}
    settings = {"label": as_html(link.label), **target}
    if link.children:
        return block("navigation-submenu", "".join(map(_navigation_block, link.children)), settings)
    return opening_comment("navigation-link", settings).removesuffix("-->") + "/-->"


def _as_list(template: _Document) -> str:
    """A list of excerpts between the theme's header and footer. Empty if it is such a list already."""
    if all(sign in template.content.raw for sign in ('"inherit":true', "wp:post-excerpt")):
        return ""
    parts = re.findall(r"<!-- wp:template-part \{[^>]*\} /-->", template.content.raw)
    header, footer = (next((it for it in parts if name in it), "") for name in ("header", "footer"))
    heading = {"home": _TAGLINE, "search": _QUERY_TITLES + _SEARCH_BOX}.get(template.slug, _QUERY_TITLES)
    return header + _LIST.replace("HEADING", heading) + footer


_DEAD_LINK = re.compile(r'"url":"#"|href="#"')
_SEARCH_BOX = """\
<!-- wp:search {"label":"검색","showLabel":false,"buttonText":"검색","buttonUseIcon":true} /-->"""
_TAGLINE = '<!-- wp:site-tagline {"level":1,"fontSize":"x-large"} /-->'
# Each shows on its own kind of page only.
_QUERY_TITLES = """\
<!-- wp:query-title {"type":"archive","fontSize":"x-large"} /--><!-- wp:term-description /-->
<!-- wp:query-title {"type":"search","fontSize":"x-large"} /-->"""

_LIST = """\
<!-- wp:group {"tagName":"main","style":{"spacing":{"blockGap":"2.5rem"}},"layout":{"type":"constrained"}} -->
<main class="wp-block-group">HEADING
<!-- wp:query {"query":{"inherit":true}} --><div class="wp-block-query">
<!-- wp:post-template {"style":{"spacing":{"blockGap":"2.5rem"}}} -->
<!-- wp:group {"layout":{"type":"flex","flexWrap":"nowrap","verticalAlignment":"top"}} -->
<div class="wp-block-group">
<!-- wp:group {"style":{"spacing":{"blockGap":"0.5rem"},\
"layout":{"selfStretch":"fixed","flexSize":"100%"}}} -->
<div class="wp-block-group">
<!-- wp:post-title {"isLink":true,"style":{"typography":{"fontSize":"1.4rem","fontWeight":"600",\
"lineHeight":"1.35"}}} /-->
<!-- wp:post-excerpt {"excerptLength":20,"style":{"typography":{"fontSize":"1rem","lineHeight":"1.6"},\
"css":"overflow-wrap:anywhere;"}} /-->
<!-- wp:post-date {"fontSize":"small"} /-->
</div><!-- /wp:group -->
<!-- wp:post-featured-image {"isLink":true,"aspectRatio":"1","sizeSlug":"medium",\
"style":{"border":{"radius":"6px"},"layout":{"selfStretch":"fixed","flexSize":"33%"}}} /-->
</div><!-- /wp:group -->
<!-- /wp:post-template -->
<!-- wp:query-no-results --><!-- wp:paragraph --><p>글이 없습니다.</p><!-- /wp:paragraph -->
<!-- /wp:query-no-results -->
<!-- wp:query-pagination {"layout":{"type":"flex","justifyContent":"center"}} -->
<!-- wp:query-pagination-previous {"label":"이전"} /-->
<!-- wp:query-pagination-numbers {"midSize":1,"style":{"css":"word-spacing:0.7em;"}} /-->
<!-- wp:query-pagination-next {"label":"다음"} /-->
<!-- /wp:query-pagination -->
</div><!-- /wp:query -->
</main><!-- /wp:group -->"""

_FOOTER = """\
<!-- wp:group {"style":{"spacing":{"padding":{"top":"3rem","bottom":"3rem"},"blockGap":"0.5rem"}},\
"layout":{"type":"constrained"}} --><div class="wp-block-group" style="padding-top:3rem;padding-bottom:3rem">
<!-- wp:site-title {"level":0} /--><!-- wp:site-tagline {"fontSize":"small"} /-->
SEARCH_BOX</div><!-- /wp:group -->""".replace("SEARCH_BOX", _SEARCH_BOX)
