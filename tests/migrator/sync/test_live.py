"""Delivery to a real WordPress, by both routes."""

import shutil
from pathlib import Path
from urllib.parse import unquote

import pytest
import requests

from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.live import both_routes, small_blog
from tests.support.old_blog import comment
from tests.support.runs import notes, outcomes, uploads

WHOLE = {"posts": 3, "media": 2, "terms": 6, "comments": 0}


@both_routes
def test_everything_arrives_and_a_repeat_sends_nothing(live, route):
    live.migrate(route)
    first, media = live.post(1), live.everything()["media"]
    assert live.counts() == WHOLE and live.statuses() == ["pending"] * 3
    assert (first["post_date"], unquote(first["post_name"])) == ("2021-03-04 00:01:00", "1번째-글")
    assert (first["categories"], sorted(first["tags"])) == (["제주"], ["R&amp;D", "c", "c++"])
    assert f"wp-image-{first['cover']}" in first["post_content"] and live.post(3)["post_type"] == "page"
    assert all(item["post_parent"] for item in media)
    assert requests.get(f"{live.url}/wp-json/wp/v2/media", timeout=30).json() == []
    assert "3 of 3 posts and 3 of 3 pictures arrived" in live.verify("--to", route).stdout

    shutil.rmtree("out")
    live.migrate("xmlrpc" if route == "rest" else "rest")
    assert not live.writes and set(outcomes().values()) == {"unchanged"}


def test_nothing_is_sent_without_consent_or_in_a_dry_run(live):
    run = live.run("migrate", live.backup, "--to", "rest", "--offline", typed="n\n", code=2)
    assert "posts 3, categories 3, tags 3" in run.stdout and not live.writes
    live.migrate("rest", "--dry-run")
    assert not live.writes and set(outcomes().values()) == {"planned"}


@both_routes
def test_a_changed_post_is_updated_in_place_and_keeps_the_users_choices(live, route):
    live.migrate(route)
    before = live.post(1)
    live.wordpress.rest("POST", f"posts/{before['ID']}", status="publish", categories=[1], slug="mine")
    changed = small_blog()
    changed[0].body += "<p>덧붙임</p>"
    write_backup(*changed)
    live.migrate(route, "--post", 1, "--status", "publish")
    after = live.post(1)
    assert outcomes("out/selected") == {1: "updated"} and live.counts() == WHOLE
    assert "덧붙임" in after["post_content"] and (after["ID"], after["post_date"]) == (
        before["ID"],
        before["post_date"],
    )
    assert (after["post_status"], after["post_name"], after["categories"]) == (
        "publish",
        "mine",
        ["Uncategorized"],
    )
    assert sorted(after["tags"]) == sorted(before["tags"])


@pytest.mark.parametrize(
    ("old", "new"),
    [("둘째 문단", "고친 문단"), ("$", "<!-- wp:latest-posts /-->"), (r"(?s)^.*?<!-- /wp:paragraph -->", "")],
    ids=["text", "a block without HTML", "the marker's block removed"],
)
def test_an_edited_post_is_left_alone_unless_forced(live, old, new):
    live.migrate("rest")
    delivered = live.post(1)["post_content"]
    live.edit(1, old, new)
    live.migrate("rest")
    assert not live.writes and outcomes()[1] == "skipped" and "EditedOnSite" in notes(1)
    live.migrate("rest", "--force")
    assert live.post(1)["post_content"] == delivered and outcomes() == {
        1: "updated",
        2: "unchanged",
        3: "unchanged",
    }


@both_routes
def test_foreign_content_keeps_its_slug_and_links_follow(live, route):
    foreign = live.wordpress.rest(
        "POST", "posts", title="남의 글", slug="1번째-글", content="그대로", status="publish"
    )
    category = live.wordpress.rest("POST", "categories", name="요리", slug="cooking")
    live.migrate(route, "--force")
    assert live.wordpress.rest("GET", f"posts/{foreign['id']}")["modified"] == foreign["modified"]
    live.migrate(route, "--status", "publish")
    assert unquote(live.post(1)["post_name"]) == "1번째-글-2" and "?name=1번째-글-2" in unquote(
        live.post(2)["post_content"]
    )
    assert live.wordpress.rest("GET", f"posts/{live.post(2)['ID']}")["categories"] == [category["id"]]


def test_another_tools_copy_is_not_doubled(live):
    live.wordpress.rest("POST", "posts", title="1번째 글", date="2021-03-04T00:01:00", content="먼저 옮긴 글")
    live.migrate("rest")
    assert "AlreadyOnSite" in notes(1) and live.counts()["posts"] == 3


