"""Starts the app, unless one already works on the same settings."""

import secrets
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_cache_path

from migrator.i18n import use_rewording
from migrator.identity import digest
from migrator.ui.assembly import create_ui
from migrator.ui.rewording import reworded
from migrator.ui.state import AppState
from migrator.web.local_server import listen

_THREADS = 16  # a preview asks for many pictures at once, and waitress complains of any queue

Announce = Callable[[str, bool], None]
"""Takes the app's address, and whether this call started it."""


def run_app(config: Path, port: int, announce: Announce) -> None:
    """Returns at Ctrl-C, or at once if the app was running already."""
    use_rewording(reworded)
    folder = user_cache_path("tistory2wp", appauthor=False)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # an address holds its token
    address_file = folder / f"{digest(config.resolve())}.txt"
    state, token = AppState(config), secrets.token_urlsafe(16)
    with ExitStack() as while_running:
        with FileLock(folder / "starting.lock"):  # or a double start could read the address too early
            try:
                while_running.enter_context(FileLock(address_file.with_suffix(".lock"), blocking=False))
            except Timeout:
                announce(address_file.read_text("ascii"), False)
                return
            server, origin = listen(create_ui(state, token), port, threads=_THREADS)
            address = f"{origin}/{token}/"
            address_file.write_text(address, "ascii")
        # In a thread, because some browsers keep their caller waiting until they close.
        threading.Thread(target=announce, args=(address, True), daemon=True).start()
        server.run()
        if job := state.running_job:
            job.stop()
            job.thread.join()
