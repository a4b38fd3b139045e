"""What a new version of a post adds of the author's to what stands on the site.

A word is the author's if the backup has it too, so what the converter or a rule adds does not count.
"""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urljoin

from migrator.convert import ConvertedPost
from migrator.copies.visible import Visible
from migrator.files.naming import hash_of, original_hash_of
from migrator.wordpress.resources import SitePost
from processors.own_links import own_links_in

_WORD = re.compile(r"\w+")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_ADDRESS = re.compile(r"https?://\S+")


@dataclass(frozen=True)
class Additions:
    words: bool = False
    """Anywhere, even in an address. It errs towards yes, so it may forbid a change but never allow one."""
    text: bool = False
    """Words that a reader reads, which are all that the old blog can vouch for."""
    files: bool = False
    more_files: bool = False
    """It keeps all that it had, so the new files replace none."""

    @classmethod
    def of(
        cls, found: SitePost, uploads: Collection[str | None], post: ConvertedPost, markup: str
    ) -> "Additions":
        """`uploads` are the hashes of the files that `found` shows, and `markup` is the new version's."""
        content = html.unescape(found.content)
        originals = set(map(original_hash_of, _ADDRESS.findall(content))) - {None}
        new = {
            file.name
            for address, file in post.files_by_address.items()
            if original_hash_of(file.name) not in originals
            and hash_of(file.name) not in uploads  # a plugin may have renamed it
            and f'"{address}"' not in content  # it was loaded from there until now
        }
        more_files = len(post.content_files) - len(new) >= max(len(originals), len(uploads))
        before = Visible.of(f"<p>{found.title_html}</p>{found.content}")
        after = Visible.of(f"<p>{post.title_html}</p>{markup}")
        return cls(
            words=_adds_words(before, after, post, site=urljoin(found.link, "/")),
            text=_adds_text(before, after, post),
            files=bool(new),
            more_files=bool(new) and more_files,
        )


def _adds_words(before: Visible, after: Visible, post: ConvertedPost, site: str) -> bool:
    source_text, source_html = _source_text(post), _folded(html.unescape(post.original))
    had = _words(before, site)
    return any(
        source_text.count(word) > had[word] or (not had[word] and word in source_html)
        for word in _words(after, site) - had
    )


def _adds_text(before: Visible, after: Visible, post: ConvertedPost) -> bool:
    """Addresses do not count even where they are shown, since a link changes with the post it leads to."""
    had, has = (
        Counter(_WORD.findall(_folded(_ADDRESS.sub("", " ".join(shown.lines))))) for shown in (before, after)
    )
    source_text = _source_text(post)
    return any(source_text.count(word) > had[word] for word in has - had)


def _source_text(post: ConvertedPost) -> str:
    """Where the backup's words end depends on its conversion, so they are looked for anywhere in this."""
    return _folded(f"{post.planned.post.title} {html.unescape(_TAG.sub('', post.original))}")


def _words(shown: Visible, site: str) -> Counter[str]:
    """Each word of the text as often as it stands there, and each word of an address or a label once."""
    labels = [*shown.links, *shown.card_links, *shown.pictures, *shown.frames, *shown.alt_texts]
    return Counter(_authors_words(shown.lines, site)) | Counter(set(_authors_words(labels, site)))


def _authors_words(texts: list[str], site: str) -> list[str]:
    def unless_ours(address: re.Match[str]) -> str:
        is_ours = address[0].startswith(site) or own_links_in(address[0]) or hash_of(address[0])
        return "" if is_ours else address[0]

    return _WORD.findall(_folded(_ADDRESS.sub(unless_ours, " ".join(texts))))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()
