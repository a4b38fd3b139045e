from pathlib import Path

import pytest
from lxml import html
from markdown_it import MarkdownIt

from migrator.extract.article import Article, Block, BlockType, read_article
from migrator.extract.formats import as_markdown, as_text
from migrator.web.html import WebPage
from migrator.web.reply import Reply

PAGES = Path(__file__).parents[3] / "fixtures/web"


def read(body, headers=None):
    return read_article(WebPage(Reply("https://site.example/", 200, headers or {}, body)))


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
        ("<html>", {}, "ko"),
        ('<html lang="ko-KR">', {"Content-Language": "en"}, "ko-KR"),
        ('<?xml version="1.0" encoding="utf-8"?><html xml:lang="ko">', {}, "ko"),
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


PROSE = "<p>" + "오늘은 집에서 김치찌개를 끓이는 방법을 차근차근 적어 봅니다. " * 6 + "</p>"


@pytest.mark.parametrize(
    ("markup", "markdown"),
    [
        (
            "<div>고기를 <b>먼저</b> 볶습니다.</div><div>두부&#27;를 넣습니다.</div>",
            "고기를 먼저 볶습니다.\n\n두부를 넣습니다.",
        ),
        (
            "<div>앞의 줄입니다.<p>가운데입니다.</p>뒤의 줄입니다.</div>",
            "앞의 줄입니다.\n\n가운데입니다.\n\n뒤의 줄입니다.",
        ),
        ("<p>10<sup>2</sup> H<sub>2</sub>O 2<sup>x+1</sup> 1<sup>st</sup></p>", "10² H₂O 2^(x+1) 1st"),
        (
            '<p>값은 <s>만 원</s> <span style="text-decoration: line-through">구천 원 </span>오천 원~~</p>',
            r"값은 ~~만 원~~ ~~구천 원~~ 오천 원\~\~",
        ),
        (
            '<p>값은 <span style="text-decoration:line-through"><b>만</b> 원</span> 오천 원</p>',
            "값은 ~~만 원~~ 오천 원",
        ),
        (
            "<section>맨 글입니다.</section><center>가운데 글입니다.</center>",
            "맨 글입니다.\n\n가운데 글입니다.",
        ),
        (
            '<ol start="9"><li>씻기<ul><li>파</li><li>무<ol><li>껍질</li></ol></li></ul></li><li><p>썰기</p><p>얇게</p></li></ol>',
            "9. 씻기\n   - 파\n   - 무\n     1. 껍질\n10. 썰기  \n    얇게",
        ),
    ],
    ids=["lines as div", "loose text", "raised", "struck", "struck with a format", "other boxes", "lists"],
)
def test_meaning_survives(markup, markdown):
    blocks = read(f"<article>{PROSE}{markup}{PROSE.replace('오늘', '내일')}</article>".encode()).blocks
    assert as_markdown(article(*blocks[1:-1])) == markdown


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("도커에서 docker run 명령으로 container 를 띄웁니다", "ko"),
        ("今日のおすすめ料理です", "ja"),
        ("今日新闻", "zh"),
        ("This is the way in which we cook the stew when it is cold and we have the time.", "en"),
        (
            "So kochen wir den Eintopf, wenn es kalt ist und wir die Zeit dafür haben, und das ist oft der Fall.",
            "de",
        ),
        ("Lorem ipsum 12345", None),
    ],
)
def test_an_undeclared_language_is_detected(text, language):
    assert read(f"<p>{text}</p>".encode()).language == language


@pytest.mark.parametrize("heading", ["김치", "요리 일기"])
def test_a_heading_that_is_a_part_of_the_title_does_not_replace_it(heading):
    title = "김치찌개 맛있게 끓이는 법 - 요리 일기"
    assert as_text(article(Block(BlockType.HEADING, heading, 2), title=title)).startswith(title)


def test_the_title_opens_the_text_once():
    heading, paragraph = Block(BlockType.HEADING, "제목", 1), Block(BlockType.PARAGRAPH, "본문")
    assert (
        as_text(article(paragraph, title="제목"))
        == as_text(article(heading, paragraph, title="제목 - 사이트"))
        == "제목\n\n본문"
    )
