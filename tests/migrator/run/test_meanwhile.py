"""What the user does between runs or during one, and a site that refuses a part. The site is in memory."""

import shutil
from dataclasses import replace

import pytest

from migrator.model import Taxonomy
from migrator.wordpress.errors import BlockedError
from migrator.wordpress.resources import SiteTerm
from tests.migrator.run.test_defaults import DIARY, LINKING, OFFLINE, PUBLIC, VOUCHED, WALK, edit
from tests.model.line import CRAWLING, Line
from tests.support.backups import Entry
from tests.support.old_blog import comment
from tests.support.runs import notes, outcomes, report

OPENING = "비밀로 할 이야기로 시작하는 글입니다."


@pytest.fixture
def firewall(site, monkeypatch):
    """Takes a test of an update's post id and fields, and refuses those that meet it."""
    update = site.api.update_post

    def install(minds):
        def unless_minded(post_type, post_id, fields):
            if minds(post_id, fields):
                raise BlockedError("a firewall minds it", 403)
            return update(post_type, post_id, fields)

        monkeypatch.setattr(site.api, "update_post", unless_minded)

    return install


@pytest.fixture
def unanswered(site, old_blog, asking):
    """The diary is pending, with its tags in a line."""
    old_blog.serve("*", "<title>점검 중</title>")
    site.migrate([DIARY], *asking)


def during_an_upload(site, monkeypatch, act):
    upload = site.api.upload
    monkeypatch.setattr(site.api, "upload", lambda *file, **named: (act(), upload(*file, **named))[1])


@pytest.mark.parametrize("has_password", [False, True])
def test_a_private_post_that_she_publishes_shows_its_tags_and_files_unless_behind_a_password(
    site, old_blog, asking, has_password
):
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC, DIARY], *asking)
    site.db.posts[site.post(2).id] = replace(site.post(2), status="publish", has_password=has_password)
    site.migrate([PUBLIC, DIARY], *asking)
    shown = "비밀" in site.tags, bool(site.db.listed_media()), bool(site.post(2).excerpt)
    assert shown == (not has_password,) * 3


def test_publish_completes_a_post_that_she_published_by_hand(site, unanswered):
    site.change(2, status="publish")
    site.run("publish", "--all", "--yes")
    assert (site.tags, len(site.db.listed_media())) == (["비밀", "산책"], 1)


def test_publish_takes_a_withdrawn_post_only_by_its_own_number(site, unanswered):
    site.run("publish", "--all", "--yes")
    site.change(2, status="draft")
    assert "You took these back" in site.run("publish", "--all", "--yes") and site.post(2).status == "draft"
    site.run("publish", "--post", 2, "--yes")
    assert site.post(2).status == "publish"


@pytest.mark.parametrize(
    "hers",
    ["<br>덧붙인 말</p>", '</p>\n<!-- /wp:paragraph -->\n\n<!-- wp:paragraph {"className":"tistory-tags"} -->\n<p class="tistory-tags">덧붙인 말</p>'],
    ids=["in the line", "in a block split off it"],
)  # fmt: skip
def test_her_words_beside_the_tags_stay_text(site, unanswered, hers):
    site.change(2, content=site.post(2).content.replace("#비밀</p>", f"#비밀{hers}"))
    site.run("publish", "--all", "--yes")
    assert "덧붙인 말</p>" in site.post(2).content and set(site.tags) <= {"비밀", "산책"}


def test_a_trashed_posts_files_and_tags_are_hidden_before_the_trash_is_emptied(site, old_blog, asking):
    site.migrate([PUBLIC, DIARY], *VOUCHED)
    diary = site.post(2)
    site.api.trash_post(diary.type, diary.id)
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC, DIARY], *asking)
    site.api.delete_post(diary.type, diary.id)
    assert (site.db.listed_media(), site.tags) == ([], ["산책"])


def test_a_number_in_a_sample_of_code_shows_no_file(site, old_blog, asking):
    ids = ",".join(f'{{"id": {number}}}' for number in range(1, 12))
    old_blog.show(code := replace(PUBLIC, body=f"{WALK}<pre><code>[{ids}]</code></pre>"))
    site.migrate([code, DIARY], *asking)
    assert [item.is_private for item in site.db.media.values()] == [True]


def test_an_edit_made_while_the_files_go_up_stays(site, monkeypatch):
    site.migrate([replace(DIARY, body=WALK, files={})], *OFFLINE)
    during_an_upload(site, monkeypatch, lambda: edit(site, 2))
    site.migrate([DIARY], *OFFLINE)
    assert "오래" not in site.post(2).content and "EditedOnSite" in notes(2)


def test_a_post_is_hidden_although_a_firewall_minds_its_content(site, old_blog, asking, firewall):
    site.migrate([PUBLIC, DIARY], *VOUCHED)
    edit(site, 2)
    firewall(lambda post_id, fields: post_id == site.post(2).id and "content" in fields)
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC, DIARY], *asking)
    assert site.post(2).status == "private"


def test_a_tag_survives_a_request_to_hide_its_post_that_arrives_late(site, old_blog, asking):
    site.migrate([PUBLIC, DIARY], *OFFLINE)
    old_blog.show(PUBLIC)
    site.line = Line(site.api, CRAWLING)
    site.migrate([PUBLIC, DIARY], *asking)
    site.line = Line(site.api)
    old_blog.show(DIARY)
    site.migrate([PUBLIC, DIARY], *asking, "--refresh")
    assert site.tags == ["비밀", "산책"]


def test_a_late_request_that_hides_a_retitled_post_is_no_edit(site, old_blog, asking):
    site.migrate([PUBLIC, DIARY], *OFFLINE)
    old_blog.show(PUBLIC)
    for mishap in (CRAWLING, None):
        site.line = Line(site.api, mishap)
        site.migrate([PUBLIC, replace(DIARY, title="new title", body=WALK)], *asking)
    assert "EditedOnSite" not in notes(2)


