"""Offers every picture, recording and linked file to travel with the post."""

import unicodedata
from dataclasses import dataclass

from processors.constructs.old_links import absolute
from processors.document import Document
from processors.dom import urls
from processors.dom.query import Element, excerpt, has_content, role_of
from processors.dom.tree import reduce_to_text, unwrap
from processors.marks import FILE, ROLE, Role
from processors.notes import NoteKind
from processors.ports import TakeFile

NOT_ON_THE_WEB = NoteKind(
    "UnreachablePicture",
    "The picture or recording at {url} is neither in the backup nor on the web, so it was removed.",
)

_LAZY_SOURCES = ("data-lazy-src", "data-src", "data-original")


@dataclass(frozen=True)
class FileProcessor:
    take_file: TakeFile
    blogs: tuple[str, ...]

    def __call__(self, document: Document) -> None:
        for node in list(document.root.iter("img", "audio", "video")):
            self._take_shown(document, node)
        for link in list(document.root.iter("a")):
            self._take_linked(link)

    def _take_shown(self, document: Document, node: Element) -> None:
        address = _source(node)
        if address.startswith("/"):
            address = absolute(address, self.blogs)
        if urls.scheme_of(address) not in ("", "data") and not urls.is_web(address):
            document.note(NOT_ON_THE_WEB(url=excerpt(address, 100)))
        elif address and self._take(node, "src", address, embedded=True):
            return
        _disband_figure(node)
        reduce_to_text(node, node.get("alt", ""))

    def _take_linked(self, link: Element) -> None:
        if (address := urls.tidy(link.get("href", ""))) and role_of(link) is not Role.OWN_LINK:
            link.set("href", address)
            may_be_file = (
                urls.is_web(address) or urls.is_in_backup(address) or urls.scheme_of(address) == "data"
            )
            if may_be_file and has_content(link) and not self._take(link, "href", address, embedded=False):
                _disband_figure(link)
                unwrap(link)
            for part in link.iter() if link.get(FILE) else ():  # a Mac saves a Hangul name in pieces
                part.text = part.text and unicodedata.normalize("NFC", part.text)

    def _take(self, node: Element, attribute: str, address: str, *, embedded: bool) -> bool:
        """False if the file is missing."""
        if name := self.take_file(address, embedded=embedded):
            node.attrib.pop(attribute, None)
            node.set(FILE, name)
            return True
        node.set(attribute, address)
        return urls.is_web(address)


def _source(node: Element) -> str:
    """A picture pasted from a page that loads lazily has only a stand-in as its `src`."""
    source = urls.tidy(node.get("src", ""))
    is_blurred_copy = "data-lazy-src" in node.attrib and urls.is_web(source)  # as on Naver
    is_stand_in = not source or is_blurred_copy or (source.startswith("data:") and len(source) < 400)
    lazy = [*(node.get(name, "") for name in _LAZY_SOURCES), *node.get("srcset", "").split()[:1]]
    return next(filter(urls.is_web, map(urls.tidy, lazy)), source) if is_stand_in else source


def _disband_figure(missing: Element) -> None:
    """Without its file, an attachment's name or a player's caption is ordinary text."""
    if (parent := missing.getparent()) is not None and role_of(parent) in (Role.FILE, Role.PLAYER):
        del parent.attrib[ROLE]
