from pathlib import Path

import pytest

from migrator.links.page_metadata import read_page_metadata
from migrator.web.errors import MetadataMissingError
from migrator.web.reply import Reply

ARTICLE = (Path(__file__).parents[3] / "fixtures/web/article.html").read_text("utf-8")
ASKED = "https://short.example/x"


def read(page, truncated=False):
    body = page if isinstance(page, bytes) else page.encode()
    return read_page_metadata(Reply("https://site.example/posts/1", 200, {}, body, truncated), ASKED)


def meta(name, content):
    return f'<meta {"property" if name.startswith("og:") else "name"}="{name}" content="{content}">'


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_a_korean_page(encoding):
    found = read(ARTICLE.encode(encoding))
    assert (found.title, found.description) == (
        "베란다에서 방울토마토 기르기",
        "씨앗에서 첫 수확까지 석 달의 기록",
    )
    assert found.image_url == "https://site.example/pictures/tomato.jpg"
    assert found.favicon_url == "https://site.example/icon.png"


def test_a_page_capped_in_the_middle_of_a_character():
    assert read("<title>잘린 글</title><p>가나".encode()[:-1], truncated=True).title == "잘린 글"


@pytest.mark.parametrize(
    ("page", "title"),
    [
        ("<title>plain</title>" + meta("twitter:title", "card") + meta("og:title", "graph"), "graph"),
        ("<title>plain</title>" + meta("twitter:title", "card") + meta("og:title", " "), "card"),
        ("<body><svg><title>Close</title></svg><title> a &amp;\n b&#27; </title>", "a & b"),
        ('<?xml version="1.0" encoding="utf-8"?><html><title>xhtml</title></html>', "xhtml"),
        (meta("description", "no title"), ASKED),
        (f"<title>{'a' * 501}</title>", "a" * 499 + "…"),
    ],
)
def test_title(page, title):
    assert read(page).title == title


def test_twitter_and_plain_tags_fill_the_gaps_and_all_tags_are_kept():
    tags = [
        ("description", "plain"),
        ("twitter:image", "t.png"),
        ("og:url", "/own"),
        ("tag", "a"),
        ("tag", "b"),
    ]
    found = read("".join(meta(*tag) for tag in tags))
    assert (found.description, found.image_url) == ("plain", "https://site.example/posts/t.png")
    assert found.tags == {
        "description": "plain",
        "twitter:image": "t.png",
        "og:url": "https://site.example/own",
        "tag": ["a", "b"],
    }


@pytest.mark.parametrize(
    "address", ["javascript:f()", "data:,", "http://localhost:3000/a.png", "//10.0.0.1/a", "/" + "a" * 2048]
)
def test_an_unusable_address_is_dropped(address):
    found = read(
        f'<title>t</title><link rel="icon" href="{address}">'
        + meta("og:image", address)
        + meta("og:url", address)
    )
    assert (found.image_url, found.favicon_url, found.tags.get("og:url")) == ("", "", None)


def test_the_favicon_is_found_as_a_browser_finds_it():
    page = '<title>t</title><base href="/skin/"><link rel="apple-touch-icon" href="big.png"><link rel="Shortcut Icon" href="i.ico">'
    assert read(page).favicon_url == "https://site.example/skin/i.ico"


@pytest.mark.parametrize("page", ["", "plain words", "<title> </title><p>text</p>"])
def test_nothing_to_show(page):
    with pytest.raises(MetadataMissingError):
        read(page)
