"""With no option set, nothing leaks and nothing of the user's is overruled. The site is in memory."""

import json
import shutil
from contextlib import nullcontext
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from migrator.wordpress.errors import BlockedError, TransientError
from migrator.wordpress.resources import NewPost, OtherContent, SiteComment
from tests.model.line import Killed, Line
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.copies import tag_line_in
from tests.support.memory_site import URL
from tests.support.old_blog import comment
from tests.support.runs import content, field, items, migrate, notes, outcomes, report

WALK = "<p>누구나 읽어도 되는 글입니다. 날씨가 좋아서 강가를 오래 걸었습니다.</p>"
PUBLIC = Entry(1, WALK, "walk", tags="#산책")
DIARY = Entry(2, WALK + figure("./img/a.png"), "diary", tags="#산책 #비밀", files={"img/a.png": picture(2)})
LINKING = replace(PUBLIC, body=f'{WALK}<p><a href="/2#끝">다음 글</a></p>')
OFFLINE, VOUCHED = ("--offline",), ("--offline", "--status", "publish")


def edit(site, number):
    site.change(number, content=site.post(number).content.replace("오래 ", ""))


def test_a_file_is_private_until_a_public_post_shows_it(site):
    site.migrate([DIARY], *OFFLINE)
    (item,) = site.db.media.values()
    assert item.is_private and site.post(2).status == "pending"
    site.run("publish", "--all", "--yes")
    assert [it.id for it in site.db.listed_media()] == [item.id]
    site.change(2, status="draft")
    site.migrate([DIARY], *OFFLINE)
    site.api.delete_post(site.first.type, site.first.id)
    assert site.db.listed_media() == []


@pytest.mark.parametrize("answer", ["hidden", "none"])
def test_tags_that_no_public_post_has_are_a_line_until_the_post_is_published(site, old_blog, asking, answer):
    old_blog.show(PUBLIC)
    if answer == "none":
        old_blog.serve("/2", "<title>점검 중</title>")
    site.migrate([PUBLIC, DIARY], *asking)
    assert (site.tags, tag_line_in(site.post(2).content)) == (["산책"], ("비밀",)) and "TagsAsText" in notes(
        2
    )
    site.verify([PUBLIC, DIARY])
    shutil.rmtree("out")
    site.migrate([PUBLIC, DIARY], *OFFLINE)
    assert site.tags == ["산책"]

    site.run("publish", "--post", 2, "--yes")
    assert site.tags == ["비밀", "산책"] and "#비밀" not in site.post(2).content
    site.verify([PUBLIC, DIARY])
    site.run("undo", "--yes")
    assert (site.tags, site.db.public_posts()) == ([], [])


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_later_run_takes_back_the_tags_of_a_post_that_proves_hidden(site, old_blog, asking, is_edited):
    site.migrate([PUBLIC, DIARY], *OFFLINE)
    assert site.tags == ["비밀", "산책"]
    if is_edited:
        edit(site, 2)
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC, DIARY], *asking)
    diary = site.post(2)
    assert (site.tags, tag_line_in(diary.content), diary.status) == (["산책"], ("비밀",), "private")
    assert ("오래" in diary.content) is not is_edited


def test_a_post_that_she_published_by_hand_gets_its_tags_from_the_next_run(site, old_blog, asking):
    old_blog.serve("*", "<title>점검 중</title>")
    site.migrate([DIARY], *asking)
    edit(site, 2)
    site.change(2, status="publish")
    site.migrate([DIARY], *OFFLINE)
    assert (
        site.tags == ["비밀", "산책"] and not tag_line_in(site.post(2).content) and "EditedOnSite" in notes(2)
    )


def test_a_link_to_a_post_that_waits_goes_by_id_and_by_name_once_that_is_public(site):
    site.migrate([LINKING, DIARY], *OFFLINE)
    assert f'"{URL}/?p={site.post(2).id}#끝"' in site.post(1).content
    site.run("publish", "--post", 1, "--yes")
    assert "diary" not in site.post(1).content
    site.verify([LINKING, DIARY])
    site.migrate([LINKING, DIARY], *VOUCHED)
    assert "?name=diary" in site.post(1).content


def test_a_link_is_right_at_once_for_the_status_that_the_same_run_gives_its_post(site):
    site.migrate([LINKING, DIARY], *OFFLINE)
    site.change(2, slug="her-own")
    site.migrate([LINKING, DIARY], *VOUCHED)
    assert "?name=her-own" in site.post(1).content
    site.migrate([LINKING, DIARY], *OFFLINE, "--status", "private")
    assert f"?p={site.post(2).id}" in site.post(1).content


def test_import_files_link_to_a_post_that_waits_by_an_old_slug():
    migrate(write_backup(LINKING, DIARY))
    assert "?name=myblog-2" in content(items()[1]) and "diary" not in content(items()[1])
    assert "myblog-2" in [
        it.text for it in items()[2].iterfind("{*}postmeta[{*}meta_key='_wp_old_slug']/{*}meta_value")
    ]
    assert field(items()[2], "status") == "pending"


