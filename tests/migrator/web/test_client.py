import gzip
import io
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from migrator.config.settings import Settings
from migrator.web import errors
from migrator.web.client import WebClient
from migrator.web.pace import Pacer
from tests.support.web import WebServer


def client_for(web, **options):
    return WebClient(allowed_hosts=[web.host], **options)


def redirect(web, path, target, **headers):
    return web.serve(path, status=302, headers={"Location": target, **headers})


def test_request_headers(web):
    client_for(web).get(web.serve("/"))
    headers = web.requests[0].headers
    assert headers["User-Agent"] == "Mozilla/5.0 (compatible; Tistory2Wordpress/1.0)"
    assert headers["Accept"] == "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"
    assert headers["Accept-Language"].startswith("ko")


@pytest.mark.parametrize("status", [200, 302, 404, 429, 503])
def test_any_status_is_a_reply_and_is_never_retried(web, status):
    reply = client_for(web).get(web.serve("/", "본문", status, {"Retry-After": 0}))
    assert (reply.status, reply.body, web.hits("/")) == (status, "본문".encode(), 1)


def test_early_hints_are_not_the_reply(web):
    def answer(request):
        request.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n")
        request.answer("page")

    web.route("/", answer)
    assert client_for(web).get(f"{web.url}/").body == b"page"


def test_follows_as_many_redirects_as_allowed(web):
    web.serve("/0", "end")
    hops = [redirect(web, f"/{n}", f"{n - 1}#part") for n in range(1, 7)]
    assert client_for(web).get(hops[4]).url == f"{web.url}/0"
    with pytest.raises(errors.TooManyRedirectsError):
        client_for(web).get(hops[5])
    assert web.hits("/0") == 1


@pytest.mark.parametrize(("encoding", "path"), [("utf-8", "/%EA%B8%80"), ("cp949", "/%B1%DB")])
def test_a_redirect_in_raw_korean_keeps_its_bytes(web, encoding, path):
    web.serve(path, "found")
    assert client_for(web).get(redirect(web, "/", "/글".encode(encoding).decode("latin-1"))).body == b"found"


@pytest.mark.parametrize("target", ["intent://app", "file:///notes.txt", "http://[broken"])
def test_a_redirect_to_no_web_address(web, target):
    with pytest.raises(errors.InvalidRedirectError):
        client_for(web).get(redirect(web, "/", target))


def test_the_endless_body_of_a_redirect_is_not_read(web):
    web.serve("/end", "end")
    url = web.route(
        "/", lambda r: (r.answer("", 302, {"Location": "/end", "Content-Length": None}), r.drip())
    )
    assert client_for(web).get(url).body == b"end"


def test_before_request_sees_each_step_and_can_stop_it(web):
    def refuse_second(url):
        if url.endswith("/second"):
            raise errors.DisallowedError(url)

    with pytest.raises(errors.DisallowedError):
        client_for(web).get(redirect(web, "/first", "/second"), before_request=refuse_second)
    assert [seen.path for seen in web.requests] == ["/first"]


def test_cookies_last_for_one_fetch(web):
    client, end = client_for(web), web.serve("/end")
    client.get(redirect(web, "/", "/end", **{"Set-Cookie": "seen=1"}))
    client.get(end)
    assert [seen.headers["Cookie"] for seen in web.requests] == [None, "seen=1", None]


def test_no_credentials_and_no_proxy(web, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login sample password sample", encoding="ascii")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with WebServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        reply = client_for(web).get(f"http://name:secret@{web.host}/")
    assert (proxy.requests, web.requests[0].headers["Authorization"], reply.url) == ([], None, f"{web.url}/")


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_loopback_is_refused_before_it_is_contacted(web, host):
    with pytest.raises(errors.BlockedAddressError):
        WebClient().get(f"http://{host}:{web.server_port}/")
    assert not web.requests


def test_a_redirect_to_a_private_address_is_refused(web):
    with WebServer() as inner, pytest.raises(errors.BlockedAddressError):
        client_for(web).get(redirect(web, "/", inner.url))
    assert not inner.requests


def test_a_name_is_looked_up_once_and_judged_by_its_address(web, monkeypatch):
    asked, real = [], socket.getaddrinfo

    def lookup(host, *args, **options):
        asked.append(host)
        return real("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    url = f"http://sample.example:{web.server_port}/"
    with pytest.raises(errors.BlockedAddressError):
        client_for(web).get(url)
    assert WebClient(allowed_hosts=["sample.example"]).get(url).status == 404
    assert (asked, len(web.requests)) == (["sample.example"] * 2, 1)


def test_the_site_and_the_first_blog_need_no_allowance(web):
    with WebServer() as blog, WebServer() as other:
        client = WebClient.from_settings(Settings(site=f"{web.url}/wp", blog=(blog.url, other.url)))
        assert client.get(web.url).status == client.get(blog.url).status == 404
        with pytest.raises(errors.BlockedAddressError):
            client.get(other.url)


@pytest.mark.parametrize(
    "opening",
    [
        b"",
        b"HTTP/1.1 200 OK\r\nX-Slow: ",
        b"HTTP/1.1 200 OK\r\n\r\n",
        b"HTTP/1.1 200 OK\r\nContent-Length: 9999\r\n\r\n",
    ],
    ids=["status line", "headers", "body of unknown length", "body"],
)
def test_the_deadline_holds_against_dripping(web, opening):
    url = web.route("/", lambda request: (request.wfile.write(opening), request.drip(b"x")))
    with pytest.raises(errors.FetchTimeoutError):
        client_for(web, timeout=0.3).get(url)


def test_the_deadline_holds_against_a_dripping_handshake():
    def drip(listener):
        with listener.accept()[0] as connection, pytest.raises(OSError):
            connection.sendall(b"\x16\x03\x03\x3f\x00")  # a handshake record of 16,128 bytes begins
            while not time.sleep(0.05):
                connection.sendall(b"\x02")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, args=(listener,), daemon=True).start()
        host = f"127.0.0.1:{listener.getsockname()[1]}"
        with pytest.raises(errors.FetchTimeoutError):
            WebClient(allowed_hosts=[host], timeout=0.3).get(f"https://{host}/")


def test_the_deadline_holds_against_a_silent_resolver(web, monkeypatch):
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: web.stopping.wait())
    with pytest.raises(errors.FetchTimeoutError):
        client_for(web, timeout=0.1).get(web.url)


