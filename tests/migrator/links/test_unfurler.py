import json
import threading
import time
from contextlib import closing

import pytest

from migrator.config.settings import Settings
from migrator.i18n import note_text
from migrator.links.unfurler import Unfurler
from migrator.log import logging_to
from migrator.store import open_store
from migrator.web.client import WebClient
from tests.support.web import WebServer

PAGE = '<title>제목</title><link rel="icon" href="/i.png">'


@pytest.fixture
def db():
    with closing(open_store(":memory:")) as connection:
        yield connection


@pytest.fixture
def new_run(db):
    def start(refresh=False, allow_hosts=("127.0.0.1",), **options):
        settings = Settings(allow_hosts=allow_hosts, **options)
        client = WebClient.from_settings(settings)
        return Unfurler(db, client, settings, refresh=refresh)

    return start


def paths(web):
    return [seen.path for seen in web.requests]


def test_the_result(new_run, requests_mock):
    requests_mock.get("https://site.example/robots.txt", status_code=404)
    requests_mock.get("https://site.example/old", status_code=301, headers={"Location": "/new/"})
    requests_mock.get("https://site.example/new/", text=PAGE + '<meta property="og:image" content="a.png">')
    found = new_run().fetch(" https://site.example/old#part ")
    assert (found.success, found.status_code, found.title, found.description) == (True, 200, "제목", "")
    assert (found.url, found.image_url) == ("https://site.example/old", "https://site.example/new/a.png")
    assert found.fetched_at.endswith("+00:00")


@pytest.mark.parametrize(
    ("answer", "kind", "status"),
    [
        ({"status": 404}, "ClientError", 404),
        ({"status": 503}, "ServerError", 503),
        ({"headers": {"Content-Type": "application/pdf"}}, "ParseError", 200),
        ({"body": "<p>bare</p>"}, "MetadataMissing", 200),
        ({"status": 302, "headers": {"Location": "/page"}}, "NetworkError", 302),
    ],
)
def test_a_failure_reads_the_same_from_the_store(new_run, web, answer, kind, status):
    url = web.serve("/page", **answer)
    fresh = new_run().fetch(url)
    web.requests.clear()
    assert (fresh.error.kind.name, fresh.status_code) == (kind, status)
    assert url in note_text(fresh.error)
    assert (new_run().fetch(url), web.requests) == (fresh, [])


@pytest.mark.parametrize(("length", "success"), [(2047, True), (2048, False)])
def test_the_longest_address(new_run, web, length, success):
    web.serve("*", PAGE)
    assert new_run().fetch(f"{web.url}/".ljust(length, "a")).success is success


def test_a_long_page_is_parsed_from_what_was_read(new_run, web):
    url = web.route(
        "/", lambda r: (r.answer(PAGE, headers={"Content-Length": None}), r.drip("가".encode() * 99_999, 0))
    )
    assert new_run().fetch(url).title == "제목"


@pytest.mark.parametrize(("options", "hits"), [({}, 1), ({"refresh": True}, 2), ({"cache": False}, 2)])
def test_each_address_once_a_run(new_run, web, options, hits):
    web.serve("/%EA%B8%80", PAGE)
    for source in (new_run(**options), new_run(**options)):
        assert {source.fetch(web.url + path).title for path in ("/글", "/%EA%B8%80#part")} == {"제목"}
    assert web.hits("/%EA%B8%80") == hits


def test_without_the_cache_nothing_is_stored(new_run, web, db):
    new_run(cache=False).fetch(web.serve("/", PAGE))
    assert not db.execute("SELECT * FROM url_metadata").fetchall()


def test_only_failures_are_tried_again_after_an_hour(new_run, web, db):
    urls = [web.serve("/good", PAGE), web.serve("/bad", status=500)]
    list(map(new_run().link, urls))
    web.serve("/bad", PAGE)
    for minutes, success in ((59, False), (61, True)):
        db.execute(
            f"UPDATE url_metadata SET last_fetch_at = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-{minutes} minutes')"
        )
        assert [new_run().fetch(url).success for url in urls] == [True, success]
    assert (web.hits("/good"), web.hits("/bad")) == (1, 2)


def test_a_failed_refresh_keeps_good_data(new_run, web, db):
    url = web.serve("/", PAGE)
    new_run().fetch(url)
    web.serve("/", status=404)
    assert new_run(refresh=True).fetch(url).title == new_run().fetch(url).title == "제목"
    assert tuple(db.execute("SELECT fetch_status_code, fetch_error FROM url_metadata").fetchone()) == (
        404,
        "ClientError: status",
    )


def test_allowing_a_host_works_at_once(new_run, web):
    url = web.serve("/", PAGE)
    assert new_run(allow_hosts=()).fetch(url).error.kind.name == "NetworkError"
    assert new_run().fetch(url).success


def test_a_refused_redirect_is_remembered(new_run, web):
    with WebServer() as inner:
        url = web.serve("/", status=302, headers={"Location": inner.url})
        for _ in range(2):
            assert "--refresh" in note_text(new_run(allow_hosts=(web.host,)).fetch(url).error)
    assert (web.hits("/"), inner.requests) == (1, [])


