"""Text arrives if a reader could see it, with the gaps that the reader saw."""

import pytest

from tests.support.conversion import convert

TAILWIND = '<script src="https://cdn.tailwindcss.com"></script>'
TABS = '<div class="tab on">앞</div><div class="tab" id="tab2">비밀</div>'


def lines(body):
    tree = convert(body).tree
    for node in tree.iter("br", "p", "li", "td", "th"):
        node.tail = "\n" + (node.tail or "")
    return [line for line in tree.text_content().split("\n") if line]


def styled(css):
    return f'<p>앞 <span style="{css}">비밀</span> 뒤</p>'


@pytest.mark.parametrize(
    "body",
    [
        *map(styled, ("DISPLAY: None", "visibility:hidden", "opacity:0.0", "font-size:0px", "color:rgba(0, 0, 0, 0)")),
        *map(styled, ("position:absolute;left:-9999px", "display:block;text-indent:-9999px", "position:absolute;clip:rect(0 0 0 0)")),
        *map(styled, ("opacity:.01", "filter:opacity(0)", "font-size:0.1px", "display:block;max-width:0;overflow:hidden")),
        *map(styled, ("position:absolute;right:9999px", "position:fixed;right:-9999px", "position:absolute;left:10000px")),
        *map(styled, ("display:block;margin:0 0 0 -9999px", "position:absolute;margin-top:-999em")),
        "<p>앞</p><dialog><p>비밀</p></dialog>",
        '<p>앞</p><div popover id="a">비밀</div><script>console.log(1)</script>',
        styled("display:block;width:1px;height:1px;overflow:hidden"),
        *map(styled, ("font-size:1px", "display:block;content-visibility:hidden")),
        *map(styled, ("display:block;transform:scale(0)", "display:block;transform:translateX(-9999px)")),
        "<p>앞</p><p hidden>비밀</p>",
        "<p>앞</p><datalist><option>비밀</option></datalist>",
        f'{TAILWIND}<p>앞</p><p class="flex hidden">비밀</p>',
        '<pre>앞<span style="display:none">비밀</span></pre>',
        '<p>앞</p><pre style="display:none">비밀</pre>',
        '<style>.a{display:none!important}</style><p>앞</p><p class="a" style="display:block">비밀</p>',
        '<style>.off{display:none} .card.x{color:red} .card{display:flex} p.off{display:none}</style>앞<p class="card off">비밀</p>',
        '<style>.a{display:none} @media print{.a{display:block}}</style>앞<p class="a">비밀</p>',
        '<style>.contents_style .a{--no:none;display:var(--no)}</style>앞<p class="a">비밀</p>',
        '앞<textarea id="src" hidden>비밀</textarea><script>copy(document.getElementById("src").value)</script>',
    ],
)  # fmt: skip
def test_what_no_reader_could_see_stays_out_with_a_note(body):
    result = convert(body)
    assert "앞" in result.markup
    assert "비밀" not in result.markup
    assert "HiddenContentRemoved" in result.kinds


