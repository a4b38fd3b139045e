import pytest

from processors.blocks.markup import shows_nothing
from tests.support.conversion import convert


def listed(frame):
    return [link.text for link in convert(f"{frame}<h2>하나</h2><p>글</p><h2>둘</h2>").tree.iter("a")]


@pytest.mark.parametrize(
    "frame",
    [
        '<details class="toc"><summary>목차</summary><ul></ul></details>',
        '<section id="TOC"></section>',
        '<p id="toc">&nbsp;</p>',
        '<div id="autoTocArea"></div>',
        '<div class="toc"><h2>이 글의 목차</h2><ol></ol></div>',
        '<div class="toc"><b>한눈에 보기</b><ul></ul></div>',
    ],
)
def test_an_empty_table_of_contents_is_filled_however_it_is_spelt(frame):
    assert listed(frame) == ["하나", "둘"]


@pytest.mark.parametrize(
    "frame",
    [
        '<div class="inStock"></div>',
        '<div id="tocTitle"></div>',
        '<p class="MsoToc1"></p>',
        '<div class="toc"><ul><li>가</li></ul></div>',
    ],
)
def test_other_elements_get_none(frame):
    assert listed(frame) == []


@pytest.mark.parametrize(
    ("rest", "is_empty"), [("<p>&nbsp;</p>", True), ("<p>글</p>", False), ('<img src="./img/a.png">', False)]
)
def test_a_post_with_only_the_label_is_empty(rest, is_empty):
    markup = convert(f'<div class="book-toc"><p>목차</p><ul id="toc"></ul></div>{rest}').markup
    assert shows_nothing(markup) == is_empty
