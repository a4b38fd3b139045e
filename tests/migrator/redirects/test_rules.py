import csv
import json
from datetime import datetime
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

import pytest
import requests

from migrator.model import (
    GUESTBOOK_NUMBER,
    KOREAN_TIME,
    Answer,
    PlannedPost,
    Post,
    PostType,
    Status,
    Visibility,
    needed_by,
)
from migrator.redirects.old_addresses import old_lists, old_paths
from migrator.redirects.rule_files import write_rule_files
from migrator.sync.terms import term_slugs
from tests.support.browser import PHONE
from tests.support.servers import apache, nginx

FOLDER = Path("redirects")
SITE = "https://new.example/blog"
BLOGS = ("https://myblog.tistory.com",)
in_both_servers = pytest.mark.parametrize("server", [apache, nginx])


def moved(number, old_slug, slug, kind=PostType.POST, site=SITE, **terms):
    post = Post(number, "제목", datetime(2021, 3, 4, tzinfo=KOREAN_TIME), kind, **terms)
    field = "name" if kind is PostType.POST else "pagename"
    return PlannedPost(
        post, slug, Status.PUBLISH, Answer(Visibility.PUBLIC, old_slug)
    ), f"{site}/?{field}={quote(slug)}"


POSTS = [
    moved(1, None, "첫-글"),
    moved(12, "서울·부산-Trip", "서울부산-trip"),
    moved(13, "서울·부산-trip", "서울부산-trip-2"),
    moved(14, "가" * 260, "가" * 22),
    moved(15, '$1 100% "a" (b)+c.d;{e}\\~\'😀', "1-100"),
    moved(16, "소개", "소개", PostType.PAGE),
    moved(GUESTBOOK_NUMBER, None, "방명록", PostType.PAGE),
]


def write(posts, blogs=BLOGS, site=SITE):
    written = [planned.post for planned, _address in posts]
    lists = old_lists(
        zip(written, written, strict=True),
        term_slugs((key for post in written for key in needed_by(post)), {}),
    )
    write_rule_files(FOLDER, posts, lists, blogs, site)


def location(url):
    reply = requests.get(url, allow_redirects=False, timeout=30)
    assert reply.status_code in (200, 301, 404)
    return reply.headers.get("Location")


def test_every_spelling_of_a_post_is_listed():
    assert old_paths(POSTS[0][0]) == ["/1", "/m/1"]
    assert old_paths(POSTS[1][0]) == ["/12", "/m/12", "/entry/서울·부산-Trip", "/m/entry/서울·부산-Trip"]
    assert {"/notice/16", "/pages/소개", "/m/pages/소개"} < set(old_paths(POSTS[5][0]))
    assert old_paths(POSTS[6][0]) == ["/guestbook", "/m/guestbook"]


@in_both_servers
def test_each_old_path_leads_to_its_post_and_no_other_path_does(server):
    write(POSTS)
    with server(FOLDER) as url:
        for planned, address in POSTS:
            for path in old_paths(planned):
                assert location(url + quote(path)) == address, path
                assert location(f"{url}{quote(path)}?category=7") == address, path
                assert location(f"{url}{quote(path)}/comments") == address, path
        for path in (
            "/123",
            "/2",
            "/x/12",
            "/12/x",
            "/entry/서울",
            "/entry/" + POSTS[4][0].answer.slug.replace(".", "x"),
        ):
            assert location(url + quote(path)) is None, path


@in_both_servers
def test_categories_and_tags_are_redirected_unless_their_address_is_still_in_use(server):
    write([moved(1, None, "글", category=("여행", "국내 여행"), tags=("C#", "Java"))])
    expected = {
        "/category/여행/국내 여행": f"{SITE}/?category_name={quote('국내-여행').lower()}",
        "/m/category/여행": f"{SITE}/?category_name={quote('여행').lower()}",
        "/tag/C#": f"{SITE}/?tag=c-sharp",
        "/category/여행": None,
        "/tag/Java": None,
    }
    with server(FOLDER) as url:
        assert {path: location(url + quote(path)) for path in expected} == expected


