"""What delivery relies on, asked alike of real WordPress and of the one in memory that the model runs on."""

import threading
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
import requests

from migrator.config.settings import Route, Settings
from migrator.files.naming import hash_of, identify
from migrator.model import Login, PostType, SourceFile, Taxonomy
from migrator.sync.copies import Mentions
from migrator.sync.removal import Use
from migrator.wordpress.connect import connect
from migrator.wordpress.errors import RejectedError, is_comments_closed
from migrator.wordpress.resources import CommentFields, NewPost, NewTerm, PostQuery
from migrator.wordpress.site import Site
from tests.support.backups import picture
from tests.support.connections import connection_to
from tests.support.memory_site import URL, Database, MemoryApi

POST, CATEGORY, TAG = PostType.POST, Taxonomy.CATEGORY, Taxonomy.TAG
DATE = datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)
FILE = identify(SourceFile("a.png", len(picture(1)), lambda: BytesIO(picture(1))), is_shown=True)
COMMENT = CommentFields("손님", "7@tistory.invalid", "", DATE, "안녕")


@dataclass
class Subject:
    whole: Site
    listed_media: object
    rename_uploads: object
    close_old_comments: object

    @property
    def api(self):
        return self.whole.api

    @property
    def is_rest(self):
        return self.api.route is Route.REST

    def create(self, status="draft", slug="글", post_type=POST, content="<p>본문</p>"):
        fields = {"title": "제목", "content": content, "slug": slug, "date": DATE, "status": status}
        return self.api.create_post(NewPost(post_type, 1, fields))

    def update(self, post, **fields):
        return self.api.update_post(post.type, post.id, {"date": DATE, **fields})

    def media(self):
        return self.whole.media()


def connected(wordpress, route):
    login, settings = Login(wordpress.user, wordpress.password), Settings(to=Route(route))
    return connect(wordpress.url, login, settings, threading.Event())


