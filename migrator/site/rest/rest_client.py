"""Makes one REST request, and returns its reply only if that has the expected shape."""

import json
import secrets
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, TypeVar

import requests
from msgspec import Struct, structs

from migrator.site.api import Page
from migrator.site.connection import Connection
from migrator.site.errors import BlockedError, RejectedError, SiteError, TransientError
from migrator.site.rest.json_reply import json_in
from migrator.site.rest.rest_records import RawOnly
from migrator.site.shapes import require_confirmation, shaped
from migrator.web.reply import retry_after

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
        return shaped(self._get(route, {"_fields": _fields_of(shape), **query}, signed=signed)[0], shape)

    def read_whole(self, route: str, shape: type[T]) -> T:
        """For a reply that is neither one record nor in pages."""
        return shaped(self._get(route, {})[0], shape)

    def read_list(self, route: str, shape: type[S], page: int, **query: object) -> Page[S]:
        paging = {"orderby": "id", "order": "asc", "per_page": _PAGE, "page": page}
        query = {"context": "edit", **paging, "_fields": _fields_of(shape), **query}
        try:
            value, reply = self._get(route, query)
        except RejectedError as error:
            if error.code.endswith("invalid_page_number"):
                return [], False
            raise
        rows = [shaped(row, shape) for row in shaped(value, list[object])]
        pages = reply.headers.get("X-WP-TotalPages", "")  # lost if a plugin prints before the headers
        return rows, page < int(pages) if pages.isdecimal() else len(rows) == query["per_page"]

    def write(self, route: str, shape: type[S], body: Body, **query: object) -> S:
        return shaped(self._call("POST", route, {"_fields": _fields_of(shape), **query}, body)[0], shape)

    def delete(self, route: str, shape: type[S], *, force: bool) -> S:
        """By POST, as the editor does, since many hosts refuse a real DELETE."""
        return self.write(route, shape, Body(None, {}), _method="DELETE", force=int(force))

    def write_batch(self, writes: Sequence[tuple[str, Values]], shape: type[S]) -> list[S | None]:
        """None for each that WordPress rejected."""
        parts = [{"path": f"{route}?_fields={_fields_of(shape)}", "body": values} for route, values in writes]
        value, _reply = self._call("POST", "/batch/v1", {}, Body.of_json({"requests": parts}))
        replies = shaped(value, _Batch).responses
        require_confirmation(len(replies) == len(writes))
        return [shaped(each.body, shape) if each.status < 300 else None for each in replies]

    def expect_rejection(self, route: str, body: Body, code: str, **query: object) -> None:
        """In an envelope the status is 200, so no host puts its error page in the place of the answer."""
        value, reply = self._call("POST", route, {**query, "_envelope": 1}, body)
        envelope = shaped(value, _Envelope)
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
        reply = connection.send(method, self.root + route, headers, body.content, params=query)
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
                reason = self.connection.quoted(str(message))
                if status == 429 or (status >= 500 and not str(code).startswith(_FINAL_CODES)):
                    return TransientError(reason, status, retry_after(reply.headers))
                return RejectedError(reason, status, str(code))
            case {"message": message, **others} if not others and status < 400:  # how some firewalls say no
                return BlockedError(self.connection.quoted(str(message)), 403)
        return None


@cache
def _fields_of(shape: type[Struct]) -> str:
    """WordPress computes only the fields that are asked for."""
    return ",".join(each.name + ".raw" * (each.type is RawOnly) for each in structs.fields(shape))


def _is_from_a_cache(reply: requests.Response) -> bool:
    statuses = (value for name, value in reply.headers.items() if "cache" in name.lower())
    return reply.headers.get("Age", "0") != "0" or any("hit" in value.lower() for value in statuses)
