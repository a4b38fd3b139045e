"""When to stop asking a blog that keeps failing."""

from migrator.web.errors import (
    BlockedAddressError,
    FetchError,
    FetchTimeoutError,
    NetworkError,
    ServerError,
    TooManyRedirectsError,
)

_LIMIT = 30


class FailureLimit:
    """Reached after three time-outs, five broken answers or thirty refusals in a row."""

    def __init__(self) -> None:
        self._left = _LIMIT

    def reset(self) -> None:
        self._left = _LIMIT

    def allows_more_after(self, error: FetchError) -> bool:
        self._left -= _cost(error)
        return self._left > 0


def _cost(error: FetchError) -> int:
    if isinstance(error, FetchTimeoutError):
        return 10
    if isinstance(error, BlockedAddressError | TooManyRedirectsError):
        return 1  # one post's redirect, perhaps to a login page
    return 6 if isinstance(error, ServerError | NetworkError) else 1
