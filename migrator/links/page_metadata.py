"""What a page says of itself: OpenGraph first, then Twitter Card, then plain HTML."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, ParserRejectedMarkup

from migrator.web.address import host_and_port, web_address
from migrator.web.errors import InvalidAddressError, MetadataMissingError, ParseError
from migrator.web.guard import is_plainly_private
from migrator.web.html import soup_of
from migrator.web.reply import Reply
from processors.characters import one_line

ADDRESS_LENGTH_LIMIT = 2048
_LONGEST_TITLE = 500
_LONGEST_DESCRIPTION = 2000
_DESCRIPTION_TAGS = ("og:description", "twitter:description", "description")
_IMAGE_TAGS = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image", "twitter:image:src")
_ICON_RELATIONS = ("icon", "apple-touch-icon", "apple-touch-icon-precomposed")


@dataclass(frozen=True)
class Metadata:
    title: str
    description: str = ""
    image_url: str = ""
    favicon_url: str = ""
    tags: Mapping[str, str | list[str]] = field(default_factory=dict)
    """Every meta tag, a repeated one as a list. `og:url` is there only as one checked, absolute address."""


def read_page_metadata(reply: Reply, asked: str) -> Metadata:
    try:
        soup = soup_of(reply, only=("meta", "title", "link", "base", "svg"))
    except ParserRejectedMarkup as error:
        raise ParseError(asked, reply.status) from error
    tags = _meta_tags(soup)

    def values(*names: str) -> list[str]:
        return [value for name in names for value in tags.get(name, ())]

    title = _first([*values("og:title", "twitter:title"), *_titles(soup)], _LONGEST_TITLE)
    description = _first(values(*_DESCRIPTION_TAGS), _LONGEST_DESCRIPTION)
    image_url = _first_address(values(*_IMAGE_TAGS), reply.url)
    if not (title or description or image_url):
        raise MetadataMissingError(asked, reply.status)
    if own_address := _first_address(tags.pop("og:url", ()), reply.url):
        tags["og:url"] = [own_address]
    return Metadata(
        title=title or asked,
        description=description,
        image_url=image_url,
        favicon_url=_favicon(soup, reply.url),
        tags={name: found if len(found) > 1 else found[0] for name, found in tags.items()},
    )


def _meta_tags(soup: BeautifulSoup) -> dict[str, list[str]]:
    tags: defaultdict[str, list[str]] = defaultdict(list)
    for tag in soup.find_all("meta"):
        names = (one_line(str(tag.get(key, ""))).lower() for key in ("property", "name", "http-equiv"))
        if content := one_line(str(tag.get("content", ""))):
            for name in dict.fromkeys(filter(None, names)):
                tags[name].append(content)
    return dict(tags)


def _titles(soup: BeautifulSoup) -> list[str]:
    """A drawing has titles of its own, such as "Close"."""
    return [one_line(tag.get_text()) for tag in soup.find_all("title", recursive=False)]


def _favicon(soup: BeautifulSoup, page: str) -> str:
    base = _first_address((str(tag["href"]) for tag in soup.find_all("base", href=True)), page)
    links = [
        (str(link["href"]), [word.lower() for word in link.get_attribute_list("rel")])
        for link in soup.find_all("link", href=True, rel=True)
    ]
    icons = (href for wanted in _ICON_RELATIONS for href, relations in links if wanted in relations)
    return _first_address(icons, base or page)


def _first(texts: Iterable[str], longest: int) -> str:
    text = next(filter(None, texts), "")
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def _first_address(candidates: Iterable[str], base: str) -> str:
    """Many pages name a picture on their author's `localhost`, which no reader could load."""
    for candidate in filter(str.strip, candidates):
        try:
            address = web_address(candidate, base)
        except InvalidAddressError:
            continue
        host = host_and_port(address)[0]
        is_reachable = host == host_and_port(base)[0] or not is_plainly_private(host)
        if is_reachable and len(address) < ADDRESS_LENGTH_LIMIT:
            return address
    return ""
