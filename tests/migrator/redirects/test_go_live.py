"""`go-live`, against a site that is scripted to have one fault at a time, and against a real one."""

import json
from pathlib import Path

import pytest

from migrator.wordpress import retry
from tests.support.backups import Entry, write_backup
from tests.support.plugin import PROFILE, install_plugin, save_profile

PICTURE = f"/wp-content/uploads/t2w-{'a' * 20}.png"
PARTS = {
    "card": '<meta property="og:title" content="글">',
    "proofs": "".join(f'<meta name="{name}" content="{value}">' for name, value in PROFILE.proofs),
    "adsense": '<script src="//ads.invalid/adsbygoogle.js"></script>',
    "analytics": f"<script>gtag('config', '{PROFILE.analytics}')</script>",
    "body": f'<img src="{PICTURE}">',
}


def page(**changes):
    return {"body": "".join((PARTS | changes).values())}


def led_to(path):
    return {"status": 301, "headers": {"Location": path}}


NOTHING = {"status": 404}
READY = {
    "/": page(),
    "/one/": page(),
    "/?name=one": led_to("/one/"),
    "/?name=secret": led_to("/"),
    "/1": led_to("/one/"),
    "/m/1": led_to("/one/"),
    "/ads.txt": {"body": PROFILE.ads_txt},
    "/wp-sitemap.xml": {"body": "<sitemapindex></sitemapindex>"},
    PICTURE: {"headers": {"Content-Type": "image/png"}},
}
CASES = {
    "ready": ({}, ""),
    "hidden site": ({"/": page(robots="<meta name='robots' content='noindex, nofollow'>")}, "indexable"),
    "hidden by a header": ({"/one/": page() | {"headers": {"X-Robots-Tag": "noindex"}}}, "indexable"),
    "no picture previews": ({"/": page(robots='<meta name="robots" content="max-image-preview:none">')}, ""),
    "Naver kept out": ({"/robots.txt": {"body": "User-agent: Yeti\nDisallow: /"}}, "indexable"),
    "broken sitemap": ({"/wp-sitemap.xml": {"status": 500}}, "sitemap"),
    "a plugin's sitemap": ({"/wp-sitemap.xml": NOTHING, "/sitemap.xml": {"body": "<urlset>"}}, ""),
    "sitemap elsewhere": ({"/robots.txt": {"body": "Sitemap: https://other.invalid/a.xml"}}, ""),
    "404 sent home": ({"/m/1": led_to("/")}, "old_addresses"),
    "redirect loop": ({"/1": led_to("/1")}, "old_addresses"),
    "redirect off the site": ({"/1": led_to("https://other.invalid/one/")}, "old_addresses"),
    "nothing imported": ({"/?name=one": NOTHING}, "old_addresses"),
    "permalinks by id": ({"/?name=one": led_to("/7"), "/7": page()}, "old_addresses permalinks"),
    "temporary address": ({"/one/": page(body=f'<img src="https://temp.invalid{PICTURE}">')}, "pictures"),
    "CDN": ({"/one/": page(body=f'<img src="//cdn.invalid{PICTURE}"><script src="//cdn.invalid/a.js"></script>')}, ""),
    "uploads not copied": ({PICTURE: NOTHING}, "pictures"),
    "picture on Kakao": ({"/one/": page(body='<img src="https://blog.kakaocdn.net/dn/a.png">')}, "pictures"),
    "malformed address": ({"/one/": page(body='<img src="http://[">')}, ""),
    "no card": ({"/one/": page(card="")}, "previews"),
    "no proofs": ({"/": page(proofs="")}, "ownership"),
    "a stranger's ads.txt": ({"/ads.txt": {"body": "google.com, pub-9999, DIRECT"}}, "ads_txt"),
    "no scripts": (dict.fromkeys(("/", "/one/"), page(adsense="", analytics="")), "adsense analytics"),
}  # fmt: skip


