"""A fetch never makes a card worse."""

import pytest

from tests.support.backups import Entry, bookmark
from tests.support.old_blog_runs import move
from tests.support.web import WebServer

SAVED, FETCHED = "김치찌개 끓이기", "김치찌개 끓이는 법"
CARD = f'<meta property="og:title" content="{FETCHED}">'
TITLE, PASSWORD, PROSE = f"<title>{FETCHED}</title>", '<input type="password">', "<p>긴 글입니다.</p>" * 300


def refresh(content):
    return f'<meta http-equiv="Refresh" content="{content}">'


WINS = {
    "lone frame": '<title>포털 블로그</title><iframe src="/article"></iframe><iframe src="/x" width="0"></iframe>',
    "frameset": '<title>포털</title><frameset><frame src="/article"><frame src=""></frameset>',
    "refresh": refresh("0; URL='/article'") + "<title>Redirecting…</title>",
    "slow refresh of a bare page": refresh("30;/article") + "<title>이사</title>이사했습니다",
    "short link": f"<noscript>{refresh('0;url=/article')}</noscript><title>https://site.example/</title>",
    "news that reloads": TITLE + refresh("600; url=/gone") + PROSE,
    "refresh for browsers without scripts": TITLE + f"<noscript>{refresh('0;url=/gone')}</noscript>",
    "refresh to an app": CARD + refresh("0;url=app://open"),
    "tracker": TITLE + '<noscript><iframe src="/gone"></iframe></noscript>',
    "post with a frame": TITLE + PROSE + '<iframe src="/gone"></iframe>',
    "post of one video": CARD + '<iframe src="https://video.example/1"></iframe>',
    "comment form": TITLE + PASSWORD + "<textarea></textarea>",
    "login box beside a post": TITLE + PASSWORD + PROSE,
    "post about logging in": CARD + "<title>소셜 로그인 - 개발 일기</title>" + PROSE,
}
STANDS_IN = {
    "login form": ("<title>사진앱</title>" + PASSWORD, "login"),
    "login drawn by a script": ('<meta property="og:title" content="Sign in to Photos">', "login"),
    "named after the account": ("<title>카카오계정</title>", "login"),
    "access denied": ("<title>Access Denied</title>", "login"),
    "sent to a login": (refresh("0;url=/accounts/login/?next=/page"), "login"),
    "consent": ("<title>Before you continue to Videos</title>", "consent"),
    "consent form": ('<title>Videos</title><form action="/consent/save"></form>', "consent"),
    "frame of a missing page": ('<title>포털</title><iframe src="/gone"></iframe>', "forwards"),
    "frame of a closed page": ('<title>포털</title><iframe src="/closed"></iframe>', "forwards"),
    "several frames": (
        '<title>포털</title><frameset><frame src="/a"><frame src="/b"></frameset>',
        "forwards",
    ),
    "refresh to itself": ("<title>포털</title>" + refresh("0;url=/page"), "forwards"),
    "refreshes in a ring": (refresh("0;url=/ring"), "forwards"),
    "script that forwards": ("<title>Redirecting...</title>", "forwards"),
}


def moved_card(page, web, old_blog):
    web.serve("/robots.txt", "User-agent: *\nDisallow: /closed")
    web.serve("/ring", refresh("0;url=/page"))
    web.serve("/accounts/login/", "<title>사진앱</title>")
    for path in ("/article", "/closed"):
        web.serve(path, CARD)
    entry = Entry(1, bookmark(web.serve("/page", page), SAVED))
    old_blog.show(entry)
    moved = move(old_blog, [entry], "--bookmarks", "fetch", "--allow-host", web.host)
    content = moved.items[1].findtext("{http://purl.org/rss/1.0/modules/content/}encoded")
    assert "bookmark-card" in content
    return content, moved.notes(1)


@pytest.mark.parametrize("page", WINS.values(), ids=WINS)
def test_the_page_that_a_reader_ends_up_seeing_draws_the_card(page, web, old_blog):
    content, notes = moved_card(page, web, old_blog)
    assert FETCHED in content and not notes


@pytest.mark.parametrize(("page", "reason"), STANDS_IN.values(), ids=STANDS_IN)
def test_a_stand_in_leaves_the_saved_card_with_a_note(page, reason, web, old_blog):
    content, notes = moved_card(page, web, old_blog)
    assert SAVED in content and reason in notes["MetadataMissing"]
    assert web.hits("/page") + web.hits("/ring") <= 6


def test_a_refresh_does_not_get_past_the_guard(web, old_blog):
    with WebServer() as inner:
        content, _ = moved_card(refresh(f"0;url={inner.serve('/', CARD)}"), web, old_blog)
    assert SAVED in content and not inner.requests