@pytest.mark.parametrize("first", [OFFLINE, (*OFFLINE, "--status", "draft")], ids=["pending", "draft"])
@pytest.mark.parametrize("withdrawn_to", ["draft", "pending", "private"])
def test_a_post_that_she_published_and_took_back_stays_back(site, old_blog, asking, first, withdrawn_to):
    site.migrate([PUBLIC], *first)
    site.run("publish", "--all", "--yes")
    site.change(1, status=withdrawn_to)
    shutil.rmtree("out")
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC], *asking)
    assert (site.first.status, site.first.excerpt) == (withdrawn_to, "") and "StatusKept" in notes(1)


@pytest.mark.parametrize(
    ("options", "comes_back"), [(("--post", "1-9"), False), (("--force",), False), (("--post", 1), True)]
)
def test_only_its_own_number_brings_a_trashed_post_back(site, options, comes_back):
    site.migrate([PUBLIC, DIARY], *VOUCHED)
    site.api.trash_post(site.first.type, site.post(1).id)
    site.migrate([PUBLIC, DIARY], *VOUCHED, *options)
    assert len(site.db.public_posts()) == 1 + comes_back


def test_a_newer_backups_tag_needs_proof(site):
    site.migrate([PUBLIC], *VOUCHED)
    site.migrate([replace(PUBLIC, tags="#산책 #비밀")], *OFFLINE)
    assert site.tags == ["산책"] and "ChangeNotProven" in notes(1)


def test_a_tag_or_category_that_has_left_every_post_leaves_the_site(site):
    site.migrate([replace(PUBLIC, category="옛것/밑", tags="#산책 #홍길동")], *VOUCHED)
    site.migrate([replace(PUBLIC, category="여행")], *VOUCHED)
    assert {term.name for term in site.db.terms.values()} == {"Uncategorized", "여행", "산책"}


def test_a_post_withdrawn_during_a_run_is_not_published_again_with_its_date(site):
    site.migrate([PUBLIC], *VOUCHED)
    site.db.posts = {it.id: replace(it, is_dated_in_utc=True) for it in site.db.posts.values()}
    site.line.after_a_write = lambda: site.first.status == "publish" and site.change(1, status="draft")
    site.migrate([PUBLIC, Entry(3)], *VOUCHED)
    assert (site.first.status, site.first.is_dated_in_utc) == ("draft", False)


def test_an_excerpt_is_made_of_what_the_post_holds_when_it_is_published(site):
    site.migrate([replace(PUBLIC, body=f"<p>비밀로 할 이야기로 시작하는 글입니다.</p>{WALK}")], *OFFLINE)
    assert site.first.excerpt == ""
    site.change(1, content=site.first.content.replace("비밀로 할 이야기로 시작하는 글입니다.", ""))
    site.run("publish", "--all", "--yes")
    assert site.first.excerpt.startswith("누구나 읽어도")


def test_a_firewall_that_minds_the_excerpt_costs_only_that(site, monkeypatch):
    update = site.api.update_post

    def unless_excerpt(post_type, post_id, fields):
        if fields.get("excerpt"):
            raise BlockedError("a firewall minds it", 403)
        return update(post_type, post_id, fields)

    monkeypatch.setattr(site.api, "update_post", unless_excerpt)
    for outcome in ("created", "unchanged"):
        site.migrate([PUBLIC], *VOUCHED)
        assert (outcomes(), site.first.status) == ({1: outcome}, "publish")


def test_a_site_with_no_time_zone_gets_seouls_for_earlier_posts_too_and_undo_takes_it_back(site):
    site.migrate([PUBLIC, DIARY], *OFFLINE)
    edit(site, 2)
    site.db.utc_offset = 0
    site.db.posts = {it.id: replace(it, is_dated_in_utc=True) for it in site.db.posts.values()}
    assert "Seoul" in site.migrate([PUBLIC, DIARY], *OFFLINE, "--dry-run") and site.db.utc_offset == 0
    site.migrate([PUBLIC, DIARY], *OFFLINE, "--post", 1)
    assert site.db.utc_offset == 9 and not any(it.is_dated_in_utc for it in site.db.posts.values())
    shutil.rmtree("out")
    site.run("undo", "--yes")
    assert site.db.utc_offset == 0


@pytest.mark.parametrize("hers", [9, -5])
def test_a_time_zone_that_she_chose_stays(site, hers):
    site.db.utc_offset = hers
    site.migrate([PUBLIC], *OFFLINE)
    site.run("undo", "--yes")
    assert site.db.utc_offset == hers


def stop_at_the_first_upload(site, entries):
    site.line = Line(site.api, "killed before", ("upload", 0))
    with pytest.raises(Killed):
        site.migrate(entries, *VOUCHED, "--workers", 1)
    site.line = Line(site.api)


def test_a_shell_has_nothing_by_which_the_importer_would_take_it_for_its_post(site):
    stop_at_the_first_upload(site, [DIARY])
    assert (site.first.title_html, site.first.slug) == ("Tistory post 2", "") and site.first.date.year > 2021
    site.run("undo", "--yes")
    assert site.db.posts == {}


