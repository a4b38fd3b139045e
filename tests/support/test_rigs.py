"""Other tests pass when these rigs find nothing, so each is shown here to be able to find something."""

import pytest
import requests

from tests.support.browser import offline_page
from tests.support.editor import invalid_blocks
from tests.support.proxy import (
    Answer,
    Drop,
    DropReply,
    FaultyProxy,
    ForwardThenAnswer,
    PrefixJunk,
    StripHeader,
)


def test_the_editor_names_what_it_would_not_open_cleanly():
    found = invalid_blocks(
        {
            "good": "<!-- wp:paragraph --><p>글</p><!-- /wp:paragraph -->",
            "invalid": "<!-- wp:heading --><p>글</p><!-- /wp:heading -->",
            "deprecated": '<!-- wp:separator --><hr class="wp-block-separator"/><!-- /wp:separator -->',
            "unregistered": "<!-- wp:acme/box /-->",
            "classic": "<p>글</p>",
            "nested": '<!-- wp:group --><div class="wp-block-group"><!-- wp:acme/box /--></div><!-- /wp:group -->',
        }
    )
    assert [line.split(":")[0] for line in found] == [
        "invalid",
        "deprecated",
        "unregistered",
        "classic",
        "nested",
    ]


def test_the_browser_records_outside_requests():
    with offline_page() as (page, refused):
        page.set_content('<img src="https://pictures.invalid/a.png">')
    assert refused == ["https://pictures.invalid/a.png"]


def test_a_reset_empties_the_site(wordpress):
    wordpress.rest("POST", "posts", title="글", status="publish")
    wordpress.plugin("add_filter('option_blogname', fn() => 'Changed');")
    assert wordpress.rest("GET", "/")["name"] == "Changed"
    assert len(wordpress.rest("GET", "posts", status="any")) == 1

    wordpress.reset()

    assert wordpress.rest("GET", "posts", status="any") == wordpress.rest("GET", "pages", status="any") == []
    assert wordpress.php("echo get_option('blogname'), ' ', wp_timezone_string();") == "Test site Asia/Seoul"


def test_the_site_follows_the_address_it_is_asked_by(wordpress):
    wordpress.rest("POST", "posts", title="글", slug="first", status="publish")
    with FaultyProxy(wordpress.url) as proxy:
        link = requests.get(f"{proxy.url}/wp-json/wp/v2/posts").json()[0]["link"]
        assert link == f"{proxy.url}/first/"
        assert requests.get(link, allow_redirects=False).status_code == 200


@pytest.mark.parametrize(
    ("fault", "status", "created"),
    [
        (None, 201, 1),
        (Answer(429, "slow down", {"Retry-After": "1"}), 429, 0),
        (ForwardThenAnswer(504), 504, 1),
        (Drop(), None, 0),
        (DropReply(), None, 1),
        (StripHeader("Authorization"), 401, 0),
        (PrefixJunk("Warning"), 201, 1),
    ],
)
def test_each_fault_of_the_proxy(wordpress, fault, status, created):
    with FaultyProxy(wordpress.url) as proxy:
        proxy.rule = lambda request: fault
        login = (wordpress.author_user, wordpress.author_password)
        try:
            answered = requests.post(
                f"{proxy.url}/wp-json/wp/v2/posts", json={"title": "글"}, auth=login
            ).status_code
        except requests.ConnectionError:
            answered = None
    assert (answered, len(wordpress.rest("GET", "posts", status="any"))) == (status, created)
    assert [request.method for request in proxy.requests] == ["POST"]


@pytest.mark.parametrize(
    ("firewall", "block", "command"), [("open", 201, 201), ("lenient", 201, 403), ("strict", 403, 403)]
)
def test_the_shared_host_has_three_firewalls(shared_host, firewall, block, command):
    site = shared_host.install(firewall=firewall, folder="/wp")

    def status_of(**fields):
        login = site.user, site.password
        return requests.post(
            f"{site.url}/wp-json/wp/v2/posts", json=fields, auth=login, timeout=60
        ).status_code

    assert status_of(content="<!-- wp:paragraph --><p>글</p><!-- /wp:paragraph -->") == block
    assert status_of(title="java 8") == command
    assert "MariaDB" in site.php("echo $GLOBALS['wpdb']->db_server_info();")
