"""On Apache, ModSecurity, PHP-FPM and MariaDB."""

from html import unescape

import pytest

from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.live import both_routes
from tests.support.old_blog import comment
from tests.support.runs import notes, outcomes


def test_a_blog_passes_the_firewall_as_the_editor_does(hosted):
    live = hosted(firewall="lenient")
    large = picture(1, size=(600, 600))  # too large for the firewall unless it is in a form
    long = "<p>한글 본문입니다</p>" * 10 + f"<p>{'가' * 30_000}</p>"  # and this unless it is in UTF-8
    write_backup(Entry(1, figure("./img/a.png") + long, category="여행", files={"img/a.png": large}))
    live.migrate("rest")
    assert "1 of 1 posts and 1 of 1 pictures" in live.verify().stdout
    live.run("undo", "--yes")
    assert (live.posts(), live.counts()["media"], live.counts()["terms"]) == ({}, 0, 0)


def test_a_firewall_that_refuses_every_post_is_foreseen(hosted):
    live = hosted(firewall="strict")
    for run in (live.run("check", code=2), live.migrate("rest", code=2), live.migrate("xmlrpc", code=2)):
        assert "ModSecurity" in run.stderr and "--to wxr" in run.stderr
    assert not any(live.counts().values())


def test_a_file_over_phps_upload_limit_arrives(hosted):
    live = hosted()
    write_backup(Entry(1, figure("./img/a.png"), files={"img/a.png": picture(1, size=(900, 900))}))
    live.migrate("rest")
    assert live.counts()["media"] == 1


def test_plain_permalinks_are_named_as_the_reason_for_a_lost_header(hosted):
    live = hosted(permalinks="")
    assert "plain permalinks" in live.run("check", "--to", "rest", code=2).stderr
    assert "by XML-RPC" in live.run("check").stdout


@both_routes
def test_wordpress_in_a_folder_below_the_site(hosted, route):
    live = hosted(folder="/wp")
    link = '<figure class="fileblock"><a href="./file/a.hwp"><div class="name">a.hwp</div></a></figure>'
    write_backup(Entry(1, link, files={"file/a.hwp": b"not for the Media Library"}))
    live.migrate(route)
    assert "FileRefused" in notes(1)
    assert f"{live.url}/wp/wp-content/uploads/tistory/" in live.post(1)["post_content"]


def test_a_tag_or_title_that_the_firewall_minds_costs_no_post(hosted):
    live = hosted(firewall="lenient")
    write_backup(Entry(1, tags="#java 8 #자바"), Entry(2, title="fork()와 exec()"))
    live.migrate("rest")
    assert outcomes() == {1: "created", 2: "created"}
    assert live.post(1)["tags"] == ["자바"] and "java 8" in notes(1)["TermRefused"]
    assert "본문" in live.posts()["Tistory post 2"]["post_content"] and "TitleRefused" in notes(2)


@pytest.mark.parametrize("route", ["rest", "xmlrpc", "wxr"])
def test_a_database_that_cannot_hold_emoji_loses_none(hosted, old_blog, route):
    live = hosted(charset="utf8mb3")
    entry = Entry(1, "<p>𠮷😀</p>" if route != "wxr" else "<p>😀</p>", tags="#맛집😀")
    old_blog.show(entry, comments=[comment(1, "잘 읽었습니다 👍", name="손님🐱")])
    write_backup(entry)
    for _run in range(2):
        live.migrate(route, "--blog", old_blog.url)
        if route == "wxr":
            live.wordpress.import_wxr("out")
    assert outcomes()[1] == ("written" if route == "wxr" else "unchanged")
    site = live.everything()
    comments = [unescape(f"{each['comment_author']}: {each['comment_content']}") for each in site["comments"]]
    assert comments == ["손님🐱: 잘 읽었습니다 👍"]
    assert [unescape(term["name"]) for term in site["terms"]] == ["맛집😀"]
    live.verify()


@both_routes
def test_a_tag_too_long_for_the_database_costs_only_itself(hosted, route):
    live = hosted()
    write_backup(Entry(1, tags=f"#{'가' * 201} #짧은"), Entry(2))
    live.migrate(route)
    assert live.post(1)["tags"] == ["짧은"] and "TermRefused" in notes(1)
