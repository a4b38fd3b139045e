"""What it means when a host, a CDN or a firewall answers in WordPress's place."""

import re
from collections.abc import Callable
from urllib.parse import urljoin

import requests

from migrator.site.errors import (
    BlockedError,
    ChallengeError,
    OverTrafficError,
    RedirectedError,
    SiteError,
    TransientError,
)
from migrator.web.reply import retry_after

_CAFE24_CHALLENGE = re.compile(r"<script[^>]*\bcupid\.js", re.I)
_CAFE24_OVER_TRAFFIC = "/overtraffic/"
_OUT_OF_SPACE, _OUT_OF_TRAFFIC = 507, 509
_TITLE = re.compile(r"<title[^>]*>([^<]*)", re.I)


def error_for(reply: requests.Response, quoted: Callable[..., str]) -> SiteError:
    """`quoted` makes the page's words fit for a message."""
    status, start = reply.status_code, reply.content[:20_000].decode("utf-8", "replace")
    if reply.is_redirect:
        location = quoted(urljoin(reply.url, reply.headers["Location"]), is_html=False)
        redirect = RedirectedError(location, status)
        return (
            OverTrafficError(str(redirect), status) if _CAFE24_OVER_TRAFFIC in location.lower() else redirect
        )
    title = _TITLE.search(start)
    words = quoted(title[1] if title else reply.reason or "").removeprefix(f"{status} ")
    reason = f"HTTP {status} {words}".strip()
    if _CAFE24_CHALLENGE.search(start):
        return ChallengeError(reason, status)
    if status == _OUT_OF_TRAFFIC:
        return OverTrafficError(reason, status)
    if status == _OUT_OF_SPACE or (400 <= status < 500 and status not in (408, 429)):
        return BlockedError(reason, status)
    return TransientError(reason, status, retry_after(reply.headers))