def test_a_second_copy_is_hidden_too(site, old_blog, asking):
    site.migrate([PUBLIC, DIARY], *VOUCHED)
    site.db.posts[500] = replace(site.post(2), id=500, slug="diary-2")
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC, DIARY], *asking)
    assert [post.title_html for post in site.db.public_posts()] == ["walk"]


def test_an_edited_draft_remembers_that_the_old_blog_hid_it(site, old_blog, asking):
    site.migrate([PUBLIC, DIARY], *OFFLINE, "--status", "draft")
    edit(site, 2)
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC, DIARY], *asking)
    shutil.rmtree("out")
    site.run("publish", "--all", "--yes")
    assert site.post(2).status == "draft"


@pytest.mark.parametrize(("hidden", "still_public"), [(2, 8), (8, 10)], ids=["two posts", "the blog"])
def test_closing_the_old_blog_does_not_empty_the_new_one(site, old_blog, asking, hidden, still_public):
    entries = [Entry(number, WALK) for number in range(1, 11)]
    for entry in entries:
        old_blog.show(entry)
    site.migrate(entries, *asking)
    for entry in entries[-hidden:]:
        old_blog.hide(entry)
    said = site.migrate(entries, *asking, "--refresh")
    assert len(site.db.public_posts()) == still_public and ("closing it" in said) == (still_public == 10)
    assert ("will be made private: 9, 10" in said) == (still_public == 8)


def test_a_comment_that_its_author_makes_secret_leaves_the_site(site, old_blog, asking):
    for is_secret in (False, True):
        old_blog.show(PUBLIC, comments=[comment(1, "안녕"), comment(2, "전화번호", secret=is_secret)])
        site.migrate([PUBLIC], *asking, "--refresh")
        assert len(site.db.comments) == 2 - is_secret


def test_an_opening_that_she_cuts_after_publishing_leaves_the_excerpt(site):
    site.migrate(entries := [replace(PUBLIC, body=f"<p>{OPENING}</p>{WALK}")], *VOUCHED)
    site.change(1, content=site.first.content.replace(OPENING, ""))
    site.migrate(entries, *OFFLINE)
    assert site.first.excerpt.startswith("누구나")


def test_a_link_to_a_refused_post_keeps_its_id_from_run_to_run(site, firewall):
    firewall(lambda _post_id, fields: "wp-image" in fields.get("content", ""))
    for _ in range(2):
        site.migrate([LINKING, DIARY], *OFFLINE, code=1)
    assert outcomes()[1] == "unchanged" and f"?p={site.post(2).id}" in site.post(1).content


def test_a_link_to_a_post_that_cannot_be_converted_is_named(site):
    site.migrate([LINKING, replace(DIARY, body="<div>" * 600)], *OFFLINE, code=1)
    assert "post 2" in notes(1)["LinkToUnmovedPost"]


def test_her_own_unused_tag_stays_although_a_private_post_has_its_name(site, old_blog, asking):
    site.db.terms[900] = SiteTerm(900, Taxonomy.TAG, "비밀", "mine", 0)
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC, DIARY], *asking)
    assert 900 in site.db.terms


def test_the_counts_have_what_is_hidden_and_new_comments_but_no_tag_that_she_deleted(site, old_blog, asking):
    site.migrate([PUBLIC, DIARY], *VOUCHED)
    edit(site, 2)
    site.api.delete_term(Taxonomy.TAG, site.post(1).term_ids[Taxonomy.TAG][0])
    old_blog.show(PUBLIC, comments=[comment(1, "안녕")])
    said = site.migrate([PUBLIC, DIARY], *asking)
    assert "tags 0, comments 1" in said and "to update 2" in said and set(outcomes().values()) == {"updated"}


def test_a_refused_time_zone_costs_no_post(site, monkeypatch):
    def refuse(**_):
        raise BlockedError("a firewall minds it", 403)

    site.db.utc_offset = 0
    monkeypatch.setattr(site.api, "set_time_zone", refuse)
    site.migrate([PUBLIC], *OFFLINE)
    assert outcomes() == {1: "created"} and report()["notes"][-1]["kind"] == "OtherTimeZone"


def test_publish_goes_on_after_a_firewall_has_refused_one_post(site, old_blog, asking, firewall):
    old_blog.serve("*", "<title>점검 중</title>")
    site.migrate([PUBLIC, DIARY], *asking)
    firewall(lambda post_id, fields: post_id == site.post(1).id and "content" in fields)
    site.run("publish", "--all", "--yes", code=1)
    assert site.post(2).status == "publish" and site.db.listed_media()


@pytest.mark.parametrize("then", ["lose out/", "undo a range"])
def test_a_post_that_she_trashed_stays_in_the_trash(site, then):
    site.migrate(entries := [PUBLIC, Entry(2), Entry(3)], *VOUCHED)
    site.api.trash_post(site.first.type, site.post(1).id)
    if then == "lose out/":
        shutil.rmtree("out")
    else:
        site.run("undo", "--post", "1-2", "--yes")
    site.migrate(entries, *VOUCHED)
    assert sorted(post.title_html for post in site.db.public_posts()) == ["2번째 글", "3번째 글"]


def test_one_post_gets_the_slug_that_a_full_run_would_give_it(site):
    site.migrate(entries := [Entry(1, title="same"), Entry(2, title="same")], *VOUCHED, "--post", 1)
    shutil.rmtree("out")
    site.migrate(entries, *VOUCHED, "--post", 2)
    assert site.post(2).slug == "same-2"
