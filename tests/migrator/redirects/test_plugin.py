"""The old addresses, in a real WordPress with the plugin."""

import json
import zipfile
from pathlib import Path
from urllib.parse import quote, unquote

import pytest
import requests

from tests.support.backups import Entry, write_backup
from tests.support.plugin import PLUGIN, install_plugin

LONG = "스물두-글자를-훌쩍-넘어서-워드프레스가-잘라-버리는-아주-긴-주소"
ODD = "it's-100%-<?php-$x-\\-😀"
IN_A_FOLDER = "add_filter('option_home', fn($home) => \"$home/blog\", 99);"
EVERY_404_HOME = "add_action('wp', fn() => is_404() && wp_redirect(home_url('/?lost'), 301) && exit, 1);"
ENTRIES = [
    Entry(1, title="긴 주소", category="여행/국내 여행", tags="#제주 맛집 #C++ #C"),
    Entry(2, title="봄 소풍"),
    Entry(3, title="SECRET 일기"),
    Entry(4, title="3월의 기록"),
    Entry(5, title="알림", category="공지사항"),
    Entry(2021, title="Odd"),
]
SLUGS = {1: LONG, 2: "봄-소풍", 4: None, 5: "알림", 2021: ODD}


class Visitor:
    def __init__(self, wordpress):
        self.wordpress, self.url = wordpress, wordpress.url
        install_plugin(wordpress)

    def links(self, permalinks="/%postname%/"):
        """Chooses that setting, and returns each post's and term's address by its name."""
        self.wordpress.php(
            f"update_option('permalink_structure', '{permalinks}'); delete_option('rewrite_rules');"
        )
        return json.loads(
            self.wordpress.php("""
            foreach (get_posts(['post_type' => ['post', 'page'], 'numberposts' => -1]) as $it) $links[$it->post_title] = get_permalink($it);
            foreach (get_terms(['hide_empty' => false]) as $it) $links[$it->name] = get_term_link($it);
            echo json_encode($links + ['home' => home_url('/'), 'feed' => get_feed_link(), 'month' => get_month_link(2021, 3)]);""")
        )

    def ask(self, path):
        path, mark, query = path.partition("?page")
        return requests.get(
            self.url + quote(path, safe="/+") + mark + query, allow_redirects=False, timeout=60
        )

    def destination(self, path):
        """Where the first answer leads, which must be the last."""
        reply = self.ask(path)
        if reply.status_code == 301:
            reply = requests.get(reply.headers["Location"], allow_redirects=False, timeout=60)
        return unquote(reply.url) if reply.status_code == 200 else reply.status_code


@pytest.fixture
def visitor(live, old_blog):
    write_backup(*ENTRIES)
    for entry in ENTRIES:
        if entry.number in SLUGS:
            old_blog.show(entry, slug=SLUGS[entry.number])
    said = live.migrate("rest", "--blog", old_blog.url, "--bookmarks", "saved", "--remote-pictures", "none")
    assert "/entry/%postname%, 1 of 4 text addresses stay exactly" in " ".join(said.stdout.split())
    return Visitor(live.wordpress)


def test_each_old_address_leads_to_its_permalink_in_one_step(visitor):
    visitor.wordpress.plugin(EVERY_404_HOME)
    for permalinks in ("/%postname%/", "/%postname%", "/entry/%postname%", "/%category%/%postname%/", ""):
        try_old_addresses(visitor, permalinks)
    try_old_addresses(visitor, "/archive/%postname%")
    try_old_addresses(visitor, "/%year%/%monthnum%/%postname%/", "/blog")


def try_old_addresses(visitor, permalinks, folder=""):
    if folder:
        visitor.wordpress.plugin(IN_A_FOLDER)
    links = visitor.links(permalinks)
    links["search"] = f"{links['home']}?s=봄 소풍"
    old = {
        "긴 주소": [
            "/1",
            "/m/1?page=2&category=7",
            f"/entry/{LONG}",
            f"/m/entry/{LONG}/comments",
            f"{folder}/1/",
        ],
        "봄 소풍": ["/entry/봄-소풍", "/m/post/view/id/2", f"{folder}/?page&tistory=2"],
        "3월의 기록": ["/entry/3월의-기록"],
        "알림": ["/notice/5", "/pages/알림"],
        "Odd": ["/2021", f"/entry/{ODD}"],
        "여행": ["/category/여행"],
        "국내 여행": ["/category/여행/국내 여행", "/m/category/여행/국내+여행"],
        "제주 맛집": ["/tag/제주 맛집"],
        "C++": ["/tag/C++"],
        "C": ["/tag/C"],
        "home": ["/m/", "/category", "/notice", "/m/entry", "/m/search", "/archive"],
        "month": ["/archive/202103", "/m/archive/20210304"],
        "search": ["/m/search/봄 소풍"],
        "feed": ["/rss"],
    }
    wanted = {path: unquote(links[name]) for name, paths in old.items() for path in paths}
    assert {path: visitor.destination(path) for path in wanted} == wanted, permalinks


