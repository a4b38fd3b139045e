"""Pictures and files that a post only points at, downloaded once and kept for later runs."""

from __future__ import annotations

import hashlib
import re
import sqlite3
import unicodedata
from collections import Counter
from collections.abc import Callable
from datetime import UTC, datetime
from email.message import Message
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote, urlsplit

import filetype

from migrator import log
from migrator.config.settings import RemotePictures
from migrator.disk import discard, move
from migrator.model import MAX_FILE_BYTES, SourceFile
from migrator.web.address import web_address
from migrator.web.errors import FetchError, FetchTimeoutError, status_error
from processors.notes import Note, NoteKind

if TYPE_CHECKING:
    from migrator.web.client import WebClient
    from migrator.web.reply import Reply

PICTURE_SECONDS = 60.0
FILE_SECONDS = 300.0
_MOST_TIMEOUTS = 2
_SIGNATURE = ("credential", "expires", "allow_ip", "allow_referer", "signature")
_KAKAO_HOST = re.compile(
    r"(.+\.)?(kakaocdn\.net|daumcdn\.net)|.+\.uf\.(tistory\.com|daum\.net)|(cfs|fs)\d*\.tistory\.com"
)
_ATTACHMENT_PATH = re.compile(r"/(attachment|attach)/")
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype\s+html|html|head|body|meta|title|script)\b", re.I)

NOT_FETCHED = NoteKind(
    "RemoteFileNotFetched", "A picture or file could not be downloaded, so it stays at its address. {reason}"
)
NOT_THE_FILE = NoteKind("NotTheFile", "{url} answered with something else, such as an error page.")
TOO_LARGE = NoteKind("FileTooLarge", "{url} is larger than 1 GB.")


class RemoteFiles:
    """Without a client, only what an earlier run downloaded is found. `choice` does not bind `own_host`."""

    def __init__(
        self,
        db: sqlite3.Connection,
        folder: Path,
        client: WebClient | None,
        choice: RemotePictures,
        own_host: str = "",
    ) -> None:
        self._db = db
        self.folder = folder
        self._client = client
        self._choice = choice
        self._own_host = own_host
        self._failures: dict[tuple[str, bool], Note] = {}
        self._timeouts = Counter[str]()

    def get(self, url: str, *, embedded: bool, cover: bool = False) -> SourceFile | Note | None:
        """None if the file is not to be fetched; a note if it could not be."""
        is_media = embedded or cover
        any_host = cover or (embedded and self._choice is RemotePictures.ALL)
        addresses = _addresses(url, lambda address: self._may_fetch(address, any_host))
        if not addresses:
            return None
        key = _unsigned(addresses[0])
        source = self._cached(key)
        if source and _is_expected(self._path(key), source.name, is_media):
            return source
        if self._client is None:
            return None
        for address in addresses:
            failure = self._failures.get((address, is_media)) or self._fetch(
                self._client, address, key, is_media
            )
            if failure is None:
                return self._cached(key)
            if not self._client.hosts.barred_for(address):  # a bar may end
                self._failures[address, is_media] = failure
        return NOT_FETCHED(reason=failure)

    def _may_fetch(self, address: str, any_host: bool) -> bool:
        is_chosen = self._choice is not RemotePictures.NONE and (any_host or is_kakao_file(address))
        return is_chosen or urlsplit(address).netloc == self._own_host

    def _path(self, key: str) -> Path:
        return self.folder / hashlib.sha256(key.encode()).hexdigest()[:32]

    def _cached(self, key: str) -> SourceFile | None:
        row = self._db.execute("SELECT file FROM remote_files WHERE url = ?", (key,)).fetchone()
        path = self._path(key)
        if row is None or not path.is_file():
            return None
        name = unicodedata.normalize("NFC", row[0])  # a Mac saves Hangul names letter by letter
        return SourceFile(name, path.stat().st_size, lambda: path.open("rb"))

    def _fetch(self, client: WebClient, address: str, key: str, is_media: bool) -> Note | None:
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = self.folder / "download.part"
        try:
            reply = self._download(client, address, partial, PICTURE_SECONDS if is_media else FILE_SECONDS)
            name = _name(address, reply)
            if reply.truncated:
                return TOO_LARGE(url=_unsigned(address))
            if not _is_expected(partial, name, is_media):
                return NOT_THE_FILE(url=_unsigned(address))
            move(partial, self._path(key))
        except FetchError as error:
            log.warning("remote_file_failed", error, url=_unsigned(address), errorType=error.kind.name)
            return error.about(_unsigned(address)).note
        finally:
            discard(partial)
        row = (key, name, datetime.now(UTC).isoformat(timespec="seconds"))
        self._db.execute("INSERT OR REPLACE INTO remote_files VALUES (?, ?, ?)", row)
        return None

    def _download(self, client: WebClient, address: str, path: Path, seconds: float) -> Reply:
        hosts = []

        def spare_slow_host(url: str) -> None:
            hosts.append(host := urlsplit(url).netloc)
            if self._timeouts[host] >= _MOST_TIMEOUTS:
                raise FetchTimeoutError(url)

        try:
            with path.open("wb") as target:
                reply = client.download(
                    address,
                    target,
                    max_bytes=MAX_FILE_BYTES,
                    timeout=seconds,
                    headers={"Accept": "*/*"},
                    before_request=spare_slow_host,
                )
        except FetchTimeoutError:
            self._timeouts[hosts[-1]] += 1
            raise
        self._timeouts[hosts[-1]] = 0
        if reply.status != 200:
            raise status_error(address, reply.status)
        return reply


