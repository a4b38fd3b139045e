from pathlib import Path

import pytest

from migrator.links.page_metadata import read_page_metadata
from migrator.web.errors import MetadataMissingError
from migrator.web.html import WebPage
from migrator.web.reply import Reply

ARTICLE = (Path(__file__).parents[3] / "fixtures/web/article.html").read_text("utf-8")
ASKED = "https://short.example/x"


def read(page, truncated=False, content_type="text/html"):
    headers = {"Content-Type": content_type}
    body = page if isinstance(page, bytes) else page.encode()
    return read_page_metadata(
        WebPage(Reply("https://site.example/posts/1", 200, headers, body, truncated)), ASKED
    )


def meta(name, content):
    return f'<meta {"property" if name.startswith("og:") else "name"}="{name}" content="{content}">'


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
def test_a_korean_page(encoding):
    found = read(ARTICLE.replace("utf-8", "euc-kr" if encoding == "cp949" else "utf-8").encode(encoding))
    assert (found.title, found.description) == (
        "베란다에서 방울토마토 기르기",
        "씨앗에서 첫 수확까지 석 달의 기록",
    )
    assert found.image_url == "https://site.example/pictures/tomato.jpg"
    assert found.favicon_url == "https://site.example/icon.png"


@pytest.mark.parametrize(
    ("charset", "title"), [("shift_jis", "今日のおすすめ"), ("gbk", "今日新闻"), ("windows-1252", "Today’s")]
)
def test_the_declared_encoding_counts(charset, title):
    page = f"<title>{title}</title>".encode(charset)
    assert read(page, content_type=f"text/html; charset={charset}").title == title


@pytest.mark.parametrize("charset", ["euc-kr", "utf-8"])
def test_half_a_character_spoils_only_itself(charset):
    page = f'<meta charset="{charset}"><title>김치찌개</title><p>요약이 잘'.encode(charset)[:-1] + b" ...</p>"
    assert read(page).title == "김치찌개"


def test_a_charset_that_only_python_knows():
    assert read(b'<meta charset="unicode_escape"><title>\\ud800</title>').title == "\\ud800"


def test_metadata_escaped_twice():
    found = read(
        meta("og:title", "&amp;quot;찌개&amp;quot;") + meta("og:image", "/a?w=1&amp;amp;h=2&amp;copy=3")
    )
    assert (found.title, found.image_url) == ('"찌개"', "https://site.example/a?w=1&h=2&copy=3")


def test_in_xhtml_a_script_may_close_itself():
    page = '<html><head><script src="a.js"/><title>제목</title></head></html>'
    assert read(page, content_type="application/xml").title == "제목"


@pytest.mark.parametrize(
    "data",
    [
        '{"image": "/a.png"}',
        '[{"@type": "Organization", "image": "/logo.png"}, {"image": [{"url": "/a.png"}]}]',
        '{"@graph": [{"image": {"@id": "#p"}}, {"@id": "#p", "contentUrl": "/a.png"}]}',
        '{broken</script><script type="application/ld+json">[1, {"image": 2}, {"thumbnailUrl": "/a.png"}]',
    ],
)
def test_a_picture_named_only_in_json_ld(data):
    page = f'<title>t</title><script type="application/ld+json">{data}</script>'
    assert read(page).image_url == "https://site.example/a.png"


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
