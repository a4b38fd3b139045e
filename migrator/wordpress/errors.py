"""How a request to the site can fail. No message here holds the password."""

from typing import TypeVar

import msgspec

from migrator import log
from migrator.i18n import _


class SiteError(Exception):
    def __init__(self, reason: str, status: int | None = None) -> None:
        super().__init__(reason)
        self.status = status


class TransientError(SiteError):
    """Worth another try. The site may have acted all the same."""

    def __init__(self, reason: str, status: int | None = None, retry_after: float = 0) -> None:
        super().__init__(reason, status)
        self.retry_after = retry_after
        self.was_retried = False


class CertificateError(SiteError):
    pass


class RejectedError(SiteError):
    """WordPress itself said no. `code` is REST's error code or XML-RPC's fault code."""

    def __init__(self, reason: str, status: int | None, code: str) -> None:
        super().__init__(reason, status)
        self.code = code


COMMENTS_CLOSED = "rest_comment_closed"


def is_comments_closed(error: SiteError) -> bool:
    """By "close comments on old posts", or for that one post: WordPress answers both alike."""
    return isinstance(error, RejectedError) and error.code == COMMENTS_CLOSED


class BlockedError(SiteError):
    """Something in front of WordPress answered in its place."""


def is_firewall(error: SiteError) -> bool:
    return isinstance(error, BlockedError) and error.status in (403, 406)


class RedirectedError(BlockedError):
    def __init__(self, location: str, status: int) -> None:
        super().__init__(f"HTTP {status} → {location}", status)
        self.location = location


class HostClosedError(SiteError):
    """The host treats every request alike, whatever it holds, so none is worth repeating."""


class ChallengeError(HostClosedError):
    """Cafe24 wants proof that we are a browser. We are not one, and never answer."""


class CloudflareChallengeError(ChallengeError):
    pass


class SilentError(HostClosedError):
    """No request has been answered for so long that no more are sent."""


class OverTrafficError(HostClosedError):
    pass


REFUSALS = (RejectedError, BlockedError)
"""The site did not act, and would say the same again."""


T = TypeVar("T")


def convert_reply(value: object, shape: type[T]) -> T:
    """Not strict, since PHP writes a number as text wherever it came from the database."""
    try:
        return msgspec.convert(value, shape, strict=False)
    except msgspec.ValidationError as error:
        log.warning("site_reply_not_understood", message=str(error))
        raise _not_understood() from None


def require_confirmation(is_confirmed: bool) -> None:
    if not is_confirmed:
        raise _not_understood()


def _not_understood() -> TransientError:
    return TransientError(_("a reply that is not WordPress's"), 200)
