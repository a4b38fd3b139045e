"""What the user sees of a later run. The site is in memory, except where only WordPress can show it."""

import shutil
import threading
from dataclasses import replace
from pathlib import Path

import pytest
import requests

from migrator.model import Taxonomy
from migrator.sync.apply import Executor
from migrator.wordpress.errors import BlockedError
from tests.model.line import Killed, Line
from tests.support.backups import Entry, figure, members, picture, write_backup, write_zip
from tests.support.cli import run_cli
from tests.support.copies import tag_line_in
from tests.support.live import both_routes, writes
from tests.support.memory_site import URL, MemoryApi
from tests.support.old_blog import ERROR_PAGE, comment
from tests.support.old_blog_runs import move
from tests.support.proxy import Fault, Reply
from tests.support.runs import items, notes, outcomes, report

WALK = "<p>누구나 읽어도 되는 글입니다. 날씨가 좋아서 강가를 오래 걸었습니다.</p>"
PUBLIC = Entry(1, WALK, "walk")
PICTURED = replace(PUBLIC, body=WALK + figure("./img/a.png"), files={"img/a.png": picture(1, size=(400, 1))})
OFFLINE, VOUCHED = ("--offline",), ("--offline", "--status", "publish")


def test_a_change_waits_for_proof_and_says_how_to_go_on(site, old_blog, asking):
    newer = replace(PUBLIC, body=f"{WALK}<p>비밀</p>")
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC], *asking)
    before = site.first
    shutil.rmtree("out")
    for options in (OFFLINE, (*OFFLINE, "--force")):
        site.migrate([newer], *options)
        assert site.first == before and "--post 1 --status publish" in notes(1)["ChangeNotProven"]
    assert "stays as it was" in site.verify([newer], code=1)
    old_blog.show(newer)
    site.migrate([newer], *asking)
    assert "비밀" in site.first.content


def test_other_settings_convert_a_public_post_anew_but_hide_no_new_text(site):
    site.migrate([PUBLIC], *VOUCHED)
    Path("tistory2wp.toml").write_text(
        'replace_text = { "강가" = "바닷가" }\nremove_lines = ["비밀"]', "utf-8"
    )
    site.migrate([PUBLIC], *OFFLINE)
    assert "바닷가" in site.first.content
    newer = replace(PUBLIC, body=f"{WALK}<p>비밀</p>")
    site.migrate([newer], *OFFLINE)
    Path("tistory2wp.toml").unlink()
    site.migrate([newer], *OFFLINE)
    assert "비밀" not in site.first.content


@pytest.mark.parametrize("is_on_site", [True, False], ids=["a draft", "new in this backup"])
def test_vouching_for_one_post_tells_no_title_of_another(site, old_blog, asking, is_on_site):
    diary = Entry(2, title="diary")
    old_blog.show(PUBLIC)
    old_blog.serve("/2", "<title>점검 중</title>")
    site.migrate([PUBLIC, diary] if is_on_site else [PUBLIC], *asking)
    site.migrate(
        [replace(PUBLIC, body=f'{WALK}<p><a href="/2">덧붙임</a></p>'), diary], *VOUCHED, "--post", 1
    )
    assert "덧붙임" in site.first.content and "diary" not in site.first.content


def test_a_post_that_the_old_blog_hides_goes_private_even_if_it_cannot_be_converted(site, old_blog, asking):
    site.migrate([PUBLIC, witness := Entry(2, WALK, "other")], *VOUCHED)
    old_blog.show(witness)
    old_blog.serve("/1", ERROR_PAGE, 404)
    entries = [replace(PUBLIC, body="<div>" * 600), witness]

    site.migrate(entries, *asking, "--dry-run", code=1)
    assert site.first.status == "publish" and notes(1).keys() == {"PostTooDeep", "PrivatePostIsPublic"}
    site.migrate(entries, *asking, code=1)
    assert site.first.status == "private" and notes(1).keys() == {"PostTooDeep", "MadePrivate"}
    assert "?name=walk" not in Path("out/redirects/redirection.csv").read_text("utf-8")


