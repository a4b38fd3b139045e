"""What delivery relies on, asked alike of real WordPress and of the one in memory that the model runs on."""

import threading
from dataclasses import dataclass
from datetime import UTC, datetime
from io import BytesIO

import pytest
import requests

from migrator.config.settings import Route, Settings
from migrator.files.naming import hash_of, identify
from migrator.model import Login, PostType, SourceFile, Taxonomy
from migrator.wordpress.connect import connect
from migrator.wordpress.errors import RejectedError
from migrator.wordpress.resources import CommentFields, NewPost, NewTerm
from tests.support.backups import picture
from tests.support.memory_site import Database, MemoryApi

POST, CATEGORY, TAG = PostType.POST, Taxonomy.CATEGORY, Taxonomy.TAG
DATE = datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)
FILE = identify(SourceFile("a.png", len(picture(1)), lambda: BytesIO(picture(1))), is_shown=True)
COMMENT = CommentFields("손님", "7@tistory.invalid", "", DATE, "안녕")


@dataclass
class Subject:
    api: object
    listed_media: object
    rename_uploads: object

    @property
    def is_rest(self):
        return self.api.route is Route.REST

    def create(self, status="draft", slug="글", post_type=POST, content="<p>본문</p>"):
        fields = {"title": "제목", "content": content, "slug": slug, "date": DATE, "status": status}
        return self.api.create_post(NewPost(post_type, 1, fields))

    def update(self, post, **fields):
        return self.api.update_post(post.type, post.id, {"date": DATE, **fields})

    def media(self):
        return sorted(self.api.list_media(1)[0], key=lambda item: item.id)


@pytest.fixture(params=["memory-rest", "memory-xmlrpc", "real-rest", "real-xmlrpc"])
def site(request):
    kind, route = request.param.split("-")
    if kind == "memory":
        db = Database()
        yield Subject(
            MemoryApi(db, route),
            lambda: [item.id for item in db.listed_media()],
            lambda: setattr(db, "renames_uploads", True),
        )
        return
    wordpress = request.getfixturevalue("wordpress")
    login, settings = Login(wordpress.user, wordpress.password), Settings(to=Route(route))
    with connect(wordpress.url, login, settings, threading.Event()) as real:
        yield Subject(
            real.api,
            lambda: [
                it["id"] for it in requests.get(f"{wordpress.url}/wp-json/wp/v2/media", timeout=60).json()
            ],
            lambda: wordpress.plugin("add_filter('sanitize_file_name', fn($name) => uniqid() . '.png');"),
        )


def refusal(request, *arguments):
    with pytest.raises(RejectedError) as refused:
        request(*arguments)
    return refused.value.status


def test_a_posts_life(site):
    api, post, page = (
        site.api,
        site.create(),
        site.create(post_type=PostType.PAGE, slug="쪽", content="찾을말"),
    )
    assert (post.status, post.slug, post.date, post.title_html, post.cover_id) == (
        "draft",
        "글",
        DATE,
        "제목",
        0,
    )
    assert (post.all_term_ids, page.all_term_ids) == ({1}, set())
    assert api.list_posts(POST, 1, None) == ([post], False) and api.list_posts(POST, 1, "찾을말")[0] == []
    assert api.list_posts(PostType.PAGE, 1, "찾을말")[0] == [page]
    if site.is_rest:
        assert refusal(api.get_post, POST, page.id) == 404

    public = site.update(post, status="publish", content="<p>새 글</p>", slug="새-글")
    assert (public.status, public.content, public.slug, public.title_html) == (
        "publish",
        "<p>새 글</p>",
        "새-글",
        "제목",
    )
    twin = site.create(slug="새-글")
    assert twin.slug == ("새-글-2" if site.is_rest else "새-글")
    assert site.update(twin, status="private").slug == "새-글-2"

    api.trash_post(POST, post.id)
    trashed = api.list_posts(POST, 1, None)[0][0]
    assert (trashed.status, trashed.slug, trashed.content) == ("trash", "새-글__trashed", public.content)
    api.delete_post(POST, post.id)
    assert refusal(api.get_post, POST, post.id) == refusal(api.trash_post, POST, post.id) == 404


