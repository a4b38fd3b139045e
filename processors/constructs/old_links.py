"""Links to the old blog lead to the new site."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote, unquote, unquote_plus

from processors.characters import xml_safe
from processors.document import Document
from processors.dom import urls
from processors.dom.query import Element, text_of
from processors.dom.text import substitute
from processors.dom.tree import make, set_role
from processors.marks import Role
from processors.notes import NoteKind
from processors.own_links import Place
from processors.ports import AddressMap

MISSING_POST = NoteKind(
    "LinkToMissingPost",
    "The link to {url} leads to no post in the backup, so it still points at the old blog.",
)
PRIVATE_POST = NoteKind(
    "LinkToPrivatePost",
    "The link to {url} was left as it was: that post is not public, or not moved, "
    "and its new address would show its title.",
)
EXCLUDED_POST = NoteKind(
    "LinkToExcludedPost",
    "The link to {url} leads to a post that your settings leave out, so it still points at the old blog.",
)
OLD_PAGE = NoteKind(
    "LinkToOldBlog",
    "The link to {url} has no counterpart on the new site, so it still points at the old blog.",
)

_POST = re.compile(r"(?:notice/|post/(?:view/id/)?)?(\d{1,12})(?:/comments)?", re.A)


def is_own(address: str, blogs: tuple[str, ...]) -> bool:
    """True for any address on the old blog, relative ones included."""
    address = urls.tidy(address)
    if not urls.scheme_of(address):
        return bool(address) and not address.startswith("#") and not urls.is_in_backup(address)
    return urls.is_web(address) and _site(address) in map(_site, blogs)


def absolute(address: str, blogs: tuple[str, ...]) -> str:
    address = urls.tidy(address)
    if urls.scheme_of(address) or not blogs:
        return address
    return f"{blogs[0].rstrip('/')}/{_from_root(address)}"


def new_address(address: str, addresses: AddressMap) -> str | NoteKind:
    """Where an own address leads now, or the reason why it leads nowhere."""
    parts = urls.split(address)
    path = re.sub(r"^m(?:/|$)", "", _from_root(parts.path)).rstrip("/")
    section, _, rest = path.partition("/")
    if post := _POST.fullmatch(path):
        return _post_address(int(post[1]), parts.fragment, addresses)
    if section in ("entry", "pages", "notice") and rest:
        number = _number_of(_decoded(rest.removesuffix("/comments")), addresses)
        return _post_address(number, parts.fragment, addresses)
    return _listing_address(section, rest, addresses) or OLD_PAGE


def _post_address(number: int | None, fragment: str, addresses: AddressMap) -> str | NoteKind:
    if number in addresses.excluded:
        return EXCLUDED_POST
    if number is None or number not in addresses.posts:
        return MISSING_POST
    if (address := addresses.posts[number]) is None:
        return PRIVATE_POST
    return f"{address}#{fragment}" if fragment else address


def _listing_address(section: str, rest: str, addresses: AddressMap) -> str | None:
    spellings = (rest, rest.replace("+", " "))
    match section:
        case "" | "category" if not rest:
            return addresses.home
        case "category":
            paths = (tuple(map(_decoded, each.split("/"))) for each in spellings)
            return next(filter(None, map(addresses.categories.get, paths)), None)
        case "tag":
            return next(filter(None, map(addresses.tags.get, map(_decoded, spellings))), None)
        case "guestbook":
            return addresses.guestbook
        case "search" if rest:
            return Place.SEARCH.link(addresses.home, quote(unquote_plus(rest), safe=""))
        case "rss":
            return Place.FEED.link(addresses.home, "rss2")
    return None


def _number_of(slug: str, addresses: AddressMap) -> int | None:
    if slug in addresses.entries:
        return addresses.entries[slug]
    numbers = _title_index(addresses).get(_letters(slug), [])
    return numbers[0] if len(numbers) == 1 else None


@lru_cache(maxsize=1)
def _title_index(addresses: AddressMap) -> dict[str, list[int]]:
    index: dict[str, list[int]] = {}
    for number, title in addresses.titles.items():
        if letters := _letters(title):
            index.setdefault(letters, []).append(number)
    return index


def _letters(text: str) -> str:
    """Tistory makes a text address by dropping a title's punctuation and hyphenating its spaces."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", text)).casefold()


def _decoded(segment: str) -> str:
    return unicodedata.normalize("NFC", unquote(segment))


def _from_root(path: str) -> str:
    return re.sub(r"^(?:\.{0,2}/)+", "", path)


def _site(address: str) -> str:
    site = re.sub(r"^(?:www|m)\.|:(?:80|443)$", "", urls.split(address).netloc.lower())
    with suppress(UnicodeError):
        return site if site.isascii() else site.encode("idna").decode()
    return site


@dataclass(frozen=True)
class LinkProcessor:
    addresses: AddressMap

    def __call__(self, document: Document) -> None:
        for link in list(document.root.iter("a")):
            if link.get("href") == "#":  # a handle for a script that is gone
                del link.attrib["href"]
            elif is_own(link.get("href", ""), self.addresses.blogs):
                self._redirect(document, link)
        if hosts := "|".join(re.escape(urls.split(blog).netloc) for blog in self.addresses.blogs):
            # Without a link around it, only a numbered address shows where it ends.
            typed = rf"https?://(?:www\.)?(?:{hosts})/(?:m/)?\d+(?![\w/?#%-])"
            substitute(document.root, re.compile(typed, re.A), self._retype)

    def _redirect(self, document: Document, link: Element) -> None:
        old = absolute(link.get("href", ""), self.addresses.blogs)
        new = new_address(old, self.addresses)
        if not isinstance(new, str):
            link.set("href", old)
            document.note(new(url=old))
            return
        link.set("href", new)
        set_role(link, Role.OWN_LINK)
        if self._is_old_address(text_of(link)):
            _set_text(link, _readable(new))

    def _is_old_address(self, text: str) -> bool:
        address = text if "://" in text else f"https://{text}"
        return " " not in text and urls.is_web(address) and is_own(address, self.addresses.blogs)

    def _retype(self, typed: re.Match[str]) -> Element:
        new = new_address(typed[0], self.addresses)
        return make("span", _readable(new) if isinstance(new, str) else typed[0])


def _set_text(link: Element, text: str) -> None:
    """The new text takes the format of the old one's start."""
    holder = next((node for node in link.iter() if (node.text or "").strip()), link)
    link.text = None
    for node in link.iterdescendants():
        node.text = node.tail = None
    holder.text = text


def _readable(address: str) -> str:
    return xml_safe(unquote(address))
