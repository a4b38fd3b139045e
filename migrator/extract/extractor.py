"""From an address to an article, or to the reason why there is none."""

import time
from datetime import UTC, datetime

from migrator import log
from migrator.extract.extraction import Article, ErrorCode, Extraction, Failure
from migrator.extract.main_content import find_main_content
from migrator.web.address import without_password
from migrator.web.client import WebClient
from migrator.web.errors import (
    AddressTooLongError,
    BlockedAddressError,
    FetchError,
    FetchTimeoutError,
    InvalidAddressError,
    ParseError,
)
from migrator.web.forwarding import fetch_page
from migrator.web.pace import in_background, result_of

MAX_BYTES = 10 * 2**20
MAX_ADDRESS_LENGTH = 2048
_CODES = {
    InvalidAddressError: ErrorCode.INVALID_URL,
    BlockedAddressError: ErrorCode.BLOCKED_URL,
    FetchTimeoutError: ErrorCode.TIMEOUT,
    ParseError: ErrorCode.UNSUPPORTED_CONTENT,
    FetchError: ErrorCode.UNREACHABLE,
}


def extract_article(url: str, client: WebClient) -> Extraction:
    """Never raises. The client's time-out covers fetching and reading together."""
    started = time.monotonic()
    try:
        outcome = _extract(url.strip(), client)
    except FetchError as error:
        code = next(code for kind, code in _CODES.items() if isinstance(error, kind))
        outcome = Failure(code, error.message if url.strip() else None)
    except Exception as error:
        log.warning("extraction_crashed", error, url=without_password(url))
        outcome = Failure(ErrorCode.INTERNAL_ERROR)
    return Extraction(without_password(url), round((time.monotonic() - started) * 1000), outcome)


def _extract(url: str, client: WebClient) -> Article | Failure:
    if len(url) > MAX_ADDRESS_LENGTH:
        raise AddressTooLongError(without_password(url))
    end = time.monotonic() + client.timeout
    page = fetch_page(client.forgetful(), url, max_bytes=MAX_BYTES)
    if page.reply.truncated:
        return Failure(ErrorCode.CONTENT_TOO_LARGE)
    try:
        reading = in_background(lambda: find_main_content(page))
        content = result_of(reading, client.cancelled, end - time.monotonic())
    except TimeoutError:
        return Failure(ErrorCode.TIMEOUT)
    if not content.blocks:
        return Failure(ErrorCode.NO_CONTENT)
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return Article(content.title, content.language, page.url, now, content.blocks)
