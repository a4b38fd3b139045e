"""Web addresses as people type them. A slip that can mean one thing is mended, and any other is refused."""

import ipaddress
import re
import unicodedata
from urllib.parse import SplitResult, quote, unquote, urlsplit

from migrator.errors import UserError
from migrator.i18n import _

DEFAULT_PORTS = {"http": 80, "https": 443}

_NAME_OR_IPV6 = re.compile(r"(?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}|[0-9a-f.]*:[0-9a-f:.]+")
# Also `https//`, `https:/`, `https;//`, `ttps://`, and one that was pasted behind another.
_SCHEMES = re.compile(r"(?:(?:h+t+|tt)p+(?P<secure>s?) ?(?:[:;]+[/\\]*|\.?[/\\]+) ?)+", re.I)
_ADMIN_PATH = re.compile(r"/(wp-admin|wp-json|wp-login\.php|xmlrpc\.php|index\.php)(/.*)?$", re.I)
_WHOLE_DOMAIN = re.compile(r".+\.(?!tistory$)(?:[a-z]{2,}|xn--.+)")
_TISTORY_BLOG = re.compile(r"https?://(?:www\.)?([a-z0-9-]+)\.tistory\.com")
_NO_TISTORY_BLOG = re.compile(r"https?://(?:www\.|xn--.*\.)?tistory\.com")  # their names are in ASCII


def site_address(typed: str) -> str:
    """Without the part of the path that leads into the dashboard or an API."""
    parts = urlsplit(folder_address(typed))
    return f"{parts.scheme}://{parts.netloc}{_ADMIN_PATH.sub('', parts.path)}"


def blog_address(typed: str) -> str:
    """A blog has no path, and a bare name is the name of a Tistory blog."""
    name = typed.strip()
    is_bare_name = re.fullmatch(r"[A-Za-z0-9-]+", name) and not is_loopback(name)
    parts = _split(f"{name}.tistory.com" if is_bare_name else name)
    if not _is_reachable(parts) or _NO_TISTORY_BLOG.fullmatch(origin(parts)):
        message = _("{address} is not a blog's address; write it like https://myblog.tistory.com.")
        raise UserError(message.format(address=name))
    return origin(parts)


def folder_address(typed: str) -> str:
    """With a scheme and an ASCII host, and without a query or a final slash."""
    parts = _split(typed)
    if not _is_reachable(parts):
        raise _not_an_address(typed)
    return origin(parts) + quote(parts.path, safe="/%~").rstrip("/")


def host_name(typed: str) -> str:
    """With any unusual port. It may be a single word, as names in a private network are."""
    is_bare_ipv6 = typed.count(":") > 1 and not re.search(r"[\[/]", typed)
    return origin(_split(f"[{typed}]" if is_bare_ipv6 else typed)).partition("://")[2]


def site_key(site: str) -> str:
    """The same for every spelling of one site's address: http or https, with or without www, in any case."""
    return unquote(site_address(site).partition("://")[2]).casefold().removeprefix("www.")


def tistory_name(blog: str) -> str | None:
    found = _TISTORY_BLOG.fullmatch(blog)
    return found[1] if found else None


def origin(parts: SplitResult) -> str:
    """Scheme, host and any unusual port."""
    if parts.scheme not in DEFAULT_PORTS:
        raise ValueError("not a web address")
    host, port = (
        ascii_host(parts),
        "" if parts.port in (None, DEFAULT_PORTS[parts.scheme]) else f":{parts.port}",
    )
    return f"{parts.scheme}://{f'[{host}]' if ':' in host else host}{port}"


def ascii_host(parts: SplitResult) -> str:
    host = (parts.hostname or "").encode("idna").decode().removesuffix(".")
    if not _NAME_OR_IPV6.fullmatch(host) or "\\" in parts.netloc:  # a browser reads a backslash as a slash
        raise ValueError("not a host")
    return host


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _split(typed: str) -> SplitResult:
    text = unicodedata.normalize("NFKC", typed).strip().strip("\"'<>")  # a Korean keyboard has wide letters
    if schemes := _SCHEMES.match(text):
        scheme = "https" if schemes["secure"] else "http"
        text = f"{scheme}://{text[schemes.end() :]}"
    try:
        parts = urlsplit(text if "://" in text else f"https://{text.lstrip('/')}")
        if "://" not in text and is_loopback(ascii_host(parts)):
            parts = parts._replace(scheme="http")
        if parts.username is not None:  # not repeated in the message: it may hold a password
            raise UserError(_("Leave the user name and password out of the web address."))
        origin(parts)
    except ValueError:
        raise _not_an_address(typed) from None
    if parts.netloc.endswith(":") or re.search(r"https?:/", parts.path, re.I):  # two addresses in one
        raise _not_an_address(typed)
    return parts


def _is_reachable(parts: SplitResult) -> bool:
    """A single word is a name or half an address, unless `http://` or a port shows a private network."""
    host = ascii_host(parts)
    is_ip_address = ":" in host or re.fullmatch(r"(\d{1,3}\.){3}\d{1,3}", host)
    is_private_name = re.fullmatch(r"(?!xn--)[^.]+", host) and (parts.scheme == "http" or parts.port)
    return bool(_WHOLE_DOMAIN.fullmatch(host) or is_ip_address or is_private_name or is_loopback(host))


def _not_an_address(typed: str) -> UserError:
    message = _("{address} is not a web address; write it like https://example.com.")
    return UserError(message.format(address=typed.rpartition("@")[2] or '""'))
