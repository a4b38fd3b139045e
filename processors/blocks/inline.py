"""Writes the text inside a block, and gives the files that it refers to their addresses."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from processors.blocks import escaping
from processors.blocks.markup import tag
from processors.blocks.mathml import inline_math
from processors.dom.query import HEADINGS, Element, is_in, is_within, role_of, select
from processors.marks import FILE, RESERVED, Role
from processors.ports import FileAddress

_FITS = "max-width:100%"  # themes see to this only for image blocks
_PERCENTAGE = re.compile(r"\d+%")
# A site's address stays whole, as does a post's by its id, so that a search-and-replace finds it.
_PART_OF_A_WORD = re.compile(
    r"[^?]{0,99}\?p=\w+|https?://[^/]{1,24}/(?:\?\w{1,13}=)?|\w{1,15}\W{0,2}|.{1,12}"
)


def width_of(picture: Element) -> str:
    """A `width` attribute, which is pixels or a percentage, as CSS."""
    width = picture.get("width", "")
    return f"{width}px" if width.isdigit() else width if _PERCENTAGE.fullmatch(width) else ""


@dataclass(frozen=True)
class InlineWriter:
    address_of: Callable[[str], FileAddress]
    is_filtered: bool = False
    """The post is saved by an Author, so WordPress removes what is not on its own allow-list."""
    escape: Callable[[str], str] = escaping.prose

    def address(self, node: Element) -> FileAddress:
        name = node.get(FILE)
        return self.address_of(name) if name else FileAddress(node.get("src") or node.get("href", ""))

    def link_attributes(self, link: Element) -> dict[str, str]:
        return {"href": self.address(link).url, "target": link.get("target", ""), "rel": link.get("rel", "")}

    def content(self, node: Element, *, without: tuple[str, ...] = ()) -> str:
        parts = [self.escape(text)] if (text := node.text) else []
        for child in node:
            if (name := child.tag) == "br":
                parts.append("<br>")
            elif name not in without:
                parts.append(self.element(child))
            if tail := child.tail:
                parts.append(self.escape(tail))
        html = "".join(parts)
        return escaping.whole_paragraph(html) if node.tag == "p" else html

    def element(self, node: Element) -> str:
        name = str(node.tag)
        if name == "img":
            return self.picture(node, f"width:{width};{_FITS}" if (width := width_of(node)) else _FITS)
        if not (items := node.items()):
            return self._format(name, node)
        if (role := role_of(node)) is Role.FORMULA:
            return escaping.typed_formula(node.text or "")
        if role is Role.INLINE_MATH:
            return inline_math(node)
        if role is Role.LONG_WORD:
            return self._long_word(node)
        attributes: dict[str, str | bool] = {
            key: value or True for key, value in items if key not in RESERVED
        }
        if node.get(FILE):
            attributes = {"href" if name == "a" else "src": self.address(node).url, **attributes}
        if name == "mark":
            attributes["class"] = "has-inline-color"
        return tag(name, self.content(node), attributes)

    def _format(self, name: str, node: Element) -> str:
        if name == "u":
            return tag("span", self.content(node), {"style": "text-decoration:underline"})
        if name == "strong" and not is_in(node, "th", *HEADINGS):
            # By itself it is only a step bolder, which on the default theme's light text cannot be told.
            return tag(name, self.content(node), {"style": "font-weight:bold"})
        writer = replace(self, escape=escaping.inline_code) if name in ("code", "kbd") else self
        return tag(name, writer.content(node))

    def _long_word(self, node: Element) -> str:
        """The editor drops `wbr` from text that is retyped, so that serves only where the style cannot.

        An Author may not use the style, and in a table it would let a column shrink to one letter.
        """
        if not (self.is_filtered or is_in(node, "td", "th")):
            return tag("span", self.content(node), {"style": "overflow-wrap:anywhere"})
        parts = [f"{self.escape(part)}<wbr />" for part in _PART_OF_A_WORD.findall(node.text or "")]
        return tag("span", "".join(parts) or self.content(node))

    def picture(self, node: Element, style: str, *, lazy: bool = False) -> str:
        address = self.address(node)
        attributes = {
            "src": address.url,
            "alt": node.get("alt", "").strip() or _caption_of(node),
            "class": f"wp-image-{address.media_id}" if address.media_id else "",
            "style": style,
            "loading": "lazy" if lazy else "",
        }
        return tag("img", attributes=attributes)

    def caption(self, figure: Element, class_name: str = "wp-element-caption") -> str:
        caption = figure.find("figcaption")
        return "" if caption is None else tag("figcaption", self.content(caption), {"class": class_name})


def _caption_of(picture: Element) -> str:
    """Its own caption or its gallery's, which tells a screen reader more than no alt text does."""
    captions = select(picture, "ancestor::figure[not(table)]/figcaption")
    if not captions or is_within(picture, captions[-1]):
        return ""
    parts = captions[-1].xpath(".//text() | .//br")
    return " ".join("".join(part if isinstance(part, str) else " " for part in parts).split())
