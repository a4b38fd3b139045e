"""A scriptable web server on loopback. Import the `web` fixture, or use `WebServer` as a context manager.

web.serve("/page", "<title>Hi</title>")            a fixed answer; returns its address
web.serve("/old", status=302, headers={"Location": "/page"})
web.route("/slow", lambda request: ...)            any answer, through request.answer() or request.wfile
web.hits("/page"), web.requests                    what was asked
"""

import ssl
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support.programs import require_program


@dataclass(frozen=True)
class Seen:
    method: str
    path: str
    headers: Mapping[str, str]
    body: bytes
    time: float


class Request(BaseHTTPRequestHandler):
    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Seen(self.command, self.path, self.headers, self.body, time.monotonic()))
        routes = self.server.routes
        handler = routes.get(self.path) or routes.get(self.path.partition("?")[0]) or routes["*"]
        handler(self)

    do_HEAD = do_POST = do_PUT = do_DELETE = do_GET  # noqa: N815

    def answer(self, body="", status=200, headers=None):
        """A header whose value is None is left out."""
        data = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in (
            {"Content-Type": "text/html", "Content-Length": len(data)} | (headers or {})
        ).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def drip(self, data=b" ", every=0.05):
        """Sends `data` again and again, until the client leaves or the server stops."""
        while not self.server.stopping.wait(every):
            self.wfile.write(data)

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    """A route is a path with its query, a path alone, or "*" for everything else (404 unless set)."""

    request_queue_size = 256

    def __init__(self, tls=None):
        super().__init__(("127.0.0.1", 0), Request)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"{'https' if tls else 'http'}://{self.host}"
        self.routes = {"*": lambda request: request.answer(status=404)}
        self.requests = []
        self.stopping = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.stopping.set()
        self.shutdown()
        self.server_close()

    def route(self, path, handler):
        self.routes[path] = handler
        return self.url + path

    def serve(self, path, body="", status=200, headers=None):
        return self.route(path, lambda request: request.answer(body, status, headers))

    def hits(self, path):
        return sum(seen.path == path for seen in self.requests)

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), OSError):  # a client may leave at any time
            super().handle_error(request, client_address)


@pytest.fixture
def web():
    with WebServer() as server:
        yield server


@pytest.fixture
def secure(tmp_path, monkeypatch):
    """A server whose certificate, trusted through REQUESTS_CA_BUNDLE, is for 127.0.0.1 alone."""
    request = (
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem -out cert.pem"
    )
    names = "-subj /CN=sample -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(
        [require_program("openssl"), *request.split(), *names.split()], check=True, capture_output=True
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("cert.pem", "key.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "cert.pem"))
    monkeypatch.delenv("CURL_CA_BUNDLE", raising=False)
    monkeypatch.setenv("WP_USER", "admin")
    monkeypatch.setenv("WP_PASSWORD", "secret")
    with WebServer(tls=context) as server:
        yield server
