"""What the plugin does to the stored posts while the dashboard is open."""

import shutil
from pathlib import Path

import pytest
import requests

from migrator.sync.marker import fingerprint
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.plugin import Dashboard, install_plugin, page_at
from tests.support.runs import outcomes
from tests.support.snapshots import restore_snapshot

RELEASED = Path(__file__).parents[3] / "fixtures/released/971444f"
SHARED, OWN, SECRET = (picture(seed, size=(400, 400)) for seed in (1, 2, 3))
BOTH = figure("./img/a.png") + figure("./img/b.png")
LINKS = '<p><a href="/3">글</a> <a href="/category/요리">요리</a> <a href="https://myblog.tistory.com">첫 화면</a></p>'
ENTRIES = [
    Entry(1, BOTH, "SECRET", files={"img/a.png": SECRET, "img/b.png": SHARED}),
    Entry(2, BOTH + LINKS, files={"img/a.png": OWN, "img/b.png": SHARED}),
    Entry(3, "<p>[국수] &amp; 😀 a_b //c</p><pre><code>x &lt; y[0]</code></pre>", "국수 & 2<3", category="요리"),
]  # fmt: skip
SLOW_FILES = "add_action('add_attachment', fn() => usleep(400000)); ini_set('max_execution_time', 1);"


@pytest.fixture
def move(live, old_blog):
    write_backup(*ENTRIES)
    for entry in ENTRIES[1:]:
        old_blog.show(entry)
    asking = ("--blog", old_blog.url, "--bookmarks", "saved", "--remote-pictures", "none")
    return lambda route, site=live.wordpress.url: live.migrate(route, *asking, site=site)


def library(live):
    return sorted((item["post_status"], item["post_title"][:4]) for item in live.everything()["media"])


def test_imported_files_are_registered_once_and_a_private_posts_stay_unlisted(live, move):
    move("wxr")
    site, owner = live.wordpress, Dashboard(live.wordpress.url)
    install_plugin(site)
    owner.open()  # before the import, and then before the files have been copied
    Path("out/uploads").rename("uploads")
    site.import_wxr("out")
    assert "are missing" in owner.open()
    shutil.copytree("uploads", site.root / "wp-content/uploads", dirs_exist_ok=True)
    assert not owner.open()

    assert library(live) == [("inherit", "2번째 "), ("inherit", "t2w-"), ("private", "t2w-")]
    listed = requests.get(f"{site.url}/?rest_route=/wp/v2/media", timeout=60)
    assert len(listed.json()) == 2 and "SECRET" not in listed.text
    cover = site.rest("GET", f"media/{live.post(2)['cover']}")
    assert requests.get(cover["source_url"], timeout=60).content == OWN
    assert "medium" in cover["media_details"]["sizes"]

    site.rest("POST", f"posts/{live.post(2)['ID']}", featured_media=0)
    owner.save_settings()
    owner.open()
    assert len(library(live)) == 3 and not live.post(2)["cover"]


def test_a_batch_ends_within_the_hosts_time_limit_and_the_open_page_runs_the_rest(live, move, page):
    move("wxr")
    site = live.wordpress
    site.import_wxr("out")
    site.plugin(SLOW_FILES)
    install_plugin(site)
    owner = Dashboard(site.url)
    assert "Keep this page open" in owner.open() and len(library(live)) == 1

    page.context.add_cookies(
        [{"name": it.name, "value": it.value, "url": site.url} for it in owner.session.cookies]
    )
    page.goto(owner.settings_url)
    page.get_by_text("The posts from Tistory are complete.").wait_for()
    assert len(library(live)) == 3 and live.post(2)["cover"]


@pytest.mark.parametrize("route", ["rest", "wxr"])
def test_a_new_domain_reaches_the_stored_posts_and_is_no_edit(live, move, route):
    def fingerprints():
        return [fingerprint(title, post["post_content"]) for title, post in live.posts().items()]

    move(route)
    site, domain = live.wordpress, live.wordpress.url.replace("127.0.0.1", "localhost")
    if route == "wxr":
        site.import_wxr("out")
    install_plugin(site)
    before = fingerprints()
    requests.get(f"{domain}/wp-admin/admin-ajax.php?action=tistory_redirects_pass", timeout=60)
    Dashboard(domain, "author").open()
    assert domain not in live.post(2)["post_content"]

    Dashboard(domain).open()
    assert live.post(2)["post_content"].count(site.url) == 1  # the link home, which a fingerprint holds whole
    assert site.url not in requests.get(f"{domain}/2", timeout=60).text
    assert fingerprints() == before
    move("rest", domain)
    assert "skipped" not in outcomes().values()


def test_only_an_untouched_public_post_gets_its_date_of_modification_back(live):
    def is_true():
        return [post["post_modified"] == post["post_date"] for post in live.posts().values()]

    write_backup(Entry(1), ENTRIES[1], ENTRIES[2], Entry(4))
    live.migrate("rest")
    live.run("publish", "--post", "1-3", "--yes")
    live.edit(1, "본문", "고친 본문")
    install_plugin(live.wordpress)
    Dashboard(live.wordpress.url).open()
    assert is_true() == [False, True, False, True]

    live.wordpress.rest("POST", f"posts/{live.post(4)['ID']}", status="publish")
    live.edit(2, "첫 화면", "처음")
    assert is_true() == [False, False, True, True]


def test_it_replaces_the_released_plugin_and_completes_that_releases_import(live):
    site = live.wordpress
    shutil.copytree(RELEASED / "wxr", ".", dirs_exist_ok=True)
    live.backup = shutil.copy(RELEASED / "sample-1-1.zip", ".")
    restore_snapshot(site, Path("site.json").read_text("utf-8"))
    install_plugin(site)
    live.migrate("wxr", site=site.url)
    install_plugin(site)
    Dashboard(site.url).open()

    assert site.php("echo implode(preg_grep('/tistory/', get_option('active_plugins')));").count(".php") == 1
    pictures = page_at(f"{site.url}/m/2").xpath("//main//img/@src")
    assert pictures and all(url.startswith(site.url) for url in pictures)
    assert [status for status, _title in library(live)] == ["inherit"] * 3 + ["private"] * 3
