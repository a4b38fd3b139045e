"""How many requests `Site` makes."""

from dataclasses import replace
from io import BytesIO

import pytest
from requests_mock import ANY

from migrator.files.naming import identify
from migrator.model import PostType, SourceFile
from migrator.wordpress import retry
from migrator.wordpress.errors import BlockedError, TransientError
from migrator.wordpress.resources import NewPost, PostQuery
from migrator.wordpress.rest_api import RestApi
from migrator.wordpress.rest_client import RestClient
from migrator.wordpress.site import Site
from tests.support.connections import connection_to
from tests.support.memory_site import URL, Database, MemoryApi


@pytest.fixture
def site(monkeypatch):
    monkeypatch.setattr(retry, "PAUSES", (0,) * 6)
    api = MemoryApi(Database(), "rest")
    return Site(connection_to(URL), api, api.account())


def file_of(size):
    return identify(SourceFile("a.pdf", size, lambda: BytesIO(bytes(size))), is_shown=False)


@pytest.mark.parametrize(
    ("size", "status", "tries"),
    [(9, 500, 2), (2**21, 500, 2), (2**21, 502, 2), (2**21, None, 2), (2**21, 429, 7), (9, 502, 7)],
)
def test_a_file_that_crashes_the_host_is_sent_twice(site, size, status, tries):
    sent = []

    def upload(file, parent_id, private):
        sent.append(file)
        raise TransientError("critical error", status)

    site.api.upload = upload
    with pytest.raises(TransientError):
        site.upload(file_of(size), 1)
    assert len(sent) == tries


def test_pages_are_not_asked_for_ids_that_were_posts(site):
    post, list_posts, asked = site.api.create_post(NewPost(PostType.POST, 1, {})), site.api.list_posts, []
    site.api.list_posts = lambda kind, page, query: (
        asked.append((kind, query.ids)) or list_posts(kind, page, query)
    )
    assert (
        list(site.posts(PostQuery(ids=[post.id]))) == list(site.posts(PostQuery(ids=[post.id, 99]))) == [post]
    )
    assert asked == [("post", [post.id]), ("post", [post.id, 99]), ("page", [99])]


def test_a_slug_that_the_firewall_minds_is_found_by_listing(site):
    post, list_posts = (
        site.api.create_post(NewPost(PostType.POST, 1, {"slug": "drop-table"})),
        site.api.list_posts,
    )

    def behind_a_firewall(kind, page, query):
        if query.slugs:
            raise BlockedError("HTTP 403", 403)
        return list_posts(kind, page, query)

    site.api.list_posts = behind_a_firewall
    assert list(site.posts(PostQuery(slugs=["drop-table"]))) == [post]


def test_a_few_files_of_a_large_library_are_searched_for(site, requests_mock):
    name = file_of(9).name
    row = {"id": 7, "source_url": f"{URL}/{name}", "slug": "", "status": "inherit"}
    requests_mock.get(ANY, json=[row])
    requests_mock.get(f"{URL}/wp-json/wp/v2/media?search=t2w-", json=[], headers={"X-WP-TotalPages": "50"})
    by_rest = replace(site, api=RestApi(RestClient(site.connection, f"{URL}/wp-json"), None))
    assert [item.id for item in by_rest.media_named([name])] == [7] and requests_mock.call_count == 2