@both_routes
@pytest.mark.parametrize("for_good", [False, True], ids=["trashed", "deleted"])
def test_a_removed_post_comes_back_only_when_named(live, route, for_good):
    live.migrate(route, site=live.wordpress.url)
    live.wordpress.rest("DELETE", f"posts/{live.post(1)['ID']}", force=for_good)
    live.migrate(route)
    assert "RemovedOnSite" in notes(1) and len(live.posts()) == 2
    live.migrate(route, "--post", 1)
    assert len(live.posts()) == 3
    assert requests.get(f"{live.url}/wp-json/wp/v2/media", timeout=30).json() == []


def test_a_site_that_was_reset_gets_everything_again(live):
    live.migrate("rest")
    live.wordpress.reset()
    live.migrate("rest", "--post", 3)
    live.migrate("rest")
    assert live.counts() == WHOLE


def test_an_author_does_not_deliver_again_what_is_hidden_from_them(live, monkeypatch):
    write_backup(Entry(1))
    live.migrate("rest")
    monkeypatch.setenv("WP_USER", live.wordpress.author_user)
    monkeypatch.setenv("WP_PASSWORD", live.wordpress.author_password)
    assert "use the account that moved them" in live.migrate("rest", code=2).stderr


def test_the_marker_is_found_below_a_named_block(live, old_blog):
    live.migrate("wxr", "--status", "publish")
    live.wordpress.import_wxr("out")
    live.edit(
        1, "^", '인사<!-- wp:paragraph {"metadata":{"name":"머리"}} --><p>머리말</p><!-- /wp:paragraph -->'
    )
    old_blog.show(small_blog()[1])
    live.migrate("rest", "--blog", old_blog.url)
    assert live.post(1)["post_status"] == "private" and '{"name":"머리"}' in live.post(1)["post_content"]


def test_a_removed_featured_image_stays_removed(live):
    live.migrate("rest", site=live.wordpress.url)
    live.wordpress.rest("POST", f"posts/{live.post(1)['ID']}", featured_media=0)
    live.migrate("rest")
    assert outcomes()[1] == "updated" and not live.post(1)["cover"]


def test_a_private_post_that_was_published_among_the_drafts_is_hidden_again(live, old_blog):
    old_blog.show(small_blog()[1])
    live.migrate("rest", "--blog", old_blog.url, "--status", "draft")
    live.wordpress.rest("POST", f"posts/{live.post(1)['ID']}", status="publish")
    assert "the old blog hides it" in live.verify(code=1).stdout
    live.migrate("rest", "--blog", old_blog.url, "--status", "draft")
    assert live.post(1)["post_status"] == "private"


def test_asking_at_a_wrong_address_does_not_unlearn_what_is_private(live, old_blog, web):
    live.migrate("rest")
    old_blog.show(small_blog()[1])
    for blog in (old_blog, web):
        live.migrate("wxr", "--dry-run", "--blog", blog.url)
    live.run("publish", "--all", "--yes")
    assert live.statuses() == ["pending", "publish", "pending"]


@both_routes
def test_a_new_domain_is_recognised_and_corrected(live, route):
    live.migrate(route, "--status", "publish", site=live.wordpress.url)
    assert "does not lead to its post" in live.verify(code=1).stdout
    live.migrate(route, "--out", "elsewhere")
    assert live.counts() == WHOLE and outcomes("elsewhere") == {1: "updated", 2: "updated", 3: "unchanged"}
    assert live.wordpress.url not in live.post(2)["post_content"]
    live.verify()


def test_two_blogs_with_the_same_numbers_do_not_mix(live):
    live.migrate("rest")
    other = Entry(1, title="다른 블로그", date="2019-01-01 00:00:00")
    Path("other-1-1/1").mkdir(parents=True)
    Path("other-1-1/1/1.html").write_text(other.page(), "utf-8")
    live.backup = "other-1-1"
    live.migrate("rest")
    assert "myblog, other" in live.run("undo", "--yes", code=2).stderr
    live.run("undo", "--yes", "--blog", "other")
    assert list(live.posts()) == ["1번째 글", "2번째 글", "3번째 글"]


@both_routes
def test_a_refused_file_is_saved_and_its_post_arrives(live, route):
    body = '<p>서식</p><figure class="fileblock"><a href="./file/양식.hwp"><span class="name">양식.hwp</span></a></figure>'
    write_backup(Entry(1, body, files={"file/양식.hwp": b"HWP Document File"}))
    assert "양식.hwp" in live.migrate(route).stdout.partition("Notes")[0]
    assert (
        list(uploads().values()) == [b"HWP Document File"]
        and "wp-content/uploads/tistory/" in notes(1)["FileRefused"]
    )
    live.migrate(route)
    assert not live.writes and "FileRefused" in notes(1)
    live.verify(code=1)
    shutil.copytree("out/uploads", live.wordpress.root / "wp-content/uploads", dirs_exist_ok=True)
    live.verify()


