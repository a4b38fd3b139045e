"""Tells addresses apart. Posts hold malformed ones, so nothing here raises."""

import re
from collections.abc import Iterable
from urllib.parse import SplitResult, parse_qsl, urlsplit

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):", re.I)
_IN_BACKUP = re.compile(r"(?:\./)?(?:img|file)/")


def tidy(address: str) -> str:
    """As a browser reads it: trimmed, on one line, and with a scheme if it has a host."""
    address = re.sub(r"[\t\r\n]", "", address).strip()
    return f"https:{address}" if address.startswith("//") else address


def split(address: str) -> SplitResult:
    try:
        return urlsplit(tidy(address))
    except ValueError:
        return urlsplit("")


def scheme_of(address: str) -> str:
    match = _SCHEME.match(address)
    return match[1].lower() if match else ""


def host_of(address: str) -> str:
    # A browser reads a backslash as a slash, so it ends the host.
    return split(address.replace("\\", "/")).hostname or ""


def query_of(address: str) -> dict[str, str]:
    return dict(parse_qsl(split(address).query))


def is_web(address: str) -> bool:
    return split(address).scheme in ("http", "https") and bool(host_of(address))


def is_in_backup(address: str) -> bool:
    return bool(_IN_BACKUP.match(address))


def is_on(address: str, places: Iterable[str]) -> bool:
    """A place is a host, its subdomains included, and optionally the start of a path."""
    host, path = f".{host_of(address)}", split(address).path
    parts = (place.split("://")[-1].partition("/") for place in places)
    return any(
        name and host.endswith(f".{name.lower()}") and path.startswith(slash + start)
        for name, slash, start in parts
    )
