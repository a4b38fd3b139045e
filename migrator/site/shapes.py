"""Success is what the site confirms: a plugin or a firewall can put any reply in the place of WordPress's."""

from typing import TypeVar

import msgspec

from migrator import log
from migrator.i18n import _
from migrator.site.errors import TransientError

T = TypeVar("T")


def shaped(value: object, shape: type[T]) -> T:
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
