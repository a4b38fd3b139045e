import json
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest

from migrator.config.settings import Settings
from migrator.errors import RunStoppedError
from migrator.run import download as engine
from migrator.tistory.download_folder import VisitLog
from tests.support.backups import Entry, figure, members, picture, write_backup
from tests.support.cli import run_cli
from tests.support.front_end import FakeFrontEnd
from tests.support.listed_blog import download, list_in_sitemap, list_on_mobile, posts_in
from tests.support.old_blog import comment
from tests.support.web import WebServer

PHOTO = Entry(
    2,
    "<p>바닷가를 걸었다. 바람이 차서 금방 돌아왔고 점심에는 국수를 먹었다.</p>" + figure("./img/img.png"),
    title='바다 & "섬" <1>',
    category="여행/강원/속초",
    tags="#바다 #겨울 여행 ",
    files={"img/img.png": picture(1)},
)
ENTRIES = [Entry(1), PHOTO, Entry(3), Entry(5)]


@pytest.fixture
def blog(old_blog):
    """Post 3 is protected, and 4 is private."""
    for entry in ENTRIES:
        old_blog.show(entry, comments=[comment(1, "안녕")])
    old_blog.protect(ENTRIES[2])
    list_on_mobile(old_blog, [1, 2, 3, 5])
    return old_blog


def asked(blog):
    paths = [seen.path.partition("?")[0] for seen in blog.requests]
    blog.requests.clear()
    return paths


def statuses(blog, *backups):
    run = run_cli("migrate", *backups, "--blog", blog.url, "--dry-run", "--remote-pictures", "none")
    assert run.code == 0, run.output
    return {post["id"]: post["status"] for post in json.loads(Path("out/report.json").read_bytes())["posts"]}


@pytest.mark.parametrize("into", ["got", "20261225"])
def test_public_posts_are_saved_as_a_backup_holds_them(into, blog):
    run = download(blog, into=into)
    assert run.code == 0 and "Private and protected posts are not included" in run.stdout
    assert "password: 3" in run.stdout and f"migrate {into} --blog" in run.stdout
    assert posts_in(into) == posts_in(write_backup(*ENTRIES[:2], ENTRIES[3]))


def test_migrate_need_not_ask_again(blog):
    download(blog)
    asked(blog)
    assert statuses(blog, "got") == dict.fromkeys((1, 2, 5), "publish")
    assert not asked(blog)


def test_a_second_run_asks_only_for_the_lists_and_what_they_show_to_be_new_or_changed(blog):
    download(blog)
    blog.show(Entry(6))
    blog.show(Entry(1, "<p>고친 글</p>"))
    list_on_mobile(blog, [1, 2, 3, 5, 6])
    list_in_sitemap(blog, ["/1"], modified="2100-01-01")
    asked(blog)
    assert download(blog).code == 0
    assert [path for path in asked(blog) if path[1:].isdecimal() or "/dna/" in path] == ["/1", "/6", "/36"]
    assert posts_in("got")[1][1] == "<p>고친 글</p>"


def test_a_post_that_was_closed_after_its_download_is_not_published(blog):
    download(blog)
    blog.hide(PHOTO)
    list_on_mobile(blog, [1, 3, 5])
    assert download(blog, "--refresh").code == 0
    assert statuses(blog, "got")[2] == "private"


CHANGES = {
    "a word": {"body": PHOTO.body.replace("걸었다", "달렸다")},
    "a line more": {"body": PHOTO.body + "<p>덧붙임</p>"},
    "a picture less": {
        "body": "<p>바닷가를 걸었다. 바람이 차서 금방 돌아왔고 점심에는 국수를 먹었다.</p>",
        "files": {},
    },
    "title": {"title": "새 제목"},
    "category": {"category": "일상"},
    "tags": {"tags": "#바다 "},
}


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_beside_a_backup_only_new_and_changed_posts_are_saved(change, blog):
    backup = write_backup(ENTRIES[0], PHOTO, Entry(4))
    blog.show(replace(PHOTO, **change))
    assert download(blog, backup).code == 0
    assert posts_in("got").keys() == {2, 5}
    assert statuses(blog, backup, "got") == {1: "publish", 2: "publish", 4: "private", 5: "publish"}