def test_a_post_is_found_only_while_it_is_published_whatever_became_of_it(visitor, live):
    assert [visitor.destination(path) for path in ("/3", "/m/3", "/entry/SECRET-일기", "/77")] == [404] * 4
    assert visitor.destination("/2021/") == f"{visitor.url}/2021/"  # the year's archive

    def change(number, **fields):
        live.wordpress.rest("POST", f"posts/{posts[ENTRIES[number - 1].title]['ID']}", **fields)

    posts = live.posts()
    change(3, status="publish")
    change(1, slug="new", date="2024-01-01T00:00:00")
    change(2, slug="rewritten", content="No block of the original is left.")
    change(4, status="draft")
    found = [visitor.destination(path) for path in ("/3", "/entry/SECRET-일기", "/1", "/2", "/4")]
    assert found == [
        *(f"{visitor.url}/{slug}/" for slug in ("secret-일기", "secret-일기", "new", "rewritten")),
        404,
    ]


def test_numbers_as_permalinks_do_not_loop(visitor):
    links = visitor.links("/%post_id%")
    for title in ("긴 주소", "봄 소풍", "3월의 기록"):
        assert requests.get(links[title], allow_redirects=False, timeout=60).status_code == 200
    assert visitor.destination("/m/4") == links["3월의 기록"]


def test_a_category_is_reached_after_it_was_renamed_by_a_rule_or_on_wordpress(live):
    Path("tistory2wp.toml").write_text('rename_categories = { "여행" = "Travel" }', "utf-8")
    write_backup(ENTRIES[0])
    live.migrate("wxr", "--status", "publish")
    live.wordpress.import_wxr("out")
    visitor, paths = Visitor(live.wordpress), ("/category/여행", "/category/여행/국내 여행")
    new = f"{visitor.url}/category"
    assert list(map(visitor.destination, paths)) == [f"{new}/travel/", f"{new}/travel/국내-여행/"]
    assert f"/category/{quote('여행')},{live.url}/?category_name=travel," in PLUGIN.with_name(
        "redirection.csv"
    ).read_text("ascii")

    for term in live.wordpress.rest("GET", "categories", exclude=1):
        live.wordpress.rest("POST", f"categories/{term['id']}", slug="korea" if term["parent"] else "trips")
    assert list(map(visitor.destination, paths)) == [f"{new}/trips/", f"{new}/trips/korea/"]


def test_the_plugin_tells_nothing_of_a_private_post(visitor):
    with zipfile.ZipFile(PLUGIN) as archive:
        for name in archive.namelist():
            assert b"secret" not in archive.read(name).lower()
            reply = visitor.ask(f"/wp-content/plugins/{name}")
            assert (reply.status_code, reply.text) == (200, "")


def test_verify_says_once_that_nothing_is_installed_and_passes_with_the_plugin(live):
    live.migrate("rest", "--status", "publish")
    said = live.verify("--old-addresses", code=1).stdout
    assert "No redirects seem to be installed" in said and "not reached" not in said and PLUGIN.name in said
    Visitor(live.wordpress)
    assert "8 of 8 old addresses" in live.verify("--old-addresses").stdout


def test_verify_asks_at_the_root_of_the_domain_for_a_site_in_a_folder(live):
    live.wordpress.plugin(IN_A_FOLDER)
    live.migrate("rest", "--status", "publish", site=f"{live.url}/blog")
    said = live.verify("--old-addresses", code=1, site=f"{live.url}/blog").stdout
    asked = {request.path for request in live.proxy.requests}
    assert "/m/1" in asked and "/blog/m/1" not in asked and "root of its domain" in " ".join(said.split())
