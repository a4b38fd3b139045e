"""Plain text from a blog, made fit for XML and for WordPress's fields."""

import hashlib
import html
import re
import unicodedata

from processors.characters import xml_safe


def plain_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", xml_safe(text)).split())


def as_html(text: str) -> str:
    """WordPress takes titles, names and comments as HTML."""
    return html.escape(xml_safe(text), quote=False)


def with_emoji_as_references(markup: str) -> str:
    """An older database cannot hold them as they are. WordPress does this itself only in posts."""
    return re.sub("[\U00010000-\U0010ffff]", lambda match: f"&#x{ord(match[0]):x};", markup)


def from_html(markup: str) -> str:
    return plain_line(html.unescape(markup))


def digest(*values: object) -> str:
    return hashlib.sha256("\0".join(map(str, values)).encode("utf-8", "replace")).hexdigest()[:16]
