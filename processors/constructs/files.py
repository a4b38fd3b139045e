"""Attachments, sound and video become figures, and every file is offered to travel with the post."""

import re
import unicodedata
from urllib.parse import unquote

from processors.characters import xml_safe
from processors.constructs.old_links import absolute
from processors.document import Document
from processors.dom import urls
from processors.dom.query import (
    Element,
    excerpt,
    has_content,
    role_of,
    select,
    still_within,
    text_of,
    with_class,
)
from processors.dom.tree import make, reduce_to_text, remove, replace, unwrap
from processors.marks import FILE, ROLE, Role
from processors.notes import NoteKind
from processors.ports import TakeFile

_PLAYABLE = re.compile(r"\.(?:(?P<audio>mp3|m4a|wav|ogg|flac)|mp4|m4v|webm)$", re.I)
_OLD_ICON = re.compile(r"/image/extension/\w+\.gif")

NOT_ON_THE_WEB = NoteKind(
    "UnreachablePicture",
    "The picture or recording at {url} is neither in the backup nor on the web, so it was removed.",
)

_LAZY_SOURCES = ("data-lazy-src", "data-src", "data-original")


def convert_attachments(document: Document) -> None:
    root = document.root
    for player in still_within(root, root.iter("audio", "video")):
        _convert_player(player)
    for block in with_class(root, "fileblock"):
        for link in select(block, "descendant-or-self::a[@href]")[:1]:
            names = with_class(link, "name") or with_class(link, "filename") or [link]
            replace(link, _attachment(link.get("href", ""), text_of(names[0])))
    for icon in list(root.iter("img")):
        if _OLD_ICON.search(icon.get("src", "")):
            for link in select(icon, "ancestor::a[@href][1]"):
                replace(link, _attachment(link.get("href", ""), text_of(link)))


def _attachment(address: str, name: str) -> Element:
    name = name or xml_safe(unquote(urls.split(address).path.rpartition("/")[2])) or address
    link = make("a", unicodedata.normalize("NFC", name), href=address)
    if playable := _PLAYABLE.search(name):
        player = make("audio" if playable["audio"] else "video", src=address)
        return make("figure", player, make("figcaption", link), role=Role.PLAYER)
    return make("figure", link, role=Role.FILE)


def _convert_player(player: Element) -> None:
    """Its content is only for browsers that cannot play it, unless there is nothing to play."""
    sources = [source for node in player.iter() if (source := node.get("src", "").strip())]
    if not sources:
        player.tag = "span"
        return
    captions = select(player, "parent::figure/figcaption[1]")
    for caption in captions:
        remove(caption)
    source = next(filter(urls.is_in_backup, sources), sources[0])
    replace(player, make("figure", make(str(player.tag), src=source), *captions, role=Role.PLAYER))


def take_files(take_file: TakeFile, blogs: tuple[str, ...], document: Document) -> None:
    for node in list(document.root.iter("img", "audio", "video")):
        _take_shown(take_file, blogs, document, node)
    for link in list(document.root.iter("a")):
        _take_linked(take_file, link)


def _take_shown(take_file: TakeFile, blogs: tuple[str, ...], document: Document, node: Element) -> None:
    address = _source(node)
    if address.startswith("/"):
        address = absolute(address, blogs)
    if urls.scheme_of(address) not in ("", "data") and not urls.is_web(address):
        document.note(NOT_ON_THE_WEB(url=excerpt(address, 100)))
    elif address and _take(take_file, node, "src", address, embedded=True):
        return
    _disband_figure(node)
    reduce_to_text(node, node.get("alt", ""))


def _take_linked(take_file: TakeFile, link: Element) -> None:
    if (address := urls.tidy(link.get("href", ""))) and role_of(link) is not Role.OWN_LINK:
        link.set("href", address)
        may_be_file = urls.is_web(address) or urls.is_in_backup(address) or urls.scheme_of(address) == "data"
        if may_be_file and has_content(link) and not _take(take_file, link, "href", address, embedded=False):
            _disband_figure(link)
            unwrap(link)
        for part in link.iter() if link.get(FILE) else ():  # a Mac saves a Hangul name in pieces
            part.text = part.text and unicodedata.normalize("NFC", part.text)


def _take(take_file: TakeFile, node: Element, attribute: str, address: str, *, embedded: bool) -> bool:
    """False if the file is missing."""
    if name := take_file(address, embedded=embedded):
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
