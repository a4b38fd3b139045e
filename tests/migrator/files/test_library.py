"""Featured images, and what files are called in the Media Library."""

import html
import io
from pathlib import Path

import pytest

from migrator.config.settings import FeaturedImages
from migrator.files.post_files import choose_cover
from migrator.model import MediaFile, SourceFile
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.live import both_routes


def of_width(width):
    data = picture(width, size=(width, 2))
    return MediaFile(f"{width}.png", "image/png", SourceFile("img.png", len(data), lambda: io.BytesIO(data)))


@pytest.mark.parametrize(
    ("choice", "thumbnail", "pictures", "cover"),
    [
        ("auto", None, [800, 900], 800),
        ("auto", None, [200, 900], 900),
        ("auto", None, [200], None),
        ("auto", 200, [200, 900], 900),
        ("auto", 200, [900, 200], 200),
        ("auto", 200, [], 200),
        ("chosen", None, [800], None),
        ("chosen", 200, [200, 900], 200),
        ("none", 800, [800], None),
    ],
)
def test_the_choice_of_a_featured_image(choice, thumbnail, pictures, cover):
    chosen = choose_cover(
        FeaturedImages(choice), thumbnail and of_width(thumbnail), list(map(of_width, pictures))
    )
    assert (chosen and chosen.name) == (cover and f"{cover}.png")


def entry(number, title, *names):
    files = {f"img/{name}": picture(f"{number}{name}", size=(500, 2)) for name in names}
    return Entry(number, "<p>사이</p>".join(figure(f"./{path}") for path in files), title, files=files)


@both_routes
def test_a_file_is_titled_by_its_own_name_or_its_public_post(live, route, old_blog):
    Path("tistory2wp.toml").write_text('featured_images = "none"', "utf-8")
    public = entry(1, "봄 & 소풍", "img.png", "img_1.png", "벚꽃.png")
    write_backup(public, entry(2, "비밀 일기", "img_7.png"))
    old_blog.show(public, cover="img/img.png")
    live.migrate(route, "--blog", old_blog.url, "--bookmarks", "saved", "--remote-pictures", "none")
    site = live.everything()
    titles = {html.unescape(item["post_title"]) for item in site["media"]}
    assert titles == {"봄 & 소풍", "봄 & 소풍 (2)", "벚꽃.png", "img_7.png"}
    assert not any(post["cover"] for post in site["posts"])
