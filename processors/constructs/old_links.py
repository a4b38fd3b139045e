"""Links to the old blog lead to the new site."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

from processors.characters import xml_safe
from processors.constructs.old_addresses import absolute, is_own, new_address
from processors.document import Document
from processors.dom import urls
from processors.dom.brackets import substitute
from processors.dom.query import Element, text_of
from processors.dom.tree import make, set_role
from processors.marks import Role
from processors.ports import AddressMap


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
