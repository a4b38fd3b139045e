"""Success is what the site confirms."""

import io
from datetime import UTC, datetime
from xmlrpc.client import dumps

import pytest
from requests_mock import ANY

from migrator.model import MediaFile, PostType, SourceFile, Taxonomy
from migrator.wordpress.discovery import on_site
from migrator.wordpress.errors import RejectedError, SiteError
from migrator.wordpress.resources import CommentFields, MediaQuery, NewPost, NewTerm, PostQuery
from migrator.wordpress.rest_api import RestApi
from migrator.wordpress.rest_client import RestClient, json_in
from migrator.wordpress.xmlrpc_api import XmlRpcApi, XmlRpcClient
from tests.support.connections import connection_to

SITE, POST = "https://new.example", PostType.POST
FILE = MediaFile("t2w-a.png", "image/png", SourceFile("a.png", 1, lambda: io.BytesIO(b"x")))
TERM = NewTerm(Taxonomy.TAG, "a", "a", 0)
COMMENT = CommentFields("a", "1@tistory.invalid", "", datetime(2020, 1, 1, tzinfo=UTC), "b")
CALLS = {
    "account": (), "list_posts": (POST, 1, PostQuery()), "list_public_slugs": (POST, 1), "get_post": (POST, 7),
    "create_post": (NewPost(POST, 1, {}),), "rehearse_post": ({},), "update_post": (POST, 7, {}),
    "trash_post": (POST, 7), "delete_post": (POST, 7), "list_media": (1, MediaQuery()), "search_media": ("a",),
    "upload": (FILE, 7), "rehearse_upload": (FILE,), "update_media": (7, {}), "delete_media": (7,),
    "list_terms": (Taxonomy.TAG, 1), "create_term": (TERM,), "delete_term": (Taxonomy.TAG, 7),
    "list_comments": (7, 1), "create_comment": (7, COMMENT, 0), "complete_comment": (7, COMMENT),
    "delete_comment": (7,),
}  # fmt: skip
IMPOSTORS = [
    '<title>Checking</title><script>var c={"id":7,"deleted":true},d=[];</script>',
    "<html><body>[]</body></html>",
    '{"ok":true}',
    '[{"ray":"a"}]',
    '[{"id":7,"tags":[]',
    "[" * 100_000,
    "",
    dumps(({"ok": 1},), methodresponse=True),
    dumps(("maintenance",), methodresponse=True),
    "<methodResponse><fault><value><int>1</int></value></fault></methodResponse>",
    "<methodResponse><params></params></methodResponse>",
]


def rest():
    return RestApi(RestClient(connection_to(SITE), f"{SITE}/wp-json"), None)


def xmlrpc():
    return XmlRpcApi(XmlRpcClient(connection_to(SITE), f"{SITE}/xmlrpc.php"), is_surely_wordpress=True)


@pytest.mark.parametrize("open_api", [rest, xmlrpc])
@pytest.mark.parametrize("page", IMPOSTORS, ids=lambda page: page[:40])
def test_no_call_takes_another_page_for_success(requests_mock, monkeypatch, open_api, page):
    monkeypatch.setattr("migrator.wordpress.retry.PAUSES", ())
    requests_mock.register_uri(ANY, ANY, text=page)
    api = open_api()
    for name, arguments in CALLS.items():
        with pytest.raises(SiteError):
            getattr(api, name)(*arguments)


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("trash_post", {"id": 7, "status": "publish"}),  # as from a host that drops `_method`
        ("delete_media", {"deleted": False}),
        ("complete_comment", {"id": 8}),
    ],
)
def test_a_reply_must_confirm_what_was_asked(requests_mock, name, reply):
    requests_mock.register_uri(ANY, ANY, json=reply)
    with pytest.raises(SiteError):
        getattr(rest(), name)(*CALLS[name])


def test_an_error_keeps_its_status_though_a_plugin_printed_before_the_headers(requests_mock):
    requests_mock.get(
        ANY, text='Notice: {"code":"rest_post_invalid_id","message":"No","data":{"status":404}}'
    )
    with pytest.raises(RejectedError) as raised:
        rest().get_post(POST, 7)
    assert raised.value.status == 404


@pytest.mark.parametrize("sign", [{"Age": "30"}, {"X-LiteSpeed-Cache": "hit"}, {"CF-Cache-Status": "HIT"}])
def test_a_listing_from_a_cache_is_asked_for_again_in_a_way_that_none_keeps(requests_mock, sign):
    requests_mock.get(ANY, json=[], headers=sign)
    requests_mock.post(ANY, json=[{"slug": "fresh"}])
    api = rest()
    assert api.list_public_slugs(POST, 1) == api.list_public_slugs(POST, 1) == (["fresh"], False)
    assert [each.qs.get("_method") for each in requests_mock.request_history] == [None, ["get"], ["get"]]


@pytest.mark.parametrize(
    ("text", "is_declared", "value"),
    [
        ('\ufeff<b>Warning</b>: Undefined [key] in {main}\n{"id":1}', False, {"id": 1}),
        ('<script>var theme = {"id":"dark"}, list = [];</script>[{"id":1}]', False, [{"id": 1}]),
        ('<script>f({"a": b})</script>[]\n<!-- cached {"a":1} -->\n', False, []),
        ('[{"id":1}]<br />Warning: $a[] in shutdown', True, [{"id": 1}]),
        ('{"id":1}</script>', False, None),
        ('[{"id":1},{"tags":[]', True, None),
    ],
)
def test_wordpresss_json_is_found_among_what_others_print(text, is_declared, value):
    assert json_in(text, is_declared=is_declared) == value


@pytest.mark.parametrize(
    ("address", "home", "site", "used"),
    [
        ("https://a.kr/wp", "https://a.kr", "https://a.kr", "https://a.kr/wp"),
        ("https://a.kr/wp", "https://a.kr/blog", "https://a.kr/blog", "https://a.kr/wp"),
        ("http://a.kr/wp", "http://a.kr", "https://a.kr", "https://a.kr/wp"),
        ("https://a.kr/wp", "https://a.kr", "https://host.kr/~me", "https://host.kr/~me/wp"),
        ("https://a.kr.other.kr/wp", "https://a.kr", "https://a.kr", None),
        ("", "", "https://a.kr", None),
    ],
)
def test_an_advertised_address_never_leads_to_another_host(address, home, site, used):
    assert on_site(address, home, site) == used
