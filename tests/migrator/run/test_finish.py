"""`finish` on a real WordPress, since only that can show what a visitor then sees."""

import base64
import json
import shutil
import zipfile
from pathlib import Path

import lxml.html
import pytest
import requests

from migrator.config.settings import Settings
from migrator.i18n import note_text
from migrator.model import Login
from migrator.run.finish import finish
from migrator.tistory.profile import PROFILE_FILE
from migrator.workspace import open_workspace
from tests.support.backups import picture
from tests.support.browser import PHONE
from tests.support.cli import run_cli
from tests.support.front_end import FakeFrontEnd

POSTS = """
update_option('blogname', 'My WordPress Blog');
$category = fn($name, $parent = 0) => wp_insert_term($name, 'category', ['parent' => $parent])['term_id'];
$add = fn($title, $more) => wp_insert_post($more + ['post_title' => $title, 'post_status' => 'publish']);
$add('산책', ['post_category' => [$category('R&D --', $category('여행'))], 'post_excerpt' => '첫 문장',
    'post_content' => '<!-- wp:code --><pre class="wp-block-code"><code>THE-END</code></pre><!-- /wp:code -->']);
$add('비밀', ['post_category' => [$category('일기')], 'post_status' => 'private']);
$add('Hello', []);
$add('방명록', ['post_type' => 'page']);
$add('Sample Page', ['post_type' => 'page']);
$add('숨긴 공지', ['post_type' => 'page', 'post_status' => 'pending']);
"""
MENU = ["여행", "R&D --", "방명록"]
# WordPress makes a menu that lists the pages by itself, for the first visitor.
LEFT_BEHIND = """
$made = get_posts(['post_status' => 'any', 'numberposts' => -1,
    'post_type' => ['wp_template', 'wp_template_part', 'wp_navigation', 'nav_menu_item', 'attachment']]);
echo json_encode([get_option('blogname'), get_option('blogdescription'), get_userdata(1)->display_name,
    (int) get_option('site_icon'), count(wp_get_nav_menus()),
    count(wp_list_filter($made, ['post_content' => '<!-- wp:page-list /-->'], 'NOT'))]);
"""
UNTOUCHED = ["My WordPress Blog", "", "admin", 0, 0, 0]


@pytest.fixture
def site(wordpress, monkeypatch):
    for name, value in {"URL": wordpress.url, "USER": wordpress.user, "PASSWORD": wordpress.password}.items():
        monkeypatch.setenv(f"WP_{name}", value)
    wordpress.php(POSTS)
    with open_workspace(Path("out")):
        icon = base64.b64encode(picture(1, size=(32, 32))).decode()
        profile = {
            "name": "밥 & <길>",
            "tagline": "걷습니다",
            "author": "강가지기",
            "icon": icon,
            "read_at": 1,
        }
        Path("out", PROFILE_FILE).write_text(json.dumps(profile), "utf-8")
    return wordpress


def run(command, code=0):
    result = run_cli(command, "--yes")
    assert result.code == code, result.output
    return result.output


def finish_agreeing(site):
    """As somebody at the keyboard who says yes to every offer. Returns the offers."""
    offers = []
    settings, front = Settings(site=site.url), FakeFrontEnd(Login(site.user, site.password))
    assert finish(settings, front, ask=lambda question: not offers.append(note_text(question)))
    return offers


def visit(site, path="/"):
    return lxml.html.fromstring(requests.get(site.url + path, timeout=60).content.decode())


def menu_of(page):
    return [
        link.text_content().replace("\N{EN DASH}", "--").replace("\N{EM DASH}", "--")
        for link in page.xpath("//header//nav//a")
    ]


def left_behind(site):
    return json.loads(site.php(LEFT_BEHIND))


def test_it_makes_the_site_hers_once_and_undo_takes_that_back(site):
    assert run_cli("finish", typed="n\n").code == 2 and left_behind(site) == UNTOUCHED
    run("finish")
    assert "nothing to change" in run("finish")
    home = visit(site)
    assert home.findtext(".//title") == "밥 & <길> \N{EN DASH} 걷습니다" and home.xpath("//link[@rel='icon']")
    assert menu_of(home) == MENU and not home.xpath("//a[@href='#']")
    for path in ("/", home.xpath("//header//nav//a/@href")[0], "/?s=산책"):
        shown = visit(site, path).find(".//main").text_content()
        assert "첫 문장" in shown and "THE-END" not in shown
    site.php("wp_publish_post(get_posts(['post_status' => 'private'])[0]);")
    run("finish")
    assert "일기" in menu_of(visit(site))
    assert run("undo").count("Excerpts in lists of posts") == 1
    assert left_behind(site) == UNTOUCHED