def test_who_can_list_a_file(site):
    api, post = site.api, site.create()
    first, second = api.upload(FILE, post.id), api.upload(FILE, post.id)
    assert first.hash == second.hash == hash_of(FILE.name) and second.url.endswith("-1.png")
    assert site.media() == [first, second] and first in api.search_media(FILE.name.removesuffix(".png"))
    assert site.listed_media() == []

    site.update(post, status="publish", cover_id=first.id)
    api.update_media(second.id, {"status": "private"})
    assert site.listed_media() == [first.id] and [item.is_private for item in site.media()] == [False, True]
    assert site.update(post, cover_id=0).cover_id == 0

    api.trash_post(POST, post.id)
    assert site.listed_media() == []
    api.delete_post(POST, post.id)
    assert site.listed_media() == [first.id] and [item.parent_id for item in site.media()] == [0, 0]
    other = site.create()
    for item in (first, second):
        api.update_media(item.id, {"parent_id": other.id})
    site.update(other, cover_id=first.id)
    assert site.listed_media() == [] and site.media()[1].is_private
    api.delete_media(first.id)
    assert api.get_post(POST, other.id).cover_id == 0 and refusal(api.delete_media, first.id) == 404


def test_a_renamed_upload(site):
    site.rename_uploads()
    item = site.api.upload(FILE, site.create().id)
    assert hash_of(item.url) is None and item.hash == (hash_of(FILE.name) if site.is_rest else None)
    assert site.api.search_media(FILE.name.removesuffix(".png")) == ([item] if site.is_rest else [])
    site.api.update_media(item.id, {"description": FILE.name})
    assert site.media()[0].hash == hash_of(FILE.name)


def test_terms(site):
    api, post = site.api, site.create()
    parent = api.create_term(NewTerm(CATEGORY, "R&amp;D", "rd", 0))
    child, tag = (
        api.create_term(NewTerm(CATEGORY, "밑", "밑", parent)),
        api.create_term(NewTerm(TAG, "밑", "밑", 0)),
    )
    refusal(api.create_term, NewTerm(TAG, "밑", "밑", 0))
    assert api.create_terms([NewTerm(TAG, "밑", "밑", 0)]) == [None]
    found = {(term.id, term.name, term.slug, term.parent_id) for term in api.list_terms(CATEGORY, 1)[0]}
    assert found == {
        (1, "Uncategorized", "uncategorized", 0),
        (parent, "R&D", "rd", 0),
        (child, "밑", "밑", parent),
    }

    assert site.update(post, term_ids={CATEGORY: [child], TAG: [tag]}).all_term_ids == {child, tag}
    assert site.update(post, term_ids={CATEGORY: [], TAG: []}).all_term_ids == set()
    site.update(post, term_ids={CATEGORY: [parent], TAG: []})
    api.delete_term(CATEGORY, parent)
    assert api.get_post(POST, post.id).all_term_ids == {1}
    assert [term.parent_id for term in api.list_terms(CATEGORY, 1)[0]] == [0, 0]


def test_comments(site):
    api, post = site.api, site.create("pending")
    if site.is_rest:
        assert refusal(api.create_comment, site.create(slug="초안").id, COMMENT, 0) == 403
    made = api.create_comment(post.id, COMMENT, 0)
    assert made.is_complete == site.is_rest and api.list_comments(0, 1)[0] == [made]
    refusal(api.create_comment, post.id, COMMENT, 0)
    if not site.is_rest:  # once it is complete, a request that arrives late makes a second one
        api.complete_comment(made.id, COMMENT)
        late = api.create_comment(post.id, COMMENT, 0)
        assert {(it.email, it.is_complete) for it in api.list_comments(post.id, 1)[0]} == {(COMMENT.email, True), (COMMENT.email, False)}  # fmt: skip
        api.delete_comment(late.id)
    site.update(post, status="draft")
    assert [(it.id, it.is_complete) for it in api.list_comments(post.id, 1)[0]] == [(made.id, True)]
    api.delete_post(POST, post.id)
    assert api.list_comments(0, 1)[0] == []
