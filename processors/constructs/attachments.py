"""Attachments, sound and video become a figure with one link or one player."""

import re
import unicodedata
from urllib.parse import unquote

from processors.characters import xml_safe
from processors.document import Document
from processors.dom import urls
from processors.dom.query import Element, select, still_within, text_of, with_class
from processors.dom.tree import make, remove, replace
from processors.marks import Role

_PLAYABLE = re.compile(r"\.(?:(?P<audio>mp3|m4a|wav|ogg|flac)|mp4|m4v|webm)$", re.I)
_OLD_ICON = re.compile(r"/image/extension/\w+\.gif")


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
