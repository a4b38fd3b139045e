"""Ctrl-C, as Windows delivers it: the handler is due, but no call that waits is broken off."""

import _thread
import signal
import threading
from pathlib import Path

import pytest

from tests.support.backups import Entry, write_backup

COMMANDS = {
    "a linked page": lambda web: ("extract", web.url, "--allow-host", web.host),
    "the old blog": lambda web: ("migrate", write_backup(Entry(1)), "--dry-run", "--blog", web.url),
    "the site": lambda web: ("check", "--site", web.url, "--user", "admin"),
}


@pytest.mark.parametrize("server", COMMANDS)
def test_ctrl_c_does_not_wait_for_a_silent_server(cli, web, monkeypatch, server):
    monkeypatch.setenv("WP_PASSWORD", "secret")
    Path("tistory2wp.toml").write_text("fetch_timeout_seconds = 600")
    ended, gave_up = threading.Event(), threading.Event()

    def stay_silent(request):
        _thread.interrupt_main()
        if not ended.wait(30):
            gave_up.set()

    monkeypatch.setattr(web.RequestHandlerClass, "do_GET", stay_silent)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    run = cli(*COMMANDS[server](web))
    signal.signal(signal.SIGINT, earlier)
    ended.set()
    assert (run.code, gave_up.is_set()) == (130, False)