def test_a_picture_drawn_otherwise_is_no_change_but_a_later_edit_is(blog):
    backup = write_backup(*ENTRIES)
    blog.show(
        replace(
            PHOTO,
            body='<p>바닷가를 걸었다. 바람이 차서 금방 돌아왔고 점심에는 국수를 먹었다.</p><span class="imageblock"><img src="./img/img.png"></span>',
        )
    )
    edited = '<meta property="article:modified_time" content="2100-01-01T00:00:00+09:00">'
    blog.serve("/1", blog.page(ENTRIES[0]).replace("</head>", f"{edited}</head>"))
    download(blog, backup)
    assert posts_in("got").keys() == {1}


def test_a_name_that_is_only_escaped_otherwise_is_no_change(blog):
    escaped = replace(PHOTO, title="바다 &amp; &quot;섬&quot; &lt;1&gt;")
    download(blog, write_backup(ENTRIES[0], escaped))
    assert posts_in("got").keys() == {5}


def test_the_newer_copy_wins_with_its_own_files(blog):
    old = write_backup(
        replace(PHOTO, body="<p>옛 글</p>", files={"img/img.png": picture(2), "img/b.png": picture(3)})
    )
    download(blog, old)
    assert posts_in(old, "got")[2] == posts_in("got", old)[2] == posts_in("got")[2]

    for name, data in members([replace(PHOTO, body="<p>더 새 글</p>")], "later/myblog-1-1/"):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data)
        os.utime(name, (time.time() + 60,) * 2)
    assert posts_in("got", "later")[2][1] == "<p>더 새 글</p>"


def test_a_blog_on_its_own_domain_gets_its_tistory_name(blog):
    blog.serve("/", '<script>window.TistoryBlog = {tistoryUrl: "https://other.tistory.com"}</script>')
    assert download(blog).code == 0 and Path("got/other-1-1/2").is_dir()
    run = download(blog, write_backup(*ENTRIES), into="more")
    assert run.code == 2 and "other" in run.stderr and not Path("more").exists()


def test_another_blogs_post_does_not_replace_the_backups(blog):
    run = download(blog, write_backup(Entry(2, "<p>내 글</p>", date="2019-01-01 00:00:00")))
    assert run.code == 1 and "Post 2:" in run.stderr and 2 not in posts_in("got")


def test_a_page_that_was_cut_down_does_not_replace_the_backups(blog):
    blog.show(replace(PHOTO, body="<p>이사</p>"))
    run = download(blog, write_backup(*ENTRIES))
    assert run.code == 1 and "lost most" in run.stderr and not Path("got/myblog-1-1/2").exists()


def test_a_released_versions_log_is_read_and_a_newer_versions_is_refused(blog):
    log = Path("got/tistory2wp-download.jsonl")
    log.parent.mkdir()
    released = Path(__file__).parents[3] / "fixtures/released/971444f/download/got" / log.name
    log.write_bytes(released.read_bytes() + b'{"number": 3, "resu')
    for _ in range(2):
        visits = VisitLog(log.parent).visits
        assert [(it.number, it.result, len(it.digest)) for it in visits.values()] == [
            (1, "saved", 32),
            (2, "saved", 32),
        ]
    log.write_bytes(b'{"format": 3}\n')
    run = download(blog)
    assert run.code == 2 and "newer tistory2wp" in run.stderr


def test_posts_that_a_list_passes_over_are_found(old_blog):
    for number in (1, 9, 20, 45, 70, 9000):
        old_blog.show(Entry(number))
    old_blog.serve(f"/entry/{quote('먼-글')}", old_blog.page(Entry(9000)))
    old_blog.serve("/notice/3", old_blog.page(Entry(3)))
    list_on_mobile(old_blog, [1, 20])
    list_on_mobile(old_blog, [3], "NOTICE")
    list_in_sitemap(old_blog, ["/", "/category/여행", "/entry/먼-글", "/m/entry/먼-글"])
    run = download(old_blog)
    found = posts_in("got")
    assert (run.code, list(found), found[3][0].type) == (0, [1, 3, 9, 20, 45, 70, 9000], "page")
    assert "from 101 to 8969" in run.stdout