def test_a_late_change_of_status_does_not_bring_back_a_tag_for_good(site):
    site.migrate([replace(PUBLIC, tags="#산책 #비밀")], *VOUCHED)
    newer = replace(PUBLIC, tags="#산책")
    site.line = Line(site.api, "after the run", ("update_post", 0))
    site.migrate([newer], *OFFLINE, "--status", "private")
    site.line = Line(site.api)
    site.migrate([newer], *OFFLINE, "--status", "private")
    assert (site.first.term_ids[Taxonomy.TAG], tag_line_in(site.first.content)) == ([], ("산책",))


def test_a_shell_that_arrived_late_goes(site):
    site.line = Line(site.api, "after the run", ("create_post", 0))
    site.migrate([PUBLIC], *OFFLINE)
    assert [post.title_html for post in site.db.posts.values()] == ["walk", "Tistory post 1"]
    site.line = Line(site.api)
    site.migrate([PUBLIC], *OFFLINE)
    assert [post.title_html for post in site.db.posts.values()] == ["walk"]


def test_a_half_made_comment_goes_although_its_post_has_left_the_backup(site, old_blog, asking):
    api, other = MemoryApi(site.db, "xmlrpc"), Entry(2, WALK, "other")
    site.migrate([PUBLIC, other], *VOUCHED)
    old_blog.show(PUBLIC, comments=[comment(1, "안녕")])
    site.line = Line(api, "killed after", ("create_comment", 0))
    with pytest.raises(Killed):
        site.migrate([PUBLIC, other], *asking, "--post", "1")
    assert [it.is_complete for it in site.db.comments.values()] == [False]
    site.line = Line(api)
    site.migrate([other], *OFFLINE)
    assert site.db.comments == {}


def test_the_counts_before_consent_are_of_the_statuses_that_the_site_will_have(site):
    entries = [PUBLIC, Entry(2), Entry(3)]
    site.migrate(entries, *OFFLINE)
    site.run("publish", "--post", 1, "--yes")
    assert "3 (1 public, 0 private, 2 pending, 0 drafts, 0 left out)" in site.migrate(entries, *OFFLINE)
    site.api.trash_post(site.first.type, max(site.db.posts))
    said = site.migrate(entries, *OFFLINE, "--status", "private")
    assert "3 (1 public, 1 private, 0 pending, 0 drafts, 1 left out)" in said and "To create" not in said
    assert "to update 1, unchanged 1, to leave alone 1" in said


def test_import_files_name_a_post_that_the_last_ones_had_and_the_backup_lacks(cli):
    for entries in ([PUBLIC, Entry(2), Entry(3)], [PUBLIC, Entry(3)]):
        run = cli("migrate", write_backup(*entries), *OFFLINE, "--site", URL)
    assert "in the last import files but are not in this backup: 2." in " ".join(run.output.split())


def test_a_category_renamed_by_a_rule_and_then_on_the_site_is_used_again(site):
    Path("tistory2wp.toml").write_text('rename_categories = { "수학" = "Math" }', "utf-8")
    entries = [Entry(number, category="수학") for number in (1, 2)]
    site.migrate(entries[:1], *OFFLINE)
    (term_id,) = site.first.all_term_ids
    site.db.terms[term_id] = replace(site.db.terms[term_id], name="Maths", slug="maths")
    site.migrate(entries, *OFFLINE)
    assert [post.all_term_ids for post in site.db.posts.values()] == [{term_id}] * 2
    site.verify(entries)


def test_the_pages_title_is_published_and_outlives_the_output_folder(site, old_blog, asking):
    secret = replace(PUBLIC, title="secret walk")
    site.migrate([secret], *OFFLINE)
    old_blog.show(PUBLIC)
    site.migrate([secret], *asking)
    assert (site.first.status, site.first.title_html, site.first.slug) == ("publish", "walk", "walk")
    site.verify([secret])
    shutil.rmtree("out")
    site.migrate([secret], *OFFLINE)
    assert (site.first.title_html, outcomes()) == ("walk", {1: "skipped"})


def test_an_import_file_has_the_pages_title_too(old_blog):
    secret = replace(PUBLIC, title="secret walk")
    old_blog.show(PUBLIC)
    write_backup(secret)
    run_cli("migrate", "myblog-1-1-article1-9.zip", "--offline", "--site", "https://new.example")
    moved = move(old_blog, [secret], "--post", 1)
    assert "MayBeImportedTwice" in moved.notes(1)
    assert (moved.statuses, moved.items[1].findtext("title"), moved.slug(1)) == (
        {1: "publish"},
        "walk",
        "walk",
    )


