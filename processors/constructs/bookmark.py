"""Each bookmark is drawn afresh as a card, from its page or from what the post saved of it."""

import dataclasses
import re
from urllib.parse import unquote

from processors.characters import one_line, xml_safe
from processors.constructs.old_links import is_own, new_address
from processors.document import Document
from processors.dom import urls
from processors.dom.query import Element, excerpt, select, text_of, with_class
from processors.dom.tree import copy_attributes, make, move_content, remove, replace
from processors.marks import Role
from processors.notes import NoteKind
from processors.ports import AddressMap, FetchMetadata, PageMetadata
from processors.titles import TITLE_SEPARATOR

AFFILIATE_HOSTS = ("coupang.com", "coupa.ng")

TITLE_CHANGED = NoteKind(
    "BookmarkTitleChanged",
    'The bookmarked page {url} was "{saved}" and is now "{title}". Check it: the domain may have been sold.',
)
ONLY_SITE_NAME = NoteKind("MetadataMissing", "{url} gives only the name of its site.")

_DESCRIPTION_LENGTH = 100  # core blocks cannot clamp lines


@dataclasses.dataclass(frozen=True)
class BookmarkProcessor:
    fetch_metadata: FetchMetadata | None
    addresses: AddressMap
    affiliate_hosts: tuple[str, ...]
    saved_card_on_error: bool

    def __call__(self, document: Document) -> None:
        for bookmark in _bookmarks(document.root):
            _end_after_link(bookmark)
            saved = _saved_page(bookmark)
            if not saved.url.strip():
                continue
            if page := self._page(document, saved):
                card = _card(page, _link(bookmark, saved.url), self._host(saved.url))
                replace(bookmark, card, *_additions(bookmark, saved))
            else:
                _keep_original(bookmark, saved.image_url)

    def is_fetched(self, address: str) -> bool:
        """A fetch of an affiliate link would count as a click."""
        return not (is_own(address, self.addresses.blogs) or urls.is_on(address, self.affiliate_hosts))

    def _page(self, document: Document, saved: PageMetadata) -> PageMetadata | None:
        """What to draw the card from, or None to keep the bookmark as it is."""
        if self.fetch_metadata is None or not self.is_fetched(saved.url):
            return saved
        page = self.fetch_metadata(saved.url)
        if page.error:
            document.note(page.error)
            return saved if self.saved_card_on_error or page.is_stand_in else None
        if _names_only_its_site(page, saved):
            document.note(ONLY_SITE_NAME(url=saved.url))
            return dataclasses.replace(saved, favicon_url=page.favicon_url)
        if _are_unrelated(saved.title, page.title):
            document.note(TITLE_CHANGED(url=saved.url, saved=saved.title, title=page.title))
            return page
        return dataclasses.replace(
            page,
            title=saved.title if saved.title and urls.is_web(page.title) else page.title,
            description=page.description or saved.description,
            image_url=page.image_url or saved.image_url,
        )

    def _host(self, address: str) -> str:
        new = new_address(address, self.addresses) if is_own(address, self.addresses.blogs) else None
        return urls.host_of(new if isinstance(new, str) else address)


def _bookmarks(root: Element) -> list[Element]:
    """The editor's figures, and the inner part of one that was pasted without its figure."""
    figure = "figure[@data-ke-type='opengraph']"
    inner = "a[*[@class='og-text']]"
    found = [node for node in root.iter("figure", "a") if node.tag == "a" or node.get("data-ke-type")]
    outermost = f"(self::{figure} | self::{inner})[not(ancestor::{figure} or ancestor::{inner})]"
    return [node for node in found if select(node, outermost)]


def _end_after_link(figure: Element) -> None:
    """A figure that was never closed holds the rest of the post."""
    if (link := figure.find("a")) is not None and link.getnext() is not None:
        rest = make("div", link.tail or "")
        rest.extend(list(link.itersiblings()))
        link.tail, rest.tail, figure.tail = None, figure.tail, None
        figure.addnext(rest)


def _keep_original(bookmark: Element, picture: str) -> None:
    if picture and bookmark.find(".//img") is None:  # it was a background, which no style sheet here draws
        holder = next(iter(with_class(bookmark, "og-image")), next(bookmark.iter("a"), bookmark))
        holder.insert(0, make("img", src=xml_safe(picture), width="150"))
    # Kept markup is not rebuilt, and a stray cell or item in it could end one of the theme's.
    for stray in list(bookmark.iter("table", "thead", "tbody", "tr", "td", "th", "li")):
        stray.tag = "div"
    replace(bookmark, original := make("div", role=Role.ORIGINAL))
    original.append(bookmark)


