"""Web addresses as people type them."""

import ipaddress
import re
from urllib.parse import SplitResult, quote, urlsplit

from migrator.errors import UserError
from migrator.i18n import _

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


_ADMIN_PATH = re.compile(r"/(wp-admin|wp-json|wp-login\.php|xmlrpc\.php|index\.php)(/.*)?$", re.I)


def folder_address(typed: str) -> str:
    """With a scheme and an ASCII host, and without a query or a final slash."""
    text = typed.strip().strip("\"'")
    try:
        parts = urlsplit(text if "://" in text else f"https://{text.lstrip('/')}")
        if "://" not in text and is_loopback((parts.hostname or "").rstrip(".")):
            parts = parts._replace(scheme="http")
        if parts.username is not None:  # not repeated in the message: it may hold a password
            raise UserError(_("Leave the user name and password out of the web address."))
        return origin(parts) + quote(parts.path, safe="/%~").rstrip("/")
    except ValueError:
        message = _("{address} is not a web address; write it like https://example.com.")
        raise UserError(message.format(address=typed.rpartition("@")[2] or '""')) from None


def site_address(typed: str) -> str:
    parts = urlsplit(folder_address(typed))
    return f"{parts.scheme}://{parts.netloc}{_ADMIN_PATH.sub('', parts.path)}"


def blog_address(typed: str) -> str:
    """A blog has no path, and a bare name is the name of a Tistory blog."""
    name = typed.strip()
    is_bare_name = re.fullmatch(r"[A-Za-z0-9-]+", name) and not is_loopback(name)
    parts = urlsplit(folder_address(f"{name}.tistory.com" if is_bare_name else name))
    return f"{parts.scheme}://{parts.netloc}"


def tistory_name(blog: str) -> str | None:
    found = re.fullmatch(r"https?://(?:www\.)?([a-z0-9-]+)\.tistory\.com", blog)
    return found[1] if found else None


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
