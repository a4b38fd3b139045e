import unicodedata

import pytest

from processors.ports import FileAddress
from tests.support.conversion import convert


def test_every_address_that_remains_is_offered_and_no_other():
    offered = []

    def take(address, *, embedded):
        offered.append((address, embedded))

    convert(
        '<img src="./img/a b.png"><img src="//pictures.example/b.png"><img src="/attach/c.png"><audio src="./file/d.mp3"></audio>'
        '<a href="./file/e.zip">자료</a><a href="https://example.com/f">밖</a>'
        '<a href="/2">내 글</a><a href="#x">닻</a><a href="mailto:a@example.com">편지</a><a href="./file/unseen.zip"></a>'
        '<img src="./img/hidden.png" style="display: none;">',
        take_file=take,
    )
    assert offered == [
        ("./img/a b.png", True),
        ("https://pictures.example/b.png", True),
        ("https://myblog.tistory.com/attach/c.png", True),
        ("./file/d.mp3", True),
        ("./file/e.zip", False),
        ("https://example.com/f", False),
    ]


def test_pictures_are_listed_once_each_in_order():
    body = (
        '<img src="./img/missing.png"><img src="./img/b.png"><img src="./img/a.png"><img src="./img/b.png">'
    )
    assert convert(body).document.pictures == ["b.png", "a.png"]


def test_emoticons_icons_and_dividers_are_not_listed():
    body = (
        '<figure data-ke-type="emoticon"><img src="./img/wink.png" width="150"></figure>'
        '<p>안녕 <img src="./img/smile.png" height="19"> <img class="txc-emo" src="./img/wave.png"></p>'
        '<figure><img src="./img/rule.png" data-origin-width="700" data-origin-height="12"></figure>'
        '<figure><img src="./img/photo.png" width="60" data-origin-width="1200"></figure>'
    )
    result = convert(body)
    assert len(result.tree.xpath(".//img")) == 5
    assert result.document.pictures == ["photo.png"]


def test_a_media_id_is_written_where_wordpress_looks_for_it():
    markup = convert('<img src="./img/a.png">', address_of=lambda name: FileAddress(f"/{name}", 41)).markup
    assert '<!-- wp:image {"id":41,' in markup
    assert '<img src="/a.png" alt="" class="wp-image-41" />' in markup


def test_the_config_extends_the_frames_that_are_kept():
    body = '<iframe src="http://player.maps.example/1"></iframe>'
    assert convert(body).tree.xpath(".//iframe") == []
    assert convert(body, extra_frame_hosts=("maps.example",)).tree.xpath(".//iframe/@src") == [
        "https://player.maps.example/1"
    ]


@pytest.mark.parametrize(
    "markup",
    [
        '<figure class="fileblock"><a href="./file/{0}"><span class="name">{0}</span></a></figure>',
        '<figure class="fileblock"><a href="https://files.example/{0}"></a></figure>',
        '<p><a href="./file/{0}"><b>{0}</b></a></p>',
    ],
)
def test_a_name_that_a_mac_saved_in_pieces_is_shown_whole(markup):
    tree = convert(markup.format(unicodedata.normalize("NFD", "한글.hwp"))).tree
    assert {tree.find(".//a").text_content(), *tree.xpath(".//@download")} == {"한글.hwp"}
