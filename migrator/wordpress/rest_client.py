"""Makes one REST request, and returns its reply only if that has the expected shape."""

import json
import re
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeVar

import requests
from msgspec import Struct, structs

from migrator.model import MediaFile, SourceFile
from migrator.web.reply import retry_after
from migrator.wordpress.api import Page
from migrator.wordpress.connection import Connection
from migrator.wordpress.errors import (
    BlockedError,
    RejectedError,
    SiteError,
    TransientError,
    convert_reply,
    require_confirmation,
)

_START = re.compile(r'\[\s*(?:\]|\{\s*")|\{\s*"')
_NOTHING_VISIBLE = re.compile(r"(?:[\s\ufeff]|<!--.*?-->)*+", re.S)
T = TypeVar("T")
S = TypeVar("S", bound=Struct)
Values = Mapping[str, object]

_PAGE = 100
_FINAL_CODES = ("rest_", "db_")  # with any other code, status 500 is a crash


class Body(Struct):
    content: Any
    headers: Mapping[str, str]

    @classmethod
    def of_json(cls, values: Values) -> "Body":
        """UTF-8, as the editor sends it. Escaped Hangul is twice as long, and firewalls limit the length."""
        text = json.dumps(values, ensure_ascii=False, separators=(",", ":"))
        return cls(text.encode("utf-8", "replace"), {"Content-Type": "application/json"})


class Index(Struct):
    namespaces: list[str]
    home: str = ""
    url: str = ""
    authentication: dict[str, Any] | list[Any] = []
    gmt_offset: Any = None
    timezone_string: Any = None


class Identified(Struct):
    id: int


class Deleted(Struct):
    deleted: Literal[True]


class Raw(Struct, frozen=True):
    raw: str


class RawOnly(Raw, frozen=True):
    """Spares WordPress the rendering. It allows that for posts alone."""


class _Envelope(Struct):
    body: Any
    status: int


class _Batch(Struct):
    responses: list[_Envelope]


class RestClient:
    def __init__(self, connection: Connection, root: str) -> None:
        """A route is appended to `root`, which ends in `/wp-json` or in `?rest_route=`."""
        self.connection = connection
        self.root = root
        self._has_met_a_cache = False

    def read(self, route: str, shape: type[S], *, signed: bool = True, **query: object) -> S:
        return convert_reply(
            self._get(route, {"_fields": _fields_of(shape), **query}, signed=signed)[0], shape
        )

    def read_whole(self, route: str, shape: type[T]) -> T:
        """For a reply that is neither one record nor in pages."""
        return convert_reply(self._get(route, {})[0], shape)

    def read_list(self, route: str, shape: type[S], page: int, **query: object) -> Page[S]:
        paging = {"orderby": "id", "order": "asc", "per_page": _PAGE, "page": page}
        query = {"context": "edit", **paging, "_fields": _fields_of(shape), **query}
        try:
            value, reply = self._get(route, query)
        except RejectedError as error:
            if error.code.endswith("invalid_page_number"):
                return [], False
            raise
        rows = [convert_reply(row, shape) for row in convert_reply(value, list[object])]
        pages = reply.headers.get("X-WP-TotalPages", "")  # lost if a plugin prints before the headers
        return rows, page < int(pages) if pages.isdecimal() else len(rows) == query["per_page"]

    def write(self, route: str, shape: type[S], body: Body, **query: object) -> S:
        return convert_reply(
            self._call("POST", route, {"_fields": _fields_of(shape), **query}, body)[0], shape
        )

    def delete(self, route: str, shape: type[S], *, force: bool) -> S:
        """By POST, as the editor does, since many hosts refuse a real DELETE."""
        return self.write(route, shape, Body(None, {}), _method="DELETE", force=int(force))

    def write_batch(self, writes: Sequence[tuple[str, Values]], shape: type[S]) -> list[S | None]:
        """None for each that WordPress rejected."""
        parts = [{"path": f"{route}?_fields={_fields_of(shape)}", "body": values} for route, values in writes]
        value, _reply = self._call("POST", "/batch/v1", {}, Body.of_json({"requests": parts}))
        replies = convert_reply(value, _Batch).responses
        require_confirmation(len(replies) == len(writes))
        return [convert_reply(each.body, shape) if each.status < 300 else None for each in replies]

    def expect_rejection(self, route: str, body: Body, code: str, **query: object) -> None:
        """In an envelope the status is 200, so no host puts its error page in the place of the answer."""
        value, reply = self._call("POST", route, {**query, "_envelope": 1}, body)
        envelope = convert_reply(value, _Envelope)
        error = self._error_in(envelope.body, envelope.status, reply)
        require_confirmation(error is not None)
        if error and not (isinstance(error, RejectedError) and error.code == code):
            raise error

    def _get(self, route: str, query: Values, *, signed: bool = True) -> tuple[object, requests.Response]:
        """An old listing would make duplicates. No cache has seen this address, and none keeps a POST."""
        if not self._has_met_a_cache:
            value, reply = self._call("GET", route, {**query, "_": secrets.token_hex(4)}, signed=signed)
            if not _is_from_a_cache(reply):
                return value, reply
            self._has_met_a_cache = True
        return self._call("POST", route, {**query, "_method": "GET"}, signed=signed)

    def _call(
        self, method: str, route: str, query: Values, body: Body | None = None, *, signed: bool = True
    ) -> tuple[object, requests.Response]:
        connection, body = self.connection, body or Body(None, {})
        login = {"Authorization": f"Basic {connection.login.token}"} if signed else {}
        headers = {"Accept": "application/json", **login, **body.headers}
        reply = connection.call_api(method, self.root + route, headers, body.content, params=query)
        is_declared = "json" in reply.headers.get("Content-Type", "")
        text = "" if reply.is_redirect else reply.content.decode("utf-8", "replace")
        value = json_in(text, is_declared=is_declared)
        if error := self._error_in(value, reply.status_code, reply):
            raise error
        if value is None or not reply.ok:
            raise connection.not_from_wordpress(reply)
        return value, reply

    def _error_in(self, value: object, status: int, reply: requests.Response) -> SiteError | None:
        match value:
            case {"data": {"status": int(meant)}} if status < 400:  # a plugin printed before the headers
                status = meant
        match value:
            case {"code": code, "message": message}:
                reason = self.connection.redacted(str(message))
                if status == 429 or (status >= 500 and not str(code).startswith(_FINAL_CODES)):
                    return TransientError(reason, status, retry_after(reply.headers))
                return RejectedError(reason, status, str(code))
            case {"message": message, **others} if not others and status < 400:  # how some firewalls say no
                return BlockedError(self.connection.redacted(str(message)), 403)
        return None


