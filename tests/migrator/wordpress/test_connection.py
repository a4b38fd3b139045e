"""What can go wrong on the line, beneath either API."""

import socket
import ssl
import threading
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import requests

from migrator.config.settings import Settings
from migrator.i18n import note_text
from migrator.model import Login
from migrator.wordpress import connection as adapter
from migrator.wordpress import retry
from migrator.wordpress.connect import connect
from migrator.wordpress.errors import RedirectedError, SilentError, SiteError, TransientError
from migrator.wordpress.findings import SiteNotReadyError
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


@pytest.fixture
def hurried(monkeypatch):
    """A hundred times as fast."""
    for name in ("REPLY_SECONDS", "RECHECK_SECONDS", "GIVE_UP_SECONDS", "NEWS_SECONDS"):
        monkeypatch.setattr(adapter, name, getattr(adapter, name) / 100)
    monkeypatch.setattr(retry, "PAUSES", (0,) * 6)


def test_a_site_that_never_answers_is_named_and_given_up(hurried):
    news = []
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        with (
            pytest.raises(SiteNotReadyError, match="does not answer"),
            connect(url, Login("me", "secret"), Settings(), threading.Event(), news.append),
        ):
            pass
    assert list(map(note_text, news)) == [f"Waiting for {url} to answer…"]


def test_one_lost_request_is_survived_but_lasting_silence_ends_all_requests(hurried):
    asked, ended = [], threading.Event()

    def answer(handler):
        asked.append(handler.path)
        if handler.path == "/silent":
            ended.wait()
        return "ok"

    with connected_to(answer) as connection:

        def ask(path):
            return connection.send("POST", connection.url + path).text

        try:
            with pytest.raises(TransientError):
                ask("/silent")
            assert ask("/") == "ok"
            for path in ("/silent", "/"):
                with pytest.raises(SilentError):
                    retrying(connection, lambda path=path: ask(path))
        finally:
            ended.set()
    assert asked.count("/") == 1 and asked.count("/silent") <= 3


def test_a_gateway_that_only_times_out_is_silence_too(hurried, requests_mock):
    requests_mock.get("https://new.example/", status_code=504, text=lambda *_: time.sleep(0.6) or "")
    connection = connection_to("https://new.example")
    with pytest.raises(SilentError):
        for _attempt in range(3):
            connection.send("GET", "https://new.example/")


def failing_with(kind, cause):
    error = kind("HTTPSConnectionPool(host='new.example', port=443): Max retries exceeded")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("kind", "cause", "words"),
    [
        (requests.ConnectionError, socket.gaierror(-2, "Name or service not known"), "no such address is known"),
        (requests.ConnectionError, ConnectionResetError(104, "reset by peer"), "the connection broke off"),
        (requests.exceptions.SSLError, ssl.SSLError(1, "[SSL: WRONG_VERSION_NUMBER]"), "https does not work there"),
        (requests.exceptions.SSLError, ssl.SSLCertVerificationError(1, "_ssl.c:1"), "this computer does not trust it"),
    ],
)  # fmt: skip
def test_the_systems_errors_are_put_into_plain_words(requests_mock, kind, cause, words):
    requests_mock.get("https://new.example/", exc=failing_with(kind, cause))
    with pytest.raises(SiteError) as raised:
        connection_to("https://new.example").send("GET", "https://new.example/")
    assert str(raised.value) == words


def test_a_closed_port_is_put_into_plain_words():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}"
        with pytest.raises(TransientError, match=r"^it takes no connection$"):
            connection_to(url).send("GET", url)
