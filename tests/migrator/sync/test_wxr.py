import errno
import re
import shutil
from pathlib import Path

import pytest
import requests
from lxml import etree

from migrator.files import uploads as uploads_module
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.live import small_blog
from tests.support.old_blog import comment
from tests.support.runs import content, field, items, migrate, notes, outcomes, snapshot, uploads


def long_posts(count):
    return [Entry(number, f"<p>{'글' * 1200}</p>", category="여행/제주") for number in range(1, count + 1)]


@pytest.fixture
def small_parts():
    Path("tistory2wp.toml").write_text("wxr_max_bytes = 12000")


def test_files_stay_under_the_limit_and_each_declares_its_categories(small_parts):
    migrate(write_backup(*long_posts(7)))
    files = list(Path("out/wxr").iterdir())
    assert len(files) > 2 and list(items()) == list(range(1, 8))
    for path in files:
        assert path.stat().st_size < 12000
        assert [name.text for name in etree.parse(path).iter("{*}cat_name")] == ["여행", "제주"]


def test_a_post_that_alone_is_over_the_limit_is_noted(small_parts):
    migrate(write_backup(Entry(1), Entry(2, f"<p>{'글' * 5000}</p>"), Entry(3)))
    assert "tistory-002.xml" in notes(2)["ImportFileTooLarge"] and not notes(3)


def test_a_new_run_leaves_nothing_stale_and_nothing_of_the_users_goes(small_parts):
    migrate(write_backup(*long_posts(7), Entry(8, figure("./img/a.png"), files={"img/a.png": picture(1)})))
    for mine in ("out/wxr/mine.xml", "out/uploads/mine.png"):
        Path(mine).write_text("<mine/>")
    migrate(write_backup(Entry(1)))
    assert sorted(path.name for path in Path("out/wxr").iterdir()) == ["mine.xml", "tistory-001.xml"]
    assert list(uploads()) == ["mine.png"]


def test_a_full_disk_is_one_sentence_and_the_earlier_files_stay_whole(monkeypatch):
    migrate(write_backup(Entry(1), Entry(9)))
    before = snapshot("out/wxr")

    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(uploads_module, "write_source", no_room)
    run = migrate(write_backup(Entry(1), *small_blog()[1:]), code=2)
    assert run.stderr.splitlines()[-1].startswith("The disk is full")
    assert snapshot("out/wxr") == before


PUBLISHED = "--status", "publish", "--yes"


def test_a_single_post_comes_out_as_in_a_full_run():
    migrate(backup := write_backup(*small_blog()))
    full = snapshot("out/wxr")
    run = migrate(backup, "--post", 2)
    assert outcomes("out/selected") == {2: "written"} and snapshot("out/wxr") == full
    assert etree.tostring(items("out/selected")[2]) == etree.tostring(items()[2])
    assert "Delete Permanently" in run.stdout


def test_a_single_post_links_by_the_slugs_of_the_last_full_run():
    migrate(
        write_backup(Entry(1, title="old"), linking := Entry(2, '<p><a href="/1">앞</a></p>')), *PUBLISHED
    )
    migrate(write_backup(Entry(1, title="new"), linking), "--post", 2, *PUBLISHED)
    assert "?name=old" in content(items("out/selected")[2])


def test_a_dry_run_delivers_and_deletes_nothing():
    migrate(write_backup(*small_blog()))
    before, previews = (snapshot("out/wxr"), uploads()), set(snapshot("out/preview"))
    run = migrate(write_backup(Entry(7)), "--dry-run")
    assert (snapshot("out/wxr"), uploads()) == before and previews < set(snapshot("out/preview"))
    assert outcomes() == {7: "planned"} and "7\tPending\t\t7번째 글" in run.stdout


@pytest.mark.parametrize(("typed", "code"), [("", 2), ("n\n", 2), ("y\n", 0)])
def test_publishing_everything_needs_consent(typed, code):
    run = migrate(write_backup(Entry(1)), "--status", "publish", typed=typed, code=code)
    assert "private and protected posts" in run.stdout
    assert [field(item, "status") for item in items().values()] == ([] if code else ["publish"])


def test_the_importer_merges_no_posts_or_terms(live):
    same_time = {"date": "2020-05-05 05:05:05"}
    live.backup = write_backup(
        Entry(1, title="일기", category="여행/기타", tags="#C #C++ #c# #Java #java #java-2 #0", **same_time),
        Entry(2, title="일기", category="요리/기타", tags="#a\\b #<태그> #!!! #???", **same_time),
        Entry(3, "", title="", category="기타", **same_time),
        Entry(4, "<p>a]]&gt;b \\n</p>", title='"따옴표" --x & <b>', category="C++"),
    )
    live.migrate("wxr")
    live.wordpress.import_wxr("out")
    assert "DateMoved" in notes(2)
    assert live.counts()["posts"] == 4
    assert "4 of 4 posts" in live.verify().stdout


def test_wordpress_redirects_an_old_number_by_itself(live):
    live.migrate("wxr", "--status", "publish")
    live.wordpress.import_wxr("out")
    assert "둘째 문단" in requests.get(f"{live.url}/1", timeout=30).text


def test_a_second_import_adds_nothing(live, old_blog):
    live.backup = write_backup(entry := Entry(1, title="C:\\Users\\me"))
    old_blog.show(entry, comments=[comment(1, "안녕", name="\\(^o^)/")])
    live.migrate("wxr", "--blog", old_blog.url)
    for _time in range(2):
        live.wordpress.import_wxr("out")
    assert (live.counts()["posts"], live.counts()["comments"]) == (1, 1)
    live.verify()


def import_by_way_of_a_web_folder(live, out, *arguments):
    wordpress, staging = live.wordpress, "wp-content/uploads/staging"
    live.migrate("wxr", "--media-url", f"{wordpress.url}/{staging}", *arguments, site=wordpress.url)
    shutil.move(f"{out}/uploads", wordpress.root / staging)
    wordpress.import_wxr(out, fetch_attachments=True)
    shutil.rmtree(wordpress.root / staging)


def test_a_single_post_is_imported_again_with_its_pictures(live):
    import_by_way_of_a_web_folder(live, "out")
    live.wordpress.rest("DELETE", f"posts/{live.post(2)['ID']}", force=True)
    import_by_way_of_a_web_folder(live, "out/selected", "--post", 2)
    pictures = re.findall(r'src="(.*?)"', live.post(2)["post_content"])
    assert [requests.get(url, timeout=30).headers["Content-Type"] for url in pictures] == ["image/png"] * 2


def test_with_a_media_url_the_importer_fills_the_library(live, small_parts):
    import_by_way_of_a_web_folder(live, "out")
    site = live.everything()
    assert (
        live.post(1)["cover"] and live.post(2)["cover"] and all(item["post_parent"] for item in site["media"])
    )
    assert sorted(item["post_title"] for item in site["media"]) == ["a.png #1", "b.png #2"]
    assert not any("staging" in post["post_content"] for post in site["posts"])
    assert "3 of 3 posts and 3 of 3 pictures" in live.verify(site=live.wordpress.url).stdout
