"""The sample blog, all the way: converted, opened by the editor, imported, and read in a browser."""

import io
import json
from pathlib import Path

import pytest
import requests
from lxml import etree, html
from PIL import ExifTags, Image

from tests.support.browser import PHONE
from tests.support.editor import invalid_blocks

SAMPLE = Path(__file__).parents[1] / "fixtures/sample-blog/sample-1-1"
POSTS, NOTICE = [1, 2, 3, 5, 7, 8, 10, 12, 14, 15, 18], 17
LOADED_WIDTHS = """images => Promise.all(images.map(image => {
    image.loading = "eager";
    return image.decode().then(() => image.naturalWidth, () => 0);
}))"""


@pytest.fixture
def migrate(cli):
    def migrate(*options, site="https://new.example"):
        run = cli("migrate", SAMPLE, "--site", site, "--offline", *options)
        assert run.code == 0, run.output

    return migrate


def markups():
    items = (item for path in Path("out/wxr").glob("*.xml") for item in etree.parse(path).iter("item"))
    return {
        item.findtext("title"): item.findtext("{http://purl.org/rss/1.0/modules/content/}encoded")
        for item in items
    }


def test_the_editor_accepts_every_block(migrate):
    migrate()
    assert sum(map(bool, markups().values())) == len([*POSTS, NOTICE])
    assert invalid_blocks(markups()) == []


def test_the_sample_shows_every_kind_of_block(migrate):
    migrate()
    kinds = "audio code details embed file gallery group heading html image list paragraph quote separator spacer table video"
    markup = "".join(markups().values())
    assert [kind for kind in kinds.split() if f"<!-- wp:{kind} " not in markup] == []


def test_wordpress_imports_it_whole_as_pending(migrate, wordpress):
    migrate(site=wordpress.url)
    wordpress.import_wxr("out")

    posts, pages = (
        wordpress.rest("GET", kind, status="any", context="edit", per_page=100) for kind in ("posts", "pages")
    )
    assert (len(posts), len(pages)) == (len(POSTS), 1)
    assert {post["title"]["raw"]: post["content"]["raw"] for post in posts + pages} == markups()
    assert {post["status"] for post in posts + pages} == {"pending"}

    trip = next(post for post in posts if post["title"]["raw"] == "제주 동쪽에서 보낸 사흘")
    assert (trip["date"], trip["date_gmt"]) == ("2022-05-14T09:32:10", "2022-05-14T00:32:10")
    assert {tag["name"] for tag in wordpress.rest("GET", "tags", post=trip["id"])} == {
        "제주",
        "뚜벅이 여행",
        "오름",
    }
    category = wordpress.rest("GET", f"categories/{trip['categories'][-1]}")
    assert (wordpress.rest("GET", f"categories/{category['parent']}")["name"], category["name"]) == (
        "여행",
        "제주",
    )


def test_once_published_its_files_load_and_its_links_arrive(migrate, wordpress):
    migrate("--status", "publish", "--yes", site=wordpress.url)
    wordpress.import_wxr("out")

    rendered = "".join(post["content"]["rendered"] for post in wordpress.rest("GET", "posts", per_page=100))
    own = {
        str(each)
        for each in html.fromstring(rendered).xpath("//@src | //@href")
        if each.startswith(wordpress.url)
    }
    files = {address for address in own if "/wp-content/uploads/" in address}
    originals = {path.read_bytes() for folder in ("img", "file") for path in SAMPLE.glob(f"*/{folder}/*")}
    (located,) = originals - {requests.get(address).content for address in files}
    assert Image.open(io.BytesIO(located)).getexif().get_ifd(ExifTags.IFD.GPSInfo)
    assert len(own - files) >= 7
    assert [address for address in own if not requests.get(address).ok] == []


def test_the_report_leads_to_previews_whose_pictures_load(migrate, page):
    migrate("--dry-run")
    outcomes = {
        post["id"]: post["outcome"] for post in json.loads(Path("out/report.json").read_bytes())["posts"]
    }
    assert outcomes == dict.fromkeys([*POSTS, NOTICE], "planned")

    page.goto(Path("out/report.html").resolve().as_uri())
    previews = page.locator("#posts a.title[href]").evaluate_all("links => links.map(link => link.href)")
    assert len(previews) == len([*POSTS, NOTICE])
    widths = {"original": [], "result": []}
    for address in previews:
        page.goto(address)
        for side, found in widths.items():
            found += page.frame_locator(f"#{side} iframe").locator("img").evaluate_all(LOADED_WIDTHS)
    for found in widths.values():
        assert all(found)
        assert len(found) > len(list(SAMPLE.glob("*/img/*")))


def test_no_converted_post_is_wider_than_a_phone(migrate, page):
    migrate("--dry-run")
    page.set_viewport_size(PHONE)
    for number in POSTS:
        page.goto(Path(f"out/preview/{number}.html").resolve().as_uri())
        root = page.frame_locator("#result iframe").locator("html")
        assert root.evaluate("root => root.scrollWidth - root.clientWidth") == 0, number
