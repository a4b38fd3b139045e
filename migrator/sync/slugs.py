"""Slugs that WordPress stores as they are given: readable, unique and within its limit."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import accumulate, count
from urllib.parse import quote

from migrator.model import GUESTBOOK_NUMBER, Post

MAX_ENCODED_LENGTH = 200  # 22 Hangul syllables

# WordPress would add "-2" to these, since they mean something else in an address.
_RESERVED_FOR_POSTS = re.compile(r"(page)?\d+|feed|rdf|rss2?|atom|embed")
_LATIN = re.compile("[\xc0-\u036f\u1e00-\u1eff]")
# How WordPress's `sanitize_title_with_dashes` treats an address. Every other letter and sign stays.
_BECOMES_A_HYPHEN = re.compile(r"[\s./\u2011\u2013\u2014-]+")
_DROPPED = re.compile(
    r"[^\w\s./\xa0-\U0010ffff-]|[¡¿«»‹›•©®°…™\xad\xb4\u02ca\u0300\u0301\u0304\u030c\u0341"
    r"\u200b-\u200f\u2018-\u201f\u202a-\u202e\ud800-\udfff\ufeff\ufffc]"
)


def from_title(title: str) -> str:
    text = _without_accents(title)
    text = re.sub(r"(?<=[a-z])\+\+", "pp", re.sub(r"(?<=[a-z])#", "-sharp", text))
    slug = "-".join(re.findall(r"\w+", re.sub("['’]", "", text)))
    short = _cut(slug, MAX_ENCODED_LENGTH)
    ends_in_mid_word = short != slug and slug[len(short)] != "-"
    whole_words = short.rpartition("-")[0]
    return whole_words if ends_in_mid_word and len(whole_words) > len(short) // 2 else short


def from_old_address(entry: str) -> str:
    """All of it that WordPress can hold, which is not capitals, a row of hyphens or over 200 characters."""
    text = _DROPPED.sub("", unicodedata.normalize("NFC", entry).lower().replace("\xd7", "x"))
    return _cut(_BECOMES_A_HYPHEN.sub("-", text).strip("-"), MAX_ENCODED_LENGTH)


def wanted_slug(post: Post, old_address: str | None = None) -> str:
    title = "guestbook" if post.number == GUESTBOOK_NUMBER else post.title
    return from_old_address(old_address or "") or from_title(title) or f"post-{post.number}"


def is_slug_of(slug: str, post: Post, old_address: str | None = None) -> bool:
    """Whether it tells no more than this title or old address, perhaps numbered to keep it apart."""
    numbered = re.search(r"-\d{1,3}$", slug)
    return any(
        slug in (wanted, _numbered(wanted, numbered[0] if numbered else ""))
        for wanted in (wanted_slug(post), wanted_slug(post, old_address))
    )


def encoded(slug: str) -> str:
    return quote(slug, safe="").lower()


class Slugs:
    """Hands out each slug once."""

    def __init__(self, taken: Iterable[str], *, for_posts: bool) -> None:
        self._taken = {"0", *taken}  # PHP takes "0" for no slug at all
        self._for_posts = for_posts
        self._numbers: dict[str, Iterator[int]] = {}

    def claim(self, wanted: str) -> str:
        slug, numbers = wanted, self._numbers.setdefault(wanted, count(2))
        while slug in self._taken or (self._for_posts and _RESERVED_FOR_POSTS.fullmatch(slug)):
            slug = _numbered(wanted, f"-{next(numbers)}")
        self._taken.add(slug)
        return slug


def _numbered(slug: str, suffix: str) -> str:
    return _cut(slug, MAX_ENCODED_LENGTH - len(suffix)) + suffix


def _without_accents(text: str) -> str:
    def plain(letter: re.Match[str]) -> str:
        return unicodedata.normalize("NFKD", letter[0]).encode("ascii", "ignore").decode()

    return _LATIN.sub(plain, unicodedata.normalize("NFC", text).lower()).replace("ª", "a").replace("º", "o")


def _cut(slug: str, limit: int) -> str:
    if 3 * len(slug.encode()) <= limit:  # only for speed: it fits even if every byte needs a %XX
        return slug.rstrip("-")
    lengths = accumulate(1 if letter.isascii() else 3 * len(letter.encode()) for letter in slug)
    return slug[: sum(length <= limit for length in lengths)].rstrip("-")
