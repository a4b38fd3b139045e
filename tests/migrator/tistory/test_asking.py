import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime
from itertools import pairwise
from pathlib import Path
from threading import Event
from urllib.parse import quote, unquote

import pytest

from migrator.backup.reading import open_backup
from migrator.config.settings import Bookmarks, Settings
from migrator.inputs import open_inputs, stored_answers
from migrator.workspace import open_workspace
from tests.support.backups import Entry, write_backup
from tests.support.old_blog import comment
from tests.support.old_blog_runs import let_a_day_pass, let_time_pass, move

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


@pytest.mark.parametrize("change", [{"body": "<p>본문 비밀</p>"}, {"tags": "#비밀 "}, {"category": "비밀"}])
def test_proof_for_one_backup_does_not_hold_for_another(change, blog):
    move(blog, ENTRIES)
    newer = [ENTRIES[0], replace(ENTRIES[1], **change)]
    assert move(blog, newer, "--offline").statuses == {1: "publish", 2: "pending"}
    moved = move(blog, newer)
    assert moved.statuses[2] == "publish" and "비밀" not in str([moved.content(2), moved.terms(2)])


def test_a_newer_backups_tag_does_not_reach_a_public_post_on_an_old_answer(blog, site, asking):
    site.migrate(ENTRIES, *asking)
    before = site.post(2)
    site.migrate([ENTRIES[0], replace(ENTRIES[1], tags="#비밀 ")], "--offline", "--blog", blog.url)
    assert site.post(2) == before and not site.tags


def test_offline_a_public_answer_holds_for_a_day(blog):
    move(blog, ENTRIES)
    blog.requests.clear()
    assert move(blog, ENTRIES, "--offline").statuses == {1: "publish", 2: "publish", 3: "private"}
    let_a_day_pass()
    moved = move(blog, ENTRIES, "--offline")
    assert moved.statuses == {1: "pending", 2: "pending", 3: "private"}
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
    assert moved.statuses == {1: "pending", 2: "pending", 3: "private"}
    assert moved.slug(2) == "옛-주소"
    assert len(moved.comments(2)) == 1


@pytest.mark.parametrize(("closed", "status"), [([2], "private"), ([1, 2], "pending")])
def test_one_closed_post_is_private_only_if_another_is_still_readable(closed, status, blog):
    move(blog, ENTRIES)
    for number in closed:
        blog.hide(Entry(number))
    assert move(blog, ENTRIES, "--post", "2", "--refresh").statuses == {2: status}


def asked(blog):
    paths = [unquote(seen.path) for seen in blog.requests]
    blog.requests.clear()
    return [path for path in paths if not path.startswith(("/robots", "/sitemap", "/m/api/entry/"))]


def test_one_post_asks_about_itself_and_what_it_links_to(old_blog):
    links = '<a href="/4">넷</a> <a href="/entry/예전-제목">여섯</a> <a href="https://other.example/8">남</a>'
    entries = [Entry(1, f"<p>{links}</p>"), *MANY[1:]]
    for entry in entries:
        old_blog.show(entry)
    old_blog.serve(quote("/entry/예전-제목"), old_blog.page(entries[5], slug="예전-제목"))
    moved = move(old_blog, entries, "--post", "1")
    assert len(old_blog.requests) == 5 and asked(old_blog) == [
        "/1",
        "/entry/예전-제목",
        "/4",
        "/m/api/1/comment",
    ]
    assert moved.content(1).count("https://new.example/") == 2


def test_one_private_post_is_told_from_a_closed_blog_on_a_fresh_folder(old_blog):
    for entry in MANY[5:]:
        old_blog.show(entry)
    assert move(old_blog, MANY, "--post", "2").statuses == {2: "private"}
    assert len(old_blog.requests) <= 4


def test_what_her_rules_leave_out_is_not_asked_about(blog):
    configure('exclude_categories = ["일기"]\nexclude_posts = ["3"]')
    move(blog, [ENTRIES[0], replace(ENTRIES[1], category="일기"), ENTRIES[2]])
    assert not {"/2", "/3"} & set(asked(blog))


@pytest.fixture
def listed(old_blog):
    """Of eight posts, 2 has a comment, 7 is protected and 8 is private."""
    old_blog.keep_lists()
    for entry in MANY[:6]:
        old_blog.show(entry, slug=f"글-{entry.number}", comments=[comment(1, "안녕")] * (entry.number == 2))
    old_blog.protect(MANY[6])
    return old_blog


def survey(blog, to_publish=()):
    """As a run to a live site asks. Returns who may read each post."""
    settings = Settings(blog=(blog.url,), bookmarks=Bookmarks.SAVED)
    with (
        open_backup([write_backup(*MANY[:8])]) as backup,
        open_workspace(settings.out) as workspace,
        open_inputs(backup, settings, workspace, Event()) as inputs,
    ):
        inputs.ask_old_blog(range(1, 9), False, lambda *_: None, to_publish=to_publish)
        return {post.number: inputs.answers.about(post).visibility for post in inputs.posts()}


def test_comments_are_asked_for_only_where_the_list_counts_some(listed):
    moved = move(listed, MANY[:8])
    assert [path for path in asked(listed) if "/comment" in path] == ["/m/api/2/comment"]
    assert len(moved.comments(2)) == 1 and "CommentsNotRead" not in moved.notes(1)


@pytest.mark.parametrize("count", [0, None, "1", -1, False])
def test_a_list_that_does_not_count_comments_loses_none(count, old_blog):
    old_blog.keep_lists()
    for entry in MANY:
        old_blog.show(entry, comments=[comment(1, "안녕")])
        old_blog.listed[entry.number]["commentCount"] = count
    moved = move(old_blog, MANY)
    assert all(moved.comments(entry.number) for entry in MANY)