def test_without_any_list_the_numbers_are_tried(blog):
    blog.serve("/m/api/entry/0/POST", '{"data": {"items": [null, {"id": "../x"}]}}')
    blog.serve("/sitemap.xml", status=500)
    assert download(blog).code == 0 and list(posts_in("got")) == [1, 2, 5]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda page: {"status": 500},
        lambda page: {"status": 404},
        lambda page: {"body": page.replace("contents_style", "other")},
        lambda page: {"body": page.replace('visibility="public"', 'visibility="private"')},
    ],
    ids=["server error", "not shown", "no body", "marked private"],
)
def test_a_listed_post_that_cannot_be_read_is_named_and_tried_again(spoil, blog):
    blog.serve("/5", **spoil(blog.page(ENTRIES[3])))
    run = download(blog)
    assert run.code == 1 and "Post 5:" in run.stderr and list(posts_in("got")) == [1, 2]
    blog.show(ENTRIES[3])
    assert download(blog).code == 0 and 5 in posts_in("got")


def test_an_excluded_post_is_not_asked_for(blog):
    Path("tistory2wp.toml").write_text('exclude_posts = ["2"]', "utf-8")
    assert download(blog).code == 0 and list(posts_in("got")) == [1, 5] and not blog.hits("/2")


def test_a_private_post_that_redirects_to_a_login_is_no_failure(blog):
    blog.serve("/robots.txt", "User-agent: *\nDisallow: /manage")
    blog.serve("/4", status=302, headers={"Location": "/manage/login"})
    assert download(blog).code == 0


def test_a_download_is_cancelled_in_the_middle_of_a_request(blog):
    front = FakeFrontEnd()
    blog.route("/dna/2/img/img.png", lambda _: (front.stopping.set(), blog.stopping.wait()))
    with ThreadPoolExecutor(1) as thread, pytest.raises(RunStoppedError):
        thread.submit(engine.download, Settings(blog=(blog.url,)), Path("got"), front).result(30)
    assert list(posts_in("got")) == [1]


def test_a_blog_that_keeps_failing_is_given_up(old_blog):
    old_blog.serve("/robots.txt")
    del old_blog.routes["/"]
    old_blog.serve("*", status=500)
    run = download(old_blog)
    assert run.code == 1 and "error 500" in run.stderr and len(old_blog.requests) < 12


def test_fewer_posts_than_the_blog_counts(blog):
    list_on_mobile(blog, [1, 2], total=9)
    assert "counts 9 posts, but only 4" in download(blog).stderr


def test_a_missing_picture_is_named_and_fetched_by_the_next_run(blog):
    blog.serve("/dna/2/img/img.png", status=500)
    run = download(blog)
    assert run.code == 1 and "Post 2:" in run.stderr and blog.url in posts_in("got")[2][1]
    blog.show(PHOTO)
    assert download(blog).code == 0 and posts_in("got")[2][2] == {"img.png": picture(1)}


@pytest.mark.parametrize("path", ["/2", "/dna/2/img/img.png"])
def test_a_bar_stops_the_run_and_the_next_goes_on(path, blog):
    blog.serve(path, status=429)
    run = download(blog)
    assert (run.code, asked(blog)[-1], list(posts_in("got"))) == (1, path, [1])
    assert "again after 20" in run.stderr
    blog.show(PHOTO)
    assert download(blog).code == 0 and "/1" not in asked(blog)


def test_files_get_names_that_every_system_takes(old_blog):
    names = ["a/img.png", "b/IMG.png", "c/con.png", "d/봄: 1?.png", "e/99AB"]
    for seed, name in enumerate(names):
        old_blog.serve(f"/dna/{quote(name)}", picture(seed))
    old_blog.serve("/attachment/자료.pdf".replace("자료", quote("자료")), b"%PDF-1.4")
    with WebServer() as other:
        links = '<a href="/attachment/자료.pdf">자료</a><a href="/entry/node.js">글</a>'
        pictures = "".join(figure(f"/dna/{quote(name)}") for name in names) + figure(other.url + "/a.png")
        old_blog.show(Entry(1, links + pictures))
        assert download(old_blog, "--allow-host", other.host).code == 0
    _, body, files = posts_in("got")[1]
    assert files.keys() == {"img.png", "IMG_1.png", "_con.png", "봄_ 1_.png", "99AB.png", "자료.pdf"}
    assert '"/entry/node.js"' in body and other.url in body and not other.requests


@pytest.mark.parametrize("into", ["mine", "mine/note.txt", "."])
def test_a_folder_that_holds_something_else_is_left_alone(into, blog):
    Path("mine").mkdir()
    Path("mine/note.txt").touch()
    run = download(blog, into=into)
    assert (run.code, blog.requests) == (2, []) and "--into" in run.stderr


def test_a_blog_without_posts(old_blog):
    run = download(old_blog)
    assert run.code == 1 and "No public post" in run.stderr and "migrate" not in run.stdout