@cache
def _fields_of(shape: type[Struct]) -> str:
    """WordPress computes only the fields that are asked for."""
    return ",".join(each.name + ".raw" * (each.type is RawOnly) for each in structs.fields(shape))


def json_in(text: str, *, is_declared: bool) -> object | None:
    """A script's data is never the end of a page, so only what ends the reply counts.

    If the reply `is_declared` to be JSON, it is WordPress's own, and PHP's warnings may follow too.
    """
    longest, most = None, 0
    for value, start, end in _values(text):
        if _NOTHING_VISIBLE.fullmatch(text, end):
            return value
        if is_declared and end - start > most:
            longest, most = value, end - start
    return longest


def _values(text: str) -> Iterator[tuple[object, int, int]]:
    """Only outermost ones, so that a part of a reply that was cut short is never taken for the whole."""
    decoder, position = json.JSONDecoder(), 0
    while found := _START.search(text, position):
        try:
            value, position = decoder.raw_decode(text, found.start())
        except json.JSONDecodeError as error:
            position = max(error.pos, found.end())
        except (RecursionError, ValueError):  # nested too deeply, or a number of absurd length
            return
        else:
            yield value, found.start(), position


def _is_from_a_cache(reply: requests.Response) -> bool:
    statuses = (value for name, value in reply.headers.items() if "cache" in name.lower())
    return reply.headers.get("Age", "0") != "0" or any("hit" in value.lower() for value in statuses)


class Uploader:
    """A raw body passes PHP's limit on uploads, but some firewalls know only the editor's form."""

    def __init__(self) -> None:
        self._prefers_form = False

    def send(self, file: MediaFile, post: Callable[[Body], T]) -> T:
        if not self._prefers_form:
            with suppress(BlockedError):
                return post(_raw(file))
            result = post(_form(file))
            self._prefers_form = True
            return result
        try:
            return post(_form(file))
        except RejectedError:
            with suppress(BlockedError):  # it may be over PHP's limit
                return post(_raw(file))
            raise


@dataclass(frozen=True)
class _Streamed:
    """A request body that is read as it is sent, yet has the Content-Length that PHP needs."""

    source: SourceFile
    opening: bytes = b""
    ending: bytes = b""

    def __len__(self) -> int:
        return len(self.opening) + self.source.size + len(self.ending)

    def __iter__(self) -> Iterator[bytes]:
        yield self.opening
        with self.source.open() as stream:
            while chunk := stream.read(1 << 16):
                yield chunk
        yield self.ending


def _raw(file: MediaFile) -> Body:
    headers = {"Content-Type": file.media_type, "Content-Disposition": f'attachment; filename="{file.name}"'}
    return Body(_Streamed(file.source), headers)


def _form(file: MediaFile) -> Body:
    """Written here because requests would hold the whole file in memory."""
    boundary = secrets.token_hex(16)
    opening = (
        f'--{boundary}\r\nContent-Disposition: form-data; name="file"; filename="{file.name}"\r\n'
        f"Content-Type: {file.media_type}\r\n\r\n"
    )
    content = _Streamed(file.source, opening.encode(), f"\r\n--{boundary}--\r\n".encode())
    return Body(content, {"Content-Type": f"multipart/form-data; boundary={boundary}"})
