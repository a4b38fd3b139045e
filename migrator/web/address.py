"""One spelling for each web address."""

import re
from urllib.parse import quote, urljoin, urlsplit

from migrator.config.typed_addresses import DEFAULT_PORTS
from migrator.web.errors import InvalidAddressError

_HOST_NAME = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_UNESCAPED = "%/:?@!$&'()*+,;=~"
_USER_INFO = re.compile(r"(?<=//)[^/?#]*@")


def web_address(text: str, base: str = "") -> str:
    """Absolute, in ASCII, trimmed, and without fragment or password. Raises InvalidAddressError."""
    try:
        parts = urlsplit(urljoin(base, text.strip()))
        port = "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}"
        if "\\" in parts.netloc:  # a browser would read another host out of it
            raise ValueError(parts.netloc)
        host = ascii_host(parts.hostname or "")
        path = quote(parts.path or "/", _UNESCAPED)
        query = f"?{quote(parts.query, _UNESCAPED)}" if parts.query else ""
    except (ValueError, KeyError) as error:
        raise InvalidAddressError(without_password(text.strip())) from error
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}{path}{query}"


def without_password(text: str) -> str:
    """An address that may be malformed, fit for a log or a database."""
    return _USER_INFO.sub("", text, count=1).encode(errors="replace").decode()


def ascii_host(name: str) -> str:
    if re.fullmatch(r"[0-9a-f.]*:[0-9a-f:.]+", name):
        return name
    host = name.encode("idna").decode()
    if not _HOST_NAME.fullmatch(host):
        raise ValueError(f"not a host name: {name!r}")
    return host


def host_and_port(address: str) -> tuple[str, int]:
    """Of an address that `web_address` returned."""
    parts = urlsplit(address)
    return (parts.hostname or "").rstrip("."), parts.port or DEFAULT_PORTS[parts.scheme]
