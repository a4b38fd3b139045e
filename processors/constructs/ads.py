"""Advertising networks' slots and scripts go. Affiliate links and linked banners are ordinary content."""

import re

from processors.document import Document
from processors.dom.query import Element, has_content, with_class
from processors.dom.tree import reduce_to_text
from processors.notes import NoteKind

AD_REMOVED = NoteKind(
    "AdRemoved",
    "An advertisement was removed. Ads on WordPress are set up once for the whole site, with a plugin.",
)

_SLOTS = (
    *("adsbygoogle", "google-auto-placed", "kakao_ad_area"),
    *("ad-wp", "revenue_unit_wrap", "revenue_unit_item"),  # Tistory's own
)
_NETWORKS = re.compile(
    r"adsbygoogle|googlesyndication|doubleclick\.net|google_ad_client|daumcdn\.net/(?:kas|adfit)/"
    r"|PartnersCoupang|dable\.io|tenping\.kr|taboola|mobon\.net"
)


def remove_ads(document: Document) -> None:
    slots = with_class(document.root, *_SLOTS)
    loaders = [node for node in document.root.iter("script", "iframe") if _loads_ads(node)]
    if slots or loaders:
        document.note(AD_REMOVED())
    for loader in loaders:
        reduce_to_text(loader)
    for slot in slots:
        # An unclosed slot takes in the rest of the post, which is not the ad's to take along.
        if has_content(slot):
            slot.tag = "div"
            slot.attrib.clear()
        else:
            reduce_to_text(slot)


def _loads_ads(node: Element) -> bool:
    return bool(_NETWORKS.search(node.get("src") or node.text or ""))
