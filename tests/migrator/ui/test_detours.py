"""What happens beside the straight way through the steps."""

import copy
import os
import sys
import threading
from pathlib import Path

import pytest
import requests

from tests.support.app import PATIENCE_SECONDS, Tab, app_tab, configure, reviewed, saved, ticked
from tests.support.backups import Entry, write_backup
from tests.support.live import writes
from tests.support.old_blog import comment
from tests.support.proxy import Answer

pytestmark = pytest.mark.usefixtures("home")


def test_a_backup_in_parts_in_another_folder(home):
    folder = home / "내 블로그"
    folder.mkdir()
    parts = [
        str(write_backup(Entry(number), path=folder / f"myblog-1-1-article{number}.zip"))
        for number in (1, 2, 3)
    ]
    (folder / "cut.zip").write_bytes(b"PK")
    os.utime(parts[2], (1e9, 1e9))
    with app_tab() as tab:
        assert "no zip file in this folder" in tab.text
        assert sorted(ticked(tab.follow("Home folder").follow("내 블로그"), "backup")) == parts[:2]
        assert "Tick your backup first" in tab.press("Use this backup", backup=[]).text
        assert "cut short or damaged" in tab.press("Use this backup", backup=str(folder / "cut.zip")).text

        tab.follow("Home folder").follow("내 블로그").press("Use this backup", backup=parts[:2])
        tab.follow("Add another part").press("Use this backup", backup=parts[2])
        assert "Posts3 " in tab.text and saved()["backup"] == parts

        Path(parts[0]).unlink()
        assert tab.open("move").heading == "Choose your Tistory backup" and "There is no file" in tab.text


def test_two_whole_backups_are_not_ticked_as_parts(home):
    older, newer = (
        write_backup(*map(Entry, range(1, last + 1)), path=home / f"Downloads/myblog-1-1-article1-{last}.zip")
        for last in (3, 4)
    )
    os.utime(older, (newer.stat().st_mtime - 60,) * 2)
    with app_tab() as tab:
        assert ticked(tab, "backup") == [str(newer)]


def test_a_refused_form_keeps_the_choices_and_a_slash_stays_in_its_name():
    backup = write_backup(Entry(1, category="영화"), Entry(2, category="영화"))
    configure(backup=str(backup), site="https://new.example", to="wxr", offline=True)
    with app_tab() as tab:
        tab.press("Make the preview").press("Next: move", exclude_posts="2", new_name="가 > 나 > 다")
        assert tab.status == 400 and ticked(tab, "exclude_posts") == ["2"]
        assert tab.tree.xpath("//input[@name='new_name']/@value") == ["가 > 나 > 다"]
        tab.press("Make the preview", new_name="영화/드라마").press("Next: move").press(
            "Make the import files"
        )
    (written,) = (path.read_text("utf-8") for path in Path("out/wxr").iterdir())
    assert (
        written.count("<wp:category>") == 1 and "영화/드라마" in written and saved()["exclude_posts"] == ["2"]
    )


def test_the_script_has_its_type_whatever_the_system_calls_it(monkeypatch):
    Path("sitecustomize.py").write_text("import mimetypes; mimetypes.add_type('text/plain', '.js')")
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(Path.cwd()), *sys.path]))
    with app_tab() as tab:
        assert "javascript" in requests.get(tab.address + "static/app.js").headers["Content-Type"]


def test_refused_comments_are_no_success(live, old_blog):
    entry = Entry(1)
    old_blog.show(entry, comments=[comment(10, "하나"), comment(11, "둘")])
    live.proxy.rule = lambda it: Answer(403, "Forbidden") if writes(it) and "comments" in it.path else None
    site = {"site": live.url, "user": "admin", "to": "rest", "bookmarks": "saved", "remote_pictures": "none"}
    configure(backup=str(write_backup(entry)), blog=old_blog.url, **site)
    with app_tab() as tab:
        tab.press("Make the preview").press("Log in and go on", password=live.wordpress.password)
        tab.press("Next: move").press("Start the move").press("Yes, move them")
        assert tab.heading == "Your blog has moved, but not all of it"
        assert "Comments that the site refused: 2." in tab.text


