import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.backups import Entry
from tests.support.old_blog import comment
from tests.support.old_blog_runs import let_a_day_pass, move

ENTRIES = [Entry(number) for number in (1, 2, 3)]
MANY = [Entry(number) for number in range(1, 21)]


@pytest.fixture
def blog(old_blog):
    """Posts 1 and 2 are public, and 3 is private."""
    old_blog.show(ENTRIES[0])
    old_blog.show(ENTRIES[1], slug="옛-주소", comments=[comment(1, "안녕")])
    return old_blog


def configure(text):
    Path("tistory2wp.toml").write_text(text, encoding="utf-8")


def test_a_second_run_asks_nothing(blog):
    first = move(blog, ENTRIES)
    blog.requests.clear()
    assert move(blog, ENTRIES).statuses == first.statuses == {1: "publish", 2: "publish", 3: "private"}
    assert not blog.requests


@pytest.mark.parametrize("how", ["a day later", "refresh"])
def test_a_post_that_changed_sides_is_noticed(how, blog):
    move(blog, ENTRIES)
    blog.hide(ENTRIES[1])
    blog.show(ENTRIES[2])
    if how == "a day later":
        let_a_day_pass()
    moved = move(blog, ENTRIES, *["--refresh"] * (how == "refresh"))
    assert moved.statuses == {1: "publish", 2: "private", 3: "publish"}


def test_proof_for_one_backup_does_not_hold_for_another(blog):
    move(blog, ENTRIES)
    newer = replace(ENTRIES[1], body="<p>본문</p><p>나중에 덧붙인 비밀</p>")
    assert move(blog, [ENTRIES[0], newer]).statuses == {1: "publish", 2: "draft"}


def test_offline_a_public_answer_holds_for_a_day(blog):
    move(blog, ENTRIES)
    blog.requests.clear()
    assert move(blog, ENTRIES, "--offline").statuses == {1: "publish", 2: "publish", 3: "private"}
    let_a_day_pass()
    moved = move(blog, ENTRIES, "--offline")
    assert moved.statuses == {1: "draft", 2: "draft", 3: "private"}
    assert moved.slug(2) == "옛-주소"
    assert "out of date" in moved.summary
    assert not blog.requests


@pytest.mark.parametrize("status", [404, 500, 429])
def test_a_blog_that_closes_later_erases_nothing_and_hides_nothing(status, blog):
    move(blog, ENTRIES)
    blog.routes = {"*": blog.routes["*"]}
    if status != 404:
        blog.serve("*", status=status)
    moved = move(blog, ENTRIES, "--refresh")
    assert moved.statuses == {1: "draft", 2: "draft", 3: "private"}
    assert moved.slug(2) == "옛-주소"
    assert len(moved.comments(2)) == 1


@pytest.mark.parametrize(("closed", "status"), [([2], "private"), ([1, 2], "draft")])
def test_one_closed_post_is_private_only_if_another_is_still_readable(closed, status, blog):
    move(blog, ENTRIES)
    for number in closed:
        blog.hide(Entry(number))
    assert move(blog, ENTRIES, "--post", "2", "--refresh").statuses == {2: status}


def test_one_post_is_asked_about_first_and_only_its_comments_are_read(blog):
    move(blog, ENTRIES, "--post", "2")
    assert [seen.path for seen in blog.requests] == ["/robots.txt", "/2", "/1", "/3", "/m/api/2/comment"]


def test_a_short_wait_is_sat_out(blog):
    page = blog.routes["/2"]

    def refuse_once(request):
        blog.route("/2", page)
        request.answer(status=429, headers={"Retry-After": 1})

    blog.route("/2", refuse_once)
    assert move(blog, ENTRIES).statuses[2] == "publish"
    refused, repeated = (seen.time for seen in blog.requests if seen.path == "/2")
    assert repeated - refused >= 1


@pytest.mark.parametrize(
    ("retry_after", "tries"),
    [(None, 1), (3600, 1), ("Fri, 01 Jan 2100 00:00:00 GMT", 1), ("9" * 40, 1), ("soon", 1), (0, 2)],
)
def test_any_other_429_ends_the_asking_and_the_next_run_resumes(retry_after, tries, blog):
    blog.serve("/2", status=429, headers={"Retry-After": retry_after})
    moved = move(blog, ENTRIES)
    assert moved.statuses == {1: "publish", 2: "draft", 3: "draft"}
    assert "again after 20" in moved.summary
    assert [seen.path for seen in blog.requests] == ["/robots.txt", "/1", *["/2"] * tries]

    blog.show(ENTRIES[1])
    assert move(blog, ENTRIES).statuses == {1: "publish", 2: "publish", 3: "private"}


def test_a_hanging_blog_is_given_up_soon(old_blog):
    configure("fetch_timeout_seconds = 0.5")
    old_blog.serve("/robots.txt")
    old_blog.route("*", lambda _: old_blog.stopping.wait())
    moved = move(old_blog, MANY)
    assert set(moved.statuses.values()) == {"draft"}
    assert "took too long" in moved.summary
    assert len(old_blog.requests) == 4


@pytest.mark.parametrize(("broken", "runs"), [(range(2, 12), 1), (range(1, 8), 2)])
def test_a_row_of_broken_posts_does_not_hold_up_the_rest(broken, runs, old_blog):
    for entry in MANY:
        old_blog.show(entry)
    for number in broken:
        old_blog.serve(f"/{number}", status=500)
    for _ in range(runs):
        moved = move(old_blog, MANY)
    assert [number for number, status in moved.statuses.items() if status == "draft"] == list(broken)


def test_robots_txt_is_obeyed(blog):
    blog.serve("/robots.txt", "User-agent: *\nDisallow: /2\nDisallow: /m/")
    moved = move(blog, ENTRIES)
    assert moved.statuses == {1: "publish", 2: "draft", 3: "private"}
    assert "robots.txt" in moved.summary
    assert {seen.path for seen in blog.requests} == {"/robots.txt", "/1", "/3"}


def test_requests_are_paced(blog):
    configure("old_blog_pause_seconds = 0.1")
    move(blog, ENTRIES)
    assert min(later.time - earlier.time for earlier, later in pairwise(blog.requests[1:])) >= 0.1


def test_reading_stored_answers_loads_no_web_library():
    code = "import sys, migrator.oldblog.answers, migrator.files.remote, migrator.redirects; print({'requests', 'bs4'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