def _saved_page(bookmark: Element) -> PageMetadata:
    def saved(attribute: str, part: str) -> str:
        return bookmark.get(attribute, "").strip() or " ".join(map(text_of, with_class(bookmark, part)))

    link = next(bookmark.iter("a"), bookmark)
    addresses = (
        bookmark.get("data-og-source-url"),
        link.get("data-source-url"),
        link.get("href"),
        bookmark.get("data-og-url"),
    )
    styles = " ".join(node.get("style", "") for node in with_class(bookmark, "og-image"))
    lists = [bookmark.get("data-og-image", ""), *re.findall(r"""url\(['"]?([^'")]+)""", styles)]
    pictures = [picture for each in lists for picture in re.split(r",(?=\s*(?:https?:)?//)", each)]
    return PageMetadata(
        url=next(filter(None, addresses), ""),
        title=saved("data-og-title", "og-title"),
        description=saved("data-og-description", "og-desc"),
        image_url=next(filter(urls.is_web, map(urls.tidy, pictures)), ""),
    )


def _additions(bookmark: Element, saved: PageMetadata) -> list[Element]:
    """What an author typed inside the bookmark, besides the parts that the card replaces."""
    for part in with_class(bookmark, "og-image", "og-title", "og-desc", "og-host"):
        remove(part)
    rest = text_of(bookmark)
    # Pasting can strip the parts of their classes.
    is_unmarked_card = (
        saved.title
        and one_line(saved.title) in rest
        and len(rest) <= len(f"{saved.title} {saved.description} {saved.url}")
    )
    return [move_content(bookmark, make("div"))] if rest and not is_unmarked_card else []


def _link(bookmark: Element, address: str) -> Element:
    old = next(bookmark.iter("a"), bookmark)
    return copy_attributes(old, make("a", href=urls.tidy(address)), "target", "rel")


def _card(page: PageMetadata, link: Element, host: str) -> Element:
    link.text = one_line(page.title) or one_line(unquote(link.get("href", "")))
    icon, picture = (
        xml_safe(each) if urls.is_web(each) else "" for each in (page.favicon_url, page.image_url)
    )
    card = make("div", make("p", link, role=Role.CARD_TITLE), role=Role.CARD)
    # Tistory cuts the description that it saves in the middle of a character.
    if description := excerpt(one_line(page.description).rstrip("\ufffd"), _DESCRIPTION_LENGTH):
        card.append(make("p", description, role=Role.CARD_DESCRIPTION))
    small_icon = make("img", src=icon, role=Role.CARD_ICON) if icon else ""
    card.append(make("p", small_icon, host, role=Role.CARD_HOST))
    if picture or icon:
        thumbnail = make("img", src=picture or icon, role=Role.CARD_PICTURE if picture else Role.CARD_ICON)
        card.append(make("p", thumbnail, role=Role.CARD_THUMBNAIL))
    return card


def _names_only_its_site(page: PageMetadata, saved: PageMetadata) -> bool:
    """As sites do that draw their pages with scripts. For a home page, that name is the right title."""
    address, title = urls.split(saved.url), _letters(page.title)
    if not (address.path.strip("/") or address.query) or _letters(saved.title) in ("", title):
        return False
    host = urls.host_of(saved.url).removeprefix("www.")
    names = [page.site_name, host, *host.split(".")[:-1]]
    if not page.description:  # the saved title may end in the site's name
        names.append(TITLE_SEPARATOR.split(saved.title)[-1])
    return bool(title) and title in map(_letters, names)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _are_unrelated(saved: str, fetched: str) -> bool:
    before, after = _terms(saved), _terms(fetched)
    is_address = urls.is_web(saved) or urls.is_web(fetched)
    return bool(before and after) and not is_address and before.isdisjoint(after)


def _terms(title: str) -> set[str]:
    """Latin words, and pairs of other letters, since Korean words change their endings."""
    title = title.casefold()
    return {*re.findall(r"[a-z0-9]{2,}", title), *re.findall(r"(?=([^\W_a-z0-9]{2}))", title)}
