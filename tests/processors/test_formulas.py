import pytest

from tests.support.conversion import convert
from tests.support.editor import invalid_blocks

FORMULAS = (
    *(
        "$x$축",
        "$O(N log N)$",
        "$(a+b)^2$",
        r"$ \alpha + 1 $",
        "$dp[i]$",
        "$f'(x)$",
        r"\(n\)",
        r"\[ a_{n} \]",
    ),
    *("$$ 속도 = 거리 / 시간 $$", "$$<br>a^2<br>$$", r"\begin{align}a &amp;= b\end{align}", r"$5 이고 $\pi$"),
)
OTHER_TEXT = (
    *("$5에서 $7 사이", "5$~10$", "$ 5 ~ $ 7", "$100원에서 200$", "가격대 $$ 와 $$$", r"\$5 와 \$7"),
    *("$APP_HOME$/conf", "$HOME/$USER", "PATH=$PATH:$HOME/bin", "[me@box ~]$ export A=$B", "$name$ 과 $Id$"),
    *(
        "$$ 는 PID 이고 echo $$",
        "$a = $b;",
        "$('a').on($(this))",
        "${a} 와 ${b}",
        "$ ls<br>$ cd",
        "$1 $2 $@ $#",
    ),
    *(r"PS1=\[\e[0m\]", r"\(\d+\)", r"\[0-9\]", r"$(OutDir)\bin\$(Name)", r"\begin{document}\end{document}"),
    *("<code>$x$</code>", "$HOME\\bin;$ 끝", "^[a-z]+$ 와 ^[0-9]+$"),
)


def as_math(body):
    return convert(body, formula_blocks=True)


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_is_noted_or_converted(text):
    assert convert(f"<p>{text}</p>").kinds == ["Formula"]
    result = as_math(f"<p>{text}</p>")
    assert (result.markup.count("<math"), result.kinds, result.document.hits.total()) == (1, [], 1)


@pytest.mark.parametrize(
    ("mathml", "text"),
    [
        ("<math><mi>x</mi><mo>=</mo><mfrac><mn>1</mn><mn>2</mn></mfrac></math>", r"\(x=\frac{1}{2}\)"),
        ('<math display="block"><msqrt><mn>3</mn><mo>%</mo></msqrt></math>', r"$$\sqrt{3\%}$$"),
        ("<math><mroot><mi>a</mi><mn>3</mn></mroot><mtext>개</mtext></math>", r"\(\sqrt[3]{a}\text{개}\)"),
        ("<math><mtable><mtr><mtd>1</mtd><mtd>2</mtd></mtr></mtable></math>", r"\(\begin{matrix}1 & 2\end{matrix}\)"),
        ("<mjx-container><svg></svg><math><msup><mn>10</mn><mn>2</mn></msup></math></mjx-container>", r"\({10}^{2}\)"),
    ],
)  # fmt: skip
def test_pasted_mathml_keeps_its_meaning(mathml, text):
    result = convert(f"<p>{mathml}</p>")
    assert (result.tree.text_content().strip(), result.kinds) == (text, ["Formula"])
    assert as_math(f"<p>{mathml}</p>").kinds == []


@pytest.mark.parametrize("text", OTHER_TEXT)
def test_money_variables_and_patterns_stay_text(text):
    result = convert(f"<p>{text}</p>")
    assert result.kinds == [] and as_math(f"<p>{text}</p>").markup == result.markup


def test_a_bare_word_or_number_is_a_formula_only_beside_others():
    assert as_math("<p>$ABC$ 의 넓이는 $100$</p><p>$x^2$ 과 $APP_HOME$</p>").tree.xpath(".//@data-latex") == [
        "ABC",
        "100",
        "x^2",
    ]


def test_a_displayed_formula_parts_its_paragraph_and_stays_inside_a_list():
    result = as_math(
        r'<p id="a">앞<br><b>$$\frac{a}{b}$$</b><br>뒤 $c$</p><ul><li><a href="#a">$$d$$</a></li></ul>'
    )
    assert [node.tag for node in result.tree.iterchildren("*")] == ["p", "div", "p", "ul"]
    assert result.tree.xpath(".//math/@display") == ["block", "block"] and "<br>" not in result.markup
    assert invalid_blocks({"formulas": result.markup}) == []


@pytest.mark.parametrize(
    "latex",
    [
        r"\unknown{x}",
        r"\frac{a}",
        "x^{2",
        "x^{2}^",
        r"\pi = 50% a",
        r"\begin{tikzcd}a\end{tikzcd}",
        r"\def\aa{\aa}\aa",
        r"\pi & b",
    ],
)
def test_what_is_not_understood_stays_as_typed(latex):
    result = as_math(f"<p>$${latex}$$</p>")
    assert (result.tree.text_content().strip(), result.kinds) == (f"$${latex}$$", ["FormulaNotConverted"])


@pytest.mark.parametrize(
    ("latex", "path"),
    [
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "count(.//mtr) = 2 and count(.//mtd) = 4"),
        (r"N \log N", ".//mo[@lspace] = 'log'"),
        (r"a = 1 \\ b = 2", "count(.//mtr) = 2"),
        (r"\mathbf{Ax} \boldsymbol{\theta}", "string(.//mrow) = '𝐀𝐱𝜽'"),
        (
            r"\text{&lt;b&gt;[audio]} \href{javascript:go()}{y} \style{position:fixed}{z}",
            "not(.//b | .//@href | .//@style)",
        ),
    ],
)
def test_what_is_drawn(latex, path):
    assert as_math(f"<p>$${latex}$$</p>").tree.find(".//math").xpath(path)


MATHJAX = ((r"\(", r"\)", False), ("$$", "$$", True))


@pytest.mark.parametrize(
    ("drawn", "latex", "kinds"),
    [
        ((), [], ["Formula"]),
        (MATHJAX, ["a", r"\begin{cases}d\end{cases}"], ["Formula"]),
        ((*MATHJAX, ("$", "$", False), ("[m]", "[/m]", False)), ["a", "b", "c", r"\begin{cases}d\end{cases}"], []),
    ],
)  # fmt: skip
def test_what_the_old_blog_drew_is_drawn(drawn, latex, kinds):
    result = convert(r"<ul><li>$$a$$ $b$ [m]c[/m] \begin{cases}d\end{cases}</li></ul>", drawn_formulas=drawn)
    assert (result.tree.xpath(".//@data-latex"), result.kinds) == (latex, kinds)