@pytest.fixture
def go_live(cli, web, monkeypatch):
    monkeypatch.setattr(retry, "PAUSES", (0,))

    def run(*options, changes=None, blogs=(), profile=True):
        if profile:
            save_profile()
        backup = write_backup(Entry(1, title="one"), Entry(2, "", title="SECRET"))
        cli(
            "migrate",
            backup,
            "--to",
            "wxr",
            "--site",
            web.url,
            "--offline",
            "--status",
            "publish",
            "-y",
            *blogs,
        )
        for path, answer in (READY | (changes or {})).items():
            web.serve(path, **answer)
        return cli("go-live", "--site", web.url, *options)

    return run


def failing(run):
    """Test sites have no certificate."""
    assert run.code == 1, run.output
    return {check["name"] for check in json.loads(run.stdout)["checks"] if not check["ok"]} ^ {"https"}


@pytest.mark.parametrize(("changes", "faults"), CASES.values(), ids=CASES)
def test_each_fault_fails_its_own_check(go_live, web, changes, faults):
    assert failing(go_live("--format", "json", changes=changes)) == set(faults.split())
    assert all(it.method in ("GET", "HEAD") and "Authorization" not in it.headers for it in web.requests)


def test_checks_of_accounts_that_the_blog_never_had_are_left_out(go_live):
    result = json.loads(go_live("--format", "json", profile=False).stdout)
    assert {"ownership", "ads_txt", "adsense", "analytics"}.isdisjoint(it["name"] for it in result["checks"])
    assert "never read" in result["steps"][0]


@pytest.mark.parametrize(
    ("blogs", "told", "untold"),
    [
        ((), "moved-notice.html", "DNS"),
        (("--blog", "old.example"), "https://old.example/wp-sitemap.xml", "스킨"),
    ],
)
def test_the_steps_fit_her_case_and_the_page_tells_no_title(go_live, blogs, told, untold):
    for text in (go_live(blogs=blogs).stdout, Path("out/go-live.html").read_text("utf-8")):
        assert told in text and untold not in text and "secret" not in text.lower()


@pytest.mark.parametrize(
    ("answer", "said"),
    [(led_to("https://new.invalid/"), "--site https://new.invalid"), ({"status": 503}, "503")],
)
def test_a_site_that_does_not_show_itself_is_an_error(go_live, answer, said):
    run = go_live(changes={"/": answer})
    assert run.code == 2 and said in run.stderr


def test_of_many_waiting_posts_the_one_published_by_hand_is_found(cli, web):
    backup = write_backup(*(Entry(number, title=f"post {number}") for number in range(1, 100)))
    cli("migrate", backup, "--to", "wxr", "--site", web.url, "--offline", "--yes")
    web.route(
        "*", lambda request: request.answer(**led_to("/post-2/") if request.path.endswith("2") else NOTHING)
    )
    web.serve("/?feed=rss2", f"<link>{web.url}/post-2/</link>")
    web.serve("/post-2/")
    web.route("/", lambda request: request.answer() if request.path == "/" else web.routes["*"](request))
    assert "old_addresses" not in failing(cli("go-live", "--site", web.url, "--format", "json"))
    assert len(web.requests) < 15


def test_https_passes_only_with_a_certificate_that_browsers_trust(go_live, cli, secure, monkeypatch):
    go_live()
    for path, answer in READY.items():
        secure.serve(path, **answer)
    assert cli("go-live", "--site", secure.url).code == 0
    monkeypatch.delenv("REQUESTS_CA_BUNDLE")
    run = cli("go-live", "--site", secure.url, "--format", "json")
    assert not failing(run) and "certificate" in run.stdout


def test_it_needs_a_move_first(cli):
    run = cli("go-live", "--site", "http://127.0.0.1:9")
    assert run.code == 2 and "migrate" in run.stderr


def test_the_plugin_mends_what_a_real_site_lacks(live, cli):
    def look():
        return failing(cli("go-live", "--site", live.url, "--format", "json"))

    save_profile()
    live.migrate("rest", "--status", "publish")
    assert look() == {"old_addresses", "previews", "ownership", "ads_txt", "adsense", "analytics"}
    install_plugin(live.wordpress)
    assert look() == set()
    live.wordpress.php(
        "update_option('blog_public', 0); update_option('permalink_structure', '/%post_id%'); delete_option('rewrite_rules');"
    )
    assert look() >= {"indexable", "sitemap", "permalinks"}
