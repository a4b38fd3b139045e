from pathlib import Path

import pytest
from lxml import html
from markdown_it import MarkdownIt

from migrator.extract.extraction import Article, Block, BlockType
from migrator.extract.formats import as_markdown, as_text
from migrator.extract.main_content import find_main_content
from migrator.web.reply import Reply

PAGES = Path(__file__).parents[3] / "fixtures/web"


def read(body, headers=None):
    return find_main_content(Reply("https://site.example/", 200, headers or {}, body))


def article(*blocks, title=None):
    return Article(title, None, "https://site.example/", "", blocks)


@pytest.mark.parametrize("encoding", ["utf-8", "cp949"])
@pytest.mark.parametrize("path", sorted(PAGES.glob("*.html")), ids=lambda path: path.stem)
def test_golden_pages(path, encoding):
    source = path.read_text("utf-8").replace("utf-8", "euc-kr" if encoding == "cp949" else "utf-8")
    page = read(source.encode(encoding))
    assert page.language == "ko"
    assert as_markdown(article(*page.blocks, title=page.title)) + "\n" == path.with_suffix(".md").read_text(
        "utf-8"
    )


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<!-- nothing -->",
        "<title>제목뿐</title><p>&nbsp;\u200b</p>",
        '<nav><a href="/">메뉴</a></nav><footer>바닥글</footer>',
        "<body><script>draw()</script><noscript>Please enable JavaScript</noscript>",
    ],
)
def test_nothing_to_extract(body):
    assert read(body.encode()).blocks == ()


@pytest.mark.parametrize(
    ("start", "headers", "language"),
    [
        ("<html>", {}, None),
        ('<html lang="ko-KR">', {"Content-Language": "en"}, "ko-KR"),
        ('<?xml version="1.0" encoding="euc-kr"?><html xml:lang="ko">', {}, "ko"),
        ('<meta property="og:locale" content="ko_KR">', {}, "ko-KR"),
        ("<html>", {"Content-Language": "ko, en"}, "ko"),
    ],
)
def test_language_and_no_title(start, headers, language):
    page = read(f"{start}<p>한 줄&#27;짜리 글</p>".encode(), headers)
    assert (page.language, page.title, [block.content for block in page.blocks]) == (
        language,
        None,
        ["한 줄짜리 글"],
    )


@pytest.mark.parametrize("kind", list(BlockType))
@pytest.mark.parametrize(
    "text",
    [
        "<script>f()</script>",
        "*a* _b_ [c](d) `e` \\ &amp;",
        "1. one",
        "# two #",
        "- three",
        "```",
        "---",
        "> four",
    ],
)
def test_text_stays_text_in_markdown(kind, text):
    markdown = as_markdown(article(Block(kind, text, 2 if kind is BlockType.HEADING else None)))
    assert html.fromstring(MarkdownIt().render(markdown)).text_content().strip() == text


def test_the_title_opens_the_text_once():
    heading, paragraph = Block(BlockType.HEADING, "제목", 1), Block(BlockType.PARAGRAPH, "본문")
    assert (
        as_text(article(paragraph, title="제목"))
        == as_text(article(heading, paragraph, title="제목 - 사이트"))
        == "제목\n\n본문"
    )