def test_a_category_left_out_after_a_stop_loses_its_shells_and_its_public_posts_are_named(site):
    entries = [replace(PUBLIC, category="일기"), replace(DIARY, category="일기"), Entry(3)]
    stop_at_the_first_upload(site, entries)
    Path("tistory2wp.toml").write_text('exclude_categories = ["일기"]', "utf-8")
    assert "an earlier run published them: 1." in site.migrate(entries, *VOUCHED)
    assert [post.title_html for post in site.db.posts.values()] == ["walk", "3번째 글"]


def test_undo_spares_a_post_with_new_comments_and_what_a_menu_names(site):
    site.migrate([LINKING, replace(DIARY, category="일기"), Entry(3, category="요리")], *VOUCHED)
    site.db.comments[99] = SiteComment(99, site.post(1).id, "reader@example.com")
    site.db.other_content.append(OtherContent("", 0, frozenset(site.post(3).all_term_ids)))
    assert "commented on these, so they stay: 1" in site.run("undo", "--yes")
    assert [post.title_html for post in site.db.public_posts()] == ["walk"]
    assert {term.name for term in site.db.terms.values()} == {"Uncategorized", "요리", "산책"}
    assert "go to the trash with these: 1" in site.run("undo", "--yes", "--post", 1)
    assert site.db.public_posts() == []


def test_undo_takes_no_category_in_a_menu_for_a_file_with_the_same_id(site):
    site.migrate([DIARY], *VOUCHED)
    (media_id,) = site.db.media
    link = f'<!-- wp:navigation-link {{"type":"category","id":{media_id},"kind":"taxonomy"}} /-->'
    site.db.other_content.append(OtherContent(link, 0))
    assert "To delete for good: files 1," in site.run("undo", "--yes")
    assert not site.db.media


@pytest.mark.parametrize("mishap", [None, "killed after"])
def test_comments_reach_an_old_post_that_waits_and_its_date_survives_a_kill(site, old_blog, asking, mishap):
    site.db.closes_old_comments = True
    site.migrate([PUBLIC], *OFFLINE)
    written, shown_dates = site.first.date, set()
    old_blog.show(PUBLIC, comments=[comment(1, "안녕")])
    for trouble in (mishap, None):
        site.line = Line(site.api, trouble, ("update_post", 0))
        site.line.after_a_write = lambda: shown_dates.update(post.date for post in site.db.public_posts())
        with pytest.raises(Killed) if trouble else nullcontext():
            site.migrate([PUBLIC], *asking)
        shutil.rmtree("out")
    assert (len(site.db.comments), site.first.date, shown_dates) == (1, written, {written})


def test_a_file_that_crashes_the_host_is_sent_again_only_for_its_own_number(site, monkeypatch):
    sent = []

    def crash(file, *_, **__):
        sent.append(file.name)
        raise TransientError("a critical error", 500)

    monkeypatch.setattr(site.api, "upload", crash)
    for options, count in (((), 2), ((), 2), (("--post", 2), 4)):
        site.migrate([DIARY], *OFFLINE, *options)
        assert len(sent) == count and "FileRefused" in notes(2)


def test_one_post_reads_only_itself_and_what_it_links_to(site, monkeypatch):
    entries = [LINKING, DIARY, *(Entry(number) for number in range(3, 40))]
    site.migrate(entries, *OFFLINE)
    site.api.create_post(NewPost(site.first.type, 0, {"content": "hers", "date": datetime.now(UTC)}))
    shutil.rmtree("out")
    read, list_posts = set(), site.api.list_posts

    def listing(*arguments, **named):
        posts, more = list_posts(*arguments, **named)
        read.update(post.title_html for post in posts if post.content)
        return posts, more

    monkeypatch.setattr(site.api, "list_posts", listing)
    site.migrate(entries, *OFFLINE, "--post", 1)
    site.run("verify", write_backup(*entries), "--post", 1)
    assert read == {"walk", "diary"} and report("out/selected")["posts"][0]["outcome"] == "unchanged"


@pytest.mark.parametrize(
    ("cut", "is_news"), [("오래 ", True), (WALK[3:-4], False)], ids=["a word", "most of it"]
)
def test_verify_takes_her_edit_for_news_unless_most_is_lost(site, cut, is_news):
    site.migrate([PUBLIC], *VOUCHED)
    site.change(1, content=site.first.content.replace(cut, ""), status="draft", term_ids={"post_tag": []})
    said = site.run("verify", write_backup(PUBLIC), "--format", "json", code=0 if is_news else 1)
    result = json.JSONDecoder().raw_decode(said[said.index('{ "ok"') :])[0]
    kinds = [{each["kind"] for each in result[part]} for part in ("news", "differences")]
    assert kinds == (
        [{"TextMissing", "StatusDiffers", "TermMissing"}, set()]
        if is_news
        else [{"StatusDiffers", "TermMissing"}, {"TextMissing"}]
    )