@pytest.mark.parametrize("files", [{"img/a.png": picture(2)}, {**PICTURED.files, "file/b.pdf": b"%PDF"}])
def test_a_stored_answer_covers_no_other_files(old_blog, files):
    old_blog.show(PICTURED)
    assert move(old_blog, [PICTURED]).statuses == {1: "publish"}
    moved = move(old_blog, [replace(PICTURED, files=files)], "--offline")
    assert moved.statuses == {1: "pending"} and "another version" in moved.notes(1)["VisibilityUnknown"]


def test_an_answer_about_a_zip_covers_its_unpacked_folder(old_blog):
    old_blog.show(PICTURED)
    move(old_blog, [PICTURED])
    shutil.unpack_archive("myblog-1-1-article1-9.zip")
    run_cli("migrate", "myblog-1-1", "--offline", "--site", "https://new.example")
    assert items()[1].findtext("{*}status") == "publish"


def test_a_nameless_backup_does_not_inherit_another_blogs_comments(old_blog, asking):
    old_blog.show(PUBLIC, comments=[comment(1, "안녕")])
    for entry, options, comments in ((PUBLIC, asking, 1), (PUBLIC, OFFLINE, 1), (Entry(1), OFFLINE, 0)):
        run_cli("migrate", write_zip("a.zip", members([entry], "blog/")), "--site", URL, *options)
        assert len(items()[1].findall("{*}comment")) == comments


def test_a_picture_that_left_a_draft_is_not_published_with_it(site):
    site.migrate([PICTURED], *OFFLINE)
    site.migrate([PUBLIC], *VOUCHED)
    assert (site.first.cover_id, site.db.listed_media(), len(site.db.media)) == (0, [], 1)
    assert "FileNoLongerUsed" in notes(1)


def test_a_post_that_left_the_backup_is_named_and_keeps_its_links_and_redirect(site):
    linking = Entry(2, '<p><a href="/1">앞 글</a></p>')
    site.migrate([PUBLIC, linking], *VOUCHED)
    assert "not in this backup: 1." in site.migrate([linking], *VOUCHED)
    assert outcomes() == {2: "unchanged"} and report()["notes"][-1]["kind"] == "LeftTheBackup"
    assert "?name=walk" in Path("out/redirects/redirection.csv").read_text("utf-8")
    assert "not in this backup: 1." in site.verify([linking])


def test_a_post_that_became_a_notice_stays_the_post_that_it_was(site):
    site.migrate([replace(PUBLIC, category="여행")], *VOUCHED)
    site.migrate([notice := replace(PUBLIC, category="공지사항")], *VOUCHED)
    assert (len(site.db.posts), site.first.all_term_ids) == (1, set()) and "TypeKept" in notes(1)
    site.verify([notice])


def test_a_dry_run_says_what_would_happen_and_the_run_says_where(site):
    site.migrate([Entry(1), Entry(2), Entry(3)], *OFFLINE)
    site.db.posts[site.first.id] = replace(site.first, title_html="고침")
    newer = [Entry(1), Entry(2), Entry(3, WALK), Entry(4)]
    site.line.writes.clear()
    site.migrate(newer, *OFFLINE, "--dry-run")
    foreseen = {post["id"]: post["would_be"] for post in report()["posts"]}
    assert set(outcomes().values()) == {"planned"} and not site.line.writes and "EditedOnSite" in notes(1)
    site.migrate(newer, *OFFLINE)
    assert foreseen == outcomes() == {1: "skipped", 2: "unchanged", 3: "updated", 4: "created"}
    assert {post["wordpress_id"]: post["permalink"] for post in report()["posts"]} == {
        post.id: post.link for post in site.db.posts.values()
    }


def test_a_partial_move_names_what_its_links_lack(site):
    links = '<p><a href="/4#끝">글</a> <a href="/1">또</a> <a href="/category/요리">갈래</a></p>'
    entries = [PUBLIC, Entry(2, links), Entry(4, category="요리")]
    site.migrate(entries, *VOUCHED, "--post", "1,2")
    said = [note["message"] for note in report("out/selected")["posts"][1]["notes"]]
    assert len(said) == 2 and "/4#끝" in said[0] and "요리" in said[1]
    site.migrate(entries, *VOUCHED, "--post", 4)
    site.migrate(entries, *VOUCHED, "--post", 2)
    assert not notes(2, "out/selected")


