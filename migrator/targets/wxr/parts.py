"""The numbered files in `wxr/`. They replace an earlier run's together, once the last is whole."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from migrator.disk import PARTIAL_SUFFIX, discard, replace_together
from migrator.targets.wxr.elements import ENDING

NAME_PATTERN = "tistory-[0-9][0-9][0-9]*.xml"


class Parts:
    def __init__(self, folder: Path, opening: bytes, max_bytes: int) -> None:
        self.partial_paths: list[Path] = []
        self._folder = folder
        self._opening = opening
        self._max_bytes = max_bytes
        self._stream: IO[bytes] | None = None

    def has_room_for(self, size: int) -> bool:
        return self._stream is not None and self._stream.tell() + size + len(ENDING) < self._max_bytes

    def begin_next(self) -> None:
        self.close()
        self.partial_paths.append(
            self._folder / f"tistory-{len(self.partial_paths) + 1:03}.xml{PARTIAL_SUFFIX}"
        )
        self._stream = self.partial_paths[-1].open("wb")
        self._stream.write(self._opening)

    def write(self, piece: bytes) -> None:
        assert self._stream is not None
        self._stream.write(piece)

    def close(self) -> None:
        stream, self._stream = self._stream, None
        if stream:
            with stream:
                stream.write(ENDING)


@contextmanager
def writing_parts(folder: Path, opening: bytes, max_bytes: int) -> Iterator[Parts]:
    folder.mkdir(parents=True, exist_ok=True)
    parts = Parts(folder, opening, max_bytes)
    try:
        yield parts
        parts.close()
        replace_together(folder.glob(NAME_PATTERN), parts.partial_paths)
    finally:
        with suppress(OSError):  # the error that brought us here is the one to tell
            parts.close()
        for leftover in list(folder.glob(NAME_PATTERN + PARTIAL_SUFFIX)):
            discard(leftover)