def test_a_long_address_in_an_excerpt_does_not_widen_a_phones_page(site, page):
    site.rest("POST", "posts", title="주소", excerpt="example.com/" + "a" * 90, status="publish")
    run("finish")
    page.set_viewport_size(PHONE)
    page.goto(site.url)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_what_she_made_before_or_since_stays(site):
    mine = "<!-- wp:paragraph --><p>MINE</p><!-- /wp:paragraph -->"
    site.rest("POST", "settings", title="내 이름")
    site.rest("POST", "templates/twentytwentyfive//home", content=mine)
    site.rest("POST", "navigation", content='<!-- wp:home-link {"label":"집"} /-->', status="publish")
    assert "Site title: 밥 & <길>" in run("finish")
    site.rest("POST", "settings", description="내 소개")
    site.rest("POST", "templates/twentytwentyfive//search", content=mine)
    assert "nothing to change" in run("finish")
    run("undo")
    assert left_behind(site) == ["내 이름", "내 소개", "admin", 0, 0, 3]
    assert menu_of(visit(site, "/산책/")) == ["집"]


def test_a_classic_theme_gets_a_menu_and_the_rest_is_named(site, tmp_path):
    theme = tmp_path / "themes/plain"
    theme.mkdir(parents=True)
    (theme / "style.css").write_text("/* Theme Name: Plain */")
    (theme / "index.php").write_text(
        "<header><nav><?php wp_nav_menu(['theme_location' => 'primary']); ?></nav>"
    )
    site.plugin(
        f"register_theme_directory('{theme.parent}'); register_nav_menus(['foot' => 'F', 'primary' => 'P']);"
    )
    site.php("switch_theme('plain');")
    assert "Excerpts in lists of posts (Appearance" in run("finish")
    assert "nothing to change" in run("finish")
    assert menu_of(home := visit(site)) == MENU and len(home.xpath("//li//li")) == 1
    site.php(
        "foreach (range(1, 3) as $n) wp_insert_post(['post_title' => $n, 'post_type' => 'page', 'post_status' => 'publish']);"
    )
    run("finish")
    assert menu_of(visit(site)) == [*MENU[:2], "페이지", "방명록", "1", "2", "3"]
    assert "nothing to change" in run("finish")
    run("undo")
    assert left_behind(site) == UNTOUCHED


def test_an_author_sets_her_name_and_is_told_the_rest(site, monkeypatch):
    monkeypatch.setenv("WP_USER", site.author_user)
    monkeypatch.setenv("WP_PASSWORD", site.author_password)
    assert "Site title: 밥 & <길> (Settings > General)" in run("finish")
    assert Path("out/site-icon.png").read_bytes() == picture(1, size=(32, 32))
    assert site.rest("GET", "users/2")["name"] == "강가지기" and left_behind(site) == UNTOUCHED


def test_without_rest_the_names_are_set_and_with_no_way_in_all_is_named(site):
    site.plugin(
        "add_filter('rest_pre_dispatch', fn() => new WP_Error('rest_disabled', 'No', ['status' => 403]));"
    )
    assert "Menu of categories and pages (Appearance" in run("finish")
    assert left_behind(site) == ["밥 &amp; &lt;길&gt;", "걷습니다", "강가지기", 0, 0, 0]
    run("undo")
    assert left_behind(site) == UNTOUCHED
    site.plugin("add_filter('xmlrpc_enabled', '__return_false');")
    assert "Tagline: 걷습니다 (Settings > General)" in run("finish", code=2)


def test_a_refused_change_is_named_and_the_next_run_makes_it(site):
    firewall = site.plugin(
        "if (str_contains(file_get_contents('php://input'), '<!--')) { http_response_code(403); exit('Forbidden'); }"
    )
    assert "Footer without dead links (Appearance" in run("finish", code=1)
    assert left_behind(site)[2] == "강가지기"
    firewall.unlink()
    run("finish")
    assert menu_of(visit(site)) == MENU


def test_only_a_yes_of_its_own_installs_the_highlighter_or_replaces_her_title(site, tmp_path):
    name = "syntax-highlighting-code-block"
    with zipfile.ZipFile(package := tmp_path / "plugin.zip", "w") as archive:
        archive.writestr(f"{name}/{name}.php", "<?php /* Plugin Name: Stand-in */")
    site.plugin(f"""define('FS_METHOD', 'direct'); add_filter('plugins_api', fn($_, $action, $asked) => $asked->slug === '{name}'
        ? (object) ['download_link' => '{package}', 'language_packs' => []] : false, 10, 3);""")
    site.rest("POST", "settings", title="내 이름")

    def state():
        return site.rest("GET", "settings")["title"], [
            it["status"] for it in site.rest("GET", "plugins", search=name)
        ]

    try:
        assert "Colours for code (Plugins" in run("finish") and state() == ("내 이름", [])
        assert len(finish_agreeing(site)) == 2 and state() == ("밥 &amp; &lt;길&gt;", ["active"])
        assert finish_agreeing(site) == []
        run("undo")
        assert state() == ("내 이름", [])
    finally:
        shutil.rmtree(site.root / "wp-content/plugins" / name, ignore_errors=True)


def test_it_needs_a_migration_first(cli):
    result = cli("finish", "--site", "http://127.0.0.1:1")
    assert result.code == 2 and "move the posts first" in result.stderr and not Path("out").exists()
