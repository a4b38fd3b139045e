import re
from pathlib import Path

import pytest

from tests.support.live import both_routes
from tests.support.proxy import Answer, StripHeader


@both_routes
def test_a_working_site_shows_what_would_be_created(live, route):
    run = live.run("check", live.backup, "--to", route, site=f"{live.url.removeprefix('http://')}/WP-Admin/")
    assert "posts 3, categories 3, tags 3, comments 0, files 2" in run.stdout and not live.writes


@pytest.mark.parametrize(
    ("route", "fault", "advice"),
    [
        (
            "rest",
            Answer(301, "", {"Location": "https://www.new.example/?rest_route=/"}),
            "use --site https://www.new.example",
        ),
        (
            "xmlrpc",
            Answer(301, "", {"Location": "https://new.example/blog/xmlrpc.php"}),
            "use --site https://new.example/blog",
        ),
        ("rest", Answer(404, "<title>Not Found</title>"), "Check the address"),
        ("xmlrpc", Answer(200, "<title>Coming soon</title>"), "No WordPress answers"),
        ("rest", Answer(403, "<title>Attention Required</title>"), "firewall"),
        ("xmlrpc", Answer(403, "Forbidden"), "Or try --to rest"),
        ("rest", Answer(503), "down or overloaded"),
    ],
)
def test_what_is_not_wordpress_is_explained_and_gets_no_password(live, route, fault, advice):
    live.proxy.rule = lambda request: fault
    assert advice in live.run("check", "--to", route, code=2).stderr
    secret = live.wordpress.password.encode()
    assert not any(
        "Authorization" in request.headers or secret in request.body for request in live.proxy.requests
    )


@pytest.mark.parametrize(
    ("route", "plugin", "advice"),
    [
        ("xmlrpc", "add_filter('xmlrpc_enabled', '__return_false');", "XML-RPC is switched off"),
        ("rest", "add_filter('rest_authentication_errors', fn() => new WP_Error('off', 'No', ['status' => 403]), 999);", "REST is switched off"),
        ("rest", "add_filter('wp_is_application_passwords_available', '__return_false');", "only over https"),
        ("rest", "add_action('init', fn() => array_map('unregister_block_type', ['core/details', 'core/math']), 99);", "too old"),
        ("xmlrpc", "$GLOBALS['wp_version'] = '6.2.1';", "too old"),
        ("rest", "add_action('init', fn() => get_role('administrator')->remove_cap('upload_files'));", "may not publish posts or upload"),
    ],
)  # fmt: skip
def test_a_setting_of_the_site_is_named(live, route, plugin, advice):
    live.wordpress.plugin(plugin)
    assert advice in live.migrate(route, code=2).stderr and not live.writes


@both_routes
@pytest.mark.parametrize("password", ["abcd efgh ijkl mnop qrst uvwx", "틀린 암호<&>"])
def test_a_wrong_password_is_named_and_never_shown(live, monkeypatch, route, password):
    monkeypatch.setenv("WP_PASSWORD", password)
    run = live.migrate(route, "-v", code=2)
    assert "password is wrong" in run.stderr
    assert not any(password.encode() in path.read_bytes() for path in Path("out").iterdir())


def test_a_page_that_echoes_the_password_does_not_leak_it(live):
    echo = Answer(500, f"<title>Error near {live.wordpress.password}</title>")
    live.proxy.rule = lambda request: echo if b"getProfile" in request.body else None
    run = live.migrate("xmlrpc", "-v", code=2)
    assert "Error near ***" in run.stderr and live.wordpress.password not in Path("out/log.jsonl").read_text(
        "utf-8"
    )


def test_a_stripped_header_is_named_and_xmlrpc_is_the_way_round(live):
    live.proxy.rule = lambda request: StripHeader("Authorization")
    assert "password is right, but the host strips" in live.run("check", "--to", "rest", code=2).stderr
    assert "by XML-RPC" in live.run("check").stdout


def test_the_login_password_works_by_xmlrpc(live, monkeypatch):
    monkeypatch.setenv("WP_PASSWORD", "admin")
    assert "by XML-RPC" in live.run("check").stdout


def test_rest_is_found_where_only_its_pretty_address_works(live):
    live.proxy.rule = lambda request: Answer(403) if "rest_route" in request.path else None
    live.migrate("rest")
    assert live.counts()["posts"] == 3


def test_no_password_goes_over_plain_http(cli, monkeypatch, requests_mock):
    monkeypatch.setenv("WP_PASSWORD", "secret")
    arguments = "check", "--site", "http://new.example", "--user", "me", "--to", "rest"
    assert "allow_http" in cli(*arguments).stderr and not requests_mock.called
    requests_mock.get(re.compile("^http://new.example/"), status_code=404)
    Path("tistory2wp.toml").write_text("allow_http = true")
    assert "No WordPress answers" in cli(*arguments).stderr


def test_a_missing_password_is_explained(cli):
    run = cli("check", "--site", "http://127.0.0.1:1", "--user", "me")
    assert run.code == 2 and "WP_PASSWORD" in run.stderr