@both_routes
def test_a_tall_screenshot_is_shown_at_its_own_size(live, route):
    write_backup(Entry(1, figure("./img/a.png"), files={"img/a.png": picture(1, size=(40, 3000))}))
    live.migrate(route)
    live.migrate(route)
    assert "-scaled" not in live.post(1)["post_content"] and not live.writes


def test_an_author_can_move_a_blog_without_categories(live, monkeypatch):
    monkeypatch.setenv("WP_USER", live.wordpress.author_user)
    monkeypatch.setenv("WP_PASSWORD", live.wordpress.author_password)
    assert "create categories, create pages" in live.migrate("rest", code=2).stderr and not live.writes
    assert "Administrator or Editor" in live.migrate("xmlrpc", code=2).stderr and not live.writes

    live.wordpress.rest("POST", "posts", title="남의 글", slug="1번째-글", status="publish")
    frame = '<iframe src="https://www.google.com/maps/embed?pb=1"></iframe>'
    write_backup(
        Entry(1, "<p>[a] --b</p>" + figure("./img/a.png"), tags="#새것", files={"img/a.png": picture(1)}),
        Entry(2, frame),
    )
    live.migrate("rest")
    assert not notes(1) and "ChangedByWordPress" in notes(2)
    live.migrate("rest")
    assert set(outcomes().values()) == {"unchanged"}
    assert "Frames, such as maps" in live.verify(code=1).stdout


@both_routes
def test_the_old_blogs_answers_reach_the_site_once(live, old_blog, route):
    first, _private, notice = small_blog()
    reply = comment(12, "답글", name="주인", written="2022. 5. 7. 09:00")
    old_blog.show(
        first,
        slug="옛-주소",
        comments=[
            comment(11, "<b>안녕</b> C:\\new", reply, homepage="https://guest.example"),
            comment(13, "답글"),
        ],
    )
    old_blog.show(notice, cover=picture(5))
    old_blog.guestbook([comment(21, "다녀갑니다")])
    for _ in range(2):
        run = live.migrate(route, "--blog", old_blog.url)
    assert not live.writes and "2 public, 1 private" in run.stdout
    assert live.statuses() == ["publish", "private", "publish", "publish"]
    assert unquote(live.post(1)["post_name"]) == "옛-주소" and live.post(3)["cover"]
    found = {each["comment_author_email"].partition("@")[0]: each for each in live.everything()["comments"]}
    assert (
        sorted(found) == ["11", "12", "13", "21"]
        and found["12"]["comment_parent"] == found["11"]["comment_ID"]
    )
    assert [found["11"][f"comment_{name}"] for name in ("author", "author_url", "date", "content", "approved")] == [
        "손님", "https://guest.example", "2022-05-06 07:08:00", "&lt;b&gt;안녕&lt;/b&gt; C:\\new", "1",
    ]  # fmt: skip
    live.verify()


@both_routes
def test_a_published_post_that_proves_private_is_hidden_even_if_edited(live, old_blog, route):
    live.migrate(route, "--status", "publish")
    live.edit(1, "둘째 문단", "고친 문단")
    old_blog.show(small_blog()[1], slug="뒤늦은-주소", comments=[comment(1, "안녕")])
    live.migrate(route, "--blog", old_blog.url)
    assert live.statuses() == ["private", "publish", "private"] and "MadePrivate" in notes(1)
    assert "고친 문단" in live.post(1)["post_content"] and "?name=" not in live.post(2)["post_content"]
    assert unquote(live.post(2)["post_name"]) == "2번째-글"

    shutil.rmtree("out")
    live.migrate(route, "--status", "publish")
    live.run("publish", "--post", "1-3", "--yes")
    assert live.statuses() == ["private", "publish", "private"]
    assert "WERE private" in live.run("publish", "--post", 3, "--yes").stdout
    live.migrate(route, "--blog", old_blog.url)
    assert live.statuses() == ["private", "publish", "publish"] and "PrivatePostIsPublic" in notes(3)


def test_comments_reach_a_draft_by_rest(live, old_blog):
    live.migrate("rest", "--status", "draft")
    old_blog.show(small_blog()[0], comments=[comment(1, "안녕")])
    live.migrate("rest", "--blog", old_blog.url, "--status", "draft")
    assert live.statuses() == ["draft"] * 3 and live.counts()["comments"] == 1
    live.run("publish", "--all", "--yes")
    assert live.statuses() == ["publish", "draft", "draft"]
