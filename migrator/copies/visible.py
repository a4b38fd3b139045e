"""What a reader gets from a post's content, in a form that can be compared."""

import unicodedata
from dataclasses import dataclass

from lxml import etree

from processors.blocks.writer import CONTENTS_CLASS, GIST_CLASS
from processors.dom.parsing import parse_body
from processors.dom.query import HEADINGS, with_class

_ENDS_A_LINE = ("p", "br", "div", "li", "td", "th", "pre", "figure", "figcaption", "summary", "blockquote")
_LINE_BREAK = "\ue000"


@dataclass(frozen=True)
class Visible:
    lines: list[str]
    pictures: list[str]
    links: list[str]
    frames: list[str]
    card_links: list[str]
    card_pictures: list[str]
    alt_texts: list[str]

    @classmethod
    def of(cls, content: str) -> "Visible":
        """A card counts by its link alone. So does a bookmark that kept its original HTML.

        What a script drew on the old blog does not count, and a formula counts by its source.
        """
        root = parse_body(content)
        cards = [node for node in root.iter("div", "a") if _is_card(node)]
        card_links = [link for card in cards for link in _addresses(card, "href", "a")[:1]]
        card_pictures = [picture for card in cards for picture in _addresses(card, "src", "img")]
        for card in cards:
            card.clear(keep_tail=True)
        for drawn in with_class(root, CONTENTS_CLASS, GIST_CLASS):
            drawn.clear(keep_tail=True)
        for math in list(root.iter("math")):
            source = math.xpath("string(.//annotation)")
            math.clear(keep_tail=True)
            math.text = f"${source}$"
        links = _addresses(root, "href", "a") + _addresses(root, "src", "audio", "video")
        pictures, frames = _addresses(root, "src", "img"), _addresses(root, "src", "iframe")
        alt_texts = [picture.get("alt", "") for picture in root.iter("img")]
        return cls(_lines(root), pictures, links, frames, card_links, card_pictures, alt_texts)


def _is_card(node: etree._Element) -> bool:
    return "bookmark-card" in node.get("class", "").split() or node.find("*[@class='og-text']") is not None


def _addresses(node: etree._Element, attribute: str, *tags: str) -> list[str]:
    return [address for each in node.iter(*tags) if (address := each.get(attribute))]


def _lines(root: etree._Element) -> list[str]:
    for node in root.iter(*_ENDS_A_LINE, *HEADINGS):
        node.text, node.tail = _LINE_BREAK + (node.text or ""), _LINE_BREAK + (node.tail or "")
    text = unicodedata.normalize("NFC", etree.tostring(root, encoding="unicode", method="text"))
    return [line for part in text.split(_LINE_BREAK) if (line := " ".join(part.split()))]
