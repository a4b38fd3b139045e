"""Each refusal names its real cause, and `check --format json` says which route to take."""

import json
import re
import threading

import pytest

from migrator.wordpress import connection
from tests.support.live import both_routes, is_rehearsal
from tests.support.proxy import Answer, StripHeader

WRONG = "abcd efgh ijkl mnop qrst uvwx"
CHALLENGE = Answer(200, '<html><body><script src="/cupid.js"></script></body></html>')
CLOUDFLARE = Answer(403, "<title>Just a moment...</title>", {"cf-mitigated": "challenge"})
TRAFFIC_PAGE = Answer(302, "", {"Location": "http://127.0.0.1:1/overTraffic/503.html?new.example"})
WORDPRESS_COM = {
    "Link": '<https://public-api.wordpress.com/wp-json/?rest_route=/sites/1>; rel="https://api.w.org/"'
}
NO_XMLRPC = "add_filter('xmlrpc_enabled', '__return_false');"
NO_PASSWORDS = "add_filter('wp_is_application_passwords_available', '__return_false');"
WORDFENCE = "add_action('rest_api_init', fn() => register_rest_route('wordfence/v1', '/scan', ['permission_callback' => '__return_false']));"
MEMBERS_ONLY = "add_filter('rest_authentication_errors', fn($result) => is_user_logged_in() ? $result : new WP_Error('members_only', 'No', ['status' => 401]), 999);"


def checked(live, *arguments, code=2):
    return json.loads(live.run("check", "--format", "json", *arguments, code=code).stdout)


def kinds(result):
    return [finding["kind"] for finding in result["findings"]]


def xmlrpc_calls(live):
    return sum("xmlrpc" in request.path for request in live.proxy.requests)


@both_routes
def test_a_ready_site_as_json(live, route):
    before = live.everything()
    result = checked(live, live.backup, "--to", route, code=0)
    assert result.pop("forecast")["new_posts"] == 3
    assert result == {
        "site": live.url,
        "ready": True,
        "route": route,
        "user": "admin",
        "wordpress_address": live.url,
        "authorization_url": f"{live.url}/wp-admin/authorize-application.php?app_name=tistory2wp",
        "permalinks": "pretty",
        "time_zone": "UTC+9",
        "findings": [],
    }
    assert sum(map(is_rehearsal, live.proxy.requests)) == 2
    assert live.everything() == before and not any((live.wordpress.root / "wp-content/uploads").rglob("*.*"))


@both_routes
def test_the_permalinks_and_another_time_zone_are_told(live, route):
    live.wordpress.php(
        "update_option('timezone_string', 'Asia/Kolkata'); update_option('permalink_structure', '');"
    )
    run = live.run("check", "--to", route)
    assert "Permalinks are plain" in run.stdout and "time zone is UTC+5.5" in run.stderr


@pytest.mark.parametrize(
    ("page", "kind", "route", "calls"),
    [
        (CHALLENGE, "HostChallenge", "wxr", 0),
        (CLOUDFLARE, "HostChallenge", "wxr", 0),
        (TRAFFIC_PAGE, "OverTraffic", None, 0),
        (Answer(404, "", WORDPRESS_COM), "WordPressCom", "wxr", 0),
        (Answer(301, "", {"Location": "https://www.new.example/"}), "SiteRedirects", None, 0),
        (Answer(406, "Not Acceptable"), "Firewall", "wxr", 1),
        (Answer(503), "SiteOverloaded", None, 1),
    ],
)
def test_a_page_of_the_hosts_is_named(live, page, kind, route, calls):
    live.proxy.rule = lambda request: page
    result = checked(live)
    assert (set(kinds(result)), result["route"], xmlrpc_calls(live)) == ({kind}, route, calls)


@pytest.mark.parametrize(("page", "words"), [(CHALLENGE, "bot blocking"), (CLOUDFLARE, "Bot Fight Mode"), (TRAFFIC_PAGE, "traffic quota"), (Answer(406), "A firewall")])  # fmt: skip
def test_a_host_that_closes_during_a_run_is_named(live, page, words):
    live.proxy.rule = lambda request: page if live.writes else None
    stopped = live.migrate("rest", code=1).stderr
    assert words in stopped and "run the same command again" in stopped and "down, full" not in stopped