@pytest.fixture(
    params=["memory-rest", "memory-xmlrpc"]
    + [pytest.param(f"real-{route}", marks=pytest.mark.slow) for route in ("rest", "xmlrpc")]
)
def site(request):
    kind, route = request.param.split("-")
    if kind == "memory":
        db = Database()
        api = MemoryApi(db, route)
        yield Subject(
            Site(connection_to(URL), api, api.account()),
            lambda: [item.id for item in db.listed_media()],
            lambda: setattr(db, "renames_uploads", True),
            lambda: setattr(db, "closes_old_comments", True),
        )
        return
    wordpress = request.getfixturevalue("wordpress")
    with connected(wordpress, route) as real:
        yield Subject(
            real,
            lambda: [
                it["id"] for it in requests.get(f"{wordpress.url}/wp-json/wp/v2/media", timeout=60).json()
            ],
            lambda: wordpress.plugin("add_filter('sanitize_file_name', fn($name) => uniqid() . '.png');"),
            lambda: wordpress.php("update_option('close_comments_for_old_posts', 1);"),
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
    assert (
        api.list_posts(POST, 1, PostQuery()) == ([post], False)
        and api.list_posts(POST, 1, PostQuery("찾을말"))[0] == []
    )
    assert api.list_posts(PostType.PAGE, 1, PostQuery("찾을말"))[0] == [page]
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
    trashed = api.list_posts(POST, 1, PostQuery())[0][0]
    assert (trashed.status, trashed.slug, trashed.content) == ("trash", "새-글__trashed", public.content)
    api.delete_post(POST, post.id)
    assert refusal(api.get_post, POST, post.id) == refusal(api.trash_post, POST, post.id) == 404


def test_a_pending_post_keeps_its_slug_and_date(site):
    post = site.create("pending")
    assert (post.status, post.slug, post.date) == ("pending", "글", DATE)
    assert (post.modified == DATE) == site.is_rest  # REST's new post counts as modified at its own date
    for status in ("pending", "draft", "pending", "publish"):
        post = site.api.update_post(POST, post.id, {"status": status, "excerpt": "a &amp; b"})
        assert (post.status, post.slug, post.date) == (status, "글", DATE)
    assert site.api.get_post(POST, post.id).excerpt == "a &amp; b"
    assert datetime.now(UTC) - post.modified < timedelta(hours=1)
    assert site.api.get_post(POST, site.update(post, excerpt="").id).excerpt == ""


@pytest.mark.parametrize("few", [20, 0], ids=["one by one", "by listing"])
def test_posts_are_found_by_id_slug_and_date(site, few, monkeypatch):
    monkeypatch.setattr("migrator.wordpress.xmlrpc_api.FEW", few)
    first, page = site.create(slug="첫-글"), site.create(post_type=PostType.PAGE, slug="쪽")
    later = site.update(site.create(slug="c++"), date=DATE + timedelta(days=9), content="찾을말")
    upload = site.api.upload(FILE, first.id)

    def found(**conditions):
        return list(site.whole.posts(PostQuery(**conditions)))

    assert found(ids=[first.id, page.id, upload.id, 999]) == [first, page]
    assert found(ids=[later.id, *range(1000, 1600)]) == [later]
    assert found(slugs=["쪽", "c++", *(f"{'없는-글' * 5}{n}" for n in range(20))]) == [later, page]
    assert found(between=(DATE, DATE)) == [first, page]
    assert found(search="찾을말", with_content=False) == [replace(later, content="")]
    site.update(first, slug="바뀐-글")
    assert [post.id for post in found(slugs=["바뀐-글"])] == [first.id]


@pytest.mark.parametrize("few", [20, 0], ids=["one by one", "by listing"])
def test_files_are_found_by_post_and_name(site, few, monkeypatch):
    monkeypatch.setattr("migrator.wordpress.xmlrpc_api.FEW", few)
    whole, post, other = site.whole, site.create("publish"), site.create("publish", slug="둘")
    titled = replace(
        identify(SourceFile("b.png", len(picture(2)), lambda: BytesIO(picture(2))), is_shown=True), title="표"
    )
    hidden, shown = whole.upload(FILE, post.id, private=True), whole.upload(titled, other.id)
    assert hidden.is_private and site.listed_media() == [shown.id]
    assert whole.media([post.id]) == whole.media_named([FILE.name]) == [hidden]
    assert whole.media([other.id]) == whole.media_named([titled.name]) == [shown]
    assert whole.media([]) == whole.media_named([]) == []
    whole.update_media(hidden.id, {"status": "inherit"})
    assert sorted(site.listed_media()) == [hidden.id, shown.id]
    assert whole.media() == [replace(hidden, is_private=False), shown]


def test_comments_closed_by_age(site):
    post = site.create("pending")
    site.close_old_comments()
    with pytest.raises(RejectedError) as refused:
        site.whole.ensure_comment(post.id, COMMENT, 0, None)
    assert is_comments_closed(refused.value)
    site.update(post, date=datetime.now(UTC))
    made = site.whole.ensure_comment(post.id, COMMENT, 0, None)
    assert [(it.id, it.is_complete) for it in site.whole.all_comments("tistory.invalid")] == [(made, True)]


@pytest.mark.parametrize("route", ["rest", "xmlrpc"])
def test_a_time_zone_that_was_never_set(wordpress, route):
    def zone():
        with connected(wordpress, route) as site:
            return site.account.has_time_zone, site.account.utc_offset

    wordpress.php("update_option('timezone_string', 'UTC');")
    assert zone() == (True, 0)
    wordpress.php("update_option('timezone_string', '');")
    with connected(wordpress, route) as site:
        assert not site.account.has_time_zone and site.may("manage_options") and site.account.has_math_block
        shell = site.create_post(NewPost(POST, 1, {"title": "…", "status": "pending"}), lambda: None)
        post = site.update(POST, shell.id, {"title": "제목", "slug": "글", "date": DATE, "status": "publish"})
        assert (post.slug, post.date, post.is_dated_in_utc) == ("글", DATE, True)
        assert [term.count for term in site.terms(CATEGORY)] == [1]
        site.set_seoul_time()
        post = site.update(POST, post.id, {"date": DATE})
        assert (post.date, post.is_dated_in_utc) == (DATE, False)
        assert zone() == (True, 9)
        site.unset_time_zone()
    assert zone() == (False, 0)


@pytest.mark.parametrize("route", ["rest", "xmlrpc"])
def test_the_terms_that_menus_name(wordpress, route):
    classic, linked = (
        wordpress.rest("POST", "categories", name=name, description="설명")["id"] for name in "ab"
    )
    menu = wordpress.rest("POST", "menus", name="menu")["id"]
    wordpress.rest("POST", "menu-items", menus=menu, type="taxonomy", object="category", object_id=classic)
    link = '<!-- wp:navigation-link {{"type":"{}","id":{},"kind":"{}"}} /-->'.format
    links = link("category", linked, "taxonomy") + link("page", 77, "post-type")
    wordpress.rest("POST", "navigation", content=links, status="publish")
    with connected(wordpress, route) as site:
        named = {term_id for each in site.other_content() for term_id in each.term_ids}
        assert named == {classic, linked}
        assert {it.id for it in site.terms(CATEGORY) if it.description == "설명"} == {classic, linked}


@pytest.mark.parametrize("role", ["administrator", "editor"])
@pytest.mark.parametrize("route", ["rest", "xmlrpc"])
def test_what_the_theme_uses_is_known_even_where_it_cannot_be_asked_for(wordpress, route, role):
    with connected(wordpress, "rest") as site:
        icon, in_widget, in_post = (
            site.api.upload(replace(FILE, name=f"t2w-{digit * 20}.png"), 0) for digit in "123"
        )
    named, other = (wordpress.rest("POST", "categories", name=name)["id"] for name in "ab")
    used, empty = (wordpress.rest("POST", "tags", name=name)["id"] for name in "cd")
    wordpress.rest("POST", "posts", content=f'<img src="{in_post.url}">', tags=[used], status="publish")
    wordpress.rest("POST", "settings", site_icon=icon.id)
    wordpress.plugin(f"add_action('wp_footer', fn() => print('<img src=\"{in_widget.url}\">'));")
    wordpress.php(f"(new WP_User(1))->set_role('{role}');")
    login = Login(wordpress.user, wordpress.password if route == "rest" else "admin")

    def uses():
        with connect(wordpress.url, login, Settings(to=Route(route)), threading.Event()) as site:
            return [Use.of(each) for each in site.other_content()]

    if (route, role) != ("rest", "administrator"):  # who is told of each widget
        files = Mentions.together([use.files for use in uses()])
        assert list(map(files.may_use_file, (icon, in_widget, in_post))) == [True, True, False]
    if role == "administrator":
        assert not any(use.term_ids for use in uses())
    item = f"['menu-item-type' => 'taxonomy', 'menu-item-object' => 'category', 'menu-item-object-id' => {named}]"
    wordpress.php(
        f"wp_update_nav_menu_item(wp_create_nav_menu('m'), 0, {item} + ['menu-item-status' => 'publish']);"
    )
    kept = {term_id for use in uses() for term_id in use.term_ids} & {named, other, used, empty}
    assert kept == ({named} if route == "rest" else {named, other, used})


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
