from concurrent.futures import ThreadPoolExecutor

import pytest

from processors.document import MAX_DEPTH, parse, serialise
from processors.dom.parsing import TooDeepError
from tests.support.conversion import convert

NESTINGS = {
    "div": ("<div>", "</div>"),
    "span": ('<span style="color: red;">', "</span>"),
    "quote": ("<blockquote>", "</blockquote>"),
    "fold": ('<div data-ke-type="moreLess">', "</div>"),
    "box": ('<div style="border: 1px solid red;">', "</div>"),
    "list": ("<ul><li>항목", "</li></ul>"),
    "bare list": ("<ul>", "</ul>"),
    "table": ("<table><tbody><tr><td>칸</td><td>", "</td></tr></tbody></table>"),
}


@pytest.mark.parametrize("name", NESTINGS)
def test_the_deepest_post_arrives_whole_in_a_worker_thread(name):
    opening, closing = NESTINGS[name]
    times = MAX_DEPTH // closing.count("<")
    with ThreadPoolExecutor(1) as pool:
        markup = pool.submit(convert, f"{opening * times}바닥{closing * times}끝").result().markup
    assert markup.index("바닥") < markup.index("끝")


@pytest.mark.parametrize("depth", [MAX_DEPTH + 1, 100_000])
def test_a_deeper_post_is_refused(depth):
    with pytest.raises(TooDeepError):
        parse(1, "<div>" * depth + "바닥")


def test_many_void_elements_are_not_nesting():
    assert convert("<p>" + "가<wbr>" * 3000 + "끝</p>").tree.text_content().strip() == "가" * 3000 + "끝"


def test_a_long_text_is_not_cut_off():
    assert convert(f"<p>{'a' * 11_000_000}끝</p>").tree.text_content().count("a끝") == 1


def test_stray_end_tags_and_a_charset_do_not_end_or_garble_the_post():
    result = convert(
        '</div></div><meta charset="euc-kr"><p>하나</p></body></html><p>둘\x00\ud800</p><p title="'
    )
    assert result.tree.text_content().split() == ["하나", "둘"]


def test_serialising_gives_a_line_to_each_element():
    assert serialise(parse(1, "앞<p>가</p> <p>나</p>")) == "앞\n<p>가</p>\n<p>나</p>"