@pytest.mark.parametrize(
    ("retry_after", "asks_again"),
    [(None, False), ("3600", False), ("soon", False), ("Fri, 01 Jan 2100 00:00:00 GMT", False), ("0", True)],
)
def test_a_host_is_left_alone_after_429(new_run, web, retry_after, asks_again):
    source = new_run()
    assert (
        source.fetch(web.serve("/busy", status=429, headers={"Retry-After": retry_after})).status_code == 429
    )
    with WebServer() as other:
        assert source.fetch(other.serve("/", PAGE)).success
        detour = other.serve("/detour", status=302, headers={"Location": web.serve("/next", PAGE)})
        assert source.fetch(detour).success is asks_again
    assert web.hits("/next") == asks_again


def test_a_429_from_one_tistory_blog_pauses_them_all(new_run, requests_mock):
    requests_mock.get("https://sample-a.tistory.com/robots.txt", status_code=429)
    source = new_run()
    assert not any(source.fetch(f"https://sample-{name}.tistory.com/1").success for name in "ab")
    assert requests_mock.call_count == 1


def test_a_short_link_is_not_followed_to_an_affiliate(new_run, requests_mock):
    requests_mock.get("https://short.example/robots.txt", status_code=404)
    requests_mock.get(
        "https://short.example/a", status_code=301, headers={"Location": "https://shop.example/me"}
    )
    assert "affiliate" in note_text(
        new_run(extra_affiliate_hosts=("shop.example",)).fetch("//short.example/a").error
    )
    assert {request.hostname for request in requests_mock.request_history} == {"short.example"}


def test_robots_txt_is_read_once_and_covers_redirects(new_run, web):
    web.serve(
        "/robots.txt",
        "\ufeffUser-agent: tistory2wordpress\nDisallow: /closed\n\nUser-agent: Mozilla\nDisallow: /",
    )
    source, detour = new_run(), web.serve("/detour", status=302, headers={"Location": "/closed/2"})
    assert source.fetch(web.serve("/open", PAGE)).success
    assert {source.fetch(url).error.kind.name for url in (f"{web.url}/closed/1", detour)} == {"ClientError"}
    assert paths(web) == ["/robots.txt", "/open", "/detour"]


@pytest.mark.parametrize(("status", "kind"), [(403, None), (302, None), (503, "ServerError")])
def test_robots_txt_that_cannot_be_read(new_run, web, status, kind):
    web.serve("/robots.txt", "User-agent: *\nDisallow: /", status, {"Location": "/robots.txt"})
    error = new_run().fetch(web.serve("/", PAGE)).error
    assert (error and error.kind.name, web.hits("/")) == (kind, 0 if kind else 1)


def test_a_silent_host_costs_one_time_out(new_run, web):
    web.route("*", lambda request: web.stopping.wait())
    source = new_run(fetch_timeout_seconds=0.5)
    assert {source.fetch(f"{web.url}/{n}").error.kind.name for n in range(3)} == {"TimeoutError"}
    assert paths(web) == ["/robots.txt"]


@pytest.mark.parametrize(("media_type", "found"), [("image/x-icon", True), ("text/html", False)])
def test_an_undeclared_favicon_is_looked_for_once(new_run, web, media_type, found):
    icon = web.serve("/favicon.ico", "icon", headers={"Content-Type": media_type})
    source = new_run()
    assert {source.fetch(web.serve(path, "<title>t</title>")).favicon_url for path in ("/1", "/2")} == {
        icon if found else ""
    }
    assert web.hits("/favicon.ico") == 1


def test_workers_overlap_on_different_hosts_but_never_on_one(new_run, web):
    together, alone = threading.Barrier(2, timeout=10), threading.Lock()

    def one_at_a_time(request):
        is_alone = alone.acquire(blocking=False)
        time.sleep(0.05)
        if is_alone:
            alone.release()
        request.answer(PAGE, 200 if is_alone else 500)

    def meet(request):
        together.wait()
        request.answer("", 302, {"Location": f"{web.url}/shared"})

    web.route("/shared", one_at_a_time)
    with WebServer() as first, WebServer() as second:
        urls = [*(f"{web.url}/shared?{n}" for n in range(5)), first.route("/", meet), second.route("/", meet)]
        source, counts = new_run(), []
        source.fetch_all(urls, 4, counts.append)
        assert [source.known(url).error for url in urls] == [None] * 7 and counts == [1, 2, 3, 4, 5, 6, 7]
    assert web.hits("/robots.txt") == 1


@pytest.mark.parametrize("verbose", [False, True])
def test_the_log(new_run, web, tmp_path, verbose):
    good, bad = web.serve("/good", PAGE), web.serve("/bad", status=410)
    with logging_to(tmp_path / "log", verbose=verbose):
        source = new_run()
        source.fetch(good), source.fetch(bad)
    success, failure = map(json.loads, (tmp_path / "log").read_text("utf-8").splitlines())
    assert (
        success.items()
        >= {"url": good, "title": "제목", "hasDescription": False, "hasFeaturedImage": False}.items()
    )
    assert success["fetchTimeMs"] == round(source.fetch_times_ms[0])
    assert (
        failure.items()
        >= {"level": "warning", "url": bad, "errorType": "ClientError", "statusCode": 410}.items()
    )
    assert ("410" in failure["message"], "stack" in failure) == (True, verbose)
