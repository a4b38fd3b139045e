"""Makes a post's HTML fit for a preview frame: its own files show, and nothing else is loaded.

The frame's sandbox and policy already stop scripts and the web. But a policy that admits the preview's files
also admits `//host/share`, which Windows would connect to, so every way of naming a resource goes as well.

Parsing every body a second time would cost more than the rest of the preview. Instead the patterns apply
wherever they match, even in a comment or an attribute, so no trick of context hides anything from them.
"""

import re
from collections.abc import Mapping
from html import escape, unescape

from migrator.i18n import _

_PICTURES = ("img", "image")
_PLAYERS = ("audio", "video")
_EMBEDS = ("applet", "embed", "fencedframe", "frame", "iframe", "model", "object", "portal", "svg")
_UNSEEN = ("area", "base", "form", "frameset", "input", "link", "meta", "source", "track")

_TAG = re.compile(
    rf"""<(?!/|span|div)  # only for speed: most tags are one of these
    (?:(?P<code>script|style)(?=[\s/>]).*?(?:</(?P=code)\s*>|\Z)
    |(?P<name>{"|".join(("a", *_PICTURES, *_PLAYERS, *_EMBEDS, *_UNSEEN))})(?=[\s/>])
     (?P<attributes>(?:[^>=]+|=\s*"[^"]*"|=\s*'[^']*'|=)*+)>?)""",
    re.ASCII | re.DOTALL | re.IGNORECASE | re.VERBOSE,
)
_ATTRIBUTE = re.compile(r"""([^\s/=]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S*)))?""", re.ASCII)

# CSS in an attribute loads only through a function, whose bracket a character reference could also spell.
_HARMLESS = r"&(?!#|lpar)|&#39;|(?:(?<=rgb)|(?<=rgba)|(?<=hsl)|(?<=var)|(?<=calc)|(?<=gradient))\("
_PLAIN_CSS = rf""""(?:[^"(&]++|{_HARMLESS})*+"|'(?:[^'(&]++|{_HARMLESS})*+'"""
_SUSPECT_EQUALS = re.compile(
    rf"=(?:(?<=style=)(?!{_PLAIN_CSS})|(?<=background=)|(?<=\s=))", re.ASCII | re.IGNORECASE
)

_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
# An attached page or SVG would run its scripts once opened, outside the sandbox.
_SAFE_TO_OPEN = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|pdf|mp[34]|m4a|wav|zip|hwpx?|docx|xlsx|pptx)\Z")
_NOTHING = "<wbr>"  # not empty, or the text on its two sides could join into a tag


def inert(markup: str, local: Mapping[str, str]) -> str:
    """`local` maps an address in the markup to the preview's copy of that file."""
    # As a reference, `=` reads the same in text but no longer gives an attribute its value.
    return _SUSPECT_EQUALS.sub("&#61;", _TAG.sub(lambda tag: _replace(tag, local), markup))


def _replace(tag: re.Match[str], local: Mapping[str, str]) -> str:
    name = (tag["name"] or "").lower()
    if tag["code"] or name in _UNSEEN:
        return _NOTHING
    attributes = {
        key.lower(): unescape(double or single or bare)
        for key, double, single, bare in reversed(_ATTRIBUTE.findall(tag["attributes"]))
    }
    address = attributes.get("href" if name == "a" else "src", "")
    copy = local.get(address) or local.get(address.strip())
    if name == "a":
        return _start("a", attributes, **_destination(address.strip(), copy))
    if name in _PICTURES:
        if copy or address.startswith("data:image/"):
            return _start("img", attributes, src=copy or address, loading="lazy")
        return _stand_in("picture", _("Picture that the preview does not load"), address)
    if name in _PLAYERS and copy:
        return _start(name, attributes, src=copy, controls="", preload="none")
    return _stand_in("embed", _("Embedded content that the preview does not load"), address)


def _destination(address: str, copy: str | None) -> dict[str, str]:
    if copy:
        return {"href": copy, "target": "_blank"} if _SAFE_TO_OPEN.search(copy) else {}
    if address.startswith("#"):
        return {"href": f"about:srcdoc{address}"}
    if _WEB_ADDRESS.match(address):
        return {"href": address, "target": "_blank", "rel": "noreferrer", "title": address}
    return {"title": address}


def _start(name: str, original: Mapping[str, str], **added: str) -> str:
    kept = {key: original[key] for key in ("alt", "class", "id", "name", "style", "width") if key in original}
    return f"<{name}" + "".join(f' {key}="{_text(value)}"' for key, value in (kept | added).items()) + ">"


def _stand_in(kind: str, words: str, address: str) -> str:
    return f'<span class="stand-in {kind}"><b>{_text(words)}</b> {_text(address[:200])}</span>'


def _text(value: str) -> str:
    return escape(value, quote=False).replace('"', "&quot;")
