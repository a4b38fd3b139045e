"""From an address to an article, or to one of the errors of the API."""

import time
from dataclasses import dataclass
from enum import Enum

from migrator import log
from migrator.extract.article import Article, read_article
from migrator.i18n import N_, _
from migrator.web import errors
from migrator.web.address import MAX_ADDRESS_LENGTH, without_password
from migrator.web.client import WebClient
from migrator.web.html import fetch_page
from migrator.web.pace import in_background, result_of

MAX_BYTES = 10 * 2**20


class ErrorCode(Enum):
    """Each with its HTTP status and its message."""

    INVALID_URL = 400, N_("Give the whole address of a page, beginning with http:// or https://.")
    BLOCKED_URL = 403, N_("Addresses on this computer or a private network are not opened.")
    FOREIGN_ORIGIN = 403, N_("This server answers only its own page and programs on this computer.")
    UNREACHABLE = 404, N_("The page could not be opened. Check the address, or try again later.")
    CONTENT_TOO_LARGE = 413, N_("The page is larger than 10 MiB, which is more than can be read.")
    UNSUPPORTED_CONTENT = 415, N_("Only web pages can be read, not files such as pictures or PDFs.")
    NO_CONTENT = 422, N_("No text was found. The page may need a login, or draw its text with scripts.")
    INTERNAL_ERROR = 500, N_("Something went wrong in tistory2wp while it read this page.")
    TIMEOUT = 504, N_("The page took too long. Try again later.")


@dataclass(frozen=True)
class Failure:
    code: ErrorCode
    details: str | None = None

    @property
    def http_status(self) -> int:
        return self.code.value[0]

    @property
    def message(self) -> str:
        return _(self.code.value[1])


@dataclass(frozen=True)
class Extraction:
    requested_url: str | None
    milliseconds: int
    outcome: Article | Failure


_CODES = {
    errors.InvalidAddressError: ErrorCode.INVALID_URL,
    errors.BlockedAddressError: ErrorCode.BLOCKED_URL,
    errors.FetchTimeoutError: ErrorCode.TIMEOUT,
    errors.ParseError: ErrorCode.UNSUPPORTED_CONTENT,
    errors.FetchError: ErrorCode.UNREACHABLE,
}


def extract_article(url: str, client: WebClient) -> Extraction:
    """Never raises. The client's time-out covers fetching and reading together."""
    started = time.monotonic()
    try:
        outcome = _extract(url.strip(), client)
    except errors.FetchError as error:
        code = next(code for kind, code in _CODES.items() if isinstance(error, kind))
        outcome = Failure(code, error.message if url.strip() else None)
    except Exception as error:
        log.warning("extraction_crashed", error, url=without_password(url))
        outcome = Failure(ErrorCode.INTERNAL_ERROR)
    return Extraction(without_password(url), round((time.monotonic() - started) * 1000), outcome)


def _extract(url: str, client: WebClient) -> Article | Failure:
    if len(url) > MAX_ADDRESS_LENGTH:
        raise errors.AddressTooLongError(without_password(url))
    end = time.monotonic() + client.timeout
    page = fetch_page(client.without_host_limits(), url, max_bytes=MAX_BYTES)
    if page.reply.truncated:
        return Failure(ErrorCode.CONTENT_TOO_LARGE)
    try:
        reading = in_background(lambda: read_article(page))
        article = result_of(reading, client.cancelled, end - time.monotonic())
    except TimeoutError:
        return Failure(ErrorCode.TIMEOUT)
    return article if article.blocks else Failure(ErrorCode.NO_CONTENT)