def test_a_fault_while_one_post_is_sent_fails_that_post_alone(site, monkeypatch):
    carry_out = Executor.carry_out
    monkeypatch.setattr(
        Executor, "carry_out", lambda self, n, *rest: carry_out(self, n, *rest) if n != 2 else 1 / 0
    )
    site.migrate([Entry(1), Entry(2), Entry(3)], *OFFLINE, code=1)
    assert (
        outcomes() == {1: "created", 2: "failed", 3: "created"}
        and "ZeroDivision" in notes(2)["SendingFailed"]
    )


@pytest.mark.parametrize(
    ("meanwhile", "kind"),
    [({"title_html": "고침"}, "EditedOnSite"), ({"status": "trash"}, "RemovedOnSite"), ({"status": "publish"}, "ChangeNotProven")],
)  # fmt: skip
def test_what_the_user_does_while_a_run_is_under_way_is_not_overwritten(site, monkeypatch, meanwhile, kind):
    site.migrate([PUBLIC], *OFFLINE)
    listed = site.first
    site.db.posts[listed.id] = hers = replace(listed, **meanwhile)
    monkeypatch.setattr(site.api, "list_posts", lambda kind, *_, **__: ([listed] * (kind == "post"), False))
    site.migrate([replace(PUBLIC, body="<p>비밀</p>")], *OFFLINE)
    assert site.first == hers and kind in notes(1)


@pytest.mark.parametrize(("her_cover", "options", "is_set"), [(None, (), True), (99, (), False), (0, (), False), (99, ("--force",), True)])  # fmt: skip
def test_a_featured_image_that_the_user_chose_or_removed_stays_so(site, her_cover, options, is_set):
    first, second = (replace(PICTURED, files={"img/a.png": picture(n, size=(400, 1))}) for n in (1, 2))
    site.migrate([first], *OFFLINE)
    if her_cover is not None:
        site.db.posts[site.first.id] = replace(site.first, cover_id=her_cover)
    site.migrate([second], *OFFLINE, *options)
    assert site.first.cover_id == (max(site.db.media) if is_set else her_cover)


def test_a_list_that_the_receipts_contradict_stops_the_run(site):
    site.migrate([PICTURED], *OFFLINE)
    site.line = Line(site.api, is_cached=True)
    assert "a cache or a plugin" in site.migrate([PICTURED], *OFFLINE, code=2)
    assert "a cache or a plugin" in site.run("undo", "--yes", code=2) and not site.line.writes


def test_publish_counts_only_what_the_site_confirms(site, monkeypatch):
    site.migrate([PUBLIC], *OFFLINE)
    update = site.api.update_post
    monkeypatch.setattr(site.api, "update_post", lambda *post, **_: update(*post[:2], {"status": "pending"}))
    assert "Posts published: 0" in site.run("publish", "--all", "--yes", code=1)


@both_routes
def test_a_renamed_upload_is_sent_once_verified_and_undone(live, route):
    live.wordpress.plugin("add_filter('sanitize_file_name', fn($name) => uniqid() . '.png');")
    write_backup(PICTURED)
    live.migrate(route)
    shutil.rmtree("out")
    live.migrate("rest" if route == "xmlrpc" else "xmlrpc")
    assert not live.writes and "1 of 1 pictures" in live.verify().stdout
    live.run("undo", "--yes")
    assert live.counts()["media"] == 0


def test_an_authors_undo_leaves_her_pictures_served_but_unlisted(live, monkeypatch):
    monkeypatch.setenv("WP_USER", live.wordpress.author_user)
    monkeypatch.setenv("WP_PASSWORD", live.wordpress.author_password)
    write_backup(PICTURED)
    live.migrate("rest", "--status", "publish")
    assert "An Administrator's undo" in live.run("undo", "--yes").stdout
    site = live.everything()
    live.wordpress.rest("DELETE", f"posts/{site['posts'][0]['ID']}", force=True)
    assert requests.get(site["media"][0]["guid"], timeout=60).ok
    assert requests.get(f"{live.url}/wp-json/wp/v2/media", timeout=60).json() == []


