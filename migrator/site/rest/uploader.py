"""Sends a file to the Media Library in whichever of WordPress's two forms the host takes."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from migrator.model import MediaFile, SourceFile
from migrator.site.errors import BlockedError, RejectedError
from migrator.site.rest.rest_client import Body

T = TypeVar("T")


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