def is_kakao_file(url: str) -> bool:
    try:
        parts = urlsplit(url.strip())
    except ValueError:
        return False
    host = parts.hostname or ""
    on_a_blog = host.endswith(".tistory.com") and _ATTACHMENT_PATH.match(parts.path)
    return bool(_KAKAO_HOST.fullmatch(host) or on_a_blog)


def original_of(url: str) -> str:
    """The picture that a `/thumb/…?fname=` address is a copy of; any other address as it is."""
    parts = urlsplit(url)
    if parts.path.startswith("/thumb/"):
        for field in parts.query.split("&"):
            name, _, value = field.partition("=")
            original = unquote(value)  # once only: the signature inside is itself encoded
            if name == "fname" and original.startswith(("http://", "https://")):
                return original
    return url


def _addresses(url: str, may_fetch: Callable[[str], bool]) -> list[str]:
    """Where to ask, from the full-size original down to the address as it was given."""
    try:
        given = web_address(f"https:{url}" if url.startswith("//") else url)
        original = web_address(original_of(given))
    except FetchError:
        return []
    if not may_fetch(given):
        return []
    if not may_fetch(original):
        return [given]
    parts = urlsplit(original)
    is_scaled = is_kakao_file(original) and parts.path.startswith(("/cfile/", "/image/")) and not parts.query
    return list(dict.fromkeys([f"{original}?original" if is_scaled else original, original, given]))


def _unsigned(url: str) -> str:
    """Kakao signs a file's address anew every month."""
    parts = urlsplit(url)
    fields = [field for field in parts.query.split("&") if field.partition("=")[0] not in _SIGNATURE]
    return parts._replace(query="&".join(fields)).geturl()


def _name(address: str, reply: Reply) -> str:
    header = Message()
    disposition = reply.headers.get("Content-Disposition", "")
    header["Content-Disposition"] = disposition.encode("latin-1", "replace").decode("utf-8", "replace")
    name = unquote(header.get_filename() or urlsplit(original_of(address)).path)
    return re.split(r"[/\\]", name)[-1] or "file"


def _is_expected(path: Path, name: str, is_media: bool) -> bool:
    with path.open("rb") as file:
        head = file.read(8192)
    if not head or _WEB_PAGE.match(head):
        return bool(head) and not is_media and name.lower().endswith((".html", ".htm"))
    if not is_media or b"<svg" in head:
        return True
    return bool(filetype.is_image(head) or filetype.is_video(head) or filetype.is_audio(head))
