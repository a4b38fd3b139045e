"""What a server answered."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from migrator.web.errors import ParseError, status_error

_HTML_TYPES = ("text/html", "application/xhtml+xml")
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
    def asks_for_pause(self) -> bool:
        return self.status == 429 or (not self.ok and _TISTORY_BAR in self.body)

    @property
    def media_type(self) -> str:
        return self.headers.get("Content-Type", "").partition(";")[0].partition(",")[0].strip().lower()

    def require_page(self, asked: str) -> None:
        if not self.is_page:
            raise ParseError(asked, self.status) if self.ok else status_error(asked, self.status)

    @property
    def is_page(self) -> bool:
        """A success that is HTML, or does not say what it is."""
        return self.ok and self.media_type in (*_HTML_TYPES, "")


def retry_after(headers: Mapping[str, str], otherwise: float = 0.0) -> float:
    """The seconds that a server asks us to wait, whether it gives a number or a date."""
    value = headers.get("Retry-After", "").strip()
    try:
        wait = float(value) if value.isdecimal() else parsedate_to_datetime(value).timestamp() - time.time()
    except (ValueError, OverflowError, OSError):
        return otherwise
    return min(max(wait, 0.0), _LONGEST_BAR_SECONDS)