@pytest.mark.parametrize(
    ("plugins", "password", "fault", "words"),
    [
        (NO_PASSWORDS + WORDFENCE, None, None, "Wordfence > All Options"),
        ("", WRONG, None, "^The user name or password is wrong"),
        (MEMBERS_ONLY, WRONG, None, "^The user name or password is wrong"),
        (MEMBERS_ONLY + NO_XMLRPC, WRONG, None, "password is wrong, or a plugin keeps"),
        (NO_XMLRPC, None, StripHeader("Authorization"), "wrong, or your host strips"),
    ],
)
def test_a_refused_login_costs_one_xmlrpc_call(live, monkeypatch, plugins, password, fault, words):
    live.wordpress.plugin(plugins)
    monkeypatch.setenv("WP_PASSWORD", password or live.wordpress.password)
    live.proxy.rule = lambda request: fault
    assert re.search(words, live.run("check", code=2).stderr) and xmlrpc_calls(live) == 1


@pytest.mark.parametrize(
    "plugin",
    [
        MEMBERS_ONLY,
        "add_filter('rest_endpoints', fn($all) => array_diff_key($all, ['/wp/v2/users/me' => 0]));",
        "remove_action('wp_head', 'rest_output_link_wp_head'); remove_action('template_redirect', 'rest_output_link_header', 11);",
        "add_filter('rest_url_prefix', fn() => 'api'); add_action('init', 'flush_rewrite_rules', 99);",
        """add_action('rest_api_init', function () { echo '<script>var theme = {"id":1}, none = [];</script>'; flush(); });""",
    ],
    ids=["members only", "users hidden", "not advertised", "another prefix", "script first"],
)
def test_plugins_that_leave_the_editor_working_leave_us_working(live, plugin):
    live.wordpress.plugin(plugin)
    live.migrate("rest")
    assert live.counts() == {"posts": 3, "media": 2, "terms": 6, "comments": 0}


@both_routes
@pytest.mark.parametrize(
    ("disliked", "words"), [(b"wp:paragraph", "posts with blocks"), (b"image/png", "pictures")]
)
def test_nothing_is_sent_to_a_host_that_would_refuse_it(live, route, disliked, words):
    def firewall(request):
        return Answer(406) if disliked in request.body + bytes(request.headers) else None

    live.proxy.rule = firewall
    refusal = live.run("migrate", live.backup, "--to", route, "--offline", code=2).stderr
    assert f"A firewall refuses {words}" in refusal and "--to wxr" in refusal and not live.writes


@both_routes
def test_a_host_that_adds_a_slash_to_every_address(live, route):
    def add_slash(request):
        path, mark, query = request.path.partition("?")
        if not path.endswith(("/", ".png")):
            redirected.append(path)
            return Answer(301, "", {"Location": f"https://elsewhere.example{path}/{mark}{query}"})
        return None

    redirected, live.proxy.rule = [], add_slash
    live.migrate(route)
    assert live.counts() == {"posts": 3, "media": 2, "terms": 6, "comments": 0}
    assert len(redirected) == len({path.endswith(".php") for path in redirected})  # it is learned once


def test_a_site_that_falls_silent_during_a_run_is_named_and_the_run_can_go_on(live, monkeypatch):
    def hang(request, forward):
        is_back.wait()

    def fall_silent(request):
        if not live.writes or is_back.is_set():
            return None
        for name in ("REPLY_SECONDS", "RECHECK_SECONDS", "GIVE_UP_SECONDS", "NEWS_SECONDS"):
            hurried.setattr(connection, name, seconds[name] / 100)
        return hang if len(live.writes) > 1 else None

    is_back, seconds, live.proxy.rule = threading.Event(), dict(vars(connection)), fall_silent
    with monkeypatch.context() as hurried:
        try:
            stopped = live.migrate("rest", code=1).output
        finally:
            is_back.set()
    assert f"Waiting for {live.url}" in stopped and "The site does not answer" in stopped
    live.migrate("rest")
    assert live.counts() == {"posts": 3, "media": 2, "terms": 6, "comments": 0}
