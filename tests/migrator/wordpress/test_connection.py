"""What can go wrong on the line, beneath either API."""

import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from migrator.wordpress import connection as adapter
from migrator.wordpress.errors import RedirectedError
from migrator.wordpress.retry import retrying
from tests.support.connections import connection_to


@contextmanager
def connected_to(answer):
    """`answer(handler)` returns the body of the reply."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"

        def do_POST(self):
            body = answer(self).encode()
            self.send_response_only(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        with closing(connection_to(f"http://127.0.0.1:{server.server_port}")) as connection:
            yield connection
        server.shutdown()


def test_early_hints_are_not_taken_for_the_reply():
    def answer(handler):
        handler.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n" * 2)
        return handler.path

    with connected_to(answer) as connection:
        replies = [connection.send("POST", connection.url + path) for path in ("/first", "/second")]
    assert [(reply.status_code, reply.text) for reply in replies] == [(200, "/first"), (200, "/second")]


def test_sending_may_take_longer_than_connecting(monkeypatch):
    def answer(handler):
        time.sleep(1.2)
        return str(len(handler.rfile.read(int(handler.headers["Content-Length"]))))

    monkeypatch.setattr(adapter, "CONNECT_SECONDS", 0.5)
    size = 30_000_000  # more than the system's buffers hold
    with connected_to(answer) as connection:
        assert connection.send("POST", connection.url, body=bytes(size)).text == str(size)


@pytest.mark.parametrize("fault", [TypeError, KeyError, ValueError, AttributeError])
def test_a_fault_of_our_own_is_neither_retried_nor_blamed_on_the_site(fault):
    attempts = []

    def action():
        attempts.append(1)
        raise fault

    with pytest.raises(fault):
        retrying(connection_to("http://127.0.0.1:1"), action)
    assert len(attempts) == 1


@pytest.mark.parametrize("location", [b"http://[", "/점검.html".encode("cp949")])
def test_a_redirect_to_an_unreadable_address_is_an_error_of_the_site(location):
    def answer(handler):
        handler.wfile.write(b"HTTP/1.1 302 Found\r\nContent-Length: 0\r\nLocation: %s\r\n\r\n" % location)
        return ""

    with connected_to(answer) as connection:
        error = connection.not_from_wordpress(connection.send("POST", connection.url))
    assert isinstance(error, RedirectedError)