def test_the_blog_is_downloaded_where_there_is_no_backup(old_blog):
    old_blog.show(Entry(1))
    old_blog.serve("/sitemap.xml", f"<urlset><url><loc>{old_blog.url}/1</loc></url></urlset>")
    configure(bookmarks="saved", remote_pictures="none")
    with app_tab() as tab:
        tab.press("Download the blog", blog=old_blog.url)
        assert tab.heading == "This is in your backup" and "Posts1 " in tab.text
    assert saved()["backup"] == [str(Path("downloaded-blog").resolve())]


def test_a_mistyped_address_and_a_wrong_password_are_mended_in_place(live, web):
    configure(backup=str(live.backup), offline=True)
    web.serve("*", "not here", 404)
    with app_tab() as tab:
        assert "is not a web address" in tab.press("Find my site", site="my site").text
        assert tab.tree.get_element_by_id("site").value == "my site"
        assert "No WordPress answers" in tab.press("Find my site", site=web.url).text
        tab.press("Find my site", site=live.url).press(
            "Check the connection", user="admin", password="x" * 24
        )
        assert len(tab.tree.find_class("failed")) == 1 and "password is wrong" in tab.text
        assert "Open the approval page" in tab.text and "to" not in saved()
        tab.press("Check the connection", password="admin")
        assert tab.heading == "Your site is ready" and saved()["to"] == "xmlrpc"


def test_a_wrong_password_after_a_restart_can_be_replaced(live):
    configure(backup=str(live.backup), offline=True, site=live.url, user="admin", to="rest")
    with app_tab() as tab:
        assert (
            "password is wrong"
            in tab.press("Make the preview").press("Log in and go on", password="x" * 24).text
        )
        tab.press("Try another password").press("Log in and go on", password=live.wordpress.password)
        assert "Are these the numbers that you expect?" in tab.text


def test_a_wrong_password_is_not_sent_again_by_another_button(live):
    configure(backup=str(live.backup), offline=True, site=live.url, user="admin", to="rest")
    with app_tab() as tab:
        tab.press("Make the preview").press("Log in and go on", password="x" * 24)
        assert tab.open("finish").press("Check the site").heading == "Enter your password"


def test_plain_permalinks_are_pointed_out(live):
    live.wordpress.php("$GLOBALS['wp_rewrite']->set_permalink_structure('');")
    configure(backup=str(live.backup), offline=True)
    with app_tab() as tab:
        tab.press("Find my site", site=live.url)
        tab.press("Check the connection", user="admin", password=live.wordpress.password)
        assert tab.heading == "Your site is ready" and "Permalinks are plain" in tab.text


def test_plain_http_gets_no_password_unless_she_says_so():
    configure(backup=str(write_backup(Entry(1))), offline=True)
    with app_tab() as tab:
        tab.press("Find my site", site="http://new.example")
        assert "can read your password" in tab.text and "Log in without https all the same" in tab.text
        assert ticked(tab, "allow_http") == []
        assert (
            "can read your password" in tab.press("Check the connection", user="me", password="secret").text
        )


def test_behind_a_firewall_the_move_goes_on_with_import_files(live):
    configure(backup=str(live.backup), offline=True)
    live.proxy.rule = lambda request: Answer(403, "Forbidden") if request.method == "POST" else None
    with app_tab() as tab:
        tab.press("Find my site", site=live.url).press(
            "Check the connection", user="admin", password=live.wordpress.password
        )
        assert "firewall" in tab.text and tab.tree.xpath("//button[@class='primary']/text()") == [
            "Go on with import files"
        ]
        tab.press("Go on with import files").press("Make the preview").press("Next: move").press(
            "Make the import files"
        )
        assert (
            tab.heading == "Import the files in WordPress" and str(Path("out/uploads").resolve()) in tab.text
        )
        (link,) = tab.tree.xpath("//a[@download]")
        assert tab.download(link.get("href")) == Path("out/wxr", link.text).read_bytes()
    live.wordpress.import_wxr("out")
    assert live.statuses() == ["pending"] * 3