def test_the_next_day_only_what_the_lists_show_to_have_changed_is_asked(listed):
    survey(listed)
    listed.hide(MANY[0])
    listed.show(MANY[2], slug="글-3", modified=datetime(2022, 1, 1, 1, 1, tzinfo=UTC))
    listed.show(MANY[3], slug="글-4", comments=[comment(2, "새 댓글")])
    listed.show(MANY[7])
    let_a_day_pass()
    asked(listed)
    seen = survey(listed, to_publish={5, 7, 8})
    assert asked(listed) == ["/1", "/3", "/5", "/8", "/m/api/4/comment"]
    assert seen == dict.fromkeys(range(2, 9), "public") | {1: "private", 7: "protected"}
    assert survey(listed) == seen and not listed.requests


def test_the_lists_do_not_vouch_for_a_post_that_is_to_be_published(listed):
    survey(listed)
    let_a_day_pass()
    survey(listed)
    listed.serve("/5", status=429)
    assert survey(listed, to_publish={5})[5] == "unknown"


@pytest.mark.parametrize(("broken", "pages"), [("/nothing", [1, 2]), ("/sitemap.xml", range(1, 7))])
def test_a_post_made_private_since_the_morning_is_not_published(broken, pages, listed):
    move(listed, MANY[:8])
    listed.hide(MANY[1])
    listed.serve(broken, "{}")
    let_time_pass(hours=9)
    asked(listed)
    statuses = move(listed, MANY[:8]).statuses
    assert [number for number in statuses if statuses[number] == "private"] == [2, 7, 8]
    assert [number for number in statuses if statuses[number] == "publish"] == [1, 3, 4, 5, 6]
    assert sorted(set(asked(listed))) == [f"/{number}" for number in pages]  # 1 shows that the blog is up


def test_the_mornings_answer_holds_only_for_what_is_public_already(listed):
    survey(listed)
    let_time_pass(hours=9)
    listed.serve("/5", status=429)
    seen = survey(listed, to_publish={5})
    assert (seen[4], seen[5]) == ("public", "unknown")


def test_a_comment_that_is_made_secret_or_removed_is_withdrawn_and_an_absent_one_is_not(listed):
    listed.show(MANY[2], comments=[comment(number, "안녕") for number in (2, 3, 4, 5)])
    survey(listed)
    removed = comment(3, "운영정책 위배로 관리자 삭제되었습니다.")
    listed.show(
        MANY[2], comments=[comment(2, "", secret=True), removed, comment(4, "안녕"), comment(6, "새")]
    )
    let_time_pass(days=8)
    asked(listed)
    survey(listed)
    assert [path for path in asked(listed) if path.endswith("/comment")] == [
        "/m/api/2/comment",
        "/m/api/3/comment",
    ]
    with open_workspace(Path("out")) as workspace:
        assert stored_answers(workspace.db, "myblog").withdrawn_comments() == {2, 3}


@pytest.mark.parametrize("path", ["/sitemap.xml", "/m/api/entry/0/POST"])
def test_without_either_list_every_public_post_is_asked_again(path, listed):
    survey(listed)
    listed.serve(path, "{}")
    let_a_day_pass()
    asked(listed)
    survey(listed)
    assert {f"/{number}" for number in range(1, 7)} <= set(asked(listed))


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
    assert moved.statuses == {1: "publish", 2: "pending", 3: "pending"}
    assert "again after 20" in moved.summary
    assert asked(blog) == ["/1", *["/2"] * tries]

    blog.show(ENTRIES[1])
    assert move(blog, ENTRIES).statuses == {1: "publish", 2: "publish", 3: "private"}


def test_a_hanging_blog_is_given_up_soon(old_blog):
    configure("fetch_timeout_seconds = 0.5")
    old_blog.serve("/robots.txt")
    old_blog.route("*", lambda _: old_blog.stopping.wait())
    moved = move(old_blog, MANY)
    assert set(moved.statuses.values()) == {"pending"}
    assert "took too long" in moved.summary
    assert len(old_blog.requests) == 5


@pytest.mark.parametrize(("broken", "runs"), [(range(2, 12), 1), (range(1, 8), 2)])
def test_a_row_of_broken_posts_does_not_hold_up_the_rest(broken, runs, old_blog):
    for entry in MANY:
        old_blog.show(entry)
    for number in broken:
        old_blog.serve(f"/{number}", status=500)
    for _ in range(runs):
        moved = move(old_blog, MANY)
    assert [number for number, status in moved.statuses.items() if status == "pending"] == list(broken)


def test_robots_txt_is_obeyed(blog):
    blog.serve("/robots.txt", "User-agent: *\nDisallow: /2\nDisallow: /m/")
    moved = move(blog, ENTRIES)
    assert moved.statuses == {1: "publish", 2: "pending", 3: "private"}
    assert "robots.txt" in moved.summary
    assert {seen.path for seen in blog.requests} == {"/robots.txt", "/sitemap.xml", "/1", "/3", "/"}


def test_requests_are_paced(blog):
    configure("old_blog_pause_seconds = 0.1")
    move(blog, ENTRIES)
    assert min(later.time - earlier.time for earlier, later in pairwise(blog.requests[1:])) >= 0.1


def test_reading_stored_answers_loads_no_web_library():
    code = "import sys, migrator.inputs, migrator.files.remote, migrator.redirects; print({'requests', 'bs4'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