@pytest.mark.parametrize(
    "body",
    [
        *map(styled, ("opacity:0.5", "color:#fff", "color:transparent;text-shadow:0 0 5px red", "color:rgb(9, 9, 0)")),
        *map(styled, ("opacity:0;animation:fade 1s forwards", "left:-9999px", "height:0")),
        styled("color:transparent;background:linear-gradient(red,blue);-webkit-background-clip:text"),
        *map(styled, ("color:transparent;background:linear-gradient(red,blue) text", "height:1px;overflow:hidden")),
        *map(styled, ("opacity:.05", "clip:rect(0 0 0 0)", "transform:scale(0)", "text-indent:-9999px", "margin-top:-9999px")),
        *map(styled, ("position:absolute;left:1000px", "position:absolute;top:9999px", "position:absolute;right:-1000px")),
        '<div style="margin:0 -9999px;padding:0 9999px">비밀</div>',
        '<div style="position:relative;left:50%;width:2000px;margin-left:-1000px">비밀</div>',
        "<dialog open>비밀</dialog>",
        '<dialog id="d">비밀</dialog><script>setTimeout(() => d.showModal())</script>',
        '<button popovertarget="a">보기</button><div popover id="a">비밀</div>',
        "<style>@supports not (display:grid){p{display:none}}</style><p>비밀</p>",
        '<div style="width:0;flex:1;overflow:hidden">비밀</div>',
        '<table><tr><td style="height:1px;overflow:hidden">비밀</td></tr></table>',
        '<div style="font-size:0"><div class="sized-by-the-skin">비밀</div></div>',
        '<div style="font-size:0"><span style="font-size:15px">비밀</span></div>',
        '<div style="visibility:hidden"><b style="visibility:visible">비밀</b></div>',
        '<div style="height:0;overflow:hidden;padding-bottom:56.25%">비밀</div>',
        f"<style>.tab{{display:none}} .tab.on{{display:block}}</style>{TABS}",
        f"<style>.tab{{display:none}} input:checked ~ #tab2{{display:block}}</style>{TABS}",
        f"<style>.tab{{display:none}} @media (max-width:600px){{.tab{{display:block}}}}</style>{TABS}",
        f"<style>@media (max-width:600px){{.tab{{display:none}}}} @media print{{div{{display:none}}}}</style>{TABS}",
        f"<style>.tab{{opacity:0}}</style>{TABS}<script>document.querySelectorAll('.tab').forEach(t => t.classList.add('in'))</script>",
        f"<style>.tab{{display:none}}</style>{TABS}<script>document.getElementById('tab' + n).style.display = ''</script>",
        f'<style>.tab{{display:none}}</style><a data-target="#tab2">탭</a>{TABS}<script src="https://a.example/tabs.js"></script>',
        '<style>.tip{visibility:hidden} .word:hover .tip{visibility:visible}</style><b class="word">말<i class="tip">비밀</i></b>',
        '<style>.a{max-height:0;overflow:hidden} .open .a{max-height:500px}</style><p class="a">비밀</p>',
        '<h3 onclick="this.nextElementSibling.hidden = false">질문</h3><p hidden>비밀</p>',
        '<div><b class="q">질문</b><p hidden>비밀</p></div><script>$(".q").on("click", e => e.target.parentNode.children[1].hidden = false)</script>',
        *map(styled, ("transform:scale(0.9)", "transform:scale(0);transition:all 1s")),
        f'{TAILWIND}<p class="hidden md:block">비밀</p>',
        '<style>p{display:none} #a{display:block}</style><p id="a">비밀</p>',
        '<noscript><style>p{display:none}</style></noscript><p>비밀</p>',
    ],
)  # fmt: skip
def test_what_a_reader_may_have_seen_is_kept(body):
    assert "비밀" in convert(body).tree.text_content()


@pytest.mark.parametrize(
    ("css", "is_spoiler"),
    [
        ("color:#fff;background-color:white", True),
        ("color:#fff;background:rgba(255,255,255,.2)", False),
        ("color:#fff;background:linear-gradient(#fff,navy)", False),
    ],
)
def test_text_in_the_colour_of_its_background_still_shows_only_when_selected(css, is_spoiler):
    markup = convert(styled(css)).markup
    assert "비밀" in markup
    assert ("background-color:#ffffff;color:#ffffff" in markup) == is_spoiler


@pytest.mark.parametrize(
    ("on_a_phone", "shown"),
    [
        ("<b>사과</b> 100원", ["사과 100원"]),
        ("사과 100원 품절", ["사과 100원", "사과 100원 품절"]),
        ('<a href="https://a.example">사과</a>', ["사과 100원", "사과"]),
    ],
)
def test_a_second_copy_for_phones_goes_unless_it_says_more(on_a_phone, shown):
    sheet = "<style>.phone{display:none} @media (max-width:600px){.phone{display:block}}</style>"
    assert lines(f'{sheet}<p>사과 100원</p><p class="phone">{on_a_phone}</p>') == shown