def test_only_what_was_previewed_can_be_moved():
    entries = [
        Entry(number, f"<p>{number}</p><p>공감을 눌러 주세요</p>", category="일기/봄")
        for number in range(1, 9)
    ]
    settings = {
        "backup": str(write_backup(*entries)),
        "site": "https://new.example",
        "to": "wxr",
        "offline": True,
    }
    configure(**settings)
    with app_tab() as tab:
        stale = copy.copy(tab.press("Make the preview"))
        assert 'Remove the line "공감을 눌러 주세요"' in tab.text
        tab.press("Next: move", exclude_posts=["2", "3"], remove_lines="공감을 눌러 주세요")
        assert "Pending6 " in tab.text and ticked(tab, "exclude_posts") == ["2", "3"]

        assert "changed elsewhere" in stale.press("Next: move", exclude_posts="5").text
        assert ticked(stale, "exclude_posts") == ["2", "3", "5"]
        assert saved().items() >= {"exclude_posts": ["2-3"], "remove_lines": ["공감을 눌러 주세요"]}.items()

        assert tab.press("Next: move").heading == "Ready to move"
        configure(**settings, status="private")
        assert "have changed since the last preview" in tab.press("Make the import files").text
        assert not Path("out/wxr").exists()


def test_stopping_resuming_and_a_second_tab(live):
    reached, released = threading.Event(), threading.Event()

    def hold(request, forward):
        reached.set()
        released.wait(PATIENCE_SECONDS)
        return forward(request)

    with app_tab() as tab:
        reviewed(tab, live).press("Next: move").press("Start the move").press("Cancel")
        assert tab.heading == "Ready to move" and live.counts()["posts"] == 0

        tab.press("Start the move")
        live.proxy.rule = lambda request: hold if writes(request) else None
        tab.press("Yes, move them", wait=False)
        assert reached.wait(PATIENCE_SECONDS)
        second = Tab(tab.address, wait=False)
        assert second.heading == "Moving your blog"
        assert "Stopping" in second.press("Stop", wait=False).text
        released.set()
        assert tab.open("work").heading == "The move is not finished"

        assert tab.press("Resume the move").press("Yes, move them").heading == "Your blog has moved"
    assert live.counts() == {"posts": 3, "media": 2, "terms": 6, "comments": 0}


def test_a_tab_left_open_cannot_answer_a_later_question(live):
    with app_tab() as tab:
        left_open = copy.copy(reviewed(tab, live).press("Next: move").press("Start the move"))
        tab.press("Yes, move them").follow("Next: finish").press("Show what would be removed")
        assert left_open.press("Yes, move them").heading == "Remove them?"

        tab.press("Cancel").press("Choose posts")
        assert "No post was ticked" in tab.press("Publish the ticked posts").text
        assert live.statuses() == ["pending"] * 3


def test_one_post_is_found_edited_then_overwritten_then_undone(live):
    with app_tab() as tab:
        reviewed(tab, live).press("Next: move").press("Start the move").press("Yes, move them").follow(
            "Next: finish"
        )
        live.edit(1, "첫 문단", "고친 문단")
        assert "All went well" in tab.press("Check the site").text and "Post 1 (" in tab.text

        assert "number of one post" in tab.press("Move this post again", post="1-3").text
        assert "no post 99" in tab.press("Move this post again", post="99").text
        assert "Try again" in tab.text and "password" not in tab.text
        tab.follow("Back").press("Move this post again", post="1").press("Yes, move it")
        assert '"Move one post again" in step 5 can overwrite it' in tab.text
        tab.follow("Back").press("Move this post again", post="#1", force="on").press("Yes, move it")
        assert "첫 문단" in live.post(1)["post_content"]

        tab.follow("Back").press("Show what would be removed", post="3").press("Yes, remove them")
        assert list(live.posts()) == ["1번째 글", "2번째 글"]


def test_the_language_is_switched_and_kept():
    with app_tab() as tab:
        assert tab.press("한국어").tree.get("lang") == "ko" and "백업" in tab.heading
    assert saved() == {"lang": "ko"}


def test_a_damaged_config_is_named_and_left_as_it_is():
    Path("tistory2wp.toml").write_text("site = oops", "utf-8")
    with app_tab() as tab:
        assert "tistory2wp.toml cannot be read" in tab.text
        Path("tistory2wp.toml").write_text("", "utf-8")
        assert tab.follow("Back to the steps").heading == "Choose your Tistory backup"
