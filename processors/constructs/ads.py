"""Advertising networks' slots and scripts go. Affiliate links and Coupang widgets are income, and stay."""

import re
from urllib.parse import urlencode

from processors.document import Document
from processors.dom.query import Element, has_content, with_class
from processors.dom.tree import make, reduce_to_text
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

OLD_WIDGET = NoteKind(
    "OldCoupangWidget",
    "The Coupang widget {number} is of an old kind that names no tracking code or size. "
    "Check that it shows, or make a new one at Coupang Partners.",
)

_LOADER = "ads-partners.coupang.com/g.js"
_WIDGET = re.compile(r"PartnersCoupang\.G\(\s*\{([^{}]{1,2000})\}")
# The settings are JavaScript, not JSON: names may be bare, and values in either kind of quotes.
_SETTING = re.compile(r"""["']?\b(\w+)["']?\s*:\s*(?:"([^"]*)"|'([^']*)'|(\d+))""", re.A)
_PARAMETERS = ("id", "template", "trackingCode", "subId", "width", "height", "tsource")
_USUAL_SIZE = {"width": "680", "height": "140"}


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


def frame_coupang_widgets(document: Document) -> None:
    scripts = list(document.root.iter("script"))
    for script in scripts:
        widgets = [widget for widget in map(_settings, _WIDGET.findall(script.text or "")) if "id" in widget]
        # A widget that cannot be read is left for `remove_ads` to report.
        if widgets or _LOADER in script.get("src", ""):
            reduce_to_text(script)
            script.extend(map(_frame, widgets))
        for widget in widgets:
            if "trackingCode" not in widget:
                document.note(OLD_WIDGET(number=widget["id"]))


def _settings(literal: str) -> dict[str, str]:
    return {name: value for name, *values in _SETTING.findall(literal) if (value := "".join(values))}


def _frame(widget: dict[str, str]) -> Element:
    settings = _USUAL_SIZE | widget
    query = urlencode({name: settings[name] for name in _PARAMETERS if name in settings})
    return make(
        "iframe",
        src=f"https://ads-partners.coupang.com/widgets.html?{query}",
        width=settings["width"],
        height=settings["height"],
        scrolling="no",
        referrerpolicy="unsafe-url",  # as in the code that Coupang hands out
    )
