import re
from pathlib import Path

import pytest

from tests.support.backups import Entry, bookmark, write_backup
from tests.support.live import both_routes, small_blog


@pytest.mark.parametrize(
    ("number", "old", "new", "finding", "code"),
    [
        (1, "<p>둘째 문단</p>", "", "Text is missing or changed: 둘째 문단", 0),
        (1, "$", "<p>광고</p>", "Text was added: 광고", 0),
        (1, "<img [^>]*>", "", "Pictures missing from the post: 1", 1),
        (2, "<img [^>]*>", "", "Pictures missing from the post: 1", 0),
        (2, r"\?p=\d+", "?name=nowhere", "does not lead to its post", 1),
        (2, "<a [^>]*>(.*?)</a>", r"\1", "Links, files or cards missing", 0),
    ],
)
def test_a_change_to_the_content_names_its_post(site, number, old, new, finding, code):
    site.migrate(small_blog(), "--offline")
    site.change(number, content=re.sub(old, new, site.post(number).content, count=1))
    said = site.verify(small_blog(), code=code)
    assert f"Post {number} (" in said and finding in said and f"{3 - code} of 3 posts" in said


def test_details_and_absence_are_found(live):
    live.migrate("rest")
    live.wordpress.rest(
        "POST", f"posts/{live.post(1)['ID']}", date="2024-01-01T00:00:00", tags=[], status="private"
    )
    live.wordpress.rest("DELETE", f"media/{live.post(2)['cover']}", force=True)
    live.wordpress.rest("DELETE", f"pages/{live.post(3)['ID']}")
    said = live.verify("-v", code=1).stdout
    findings = ["date is 2024-01-01", "status is Private", "tag c++", "does not serve", "not on the site"]
    assert [finding for finding in findings if finding not in said] == []
    assert "1 of 3 posts and 2 of 3 pictures arrived" in said


@both_routes
def test_an_import_is_verified_without_downloading_pictures(live, route):
    live.migrate("wxr")
    live.wordpress.import_wxr("out")
    live.run("publish", "--post", 1, "--yes", "--to", route)
    assert "3 of 3 posts and 3 of 3 pictures" in live.verify("--to", route).stdout
    assert {request.method for request in live.proxy.requests if "/uploads/" in request.path} == {"HEAD"}


def test_cards_are_compared_by_their_link(live, web, old_blog):
    fetched, dead = (
        web.serve("/a", '<title>새 제목</title><meta property="og:image" content="/a.png">'),
        f"{web.url}/b",
    )
    write_backup(Entry(1, bookmark(fetched) + bookmark(dead)))
    live.migrate("rest", "--blog", old_blog.url, "--allow-host", "127.0.0.1")
    web.requests.clear()
    live.verify()
    assert "새 제목" in live.post(1)["post_content"] and not web.requests
    live.edit(1, f'href="{fetched}"', 'href="https://elsewhere.example/"')
    assert "cards missing" in live.verify().stdout


def test_old_addresses_that_miss_are_named(live):
    write_backup(Entry(1, title="하나"), Entry(2020, title="둘"), Entry(3, title="초안"))
    live.migrate("wxr")
    live.wordpress.import_wxr("out")
    live.run("publish", "--all", "--except", 3, "--yes")
    said = live.verify("--old-addresses", "-v", code=1).stdout
    assert (
        "Post 1 is not reached from: /m/1\n" in said
        and "Post 2020 is not reached from: /2020  /m/2020" in said
    )
    rules = Path("out/redirects/redirection.csv").read_text("utf-8")
    assert "2020" in rules and "/3" not in rules.replace(live.url, "")


def test_a_changed_outside_link_and_a_duplicate_are_found(live):
    write_backup(Entry(1, '<p><a href="https://example.com/a">밖</a></p>'), Entry(2))
    live.migrate("rest")
    live.edit(1, "example.com/a", "example.com/b")
    live.wordpress.rest("POST", "posts", title="사본", content=live.post(2)["post_content"])
    said = live.verify(code=1).stdout
    assert "Links, files or cards missing" in said and "on the site 2 times" in said


def test_an_imported_post_that_lost_its_marker_is_not_called_absent(live):
    live.migrate("wxr")
    live.wordpress.import_wxr("out")
    live.edit(1, r"(?s)^.*?<!-- /wp:paragraph -->", "")
    assert "its first block" in live.verify(code=1).stdout


def test_links_to_the_old_blog_pass_without_being_told_its_address(live):
    write_backup(
        Entry(1, '<p><a href="/manage">관리</a> <a href="https://blog.example/2">다음</a></p>'), Entry(2)
    )
    live.migrate("rest", "--blog", "blog.example", "--offline")
    assert "2 of 2 posts" in live.verify().stdout
