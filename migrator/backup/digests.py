"""The digest of a post's source: its title, body and files, as the backup has them.

The old blog's stored answer and the post's marker both carry it, so its spelling must never change.
"""

import hashlib
import zlib
from collections.abc import Mapping
from contextlib import suppress

from migrator.model import SourceFile

_LENGTH = 16


def source_digest(title: str, body: str, files: Mapping[str, SourceFile]) -> str:
    """The text's digest, and after it the files' if there are any. A zip and its unpacked folder agree."""
    listing = "\n".join(f"{path} {file.size} {_checksum(file)}" for path, file in sorted(files.items()))
    return _digest(f"{title}\n{body}") + (_digest(listing) if files else "")


def have_same_text(one_digest: str, other_digest: str) -> bool:
    return one_digest[:_LENGTH] == other_digest[:_LENGTH]


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:_LENGTH]


def _checksum(file: SourceFile) -> int:
    """CRC-32, because a zip lists it, so that gigabytes of pictures need not be unpacked."""
    if file.crc32 is not None:
        return file.crc32
    checksum = 0
    with suppress(OSError), file.open() as stream:  # an unreadable file is noted where it is used
        while chunk := stream.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
