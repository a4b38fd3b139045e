"""One parse on every system: the tree is the one that HTML5 prescribes."""

import pytest
from lxml import etree

from processors.dom.parsing import MAX_TAGS, TooDeepError, TooManyTagsError, parse_body, parse_page
from tests.support.conversion import convert


def inner(body):
    return etree.tostring(body, encoding="unicode").removeprefix("<body>").removesuffix("</body>")


@pytest.mark.parametrize(
    ("markup", "tree"),
    [
        ("&check; &lpar;1&rpar; &copy 2020 &#150;", "✓ (1) © 2020 –"),
        ("<textarea><body><embed></body></textarea>", "<textarea>&lt;body&gt;&lt;embed&gt;&lt;/body&gt;</textarea>"),
        ("<b>하나<p>둘</b>셋", "<b>하나</b><p><b>둘</b>셋</p>"),
        ("<embed src=a>뒤</body></html>끝", '<embed src="a"/>뒤끝'),
        ("<table>밖<td>안</table>", "밖<table><tbody><tr><td>안</td></tr></tbody></table>"),
        ("<o:p {a}b=1 c\"=2 xmlns=d hidden>글&#8;<!-- 말 -->\ud800끝</o:p>", '<span hidden="">글끝</span>'),
        ("<template><b>틀</b></template>", "<template><b>틀</b></template>"),
    ],
)  # fmt: skip
def test_markup_is_read_as_a_browser_reads_it(markup, tree):
    assert inner(parse_body(markup)) == tree


def test_a_page_has_its_head_and_body():
    page = parse_page("<meta charset=euc-kr><title>제목</title><p>글")
    assert (page.findtext("head/title"), page.findtext("body/p")) == ("제목", "글")


def test_many_unclosed_tags_that_do_not_nest_are_no_depth():
    assert len(parse_body("<p><span>줄" * 6000)) == 6000


def test_depth_is_refused_wherever_it_begins():
    with pytest.raises(TooDeepError):
        parse_body("<p>줄</p>" * 20_000 + "<div>" * 200_000)


def test_a_tree_that_would_outgrow_memory_is_refused_before_it_is_made():
    with pytest.raises(TooManyTagsError):
        parse_body("줄<br>" * (MAX_TAGS + 1))


def test_a_picture_keeps_the_alignment_of_the_paragraph_that_it_split():
    picture = '<figure class="imageblock"><img src="./img/a.png"></figure>'
    inside = convert(f'<p style="text-align: center">앞{picture}뒤</p>').tree
    assert len(inside.cssselect("figure.aligncenter, p.has-text-align-center")) == 3
    after = convert(f'<p style="text-align: center">앞</p>{picture}<p>뒤</p>').tree
    assert len(after.cssselect("figure.aligncenter, p.has-text-align-center")) == 1
