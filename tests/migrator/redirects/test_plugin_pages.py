"""What the plugin adds to the pages that visitors and crawlers get."""

import json

import pytest
import requests

from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.plugin import PROFILE, Dashboard, install_plugin, page_at, save_profile

TITLE = '강가 "산책" &amp; a<3'
ENTRIES = [
    Entry(
        1,
        f"{figure('./img/a.png')}<p>아침에 강가를 걸었습니다. adsbygoogle.js 이야기입니다.</p>"
        '<p><a href="/2#끝">국수</a> <a href="/category/요리">요리</a> <a href="/3">공지</a></p>',
        TITLE,
        tags="#혼자 #함께",
        files={"img/a.png": picture(1, size=(400, 2))},
    ),
    Entry(2, "<p>국수를 삶았습니다.</p>", "국수", category="요리", tags="#함께"),
    Entry(3, "<p>알립니다.</p>", "알림", category="공지사항"),
]
CLASSIC_THEME = """
add_action('after_setup_theme', fn() => add_theme_support('post-thumbnails'));
add_filter('template_include', function () {
    file_put_contents($file = wp_get_upload_dir()['basedir'] . '/single.php', '<html><head><?php wp_head(); ?>
        <script src="https://ads.invalid/adsbygoogle.js"></script></head><body>
        <header><?php if (has_post_thumbnail()) the_post_thumbnail(); ?></header>
        <main><?php the_post(); the_content(); ?></main><aside><?php the_post_thumbnail(); ?></aside>');
    return $file;
}, 99);
"""


@pytest.fixture
def site(live):
    write_backup(*ENTRIES)
    save_profile()
    live.migrate("rest", "--status", "publish", site=live.wordpress.url)
    install_plugin(live.wordpress)
    site = live.wordpress
    site.posts = dict(enumerate(site.rest("GET", "posts", order="asc"), 1))
    return site


def contents(page, name):
    return page.xpath(f"//meta[@name='{name}' or @property='{name}']/@content")


def test_a_public_post_has_a_preview_unless_something_else_gives_it_one(site):
    page = page_at(site.posts[1]["link"])
    assert contents(page, "og:title") == [TITLE]
    assert [text[:14] for text in contents(page, "description")] == ["아침에 강가를 걸었습니다."]
    assert ["t2w-" in url for url in contents(page, "og:image")] == [True]

    site.rest("POST", f"posts/{site.posts[2]['id']}", excerpt="", content="<p>하나</p><p>둘</p>")
    assert contents(page_at(site.posts[2]["link"]), "description") == ["하나 둘"]
    site.rest("POST", f"posts/{site.posts[2]['id']}", password="x")
    assert not contents(page_at(site.posts[2]["link"]), "description")

    site.plugin("""add_action('wp_head', fn() => print '<meta name="description" content="hers">');""")
    assert contents(page_at(site.posts[1]["link"]), "description") == ["hers"]
    site.plugin("define('WPSEO_VERSION', '1');")
    assert not contents(page_at(site.posts[1]["link"]), "og:title")


def test_her_accounts_come_once_and_each_has_a_switch(site):
    def shown(url=site.url, session=requests):
        text = session.get(url, timeout=60).text
        return [text.count(it) for it in ("her-google-proof", "js?client=ca-pub-1111", "js?id=G-HERS")]

    owner = Dashboard(site.url)
    assert shown() == shown(site.posts[1]["link"]) == [1, 1, 1]
    assert (shown(f"{site.url}/nothing"), shown(session=owner.session)) == ([1, 0, 1], [1, 0, 0])
    assert requests.get(f"{site.url}/ads.txt", timeout=60).text == PROFILE.ads_txt

    pasted = '<meta name="naver-site-verification" content="new123" /><script>alert(1)</script>'
    owner.save_settings(off=("analytics", "ads_txt"), new_proofs=pasted)
    assert shown() == [1, 1, 0] and requests.get(f"{site.url}/ads.txt", timeout=60).status_code == 404
    assert contents(page_at(site.url), "naver-site-verification") == ["0a1b2c", "new123"]
    assert "alert(1)" not in requests.get(site.url, timeout=60).text
    assert "Paste the whole tag" in owner.save_settings(off=("proofs",), new_proofs="new123")
    owner.session.post(owner.settings_url, {"new_proofs": ""})  # with no nonce, it switches nothing off
    assert shown() == [0, 1, 0]

    site.plugin(CLASSIC_THEME)
    assert shown(site.posts[1]["link"]) == [0, 0, 0]


def test_a_picture_that_the_post_shows_is_not_featured_above_it(site):
    def pictures(url, part):
        return len(page_at(url).xpath(f"//{part}//img[contains(@src, 't2w-')]"))

    cover = site.posts[1]["featured_media"]
    site.rest("POST", f"posts/{site.posts[2]['id']}", featured_media=cover)
    assert [pictures(post["link"], "main") for post in site.posts.values()] == [1, 1]
    assert pictures(site.url, "*[contains(@class, 'post-featured-image')]") == 2
    site.plugin(CLASSIC_THEME)
    assert [pictures(site.posts[1]["link"], part) for part in ("header", "main", "aside")] == [0, 1, 1]


def test_links_take_no_redirect_and_tell_no_title_of_a_waiting_post(site):
    def links():
        return page_at(site.posts[1]["link"]).xpath("//*[contains(@class, 'entry-content')]//p/a/@href")

    assert [requests.get(link, allow_redirects=False, timeout=60).status_code for link in links()] == [
        200
    ] * 3
    assert not any("?" in link for link in links()) and "#" in links()[0]

    waiting = site.posts[2]["id"]
    site.php(f"add_post_meta({waiting}, '_wp_old_slug', 'myblog-2');")
    stored = [f"{site.url}/?p={waiting}", f"{site.url}/?name=myblog-2"]
    site.rest(
        "POST",
        f"posts/{site.posts[1]['id']}",
        content="".join(f'<p><a href="{it}">글</a></p>' for it in stored),
    )
    assert links() == [site.posts[2]["link"]] * 2
    site.rest("POST", f"posts/{waiting}", status="private")
    assert links() == stored


def test_a_tag_with_one_post_stays_out_of_the_index_and_the_sitemap(site):
    tags = {tag["name"]: tag["link"] for tag in site.rest("GET", "tags")}
    sitemap = requests.get(f"{site.url}/wp-sitemap-taxonomies-post_tag-1.xml", timeout=60).text
    is_hidden = {
        name: "noindex" in json.dumps(contents(page_at(link), "robots")) for name, link in tags.items()
    }
    assert (
        is_hidden
        == {name: link not in sitemap for name, link in tags.items()}
        == {"혼자": True, "함께": False}
    )
