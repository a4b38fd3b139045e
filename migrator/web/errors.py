"""Why a fetch failed. Each class is one reason, and its note's name is one of the six kinds of error."""

from datetime import UTC, datetime
from typing import ClassVar

from migrator.i18n import note_text
from processors.notes import Note, NoteKind

_LONGEST_SHOWN_ADDRESS = 200


class FetchError(Exception):
    kind: ClassVar[NoteKind]
    reason: ClassVar[str]
    _by_code: ClassVar[dict[str, type["FetchError"]]] = {}

    def __init_subclass__(cls) -> None:
        cls._by_code[cls.code()] = cls

    def __init__(self, url: str, status_code: int | None = None) -> None:
        super().__init__(url, status_code)
        self.url = url
        self.status_code = status_code
        self.timestamp = datetime.now(UTC).isoformat(timespec="seconds")

    @classmethod
    def code(cls) -> str:
        """What the store keeps: the same in every language, and enough to word the note again."""
        return f"{cls.kind.name}: {cls.reason}"

    @classmethod
    def from_code(cls, code: str, url: str, status_code: int | None) -> "FetchError":
        return cls._by_code.get(code, NetworkError)(url, status_code)

    def about(self, url: str) -> "FetchError":
        """The same failure, told of the address that the user knows rather than of a step on the way."""
        error = type(self)(url, self.status_code)
        error.__cause__ = self
        return error

    @property
    def note(self) -> Note:
        shown = self.url[:_LONGEST_SHOWN_ADDRESS] + ("…" if len(self.url) > _LONGEST_SHOWN_ADDRESS else "")
        return self.kind(url=shown, status=self.status_code)

    @property
    def message(self) -> str:
        return note_text(self.note)

    def __str__(self) -> str:
        return self.message


class FetchTimeoutError(FetchError):
    reason = "timeout"
    kind = NoteKind("TimeoutError", "{url} took too long to answer.")


class NetworkError(FetchError):
    reason = "no_connection"
    kind = NoteKind("NetworkError", "{url} could not be reached, or the connection broke.")


class UnknownHostError(NetworkError):
    reason = "unknown_host"
    kind = NoteKind("NetworkError", "The site of {url} was not found. It may be gone, or you may be offline.")


class TlsError(NetworkError):
    reason = "tls"
    kind = NoteKind(
        "NetworkError", "No secure connection to {url} could be made. Its certificate may be bad."
    )


class BlockedAddressError(NetworkError):
    reason = "private_address"
    kind = NoteKind(
        "NetworkError",
        "{url} leads to this computer or a private network, so it was not opened. {remedy.allow_host}",
    )


class BlockedRedirectError(BlockedAddressError):
    reason = "private_redirect"
    kind = NoteKind(
        "NetworkError",
        "{url} redirects to this computer or a private network, so it was not followed."
        " {remedy.allow_host_and_refresh}",
    )


class TooManyRedirectsError(NetworkError):
    reason = "too_many_redirects"
    kind = NoteKind("NetworkError", "{url} redirects too many times.")


class ClientError(FetchError):
    reason = "status"
    kind = NoteKind("ClientError", "{url} answered with error {status}. The page may be gone or closed.")


class InvalidAddressError(ClientError):
    reason = "invalid_address"
    kind = NoteKind("ClientError", '"{url}" is not a usable http or https address.')


class AddressTooLongError(InvalidAddressError):
    reason = "address_too_long"
    kind = NoteKind("ClientError", "{url} is too long for a web address.")


class InvalidRedirectError(ClientError):
    reason = "invalid_redirect"
    kind = NoteKind("ClientError", "{url} redirects to something that is not a usable web address.")


class DisallowedError(ClientError):
    reason = "robots_txt"
    kind = NoteKind(
        "ClientError", "{url} was not opened, because the site's robots.txt asks programs not to."
    )


class AffiliateRedirectError(ClientError):
    reason = "affiliate_redirect"
    kind = NoteKind("ClientError", "{url} leads to an affiliate link, where a visit would count as a click.")


class RateLimitedError(ClientError):
    reason = "too_many_requests"
    kind = NoteKind("ClientError", "{url} was not read, because the site asked for a pause. Try again later.")


class ServerError(FetchError):
    reason = "status"
    kind = NoteKind("ServerError", "The server of {url} has a problem (error {status}). Try again later.")


class ParseError(FetchError):
    reason = "not_html"
    kind = NoteKind("ParseError", "{url} is not a web page.")


class MetadataMissingError(FetchError):
    reason = "no_metadata"
    kind = NoteKind("MetadataMissing", "{url} gives no title, description or picture.")


class StandInError(FetchError):
    """The site answered, but with something else than the page."""

    reason = "dead_end"
    kind = NoteKind("MetadataMissing", "{url} only frames or forwards to a page that could not be read.")


class LoginWallError(StandInError):
    reason = "login_page"
    kind = NoteKind("MetadataMissing", "{url} asks for a login instead of showing the page.")


class ConsentWallError(StandInError):
    reason = "consent_page"
    kind = NoteKind("MetadataMissing", "{url} asks for consent instead of showing the page.")


def status_error(url: str, status: int) -> FetchError:
    """The error for an answer that is not a success."""
    if status == 429:
        return RateLimitedError(url, status)
    return ServerError(url, status) if status >= 500 else ClientError(url, status)