def test_hiding_text_does_not_hide_a_picture():
    result = convert('<div style="font-size:0">비밀<img src="./img/a.png"></div>')
    assert "비밀" not in result.markup
    assert "a.png" in result.markup


def test_an_invisible_cell_keeps_its_place():
    row = '<tr><td>가</td><td style="visibility:hidden">비밀</td><td>다</td></tr>'
    assert [cell.text for cell in convert(f"<table>{row}</table>").tree.iter("td")] == ["가", None, "다"]


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ('<div style="display:flex"><span>값</span><b>100</b>원</div>', ["값 100 원"]),
        ('<div style="display:flex;flex-direction:column"><span>값</span><b>100</b></div>', ["값", "100"]),
        ('<div style="display:flex"><div>1</div><div>누리집에 들어간다</div></div>', ["1 누리집에 들어간다"]),
        ('<div style="display:flex"><div><p>왼쪽</p></div><div><p>오른쪽</p></div></div>', ["왼쪽", "오른쪽"]),
        ('<p><b style="display:block">제목</b>설명</p>', ["제목", "설명"]),
        ('<p><b style="display:block">제목</b> <i style="display:block">설명</i></p>', ["제목", "설명"]),
        ('<p><b style="margin:0 8px 0 0">새 글</b>제목<i style="float:right">날짜</i></p>', ["새 글 제목 날짜"]),
        ('<p><b style="display:inline-block;width:5em">이름</b>김</p>', ["이름 김"]),
        ('<p><code style="padding:2px 8px">ls</code>를 <span style="padding:0 2px;margin:0">친</span>다</p>', ["ls를 친다"]),
        ('<p>앞<span style="visibility:hidden">__</span>뒤</p>', ["앞 뒤"]),
        ('<p style="white-space:pre-line">하나   둘\n   셋</p>', ["하나 둘", "셋"]),
        ('<svg><title>그림</title><defs><text>틀</text></defs><text>시작</text><text>두<tspan x="0">줄</tspan></text></svg>', ["시작", "두 줄"]),
        ('<p>키<input>몸무게<select></select>나<input type="hidden">이</p>', ["키 몸무게 나이"]),
        ('<p>완료<i class="material-icons">check_circle</i>다음</p>', ["완료 다음"]),
        (f'{TAILWIND}<div class="flex justify-between"><span>값</span><span>100</span></div>', ["값 100"]),
        ("<style>div{counter-reset:n} h3{counter-increment:n} h3::before{content:counter(n) '단계'}</style><div><h3>가</h3><p></p><h3>나</h3></div><div><h3>다</h3></div>", ["1단계 가", "2단계 나", "1단계 다"]),
        ("<style>li::before{counter-increment:n 2;content:counter(n)}</style><ul><li>가</li></ul><ol><li>나</li></ol>", ["2 가", "나"]),
        ("<style>p::after{content:attr(data-unit)}</style><p data-unit='만 원'>30</p><p>끝</p>", ["30 만 원", "끝"]),
        ("<p>순위<svg><text>1</text></svg>위</p>", ["순위 1 위"]),
        ("<style>h3::before{content:'Q.'} li::before{content:'✓'} h3:after{content:'»'}</style><h3><b>왜</b></h3><ul><li>답</li></ul>", ["Q. 왜", "답"]),
        ("<style>i::after{content:'→'} u::after{content:'%'} b::before{content:'\\f00c'}</style><p>서울<i></i>부산 <u>40</u><b></b></p>", ["서울→부산 40%"]),
        ("<style>li::before{content:'✅'} .no::before{content:'❌'}</style><ul><li>주차</li><li class=no>반려견</li></ul>", ["주차", "❌ 반려견"]),
        ("<style>b::after{content:'';display:block}</style><p><b>제목</b>설명</p>", ["제목 설명"]),
        ("<style>div::before{content:'★★☆'} hr::after{content:'✦'}</style><div></div><hr>", ["★★☆"]),
        ("<style>span{padding:4px 6px}</style><p><span>봄</span><span>가을</span>에</p><p>또<span>봄</span></p>", ["봄 가을에", "또봄"]),
        ('<p><b style="margin-inline-end:8px">값</b>하나<i style="padding-inline:1em 0">둘</i>은</p>', ["값 하나 둘은"]),
        (f'{TAILWIND}<p><b class="mr-2">값</b>100</p>', ["값 100"]),
        ('<div>오늘<div style="display: inline !important;">은</div> 맑다</div>', ["오늘은 맑다"]),
        ('<p style="white-space-collapse: preserve;">하나\n둘</p>', ["하나", "둘"]),
        ("<p><ruby>食<rt>た</rt></ruby>べる <ruby>水<rp>(</rp><rt>みず</rt><rp>)</rp></ruby></p>", ["食(た)べる 水(みず)"]),
        ('<p><input type="radio">예<input type="radio" checked>아니요</p>', ["☐ 예 ☑ 아니요"]),
        ('<p><img class="notion-emoji" alt="💡" src="data:image/gif;base64,R0lG"> 팁</p>', ["💡 팁"]),
        ('<svg><switch><foreignObject><p>상자</p></foreignObject><text>상자</text></switch><text opacity="0">비밀</text></svg>', ["상자"]),
        ("<table><tfoot><tr><td>합</td></tr></tfoot><tr><td>몸</td></tr><thead><tr><td>머리</td></tr></thead></table>", ["머리", "몸", "합"]),
    ],
)  # fmt: skip
def test_words_are_apart_where_they_were(body, shown):
    assert lines(body) == shown


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        ("<pre>$ pip install foo\n<div><code>import foo</code></div></pre>", ["$ pip install foo", "import foo"]),
        ('<div style="font-family:Consolas;white-space-collapse:preserve">if a:\n  b</div>', ["if a:", "  b"]),
        ("<pre>ls\n<div><code>a.txt</code></div></pre>", ["ls", "a.txt"]),
        ("<pre><div>python</div><div>복사 편집</div><div><code>pass</code></div></pre>", ["pass"]),
        ('<pre><span class="bar">first</span> <span class="lineno">second</span></pre>', ["first second"]),
        ('<pre><span class="lineno">1 </span>a\n<span class="lineno">2 </span>b</pre>', ["a", "b"]),
        ("<pre><button>보내기</button> 단추<button>Copy</button></pre>", ["보내기 단추"]),
        ('<div class="syntaxhighlighter"><div class="toolbar">?</div><table><caption>Main.java</caption><tr><td class="gutter">1</td><td class="code">int a;</td></tr></table>뒤의 글', ["Main.java", "int a;", "뒤의 글"]),
    ],
)  # fmt: skip
def test_only_furniture_is_taken_from_code(body, shown):
    assert lines(body) == shown


