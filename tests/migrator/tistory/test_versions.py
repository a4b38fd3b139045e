"""What becomes of a post whose page differs from the backup, in this run and in later ones."""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from migrator.model import Post
from migrator.store import open_store
from migrator.tistory.answers import Answers
from migrator.tistory.emoji import lost_emoji
from tests.support.backups import Entry, figure, members, picture, write_zip
from tests.support.cli import run_cli
from tests.support.old_blog_runs import move
from tests.support.runs import notes, uploads

RELEASED = Path(__file__).parents[3] / "fixtures/released"
TEXT = "<p>아침에 강가를 걷고 돌아와서 국수를 삶아 먹었습니다.</p>"
SAVED = Entry(2, f"{TEXT}<p>홍길동과 함께</p>{figure('./img/a.png')}", files={"img/a.png": picture(1)})
EDITED = replace(SAVED, body=SAVED.body.replace("홍길동과", "친구와"))
MOVED_AWAY = replace(SAVED, body='<p>이사했습니다. <a href="https://new.example">새 블로그</a></p>')
ENTRIES = [Entry(1), SAVED]


@pytest.fixture
def blog(old_blog):
    old_blog.show(ENTRIES[0])
    old_blog.show(EDITED)
    return old_blog


def configure(text):
    Path("tistory2wp.toml").write_text(text, encoding="utf-8")


def test_every_later_command_sees_the_pages_version(blog):
    first = move(blog, ENTRIES)
    blog.requests.clear()
    for options in ([], ["--offline"], ["--offline", "--post", "2"]):
        moved = move(blog, ENTRIES, *options)
        assert (moved.statuses[2], moved.content(2)) == ("publish", first.content(2))
    told = run_cli("explain", "myblog-1-1-article1-9.zip", "--post", "2", "--offline").stdout
    assert "친구와" in told and "홍길동" not in told + first.content(2) and not blog.requests


@pytest.mark.parametrize("how", ["private", "down", "cut down"])
def test_the_name_that_she_took_out_does_not_come_back_when_the_page_goes(how, blog):
    move(blog, ENTRIES)
    blog.show(MOVED_AWAY)
    if how != "cut down":
        blog.hide(SAVED) if how == "private" else blog.serve("/2", status=500)
    moved = move(blog, ENTRIES, "--refresh")
    assert moved.statuses[2] != "publish" and "친구와" in moved.content(2)


def test_a_saved_page_that_is_lost_proves_nothing_and_is_fetched_again(blog):
    move(blog, ENTRIES)
    shutil.rmtree("out/from-old-blog")
    assert move(blog, ENTRIES, "--offline").statuses[2] == "pending"
    assert "친구와" in move(blog, ENTRIES).content(2)


def test_a_newer_backup_that_the_page_shows_takes_over_again(blog):
    move(blog, ENTRIES)
    blog.show(newer := replace(EDITED, title="새 제목"))
    moved = move(blog, [ENTRIES[0], newer])
    assert moved.statuses[2] == "publish" and "EditedSinceBackup" not in moved.notes(2)
    assert not list(Path("out/from-old-blog").glob("*/2"))


def test_each_modification_after_the_backup_brings_the_pages_pictures(blog):
    for days in (1, 2):
        shown = replace(SAVED, files={"img/a.png": picture(10 + days)})
        blog.show(shown, cover="img/a.png", modified=datetime.now(UTC) + timedelta(days))
        assert move(blog, ENTRIES, "--refresh").statuses[2] == "publish"
        assert picture(10 + days) in uploads().values() and picture(1) not in uploads().values()


@pytest.mark.parametrize(("year", "is_replaced"), [(2022, False), (2024, True)])
def test_a_backup_whose_files_predate_its_posts_is_as_old_as_its_newest_post(year, is_replaced, blog):
    newest = Entry(3, date="2023-01-01 10:00:00")
    write_zip("b.zip", ((zipfile.ZipInfo(name), data) for name, data in members([SAVED, newest])))
    blog.show(SAVED, modified=datetime(year, 1, 1, tzinfo=UTC))
    assert run_cli("migrate", "b.zip", "--blog", blog.url, "--dry-run").code == 0
    assert ("EditedSinceBackup" in notes(2)) is is_replaced


