"""The drafts that the user has ticked for publishing, in the report or in step 5.

A browser's own storage would lose them, since it goes by the port, which is new at each start.
"""

import threading
from collections.abc import Iterable

import msgspec

from migrator.config.settings import Settings
from migrator.disk import remove, write_text

_FILE = "app-ticks.json"
_lock = threading.RLock()


def read_ticks(settings: Settings) -> set[int]:
    try:
        with _lock:
            return msgspec.json.decode((settings.out / _FILE).read_bytes(), type=set[int])
    except (OSError, msgspec.DecodeError):
        return set()


def change_ticks(settings: Settings, numbers: Iterable[int], *, on: bool) -> None:
    with _lock:
        before = read_ticks(settings)
        after = before.union(numbers) if on else before.difference(numbers)
        write_text(settings.out / _FILE, msgspec.json.encode(sorted(after)).decode())


def forget_ticks(settings: Settings) -> None:
    with _lock:
        remove(settings.out / _FILE)