def test_redirects_share_one_deadline(web):
    url = web.route("/", lambda request: (time.sleep(0.2), request.answer("", 302, {"Location": "/"})))
    with pytest.raises(errors.FetchTimeoutError):
        client_for(web, timeout=0.5).get(url)


def test_waiting_for_a_turn_does_not_use_up_the_deadline(web):
    assert client_for(web, timeout=1).get(web.serve("/"), before_request=lambda _: time.sleep(1.1)).ok


def test_an_unknown_name(web, monkeypatch):
    def lookup(*_, **__):
        raise socket.gaierror

    monkeypatch.setattr(socket, "getaddrinfo", lookup)
    with pytest.raises(errors.UnknownHostError, match=r"http://gone\.example/page"):
        WebClient().get("http://gone.example/page")


@pytest.mark.parametrize("headers", [{"Content-Length": 99}, {"Content-Encoding": "gzip"}])
def test_a_broken_body_is_a_network_error(web, headers):
    with pytest.raises(errors.NetworkError):
        client_for(web).get(web.serve("/", "short", headers=headers))


@pytest.mark.parametrize(("size", "truncated"), [(1000, False), (1001, True), (20_000_000, True)])
def test_the_cap_counts_decompressed_bytes(web, size, truncated):
    url = web.serve("/", gzip.compress(b"x" * size), headers={"Content-Encoding": "gzip"})
    reply = client_for(web).get(url, max_bytes=1000)
    assert (len(reply.body), reply.truncated) == (1000, truncated)


def test_only_pages_leaves_a_film_unread(web):
    url = web.route(
        "/", lambda r: (r.answer("", 200, {"Content-Type": "video/mp4", "Content-Length": None}), r.drip())
    )
    assert client_for(web).get(url, only_pages=True).media_type == "video/mp4"


@pytest.mark.parametrize(
    ("status", "headers", "limit", "written", "truncated"),
    [
        (200, {}, 6, b"abcdef", False),
        (200, {}, 5, b"", True),
        (200, {"Content-Length": None}, 5, b"abcde", True),
        (404, {}, 6, b"", False),
    ],
)
def test_download(web, status, headers, limit, written, truncated):
    target = io.BytesIO()
    reply = client_for(web).download(
        web.serve("/", "abcdef", status, headers), target, max_bytes=limit, timeout=5
    )
    assert (reply.status, target.getvalue(), reply.truncated) == (status, written, truncated)


def test_a_bare_percent_sign_does_not_escape_the_rest_twice(web):
    client_for(web).get(f"{web.url}/50%-할인?q=100%")
    assert web.requests[0].path == "/50%25-%ED%95%A0%EC%9D%B8?q=100%25"


def test_a_full_disk_is_not_blamed_on_the_network(web):
    class Full(io.BytesIO):
        def write(self, _):
            raise OSError("disk full")

    with pytest.raises(OSError, match="disk full"):
        client_for(web).download(web.serve("/", "x"), Full(), max_bytes=9, timeout=5)


def test_every_request_is_paced_and_each_thread_by_itself(web, monkeypatch):
    waits = []
    monkeypatch.setattr("migrator.web.pace.pause", lambda seconds, _: waits.append(max(seconds, 0)))
    client = client_for(web, pacer=Pacer(1))
    client.get(redirect(web, "/", "/end"))
    with ThreadPoolExecutor(1) as other:
        other.submit(client.get, f"{web.url}/end").result()
    assert list(filter(None, waits)) == [pytest.approx(60, abs=10)]