def test_a_page_that_was_cut_down_is_taken_only_for_a_post_named_alone_with_force(blog):
    blog.show(MOVED_AWAY)
    for options in ([], ["--force"], ["--post", "2"], ["--post", "1-2", "--force"]):
        moved = move(blog, ENTRIES, *options)
        assert moved.statuses[2] == "pending" and "--post 2 --force" in moved.notes(2)["VisibilityUnknown"]
    for options in (["--post", "2", "--force"], ["--refresh"]):
        moved = move(blog, ENTRIES, *options)
        assert moved.statuses[2] == "publish" and "이사했습니다" in moved.content(2)


def test_a_page_whose_picture_fails_waits_until_it_can_be_fetched(blog):
    blog.serve("/dna/2/img/a.png", status=404)
    assert "/dna/2/img/a.png" in move(blog, ENTRIES).notes(2)["VisibilityUnknown"]
    blog.show(EDITED)
    assert move(blog, ENTRIES).statuses[2] == "publish"


def test_a_picture_that_is_dead_in_the_backup_too_holds_nothing_up(blog):
    dead = figure(f"{blog.url}/dna/gone.png")
    blog.show(Entry(2, f"{TEXT}<p>고침</p>{dead}"))
    assert move(blog, [Entry(2, TEXT + dead)]).statuses == {2: "publish"}


def test_a_picture_that_her_settings_forbid_to_fetch_is_not_left_to_expire(blog):
    blog.show(Entry(2, TEXT + figure("https://blog.kakaocdn.net/dna/a/img.png?expires=1")))
    assert move(blog, ENTRIES, "--remote-pictures", "none").statuses[2] == "pending"


def test_her_rules_apply_to_the_pages_version(blog):
    configure('replace_text = {"친구" = "동료"}\nrename_categories = {"새 분류" = "산책"}')
    blog.show(replace(EDITED, category="새 분류"))
    moved = move(blog, ENTRIES)
    assert "동료와" in moved.content(2) and moved.terms(2)[1:] == ["산책"]


@pytest.mark.parametrize("name", ["일기", "나의 일기"])
def test_a_category_that_was_renamed_on_tistory_is_left_out_by_either_name(name, blog):
    entries = [ENTRIES[0], replace(SAVED, category="일기")]
    blog.show(replace(SAVED, category="나의 일기"))
    move(blog, entries)
    configure(f'exclude_categories = ["{name}"]')
    assert move(blog, entries).statuses == {1: "publish"}


def test_a_misspelt_category_stops_the_run_once_the_pages_are_known(blog):
    configure('exclude_categories = ["읽기"]')
    backup = write_zip("b.zip", members([ENTRIES[0], replace(SAVED, category="일기")]))
    run = run_cli("migrate", backup, "--blog", blog.url, "--site", "https://new.example")
    assert run.code == 2 and "did you mean 일기" in run.stderr and not Path("out/wxr").exists()


@pytest.fixture
def exported(old_blog):
    """Posts 1 and 2 are public, and 3 is private."""
    old_blog.show(Entry(1, category="🧳 여행/🍜 맛집"))
    old_blog.show(Entry(2, category="✈️ 비행"))
    return [
        Entry(1, category="? 여행/? 맛집"),
        Entry(2, category="?? 비행"),
        Entry(3, category="? 여행/숙소"),
    ]


def test_a_private_post_joins_the_category_that_public_pages_spell_with_an_emoji(exported, old_blog):
    moved = move(old_blog, exported)
    categories = [moved.posts[number]["category"] for number in (1, 2, 3)]
    assert categories == ["🧳 여행/🍜 맛집", "✈️ 비행", "🧳 여행/숙소"] and "EmojiLost" not in moved.notes(3)


