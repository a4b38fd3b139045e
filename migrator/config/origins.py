"""One spelling for each host, whether the user typed it or a post links to it. Raises ValueError."""

import re
from urllib.parse import SplitResult

DEFAULT_PORTS = {"http": 80, "https": 443}
_NAME_OR_IPV6 = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|[0-9a-f.]*:[0-9a-f:.]+")


def ascii_host(parts: SplitResult) -> str:
    host = (parts.hostname or "").encode("idna").decode().removesuffix(".")
    if not _NAME_OR_IPV6.fullmatch(host) or "\\" in parts.netloc:  # a browser reads a backslash as a slash
        raise ValueError("not a host")
    return host


def origin(parts: SplitResult) -> str:
    """Scheme, host and any unusual port."""
    if parts.scheme not in DEFAULT_PORTS:
        raise ValueError("not a web address")
    host, port = (
        ascii_host(parts),
        "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}",
    )
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"
