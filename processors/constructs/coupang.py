"""A Coupang widget is the author's income. Its script only makes a frame, so the frame takes its place."""

import re
from urllib.parse import urlencode

from processors.document import Document
from processors.dom.query import Element
from processors.dom.tree import make, reduce_to_text
from processors.notes import NoteKind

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
