"""The real plugin, with a stand-in for its service that records what it is sent."""

import threading
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest

from migrator.config.settings import Route, Settings
from migrator.model import Login
from migrator.wordpress.akismet import Akismet
from migrator.wordpress.connect import connect
from migrator.wordpress.errors import RejectedError
from migrator.wordpress.resources import CommentFields

COMMENT = CommentFields("손님", "7@tistory.invalid", "", datetime(2020, 1, 2, tzinfo=UTC), "안녕")
SERVICE = """
define('WPCOM_API_KEY', 'abcdef123456');
add_filter('pre_http_request', function ($reply, $request, $url) {
    file_put_contents(WP_CONTENT_DIR . '/uploads/sent.txt', urldecode($request['body']), FILE_APPEND);
    return ['headers' => [], 'body' => str_contains($url, 'verify-key') ? 'valid' : 'true', 'response' => ['code' => 200]];
}, 99, 3);
"""
AS_EDITOR = "add_filter('user_has_cap', fn($held) => ['activate_plugins' => false] + $held);"
NO_XMLRPC = "add_filter('xmlrpc_enabled', '__return_false');"


class Guarded:
    def __init__(self, wordpress):
        self.wordpress = wordpress
        wordpress.plugin(SERVICE)
        wordpress.php("activate_plugin('akismet/akismet.php');")
        self.post_id = wordpress.rest("POST", "posts", title="글", status="publish")["id"]

    @contextmanager
    def command(self, route=Route.REST):
        login = Login(self.wordpress.user, self.wordpress.password)
        with connect(self.wordpress.url, login, Settings(to=route), threading.Event()) as site:
            yield site

    def is_active(self):
        return "akismet/v1" in self.wordpress.rest("GET", "/", _fields="namespaces")["namespaces"]

    def comments(self):
        return [each["author_name"] for each in self.wordpress.rest("GET", "comments")]

    def leaked(self):
        sent = "".join(
            it.read_text("utf-8") for it in self.wordpress.root.glob("wp-content/uploads/sent.txt")
        )
        return "Basic " in sent or self.wordpress.password in sent


@pytest.fixture
def guarded(wordpress):
    return Guarded(wordpress)


def test_akismet_does_pass_the_password_on(guarded):
    guarded.wordpress.rest("POST", "comments", post=guarded.post_id, content="a")
    assert guarded.leaked()


def test_it_is_paused_for_the_comments_and_resumed_even_by_a_cancelled_run(guarded):
    with guarded.command() as site:
        assert guarded.is_active()
        site.ensure_comment(guarded.post_id, COMMENT, 0, None)
        site.connection.stopping.set()
    assert guarded.comments() == ["손님"] and guarded.is_active() and not guarded.leaked()
    assert guarded.wordpress.rest("GET", "blocks", status="any") == []


@pytest.mark.parametrize("next_route", [Route.REST, Route.XMLRPC])
def test_the_next_command_resumes_it_after_a_kill_but_not_after_her_own_pause(
    guarded, monkeypatch, next_route
):
    with monkeypatch.context() as killed:
        killed.setattr(Akismet, "close", lambda self: None)
        with guarded.command() as site:
            site.ensure_comment(guarded.post_id, COMMENT, 0, None)
    assert not guarded.is_active()
    with guarded.command(next_route):
        assert guarded.is_active()
    guarded.wordpress.php("deactivate_plugins('akismet/akismet.php');")
    with guarded.command(next_route):
        assert not guarded.is_active()


def test_who_may_not_pause_it_comments_by_xmlrpc(guarded):
    guarded.wordpress.plugin(AS_EDITOR)
    with guarded.command() as site:
        site.ensure_comment(guarded.post_id, COMMENT, 0, None)
    assert guarded.comments() == ["손님"] and not guarded.leaked()


def test_without_xmlrpc_the_refusal_says_why(guarded):
    guarded.wordpress.plugin(AS_EDITOR + NO_XMLRPC)
    with guarded.command() as site, pytest.raises(RejectedError, match="Akismet would pass your password on"):
        site.ensure_comment(guarded.post_id, COMMENT, 0, None)
    assert guarded.comments() == [] and not guarded.leaked()
