"""The slug and the thumbnail that a post's page gives."""

from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest

from migrator.backup.reading import open_backup
from migrator.tistory.post_page import read_sighting
from migrator.web.reply import Reply
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.old_blog import DEFAULT_COVER
from tests.support.old_blog_runs import move

FILES = {"img/img.png": picture(1), "img/봄 사진.png": picture(2)}
ENTRY = Entry(1, "<p>본문</p>" + "".join(figure(f"./{path}") for path in FILES), files=FILES)


def read(page):
    with open_backup([write_backup(ENTRY)]) as backup:
        return read_sighting(
            Reply("https://old.example/1", 200, {}, page.encode()), backup.posts[0], backup.body(1)
        )


def test_the_text_address_becomes_the_slug_and_is_redirected(old_blog):
    old_blog.show(ENTRY, slug="옛날-Title")
    old_blog.protect(Entry(2), slug="잠긴-글")
    moved = move(old_blog, [ENTRY, Entry(2)])
    assert (moved.slug(1), moved.slug(2)) == ("옛날-title", "잠긴-글")
    rules = Path("out/redirects/redirection.csv").read_text(encoding="ascii")
    assert quote("/m/entry/옛날-Title") in rules and quote("잠긴") not in rules


def test_a_redirect_to_the_text_address_is_followed(old_blog):
    address = old_blog.serve(quote("/entry/옮긴-주소"), old_blog.page(ENTRY))
    old_blog.serve("/1", status=301, headers={"Location": address})
    moved = move(old_blog, [ENTRY])
    assert (moved.statuses[1], moved.slug(1)) == ("publish", "옮긴-주소")


@pytest.mark.parametrize(
    ("canonical", "slug"),
    [
        ("/entry/봄·여름", "봄·여름"),
        ("/m/entry/a%20b?category=1", "a b"),
        ("/1", None),
        ("/entry/a%0Ab", None),
        ("/entry/%FF", None),
        ("/entry/" + "가" * 999, None),
    ],
)
def test_only_a_sound_text_address_is_a_slug(canonical, slug, old_blog):
    page = old_blog.page(ENTRY).replace(
        "<head>", f'<head><link rel="canonical" href="https://old.example{canonical}">'
    )
    assert read(page).slug == slug


def test_another_blogs_post_lends_no_slug_or_thumbnail(old_blog):
    found = read(old_blog.page(replace(ENTRY, title="남의 글"), slug="남의-글", cover="img/img.png"))
    assert (found.slug, found.thumbnail) == (None, None)


@pytest.mark.parametrize(
    ("cover", "backup_path"), [("img/봄 사진.png", "./img/봄 사진.png"), ("elsewhere/img.png", None)]
)
def test_the_thumbnail_is_matched_by_its_place_and_not_by_its_name(cover, backup_path, old_blog):
    thumbnail = read(old_blog.page(ENTRY, cover=cover)).thumbnail
    assert thumbnail.backup_path == backup_path
    assert thumbnail.url == f"{old_blog.url}/dna/1/{quote(cover)}?credential=c&expires=1&signature=x%2By%3D"


def test_a_picture_that_the_skin_adds_does_not_shift_the_match(old_blog):
    shown = replace(ENTRY, body='<img src="https://ads.example/banner.png">' + ENTRY.body)
    assert read(old_blog.page(shown, cover="img/img.png")).thumbnail.backup_path in (None, "./img/img.png")


@pytest.mark.parametrize("path", [DEFAULT_COVER, "/tistory/1234/attach/abcd"])
def test_a_stand_in_is_no_thumbnail(path, old_blog):
    found = read(old_blog.page(ENTRY).replace(DEFAULT_COVER, path))
    assert found.finding.is_readable and found.thumbnail is None
