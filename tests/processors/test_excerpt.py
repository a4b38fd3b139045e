import pytest

from processors.excerpt import MAX_LENGTH, excerpt_of
from tests.support.backups import bookmark
from tests.support.conversion import convert

OPENING = "아침에 강가를 걸었습니다."
NO_OPENING = {
    "contents that a skin filled": '<p>목차</p><ul id="toc"></ul><h2>강가</h2>',
    "linked contents": '<ol><li><a href="#a">강가</a></li></ol><p>2. <a href="#b">국수</a></p>',
    "typed contents": "<h3>[ 목차 ]</h3><p>1. 강가<br>2. 국수</p><ul><li>저녁</li></ul><h2>1. 강가</h2>",
    "affiliate notice": "<p>이 포스팅은 쿠팡 파트너스 활동의 일환으로,<br>이에 따른 일정액의 수수료를 제공받습니다.</p>",
    "sponsor's notice": "<p>업체로부터 제품을 제공받아 솔직하게 작성했습니다.</p>",
    "advert": '<p>광고</p><iframe src="https://coupa.ng/a"></iframe><p><a href="https://a.example">최저가 보기</a></p>',
    "code": "<pre>print(1)</pre><p><code>ls -al</code></p>",
    "caption": '<figure><img src="./img/a.png"><figcaption>강의 사진</figcaption></figure>',
    "card": bookmark("https://a.example/"),
    "table": "<table><tr><td>가</td><td>나</td></tr></table>",
    "fold and spoiler": '<details>범인은</details><p><span style="color:#000;background:#000">집사</span></p>',
    "address, tags and rule": "<p>https://a.example/b</p><p>#강가 #산책</p><p>-----</p>",
}


@pytest.mark.parametrize("name", NO_OPENING)
def test_what_is_no_opening(name):
    assert excerpt_of(convert(f"{NO_OPENING[name]}<p>{OPENING}</p>").markup) == OPENING


@pytest.mark.parametrize(
    ("markup", "excerpt"),
    [
        ("", ""),
        ("<p>&nbsp;가 <b>나</b>다<br>라 &lt;i&gt; &amp;</p><ul><li>마</li></ul>", "가 나다 라 <i> & 마"),
        ("<h2>제목뿐</h2>", "제목뿐"),
        ('[caption id="a"]<img src="a"> 사진[/caption]\n\n옛 편집기의 글\n[gallery ids="1"]', "옛 편집기의 글"),
        ("<!-- wp:html --><div>배너</div><!-- /wp:html --><p>글</p>", "글"),
        (convert("<p>[audio] 태그[footnote]주석[/footnote]를 <s>안 </s>쓴다</p>").markup, "[audio] 태그를 쓴다"),
        ("<p>쿠팡 파트너스에 가입하는 법</p>", "쿠팡 파트너스에 가입하는 법"),
        ("<div>" * 3000, ""),
    ],
    ids=range(8),
)  # fmt: skip
def test_any_markup_gives_plain_text(markup, excerpt):
    assert excerpt_of(markup) == excerpt


@pytest.mark.parametrize(
    ("part", "ending"), [(f"{OPENING} ", "니다."), ("강가를 ", "강가를…"), ("가", "가…")]
)
def test_a_long_opening_ends_with_a_sentence_or_a_word(part, ending):
    excerpt = excerpt_of(f"<p>{part * 200}</p>")
    assert excerpt.endswith(ending) and MAX_LENGTH / 2 < len(excerpt) <= MAX_LENGTH
