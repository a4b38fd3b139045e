import threading
import time
from email.utils import formatdate

import pytest

from migrator.errors import RunStoppedError
from migrator.web.client import HostPolicy, WebClient
from migrator.web.errors import RateLimitedError
from migrator.web.pace import Pacer
from migrator.web.reply import retry_after
from tests.support.backups import Entry
from tests.support.old_blog_runs import move


@pytest.mark.parametrize(
    ("value", "seconds"),
    [(" 120 ", 120), ("9" * 400, 7 * 86400), (formatdate(0), 0), ("soon", -1), ("-5", -1), ("", -1)],
)
def test_retry_after(value, seconds):
    assert retry_after({"Retry-After": value}, otherwise=-1) == seconds


def test_retry_after_may_be_a_date():
    date = formatdate(time.time() + 3600, usegmt=True)
    assert retry_after({"Retry-After": date}) == pytest.approx(3600, abs=60)


@pytest.mark.parametrize(
    ("address", "is_barred"),
    [
        ("https://other.tistory.com/1", True),
        ("https://cfile1.uf.tistory.com/image/A", False),
        ("https://example.com/", False),
    ],
)
def test_a_bar_at_the_blogs_own_domain_holds_for_every_tistory_blog(address, is_barred):
    hosts = HostPolicy("https://blog.example")
    hosts.bar("https://blog.example/1", 600)
    assert bool(hosts.barred_for(address)) is is_barred


@pytest.mark.parametrize(
    "refusal",
    [
        {"status": 429},
        {"status": 429, "headers": {"Retry-After": 0}},
        {"status": 403, "body": "과도한 접근 요청"},
    ],
)
def test_a_blog_that_barred_the_survey_is_asked_for_no_picture_or_bookmark(refusal, old_blog):
    card = f'<figure data-ke-type="opengraph" data-og-url="{old_blog.url}/card"><a href="{old_blog.url}/card">글</a></figure>'
    old_blog.serve("/1", **refusal)
    entry = Entry(1, body=f'<p><img src="{old_blog.url}/a.png"></p>{card}')
    moved = move(old_blog, [entry], "--remote-pictures", "all", "--bookmarks", "fetch")
    assert {seen.path for seen in old_blog.requests} == {"/robots.txt", "/1"}
    assert "pause" in moved.notes(1)["RemoteFileNotFetched"]


def test_a_page_that_a_person_asks_for_leaves_no_bar(web):
    client, url = WebClient(allowed_hosts=[web.host]), web.serve("/", status=429)
    assert client.without_host_limits().get(url).status == client.get(url).status == 429
    with pytest.raises(RateLimitedError):
        client.get(url)


def test_cancelling_ends_a_fetch(web):
    client = WebClient(allowed_hosts=[web.host], timeout=6000)
    url = web.route("/", lambda _: (client.cancelled.set(), web.stopping.wait()))
    with pytest.raises(RunStoppedError):
        client.get(url)


@pytest.mark.parametrize("slow", ["pacer", "hosts"])
def test_cancelling_ends_a_pause(slow, web):
    waits = {"pacer": Pacer(0.01), "hosts": HostPolicy(web.url, 6000)}
    client = WebClient(allowed_hosts=[web.host], **{slow: waits[slow]})
    client.get(web.url)
    threading.Timer(0.05, client.cancelled.set).start()
    with pytest.raises(RunStoppedError):
        client.get(web.url)
    assert len(web.requests) == 1
