"""The memory that all threads together may spend on decoded pictures, however many cores there are."""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

PIXEL_BYTES = 300 << 20

_changed = threading.Condition()
_reserved: list[int] = []


@contextmanager
def memory_for_pixels(size: int) -> Iterator[None]:
    """Waits until other threads leave that much."""
    with _changed:
        _changed.wait_for(lambda: sum(_reserved) + size <= PIXEL_BYTES)
        _reserved.append(size)
    try:
        yield
    finally:
        if platform.libc_ver()[0] == "glibc":  # it keeps what a thread has freed for that thread alone
            ctypes.CDLL(None).malloc_trim(0)
        with _changed:
            _reserved.remove(size)
            _changed.notify_all()