@pytest.mark.parametrize("name", ["? 여행", "🧳 여행"])
@pytest.mark.parametrize("options", [[], ["--offline"]])
def test_a_rule_matches_either_spelling(name, options, exported, old_blog):
    configure(f'exclude_categories = ["{name}"]')
    assert list(move(old_blog, exported, *options).statuses) == [2]
    configure(f'rename_categories = {{"{name}" = "길"}}')
    assert move(old_blog, exported, *options).posts[3]["category"] == "길/숙소"


def test_two_categories_that_differ_only_in_their_emoji_stay_two(old_blog):
    old_blog.show(Entry(1, category="🔒 글"))
    old_blog.show(Entry(2, category="🍜 글"))
    configure('exclude_categories = ["🔒 글"]')
    moved = move(old_blog, [Entry(number, category="? 글") for number in (1, 2, 3)])
    assert moved.statuses == {2: "publish"}  # the private one may be in either, so it stays out


def test_lost_emoji_are_named_in_a_private_post_alone(old_blog):
    entries = [Entry(number, "<h2>? 가는 길</h2>") for number in (1, 2)]
    old_blog.show(entries[0])
    moved = move(old_blog, entries)
    assert "'? 가는 길'" in moved.notes(2)["EmojiLost"] and "EmojiLost" not in moved.notes(1)


@pytest.mark.parametrize(
    ("body", "is_lost"),
    [
        ("<p>앞</p><p><b>?</b>&nbsp;가는 길</p>", True),
        ("<p>합격 ??</p>", True),
        ("<p>맛있었다!? 또 가야지.?</p>", True),
        ("<p>오늘도 ? 좋은 하루</p>", True),
        ("<p>또 갈까요? 정말?? 진짜!? 그래~? 음...? <b>왜</b>?</p>", False),
        ("<p>조건은 a ? b : c 이고 x ?? y 이다</p>", False),
        ("<pre>select *\n? 자리</pre><table><tr><td>?</td></tr></table>", False),
        ('<p><a href="/a ?">주소</a></p>', False),
    ],
)
def test_what_looks_like_a_lost_emoji(body, is_lost):
    assert bool(lost_emoji(Post(1, "제목", datetime.now(UTC)), body)) is is_lost


@pytest.mark.parametrize("release", ["22e0f01", "971444f"])
def test_a_releases_answers_keep_all_but_their_proof(release):
    shutil.copy(RELEASED / release / "rest/out/state.sqlite", "state.sqlite")
    with closing(sqlite3.connect("state.sqlite", isolation_level=None)) as db:
        db.execute("UPDATE old_blog_answers SET asked_at = ?", [datetime.now(UTC).isoformat()])
        query = "UPDATE old_blog_answers SET answer = json_set(answer, ?, ?) WHERE subject = ?"
        db.executemany(query, [("$.finding", "incomplete", "post:2"), ("$.other_title", "새 제목", "post:3")])
        stored = {
            subject: json.loads(it)
            for subject, it in db.execute("SELECT subject, answer FROM old_blog_answers")
        }
    with closing(open_store("state.sqlite")) as db:
        answers = Answers(db, "sample")
        seen = {it: answers.answer(it, stored[f"post:{it}"]["digest"]) for it in (1, 2, 3, 5)}
        assert len(answers.comments(1)) == 2
    assert all(answer.slug == stored[f"post:{number}"]["slug"] for number, answer in seen.items())
    assert [seen[number].was_readable for number in (1, 2, 3)] == [True, False, False]
    assert (seen[1].visibility, seen[5].visibility) == ("unknown", "private")


def test_a_public_post_on_the_site_follows_its_page_but_is_not_wiped(blog, site, asking):
    blog.show(SAVED)
    site.migrate(ENTRIES, *asking)
    for shown in (EDITED, MOVED_AWAY):
        blog.show(shown)
        site.migrate(ENTRIES, *asking, "--refresh")
        assert site.post(2).status == "publish" and "친구와" in site.post(2).content
        site.verify(ENTRIES)
    site.migrate(ENTRIES, *asking, "--post", "2", "--force")
    assert site.post(2).status == "publish" and "이사했습니다" in site.post(2).content
