import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.backups import Entry, bookmark, write_backup

PAGE = '<title>새 제목</title><meta name="description" content="새 설명"><link rel="icon" href="/i.png">'


@pytest.fixture
def unfurl(cli, web):
    return lambda *arguments: cli("unfurl", *arguments, "--allow-host", web.host)


@pytest.fixture
def migrate(cli, web):
    common = (
        "--site",
        "https://new.example",
        "--blog",
        web.url.replace("127.0.0.1", "localhost"),
        "--status",
        "draft",
    )
    return lambda *arguments: cli("migrate", *arguments, *common, "--allow-host", web.host)


def backup_of(*bodies):
    return write_backup(*(Entry(number, body) for number, body in enumerate(bodies, 1)))


def written():
    return "".join(path.read_text("utf-8") for path in Path("out/wxr").glob("*.xml"))


def test_one_address_is_fetched_once_and_again_on_request(unfurl, web):
    url = web.serve("/", PAGE)
    first, second = unfurl(url), unfurl(url)
    assert first.stdout.startswith("Title: 새 제목\nDescription: 새 설명\n")
    assert (first.code, second.stdout, web.hits("/")) == (0, first.stdout, 1)
    unfurl(url, "--refresh")
    assert web.hits("/") == 2


@pytest.mark.parametrize(("status", "code", "title"), [(200, 0, "새 제목"), (404, 1, None)])
def test_json_has_the_columns_as_keys(unfurl, web, status, code, title):
    run = unfurl(web.serve("/", PAGE, status), "--format", "json")
    with closing(sqlite3.connect("out/state.sqlite")) as db:
        columns = [column[0] for column in db.execute("SELECT * FROM url_metadata").description]
    row = json.loads(run.stdout)
    assert (run.code, list(row), row["title"], row["fetch_status_code"]) == (code, columns, title, status)


@pytest.mark.parametrize(
    "arguments", [(), ("example",), ("https://site.example/", "--backup", "a.zip"), ("--backup", "a.zip")]
)
def test_mistakes_get_a_sentence_and_leave_nothing(unfurl, arguments):
    run = unfurl(*arguments)
    assert (run.code, run.stderr.count("\n"), Path("out").exists()) == (2, 1, False)


def test_offline_answers_only_from_the_store(unfurl, web):
    unfurl(url := web.serve("/", PAGE))
    Path("tistory2wp.toml").write_text("offline = true", encoding="utf-8")
    assert (unfurl(url).code, unfurl(f"{url}other").code, web.hits("/other")) == (0, 2, 0)


def test_a_backup_ends_with_its_dead_links_and_their_posts(unfurl, web):
    good, gone, closed = web.serve("/good", PAGE), f"{web.url}/gone", web.serve("/closed", status=403)
    paper = web.serve("/paper", headers={"Content-Type": "application/pdf"})
    backup = backup_of(
        bookmark(gone) + bookmark(good), bookmark(paper) + bookmark(closed), bookmark(f"{gone}#part")
    )
    for counts in ("Fetched now: 4. Stored before: 0.", "Fetched now: 0. Stored before: 4."):
        run = unfurl("--backup", backup)
        summary, unchecked, dead = run.stdout.split("\n\n")
        assert (run.code, counts in summary, f"2\t{closed}" in unchecked) == (0, True, True)
        assert dead.splitlines()[0] == "1 link seems dead:"
        assert dead.splitlines()[2].startswith(f"1, 3\t{gone} answered with error 404")
    rows = json.loads(unfurl("--backup", backup, "--format", "json").stdout)
    assert [(row["health"], row["posts"]) for row in rows] == [
        ("dead", [1, 3]),
        ("alive", [1]),
        ("alive", [2]),
        ("unknown", [2]),
    ]


def test_limit_takes_new_links_before_old_failures(unfurl, web):
    Path("tistory2wp.toml").write_text("retry_failed_after_minutes = 0", encoding="utf-8")
    backup = backup_of(*(bookmark(f"{web.url}/{number}") for number in range(3)))
    assert "Left for later: 1." in unfurl("--backup", backup, "--limit", 2).stdout
    unfurl("--backup", backup, "--limit", 1)
    assert [web.hits(f"/{number}") for number in range(3)] == [1, 1, 1]


def test_all_links_takes_outside_links_but_no_own_or_affiliate_ones(unfurl, web):
    links = (
        web.serve("/plain", PAGE),
        "https://myblog.tistory.com/3",
        "https://link.coupang.com/a/sample",
        "mailto:a@site.example",
    )
    backup = backup_of("".join(f'<p><a href="{link}">링크</a></p>' for link in links))
    assert "Links: 0." in unfurl("--backup", backup).stdout
    assert "Links: 1. Fetched now: 1." in unfurl("--backup", backup, "--all-links").stdout


def test_a_damaged_post_is_named(unfurl, web):
    run = unfurl("--backup", backup_of(bookmark(web.serve("/", PAGE)), "<div>" * 600 + "깊은 글"))
    assert (run.code, web.hits("/")) == (0, 1)
    assert "not looked up: 2" in run.stderr


def test_a_dry_run_unfurl_and_the_real_run_fetch_once_between_them(migrate, unfurl, web):
    backup = backup_of(bookmark(web.serve("/good", PAGE)), bookmark(web.serve("/bad", status=500), "옛 카드"))
    assert [migrate(backup, "--dry-run").code, unfurl("--backup", backup).code, migrate(backup).code] == [
        0,
        0,
        0,
    ]
    assert (web.hits("/good"), web.hits("/bad")) == (1, 1)
    assert "새 설명" in written()
    assert "옛 카드" in written()
    posts = json.loads(Path("out/report.json").read_text("utf-8"))["posts"]
    assert "ServerError" in [note["kind"] for note in posts[1]["notes"]]


def test_migrate_fetches_in_post_order_and_refreshes(migrate, web):
    backup = backup_of(bookmark(web.serve("/page-b", PAGE)), bookmark(web.serve("/page-a", PAGE)))
    migrate(backup)
    web.serve("/page-a", "<title>더 새로운 제목</title>")
    migrate(backup, "--refresh")
    assert [seen.path for seen in web.requests if "/page" in seen.path] == ["/page-b", "/page-a"] * 2
    assert "더 새로운 제목" in written()


@pytest.mark.parametrize("option", [("--offline",), ("--bookmarks", "saved")])
def test_migrate_can_leave_bookmarks_unfetched(migrate, web, option):
    assert migrate(backup_of(bookmark(web.serve("/page", PAGE))), *option).code == 0
    assert ("저장된 제목" in written(), web.hits("/page")) == (True, 0)
