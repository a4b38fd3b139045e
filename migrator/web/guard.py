"""Keeps links in posts, and their redirects, away from the user's own computer and network."""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from migrator.config.typed_addresses import DEFAULT_PORTS, ascii_host
from migrator.errors import UserError
from migrator.i18n import _

_NAT64 = ip_network("64:ff9b::/96")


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


class Guard:
    """Each allowed entry is a host (on any port), `host:port`, or an address (on its own port)."""

    def __init__(self, allowed: Iterable[str]) -> None:
        self._allowed = frozenset(map(_allowance, allowed))

    def permits(self, host: str, port: int, address: str) -> bool:
        return is_public(address) or self.allows(host, port)

    def allows(self, host: str, port: int) -> bool:
        """An allowance goes by the name in the link: no other name can borrow it by pointing there too."""
        host = host.strip("[]").rstrip(".").lower()
        return not self._allowed.isdisjoint({(host, None), (host, port)})


def _allowance(entry: str) -> tuple[str, int | None]:
    text = entry.strip()
    if "://" not in text:
        is_bare_ipv6 = text.count(":") > 1 and "[" not in text
        text = f"//[{text}]" if is_bare_ipv6 else f"//{text}"
    try:
        parts = urlsplit(text)
        return ascii_host(parts), parts.port or DEFAULT_PORTS.get(parts.scheme)
    except ValueError as error:
        message = _('"{host}" is not a host. Give --allow-host a name such as localhost or 192.168.0.5:8080.')
        raise UserError(message.format(host=entry)) from error
