"""A limit on a whole exchange. A socket's own time-out starts anew with every byte that arrives."""

import socket
import threading
import time
from contextlib import suppress
from typing import Self


class Deadline:
    """On leaving, it shuts the watched sockets down, which ends a thread that still waits on them."""

    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds
        self._lock = threading.Lock()
        self._sockets: list[socket.socket] = []
        self._is_over = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._is_over = True
            for connection in self._sockets:
                with connection, suppress(OSError):
                    connection.shutdown(socket.SHUT_RDWR)

    @property
    def remaining(self) -> float:
        return 0.0 if self._is_over else max(0.0, self._end - time.monotonic())

    def watch(self, connection: socket.socket) -> None:
        with self._lock:
            if self._is_over:
                raise TimeoutError
            self._sockets.append(connection.dup())  # TLS takes the original's descriptor away
