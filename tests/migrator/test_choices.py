"""The blogger's rules, through the commands that must honour them."""

import json
from pathlib import Path

import pytest

from tests.support.backups import Entry, write_backup
from tests.support.live import both_routes
from tests.support.runs import SITE, content, items, migrate, notes, outcomes, report

CLOSING = "공감을 눌러 주세요 ♥"


def configure(text):
    Path("tistory2wp.toml").write_text(text, "utf-8")


def categories():
    return {post["id"]: post["category"] for post in report()["posts"]}


def hits(out="out"):
    return {(rule["setting"], rule["value"]): rule["hits"] for rule in report(out)["rules"]}


def filed(*names):
    return write_backup(*(Entry(number, category=name) for number, name in enumerate(names, 1)))


def test_posts_are_left_out_by_number_and_by_category():
    configure('exclude_posts = [1, "6-9", "40"]\nexclude_categories = "일기"')
    migrate(filed("", "일기", "일기/2020", "일기장", "여행/일기", "일기"))
    assert list(items()) == [4, 5] and list(outcomes().values()).count("skipped") == 4
    assert "exclude_categories" in notes(3)["Excluded"]
    assert list(hits().values()) == [1, 1, 0, 3]
    assert [note["message"][-16:] for note in report()["notes"] if note["kind"] == "RuleMatchedNothing"] == [
        "exclude_posts 40"
    ]


def test_a_post_that_is_left_out_stays_out_even_by_its_number():
    configure("exclude_posts = [1]")
    migrate(filed("", ""), "--post", "1-2")
    assert outcomes("out/selected") == {1: "skipped", 2: "written"}


@pytest.mark.parametrize("path", ["2", "entry/비밀-일기"])
def test_a_link_to_a_post_that_is_left_out_stays_as_it_was(path):
    configure('exclude_categories = ["일기"]')
    links = f'<p><a href="https://myblog.tistory.com/{path}">글</a> <a href="/category/일기">분류</a></p>'
    migrate(write_backup(Entry(1, links), Entry(2, title="비밀 일기", category="일기")))
    assert SITE not in content(items()[1]) and notes(1).keys() == {"LinkToExcludedPost", "LinkToOldBlog"}


def test_categories_are_renamed_and_merged_and_their_links_follow():
    configure(
        'rename_categories = { "여행" = "Life/Travel", "여행/맛집" = "Food", "요리" = "Food", "카테고리 없음" = "기타" }'
    )
    link = '<p><a href="/category/여행/국내">분류</a></p>'
    names = ("여행/국내", "여행/맛집", "요리", "", "공지사항")
    migrate(write_backup(*(Entry(number, link, category=name) for number, name in enumerate(names, 1))))
    assert categories() == {1: "Life/Travel/국내", 2: "Food", 3: "Food", 4: "기타", 5: None}
    assert f"{SITE}/?category_name=%ea%b5%ad%eb%82%b4" in content(items()[1])
    assert Path("out/wxr/tistory-001.xml").read_text("utf-8").count("<wp:cat_name>") == 5


@pytest.mark.parametrize(
    ("rule", "meant"),
    [
        ('exclude_categories = ["일가"]', "일기"),
        ('exclude_categories = ["국내"]', "여행/국내"),
        ('rename_categories = { "여행 > 국내" = "A" }', "여행/국내"),
    ],
)
def test_a_misspelt_category_stops_the_run(rule, meant):
    configure(rule)
    assert f"did you mean {meant}?" in migrate(filed("가족", "일기", "여행/국내"), code=2).stderr
    assert not Path("out/wxr").exists()


def test_a_line_that_closes_many_posts_is_suggested_until_it_is_removed():
    backup = write_backup(
        *(Entry(n, f"<p>{n}번째 날의 이야기</p><p><b>{CLOSING}</b></p>") for n in range(1, 5))
    )
    assert CLOSING in migrate(backup).stdout
    assert report()["repeated_lines"] == [{"text": CLOSING, "posts": 4}]
    configure(f'remove_lines = ["{CLOSING}"]')
    migrate(backup)
    assert report()["repeated_lines"] == [] and hits() == {("remove_lines", CLOSING): 4}


def test_explain_shows_each_rule_as_a_step(cli):
    configure('remove_lines = ["줄"]\nremove_elements = ["i"]\nreplace_text = { "옛" = "새" }')
    run = cli("explain", write_backup(Entry(1, "<p>옛 <i>것</i></p><p>줄</p>")), "--post", 1, "--offline")
    assert all(f"== {step}" in run.stdout for step in ("remove_elements", "remove_lines", "replace_text"))


def test_explain_says_why_a_post_is_left_out(cli):
    configure('exclude_posts = ["1"]')
    run = cli("explain", write_backup(Entry(1, "<p>글</p>")), "--post", 1, "--offline")
    assert "#1 It is left out" in run.stdout and "exclude_posts" in run.stdout


def test_rules_come_after_the_proof(cli, old_blog):
    entry = Entry(1, f"<p>옛 가게에 다녀온 날의 긴 이야기입니다</p><p>{CLOSING}</p>")
    old_blog.show(entry)
    configure(f'remove_lines = ["{CLOSING}"]\nreplace_text = {{ "옛 가게" = "새 가게" }}')
    assert cli("migrate", write_backup(entry), "--site", SITE, "--blog", old_blog.url).code == 0
    assert report()["posts"][0]["status"] == "publish" and "새 가게" in content(items()[1])


@both_routes
def test_rules_made_after_a_move_are_honoured_by_every_command(live, route):
    live.migrate(route)
    configure(
        'exclude_categories = ["요리"]\nreplace_text = { "첫 문단" = "새 <문단>" }\nrename_categories = { "여행" = "Travel" }'
    )
    assert "첫 문단" in live.post(1)["post_content"] and live.verify(code=1)

    live.migrate(route)
    assert outcomes() == {1: "updated", 2: "skipped", 3: "unchanged"}
    assert "Pending" in notes(2)["ExcludedButOnSite"] and "undo --post 2" in notes(2)["ExcludedButOnSite"]
    assert "새 &lt;문단" in live.post(1)["post_content"]
    assert "2 of 2 posts" in live.verify().stdout

    live.run("publish", "--all", "--yes")
    assert live.statuses() == ["publish", "pending", "publish"]

    live.run("undo", "--post", 2, "--yes")
    assert list(live.posts()) == ["1번째 글", "3번째 글"] and live.counts()["media"] == 1
    live.verify()


def test_scripts_can_verify_and_undo_single_posts(live):
    live.migrate("rest")
    first = report()["posts"][0]
    assert (first["category"], first["wordpress_id"]) == ("여행/제주", live.post(1)["ID"])
    assert first["permalink"].startswith("http")

    live.run("undo", "--post", 9, "--yes", code=2)
    live.run("undo", "--post", 3, "--yes")
    assert json.loads(live.verify("--post", 1, "--format", "json").stdout)["differences"] == []
    verdict = json.loads(live.verify("--format", "json", code=1).stdout)
    assert [(each["post"], each["kind"]) for each in verdict["differences"]] == [(3, "Absent")]
    assert (verdict["ok"], verdict["posts"], verdict["posts_arrived"]) == (False, 3, 2)
