import pytest

from migrator.tistory.body_source import body_of, with_files

BOX, BAR = '<div class="tt_article_useless_p_margin contents_style">', '<div class="container_postbtn"></div>'
ADS = '<!-- System - START --><div class="revenue_unit_wrap"><div>반응형</div></div><!-- System - END -->'
SKIN = "</div><div>댓글</div></div>"


@pytest.mark.parametrize(
    "body",
    [
        "",
        "<p><figure>그림</figure></p><div>줄</div>",
        "<p>앞</p></div><p>뒤</p>",
        "<div><p>닫지 않은 상자</p>",
        '<script>document.write("</div>")</script><!-- </div> --><p title="</div>">끝</p>',
        f"{BOX}다른 블로그에서 붙인 글</div>{BAR}<p>끝</p>",
    ],
    ids=["empty", "balanced", "stray end", "unclosed", "ends that are none", "pasted post"],
)
@pytest.mark.parametrize("ads", ["", ADS])
def test_the_body_is_cut_out_as_it_was_written(body, ads):
    assert body_of(f"<!-- {BOX} --><div>{ADS}{BOX}{body}</div>{ads}{BAR}{SKIN}") == body


def test_tistorys_adverts_inside_the_body_are_cut_out_unless_they_are_left_open():
    advert = '<div class="revenue_unit_wrap"><div>반응형</div></div>'
    assert body_of(f"{BOX}<p>앞</p>{advert}<p>뒤</p></div>{BAR}") == "<p>앞</p><p>뒤</p>"
    assert "뒤" in body_of(f"{BOX}<p>앞</p>{advert.removesuffix('</div>')}<p>뒤</p></div>{BAR}")


@pytest.mark.parametrize("body", ["<p>글</p>", "<div>앞</div><p>뒤</p>"])
def test_a_button_bar_inside_the_box_costs_the_body_nothing(body):
    assert body_of(f"<div>{BOX}{body}{ADS}{BAR}</div>{SKIN}") == body


def test_without_a_button_bar_the_body_ends_with_its_box():
    assert body_of(f"<div>{BOX}<div>글</div></div>{SKIN}") == "<div>글</div>"
    assert body_of(f"{BOX}<p>잘린 글") is body_of("<div>글</div>") is None


def test_only_the_addresses_of_taken_files_change():
    kept = "<A HREF=/2>글</A><script>'<img src=\"/a.png\">'</script>"
    body = f"""{kept}<IMG src="/a.png?x=1&amp;y=2" srcset="/big.png" alt='"봄" > 겨울' onerror="f()"/>"""
    changed = with_files(body, lambda address, *_: {"/a.png?x=1&y=2": "./img/a.png"}.get(address))
    assert changed == f'{kept}<img src="./img/a.png" alt="&quot;봄&quot; &gt; 겨울" />'
