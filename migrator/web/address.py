"""One spelling for each web address, and whether an address is on the open web."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import quote, urljoin, urlsplit

from migrator.config.typed_addresses import DEFAULT_PORTS, origin
from migrator.web.errors import InvalidAddressError

MAX_ADDRESS_LENGTH = 2048

_NAT64 = ip_network("64:ff9b::/96")
_UNESCAPED = "%/:?@!$&'()*+,;=~"
_BARE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")  # at one of these, requests would escape every other too
_USER_INFO = re.compile(r"(?<=//)[^/?#]*@")


def web_address(text: str, base: str = "") -> str:
    """Absolute, in ASCII, trimmed, and without fragment or password. Raises InvalidAddressError."""
    try:
        parts = urlsplit(urljoin(base, text.strip()))
        query = f"?{parts.query}" if parts.query else ""
        return origin(parts) + quote(_BARE_PERCENT.sub("%25", (parts.path or "/") + query), _UNESCAPED)
    except ValueError as error:
        raise InvalidAddressError(without_password(text.strip())) from error


def without_password(text: str) -> str:
    """An address that may be malformed, fit for a log or a database."""
    return _USER_INFO.sub("", text, count=1).encode(errors="replace").decode()


def host_and_port(address: str) -> tuple[str, int]:
    """Of an address that `web_address` returned."""
    parts = urlsplit(address)
    return parts.hostname or "", parts.port or DEFAULT_PORTS[parts.scheme]


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        carried = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour
        if carried:
            return is_public(str(carried))
        if ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def is_plainly_private(host: str) -> bool:
    """Whether the name alone shows it, without a look-up."""
    try:
        return not is_public(host)
    except ValueError:
        return "." not in host or host.endswith((".localhost", ".local", ".internal"))