@in_both_servers
def test_thousands_of_posts_load(server):
    posts = [moved(number, f"긴-제목의-{number}번째-글", f"글-{number}") for number in range(1, 2001)]
    write(posts)
    with server(FOLDER) as url:
        assert location(f"{url}/m/2000") == posts[-1][1]


@in_both_servers
@pytest.mark.parametrize(
    ("permalinks", "subfolder"),
    [
        ("", ""),
        ("/%postname%/", ""),
        ("/%postname%", ""),
        ("/archives/%post_id%", ""),
        ("/entry/%postname%/", "entry-permalinks"),
        ("/entry/%postname%", "entry-permalinks"),
    ],
)
def test_in_front_of_wordpress_no_address_loops(server, permalinks, subfolder, wordpress):
    posts = [
        moved(7, "봄-소풍", "봄-소풍", site=wordpress.url),
        moved(8, "Hello·World", "helloworld", site=wordpress.url),
    ]
    if permalinks:
        posts.append(moved(GUESTBOOK_NUMBER, None, "guestbook", PostType.PAGE, wordpress.url))
    wordpress.php(
        f"$GLOBALS['wp_rewrite']->set_permalink_structure({json.dumps(permalinks)}); delete_option('rewrite_rules');"
    )
    for planned, _ in posts:
        text = f"본문 {planned.post.number}."
        wordpress.rest(
            "POST", f"{planned.post.type}s", slug=planned.slug, title="글", content=text, status="publish"
        )
    write(posts, site=wordpress.url)

    def visit(front, path):
        for _ in range(5):
            address = location(front + path) or location(wordpress.url + path)
            if address is None:
                return requests.get(wordpress.url + path, timeout=30).text
            path = address.removeprefix(wordpress.url)
        pytest.fail(f"{path} loops")

    with server(FOLDER / subfolder) as front:
        for planned, _ in posts:
            for path in old_paths(planned)[::2]:
                assert f"<p>본문 {planned.post.number}.</p>" in visit(front, quote(path)).replace(
                    ' class="wp-block-paragraph"', ""
                ), path


def test_the_csv_has_a_plain_row_for_each_path():
    write(POSTS)
    header, *rows = csv.reader((FOLDER / "redirection.csv").read_text(encoding="ascii").splitlines())
    assert header == ["source", "target", "regex", "code"]
    expected = [
        [path + end, address, "0", "301"]
        for planned, address in POSTS
        for path in old_paths(planned)
        for end in ("", "/comments")
    ]
    assert [[unquote(source), *rest] for source, *rest in rows] == expected


def test_files_that_no_longer_apply_are_removed():
    write([moved(1, "글", "글")])
    assert {"moved-notice.html", "entry-permalinks"} < {path.name for path in FOLDER.iterdir()}
    write([moved(1, None, "글")], ("https://own.example",))
    assert {path.name for path in FOLDER.iterdir()} == {"redirection.csv", "apache.htaccess", "nginx.conf"}
    write([], ("https://own.example",))
    assert not any(FOLDER.iterdir())


def test_the_notice_of_a_large_blog_fits_a_skin():
    write([moved(number, None, f"제법-긴-제목의-{number}번째-글") for number in range(1, 5001)])
    notice = (FOLDER / "moved-notice.html").read_bytes()
    assert len(notice) < 32_000 and "5000번째".encode() in notice


@pytest.mark.parametrize(
    ("path", "entry", "address"),
    [
        ("/entry/anything", {"entryId": 12}, POSTS[1][1]),
        ("/m/1", None, POSTS[0][1]),
        ("/guestbook", None, POSTS[6][1]),
        ("/99", {"entryId": 99}, f"{SITE}/?tistory=99"),
        ("/", None, SITE),
    ],
)
def test_the_notice_links_to_the_new_address_and_does_not_redirect(path, entry, address, page, web):
    write(POSTS)
    notice = (FOLDER / "moved-notice.html").read_text(encoding="utf-8")
    web.serve(
        "*",
        f'<meta charset="utf-8"><script>window.T = {json.dumps({"entryInfo": entry})}</script><body>{notice}<p>글</p>',
    )
    page.set_viewport_size(PHONE)
    page.goto(web.url + path, wait_until="networkidle")
    assert page.get_by_role("link").evaluate("link => link.href") == address
    assert urlsplit(page.url).path == path
