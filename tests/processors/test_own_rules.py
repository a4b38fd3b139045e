"""A post under a rule comes out as if the author had made that change herself."""

import pytest

from processors.constructs.own_rules import closing_lines
from tests.support.conversion import convert

LINE = "공감을 눌러 주세요 ♥"
CARD = f'<figure data-ke-type="opengraph" data-og-title="{LINE}" data-og-url="https://a.example/"><a href="https://a.example/"><p class="og-title">{LINE}</p></a></figure>'

LINES = {
    "a paragraph": (f"<p>앞</p><p>{LINE}</p><p>뒤</p>", "<p>앞</p><p>뒤</p>"),
    "formats and odd spaces": ("<p>앞</p><p><b>공감을</b>&nbsp;눌러주세요\u200b <a href='/9'>♥</a></p>", "<p>앞</p>"),
    "an emoji from another keyboard": (f"<p>앞</p><p>{LINE}\ufe0f</p>", "<p>앞</p>"),
    "between breaks": (f"<p>앞<br>{LINE}<br>뒤</p>", "<p>앞<br>뒤</p>"),
    "the last after a break": (f"<p>앞<br>{LINE}</p><p>뒤</p>", "<p>앞</p><p>뒤</p>"),
    "among lines of a paragraph": (f"<p>가</p><p>{LINE}</p><p>나</p><p>&nbsp;</p><p>다</p>", "<p>가</p><p>나</p><p>&nbsp;</p><p>다</p>"),
    "between bare text": (f"앞<div>{LINE}</div>뒤", "<div>앞</div><div>뒤</div>"),
    "a heading, an item and a quote": (f"<h2>{LINE}</h2><ul><li>가</li><li>{LINE}</li></ul><blockquote>{LINE}</blockquote>", "<ul><li>가</li></ul>"),
    "a box": (f'<p>앞</p><div style="border: 1px solid #f00; padding: 9px"><p>{LINE}</p></div>', "<p>앞</p>"),
    "part of a line stays": (f"<p>꼭 {LINE}</p>",) * 2,
    "code stays": (f"<pre>{LINE}</pre><p><code>{LINE}</code></p><p><code>x</code>{LINE}</p>",) * 2,
    "a card stays": (CARD,) * 2,
}  # fmt: skip
ELEMENTS = {
    "a block": (".sign", '<p>앞</p><div class="sign"><p>서명</p><img src="./img/none.png"></div>', "<p>앞</p>"),
    "inside a line": ("p > em", "<p>앞 <em>광고 </em>뒤</p>", "<p>앞 뒤</p>"),
    "between bare text": ("#ad", '앞<div id="ad">광고</div>뒤', "<div>앞</div><div>뒤</div>"),
    "a cell": ("td.x", '<table><tr><td class="x">가</td><td>나</td></tr><tr><td>다</td><td>라</td></tr></table>', "<table><tr><td></td><td>나</td></tr><tr><td>다</td><td>라</td></tr></table>"),
    "a row": ("tr.x", '<table><tr><td>다</td><td>라</td></tr><tr class="x"><td>가</td><td>나</td></tr></table>', "<table><tr><td>다</td><td>라</td></tr></table>"),
    "an item": ("li.x", '<ol><li>가</li><li class="x">나</li><li>다</li></ol>', "<ol><li>가</li><li>다</li></ol>"),
    "a card, by its original markup": ("[data-ke-type=opengraph]", f"<p>앞</p>{CARD}", "<p>앞</p>"),
    "not inside code": ("span", "<pre>a <span>b</span></pre><p><code><span>c</span></code></p>", "<pre>a b</pre><p><code>c</code></p>"),
    "not the code inside it": (".sign", '<div class="sign">서명<pre>a</pre></div>', "<pre>a</pre>"),
}  # fmt: skip
REPLACEMENTS = {
    "each time": ({"옛 가게": "새 가게"}, "<p>옛 가게와 옛&nbsp;가게</p>", "<p>새 가게와 새 가게</p>"),
    "across formats": ({"옛 가게": "집"}, "<p>그 <b>옛</b> 가<i>게에</i> 감</p>", "<p>그 <b>집</b><i>에</i> 감</p>"),
    "not across lines": ({"가 나": "다"}, *("<p>가<br>나</p>",) * 2),
    "longest first, and once": ({"가": "나", "가나": "다", "나": "가"}, "<p>가나 가 나</p>", "<p>다 나 가</p>"),
    "signs are text": ({"(.*)": r"<b>\1 --> &amp;"}, "<p>앞 (.*)</p>", r"<p>앞 &lt;b&gt;\1 --&gt; &amp;amp;</p>"),
    "by nothing": ({"[광고]": ""}, "<p>앞[광고]뒤</p>", "<p>앞뒤</p>"),
    "not in code or addresses": ({"old": "new"}, '<pre>old</pre><p><code>old</code> <a href="https://old.example/">old</a></p>', '<pre>old</pre><p><code>old</code> <a href="https://old.example/">new</a></p>'),
}  # fmt: skip


@pytest.mark.parametrize(("body", "meant"), LINES.values(), ids=LINES)
def test_remove_lines(body, meant):
    result, expected = convert(body, remove_lines=(LINE,)), convert(meant)
    assert (result.markup, result.document.notes) == (expected.markup, expected.document.notes)
    assert bool(result.document.hits) == (body != meant)


@pytest.mark.parametrize(("selector", "body", "meant"), ELEMENTS.values(), ids=ELEMENTS)
def test_remove_elements(selector, body, meant):
    result, expected = convert(body, remove_elements=(selector,)), convert(meant)
    assert (result.markup, result.document.notes) == (expected.markup, expected.document.notes)


@pytest.mark.parametrize(("replacements", "body", "meant"), REPLACEMENTS.values(), ids=REPLACEMENTS)
def test_replace_text(replacements, body, meant):
    assert convert(body, replace_text=tuple(replacements.items())).markup == convert(meant).markup


def test_each_closing_line_can_be_removed_as_it_is_named():
    body = f"<p>본문의 첫 줄입니다</p><pre>return value;</pre><p>끝</p><p><b>읽어</b>&nbsp;주셔서 고맙습니다<br>{LINE}</p>"
    lines = closing_lines(convert(body).document)
    assert lines == {"본문의 첫 줄입니다", "읽어 주셔서 고맙습니다", LINE}
    assert len(convert(body, remove_lines=tuple(lines)).document.hits) == 3
