"""What the site refuses costs only itself."""

import pytest

from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.live import both_routes, is_upload
from tests.support.old_blog import comment
from tests.support.proxy import Answer
from tests.support.runs import notes, outcomes

PUBLISHED = "--status", "publish"


@pytest.fixture
def firewall(live):
    """Refuses each request that holds the word EVIL."""
    page = Answer(403, "<title>Blocked</title>")
    live.proxy.rule = lambda request: page if b"EVIL" in request.body + request.path.encode() else None


def refused_requests(live):
    return sum(b"EVIL" in request.body for request in live.proxy.requests)


@both_routes
def test_a_refused_title_keeps_the_post_pending_until_the_firewall_is_off(live, firewall, route):
    write_backup(Entry(1, title="EVIL 제목"))
    for outcome in ("created", "unchanged"):
        live.migrate(route, *PUBLISHED)
        assert outcomes() == {1: outcome} and "Tistory post 1" in notes(1)["TitleRefused"]
    draft = live.posts()["Tistory post 1"]
    assert draft["post_status"] == "pending" and "본문" in draft["post_content"]
    live.proxy.rule = None
    live.migrate(route, *PUBLISHED)
    assert {title: post["post_status"] for title, post in live.posts().items()} == {"EVIL 제목": "publish"}


def test_a_public_post_keeps_its_title_if_the_new_one_is_refused(live, firewall):
    write_backup(Entry(1))
    live.migrate("rest", *PUBLISHED)
    write_backup(Entry(1, "<p>새 본문</p>", title="EVIL"))
    live.migrate("rest", *PUBLISHED)
    assert live.post(1)["post_status"] == "publish" and "새 본문" in live.post(1)["post_content"]


def test_a_refused_term_is_asked_for_once_and_arrives_later(live, firewall):
    write_backup(*(Entry(number, category="EVIL/밑", tags="#좋은") for number in (1, 2, 3)))
    live.migrate("rest")
    assert live.post(3)["tags"] == ["좋은"] and "TermRefused" in notes(3)
    live.migrate("rest")
    assert set(outcomes().values()) == {"unchanged"} and refused_requests(live) == 1
    live.proxy.rule = None
    live.migrate("rest")
    assert live.post(3)["categories"] == ["밑"]


@both_routes
def test_a_refused_comment_leaves_no_placeholder(live, firewall, old_blog, route):
    write_backup(entry := Entry(1))
    old_blog.show(entry, comments=[comment(1, "EVIL", comment(2, "답글"))])
    live.migrate(route, "--blog", old_blog.url)
    every_comment = "echo implode(',', $GLOBALS['wpdb']->get_col('SELECT comment_content FROM wp_comments'));"
    assert live.wordpress.php(every_comment) == "답글"
    assert live.statuses() == ["publish"] and "CommentRefused" in notes(1)


@both_routes
def test_a_site_whose_comments_are_switched_off_takes_the_posts(live, old_blog, route):
    live.wordpress.plugin("""
        $keep = fn($name) => stripos($name, 'comment') === false;
        foreach (['rest_endpoints', 'xmlrpc_methods'] as $list) {
            add_filter($list, fn($all) => array_filter($all, $keep, ARRAY_FILTER_USE_KEY));
        }
    """)
    write_backup(entry := Entry(1))
    old_blog.show(entry, comments=[comment(1, "안녕")])
    for outcome in ("created", "unchanged"):
        live.migrate(route, "--blog", old_blog.url)
        assert outcomes() == {1: outcome} and "CommentRefused" in notes(1)
    assert live.statuses() == ["publish"]
    assert "Comments missing: 1." in live.verify("--blog", old_blog.url, "--to", route, code=1).stdout


@both_routes
def test_refused_content_leaves_no_draft_and_takes_nothing_from_other_posts(live, firewall, route):
    shared, own = {"img/a.png": picture(1)}, {"img/b.png": picture(2)}
    pictures = figure("./img/a.png") + figure("./img/b.png")
    refused = [Entry(number, f"<p>EVIL</p>{pictures}", tags="#혼자 #같이", files=shared | own) for number in range(1, 7)]  # fmt: skip
    write_backup(*refused, Entry(7, figure("./img/a.png"), tags="#같이", files=shared))
    live.migrate(route, "--workers", 1, code=1)
    assert outcomes() == dict.fromkeys(range(1, 7), "failed") | {7: "created"}
    site = live.everything()
    assert [item["post_status"] for item in site["media"]] == ["private"]
    assert [term["name"] for term in site["terms"]] == ["같이"] and len(site["posts"]) == 1


def test_a_firewall_that_turns_against_pictures_is_not_called_a_full_disk(live):
    write_backup(*(Entry(n, figure("./img/a.png"), files={"img/a.png": picture(n)}) for n in (1, 2, 3)))
    live.proxy.rule = lambda request: Answer(406) if is_upload(request) else None
    assert "A firewall has begun to refuse" in live.migrate("rest", code=1).stderr