@pytest.mark.parametrize(
    "sheet",
    [
        "p{color:red" + "(" * 5000,
        "@media screen{" * 2000,
        "p " * 500 + "{color:red}",
        ":not(" * 300 + "p" + ")" * 300 + "{color:red}",
        "p{--a:var(--a)var(--a)var(--a)var(--a);color:var(--a)}",
        "}} p:nth-child(, a|b, ,p::x::y,[a={color:red} @import url(a); p{content:'\\1'",
        "p::before{content:'글\\1\\d800'}",
    ],
    ids=range(7),
)
def test_a_broken_style_sheet_loses_nothing(sheet):
    assert "본문" in convert(f"<style>{sheet}</style><p>본문</p>").markup


@pytest.mark.parametrize(("lines", "is_applied"), [(10, True), (1001, False)])
def test_a_slow_rule_is_passed_over_in_a_sprawling_post(lines, is_applied):
    markup = convert(
        "<style>h2 ~ .a{color:red} p.a{font-weight:bold}</style><h2>장</h2>"
        + "<p></p>" * lines
        + '<p class="a">끝</p>'
    ).markup
    assert ("#ff0000" in markup, "<strong" in markup) == (is_applied, True)


def test_footnotes_nested_without_end_lose_no_text():
    text = convert("[footnote]가" * 1000 + "[/footnote]" * 1000).tree.text_content()
    assert text.count("가") == 1000
