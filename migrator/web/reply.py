"""What a server answered."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC
from email.utils import parsedate_to_datetime
from urllib.parse import quote

_REDIRECTS = (301, 302, 303, 307, 308)
_HTML_TYPES = ("text/html", "application/xhtml+xml", "")
_XML_TYPES = ("application/xml", "text/xml")
_XHTML = re.compile(rb"<html\b", re.I)
_TISTORY_BAR = "과도한 접근 요청".encode()
_LONGEST_BAR_SECONDS = 7 * 86400


@dataclass(frozen=True)
class Reply:
    url: str
    """The address that answered, after redirects."""
    status: int
    headers: Mapping[str, str]
    """Looked up without regard to case."""
    body: bytes = b""
    truncated: bool = False

    @property
    def ok(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_redirect(self) -> bool:
        return self.status in _REDIRECTS and bool(self.headers.get("Location"))

    @property
    def asks_for_pause(self) -> bool:
        return self.status == 429 or (not self.ok and _TISTORY_BAR in self.body)

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].partition(",")[0].strip().lower()

    @property
    def may_be_page(self) -> bool:
        return self.ok and self.media_type in _HTML_TYPES + _XML_TYPES

    @property
    def is_page(self) -> bool:
        """A success that is HTML or XHTML, or does not say what it is."""
        return self.may_be_page and (self.media_type in _HTML_TYPES or bool(_XHTML.search(self.body[:2048])))

    def address_in(self, header: str) -> str:
        """Headers arrive as Latin-1. Escaping their bytes keeps a Korean address in the server's encoding."""
        return quote(self.headers.get(header, ""), bytes(range(128)), "latin-1", "replace")


def retry_after(headers: Mapping[str, str], otherwise: float = 0.0) -> float:
    """The seconds that a server asks us to wait, whether it gives a number or a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        wait = float(value) if value.isdecimal() else _timestamp(value) - time.time()
    except (ValueError, OverflowError):
        return otherwise
    return min(max(wait, 0.0), _LONGEST_BAR_SECONDS)


def _timestamp(text: str) -> float:
    date = parsedate_to_datetime(text)
    return date.replace(tzinfo=date.tzinfo or UTC).timestamp()  # a date in HTTP is never local time