@pytest.mark.parametrize(("route", "request_with"), [("rest", b'"pending"'), ("xmlrpc", b"wp.newComment")])
def test_the_next_run_repairs_what_a_request_did_after_its_run(live, old_blog, asking, route, request_with):
    late = []

    class Hold(Fault):
        def __call__(self, request, forward):
            late.append(lambda: forward(request))
            return Reply(504)

    write_backup(PUBLIC)
    live.migrate(route, "--status", "draft")
    old_blog.show(PUBLIC, comments=[comment(1, "안녕")])
    live.proxy.rule = lambda it: Hold() if not late and writes(it) and request_with in it.body else None
    live.migrate(route, *asking)
    late[0]()
    assert (live.statuses(), live.counts()["comments"]) in ((["pending"], 1), (["publish"], 2))
    live.migrate(route, *asking)
    assert (live.statuses(), [it["comment_content"] for it in live.everything()["comments"]]) == (
        ["publish"],
        ["안녕"],
    )


def refuse_title(site, monkeypatch, title):
    update = site.api.update_post

    def unless_titled(post_type, post_id, fields):
        if fields.get("title") == title:
            if not site.db.posts[post_id].content:  # it was being created
                del site.db.posts[post_id]
            raise BlockedError("a firewall minds it", 403)
        return update(post_type, post_id, fields)

    monkeypatch.setattr(site.api, "update_post", unless_titled)


@pytest.mark.parametrize("titles", [["secret"], ["first", "secret"], ["secret", "secret"]])
def test_the_slug_of_a_refused_title_is_not_published_with_a_later_title(
    site, old_blog, asking, monkeypatch, titles
):
    refuse_title(site, monkeypatch, "secret")
    for title in titles:
        site.migrate([replace(PUBLIC, title=title)], *OFFLINE)
    assert "TitleRefused" in notes(1) and site.first.slug == "secret"
    old_blog.show(PUBLIC)
    site.migrate([PUBLIC], *asking)
    assert (site.first.status, site.first.slug) == ("publish", "walk")


def test_the_users_slug_outlives_a_refused_title(site, monkeypatch):
    refuse_title(site, monkeypatch, "secret")
    site.migrate([replace(PUBLIC, title="secret")], *OFFLINE)
    site.api.update_post(site.first.type, site.first.id, {"slug": "mine"})
    for title in ("secret", "walk"):
        site.migrate([replace(PUBLIC, title=title)], *OFFLINE)
    assert (site.first.title_html, site.first.slug) == ("walk", "mine")


def test_undoing_one_draft_does_not_come_to_list_a_picture_that_another_shares(site):
    site.migrate([PICTURED, replace(PICTURED, number=2, title="other")], *OFFLINE)
    (item,) = site.db.media.values()
    owner = site.db.posts[item.parent_id]
    site.run("undo", "--yes", "--post", "1" if owner.title_html == "walk" else "2")
    site.api.delete_post(owner.type, owner.id)  # as WordPress empties its trash after 30 days
    assert list(site.db.media) == [item.id] and site.db.listed_media() == []


def test_a_term_that_is_being_made_singly_is_not_put_into_a_batch(site, monkeypatch):
    """Asked for one name twice at once, WordPress can make it twice."""
    asked, single_is_sent, next_batch_is_sent = [], threading.Event(), threading.Event()
    create_term, create_terms, create_posts = (
        site.api.create_term,
        site.api.create_terms,
        site.api.create_posts,
    )

    def singly(term):
        asked.append(term.slug)
        if term.slug == "shared" and not single_is_sent.is_set():
            single_is_sent.set()
            assert next_batch_is_sent.wait(30)
        return create_term(term)

    def drafts_together(posts):
        assert posts[0].number == 1 or single_is_sent.wait(30)
        return create_posts(posts)

    def terms_together(terms):
        made = create_terms(terms)
        next_batch_is_sent.set()
        return made

    monkeypatch.setattr(site.api, "create_term", singly)
    monkeypatch.setattr(site.api, "create_posts", drafts_together)
    monkeypatch.setattr(site.api, "create_terms", terms_together)
    tags = {1: "#shared", 2: "", 3: "#shared #three", 4: "#four"}
    site.migrate([Entry(n, title=f"post {n}", category="", tags=each) for n, each in tags.items()], *OFFLINE)
    assert sorted(asked) == ["four", "shared", "three"]
