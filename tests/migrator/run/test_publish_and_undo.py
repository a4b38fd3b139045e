import pytest

from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.live import both_routes, writes
from tests.support.proxy import DropReply
from tests.support.runs import outcomes


@both_routes
@pytest.mark.parametrize("delivery", ["wxr", "rest"])
def test_publishing_keeps_dates_slugs_and_tags(live, route, delivery):
    live.migrate(delivery)
    if delivery == "wxr":
        live.wordpress.import_wxr("out")
    live.wordpress.rest("POST", "posts", title="내 초안")
    before = live.post(1)
    run = live.run("publish", "--all", "--except", 2, "--to", route, typed="y\n")
    assert "2 might have been private" in run.stdout and "Jetpack" in run.stdout
    assert live.statuses() == ["publish", "pending", "publish", "draft"]
    kept = ("post_date_gmt", "post_name", "tags", "categories", "cover")
    assert [live.post(1)[name] for name in kept] == [before[name] for name in kept]


def test_publishing_needs_a_clear_choice_and_consent(live):
    live.migrate("rest")
    for arguments in [
        ("--yes",),
        ("--all", "--post", 1, "--yes"),
        ("--all", "--except", 22, "--yes"),
        ("--all",),
    ]:
        live.run("publish", *arguments, code=2)
    assert live.statuses() == ["pending"] * 3


@both_routes
def test_undo_removes_exactly_what_was_made_and_a_new_run_starts_afresh(live, route):
    live.wordpress.rest("POST", "categories", name="요리")
    live.wordpress.rest("POST", "posts", title="내 글")
    live.migrate(route)
    live.run("undo", "--to", route, typed="n\n", code=2)
    assert not live.writes

    lost = iter([DropReply()] * 3)
    live.proxy.rule = lambda request: next(lost, None) if writes(request) else None
    live.run("undo", "--to", route, "--yes")
    site = live.everything()
    assert sorted(post["post_status"] for post in site["posts"]) == ["draft", "trash", "trash", "trash"]
    assert not site["media"] and [term["name"] for term in site["terms"]] == ["요리"]
    assert "nothing to remove" in live.run("undo", "--to", route).stdout

    live.migrate(route)
    assert set(outcomes().values()) == {"created"}
    live.verify()


def test_undo_spares_edited_posts_and_what_remaining_posts_use(live):
    live.migrate("rest")
    live.edit(1, "둘째 문단", "고친 문단")
    live.wordpress.rest("POST", "posts", title="내 글", featured_media=live.post(2)["cover"])
    assert "these stay: 1" in live.run("undo", "--yes").stdout
    site = live.everything()
    assert list(live.posts()) == ["1번째 글", "내 글"] and len(site["media"]) == 2
    assert sorted(term["name"] for term in site["terms"]) == ["R&amp;D", "c", "c++", "여행", "제주"]


@both_routes
def test_undo_spares_what_the_rest_of_the_site_shows(live, route):
    write_backup(*(Entry(n, figure("./img/a.png"), files={"img/a.png": picture(n)}) for n in range(1, 6)))
    live.migrate("rest")
    live.wordpress.plugin("add_action('init', fn() => register_post_type('product', ['public' => true, 'show_in_rest' => true, 'supports' => ['thumbnail']]));")  # fmt: skip
    pattern, product, logo, widget, _unused = live.everything()["media"]
    live.wordpress.php(f"""
        wp_insert_post(['post_type' => 'wp_block', 'post_status' => 'publish', 'post_content' => '<img src="{pattern["guid"]}">']);
        set_post_thumbnail(wp_insert_post(['post_type' => 'product', 'post_title' => '상품']), {product["ID"]});
        update_option('site_logo', {logo["ID"]});
        update_option('widget_block', [2 => ['content' => '<img src="{widget["guid"]}">'], '_multiwidget' => 1]);
        update_option('sidebars_widgets', ['wp_inactive_widgets' => [], 'side' => ['block-2'], 'array_version' => 3]);
    """)
    live.wordpress.plugin("add_action('widgets_init', fn() => register_sidebar(['id' => 'side']));")
    live.run("undo", "--to", route, "--yes")
    kept = [pattern, product, logo, widget]
    assert [item["ID"] for item in live.everything()["media"]] == [item["ID"] for item in kept]


@both_routes
def test_undo_spares_a_term_that_a_plugins_kind_of_post_has(live, route):
    live.migrate("rest")
    live.wordpress.plugin("add_action('init', fn() => register_post_type('recipe', ['public' => true, 'show_in_rest' => true, 'taxonomies' => ['category', 'post_tag']]));")  # fmt: skip
    live.wordpress.php("""
        $id = wp_insert_post(['post_type' => 'recipe', 'post_title' => '김치']);
        wp_set_object_terms($id, '요리', 'category');
        wp_set_object_terms($id, 'R&D', 'post_tag');
    """)
    live.run("undo", "--to", route, "--yes")
    assert sorted(term["name"] for term in live.everything()["terms"]) == ["R&amp;D", "요리"]


def test_the_pictures_of_a_deleted_post_are_named_and_undone(live):
    live.migrate("rest", "--status", "publish")
    live.wordpress.rest("DELETE", f"posts/{live.post(2)['ID']}", force=True)
    assert "now listed to the public" in live.verify(code=1).stdout
    live.run("undo", "--yes")
    assert live.counts()["media"] == 0
