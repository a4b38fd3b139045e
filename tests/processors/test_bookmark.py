import pytest

from processors.chain import ChainOptions
from processors.notes import NoteKind
from processors.outside_links import outside_links
from processors.ports import PageMetadata
from tests.support.backups import bookmark
from tests.support.conversion import ADDRESSES, convert
from tests.support.editor import invalid_blocks

URL = "https://seeds.example/a?x=1#part"
PICTURE, ICON = "https://seeds.example/a.png", "https://seeds.example/icon.png"


class Web:
    def __init__(self, **page):
        self.page, self.asked = {"title": "저장된 제목과 닮은 새 제목"} | page, []

    def __call__(self, address):
        self.asked.append(address)
        return PageMetadata("https://seeds.example/canonical", **self.page)


def test_the_card_shows_the_page_and_links_to_what_was_bookmarked():
    web = Web(description="설명 " * 60, image_url=PICTURE, favicon_url=ICON)
    result = convert(bookmark(URL), fetch=web)

    [card] = result.tree.find_class("bookmark-card")
    title, description, host, _ = (line.text_content() for line in card.iter("p"))
    assert (title, host, card.xpath(".//a/@href")) == (web.page["title"], "seeds.example", [URL])
    assert description.endswith("…") and len(description) <= 101
    icon, picture = card.iter("img")
    assert (icon.get("src"), picture.get("src"), picture.get("loading")) == (ICON, PICTURE, "lazy")
    assert {"width:150px", "height:150px", "object-fit:contain"} <= set(picture.get("style").split(";"))
    assert (web.asked, result.kinds) == ([URL], [])


@pytest.mark.parametrize(("page", "sources"), [({"favicon_url": ICON}, [ICON, ICON]), ({}, [])])
def test_without_a_picture_the_icon_stands_in_and_then_a_placeholder(page, sources):
    result = convert(bookmark(URL), fetch=Web(**page))
    assert result.tree.xpath(".//img/@src") == sources
    assert len(result.tree.find_class("has-background")) == (not sources)


def test_card_pictures_travel_but_are_not_content_pictures():
    def take(address, *, embedded):
        return address.rpartition("/")[2] if embedded else None

    result = convert(bookmark(URL) + '<img src="./img/b.png">', fetch=Web(image_url=PICTURE), take_file=take)
    assert result.tree.xpath(".//img/@src") == [
        "https://new.example/uploads/a.png",
        "https://new.example/uploads/b.png",
    ]
    assert result.document.pictures == ["b.png"]


def test_fetched_text_stays_text():
    title = "--> <img src=x> [gallery] [footnote]제목[/footnote]"
    result = convert(bookmark(URL), fetch=Web(title=title + "\x08", image_url="javascript:a()"))
    assert result.tree.xpath("string(.//a)") == title
    assert not result.tree.xpath(".//img") and "[gallery" not in result.markup


def test_after_an_error_the_original_stays_sanitised():
    body = bookmark(URL).replace("<a ", '<a class="bookmark-card" onmouseover="a()" ')
    result = convert(body, fetch=Web(error=NoteKind("ClientError", "gone")()))

    assert result.kinds == ["ScriptRemoved", "ClientError"]
    assert result.markup == (
        f'<!-- wp:html -->\n<figure><a href="{URL}"><div class="og-text"><p class="og-title">저장된 제목</p></div></a></figure>\n'
        "<!-- /wp:html -->"
    )


def pictured(url=URL, title="텃밭 가꾸기 : 씨앗 일기"):
    saved = f'<figure data-og-image="{PICTURE}" data-og-description="저장된 설명" '
    return bookmark(url, title).replace("<figure ", saved)


def test_after_an_error_the_original_keeps_its_picture():
    result = convert(pictured(), fetch=Web(error=NoteKind("ClientError", "gone")()))
    assert result.tree.xpath("figure/a//img/@src") == [PICTURE]


@pytest.mark.parametrize(
    ("page", "kinds"),
    [
        ({"title": "텃밭 가꾸기 : 씨앗 일기"}, []),
        ({"title": URL}, []),
        ({"title": "Seeds", "description": "Enjoy our seeds"}, ["MetadataMissing"]),
        ({"title": "정원 앱", "site_name": "정원 앱", "description": "앱을 받으세요"}, ["MetadataMissing"]),
        ({"title": "씨앗 일기"}, ["MetadataMissing"]),
    ],
)
def test_a_poorer_page_takes_nothing_from_the_card(page, kinds):
    result = convert(pictured(), fetch=Web(**page))
    assert [line.text_content() for line in result.tree.iter("p")][:2] == [
        "텃밭 가꾸기 : 씨앗 일기",
        "저장된 설명",
    ]
    assert (result.tree.xpath(".//img/@src"), result.kinds) == ([PICTURE], kinds)


def test_a_home_page_may_give_its_sites_name_and_another_page_gets_nothing_of_the_saved_one():
    result = convert(pictured("https://seeds.example/"), fetch=Web(title="Seeds"))
    assert result.kinds == ["BookmarkTitleChanged"]
    assert "저장된 설명" not in result.markup and PICTURE not in result.markup


def test_after_an_error_the_saved_card_may_be_chosen():
    result = convert(
        bookmark(URL), fetch=Web(error=NoteKind("ClientError", "gone")()), saved_card_on_error=True
    )
    assert result.kinds == ["ClientError"]
    assert result.tree.xpath("div[contains(@class, 'bookmark-card')]//a/text()") == ["저장된 제목"]


@pytest.mark.parametrize(
    ("saved", "fetched", "kinds"),
    [
        ("텃밭 가꾸기", "Best Online Casino", ["BookmarkTitleChanged"]),
        ("텃밭 가꾸기", "도메인 판매", ["BookmarkTitleChanged"]),
        ("텃밭 가꾸기", "텃밭을 가꾸는 법", []),
        ("sample/garden", "GitHub - Sample/Garden: tools", []),
        ("텃밭 가꾸기", "https://seeds.example/a", []),
    ],
)
def test_a_title_with_nothing_in_common_is_noted(saved, fetched, kinds):
    assert convert(bookmark(URL, saved), fetch=Web(title=fetched)).kinds == kinds


@pytest.mark.parametrize(
    "url", ["https://link.coupang.com/a/sample", "https://go.shop.example/1", "https://blog.example/2", "/3"]
)
def test_own_and_affiliate_bookmarks_are_never_fetched(url):
    web = Web()
    result = convert(bookmark(url), fetch=web, extra_affiliate_hosts=("shop.example",))
    assert web.asked == []
    assert result.tree.xpath("div[contains(@class, 'bookmark-card')]//a/text()") == ["저장된 제목"]


def test_the_editor_accepts_each_kind_of_card():
    pages = {
        "picture": {"image_url": PICTURE, "favicon_url": ICON},
        "icon": {"favicon_url": ICON},
        "error": {"error": NoteKind("E", "e")()},
    }
    assert (
        invalid_blocks(
            {name: convert(bookmark(URL), fetch=Web(**page)).markup for name, page in pages.items()}
        )
        == []
    )


def test_outside_links_are_what_a_migration_fetches():
    body = (
        "".join(map(bookmark, [f" {URL} ", "https://myblog.tistory.com/2", "https://coupa.ng/sample"]))
        + f'<div style="display: none;">{bookmark("https://hidden.example/")}</div>'
        + '<a href="https://plain.example/">글</a><a href="/2">내 글</a><a href="mailto:a@example.com">편지</a>'
    )
    web = Web()
    convert(body, fetch=web)

    assert outside_links(body, ADDRESSES.blogs, ChainOptions(), all_links=False) == web.asked == [f" {URL} "]
    assert outside_links(body, ADDRESSES.blogs, ChainOptions(), all_links=True) == [
        f" {URL} ",
        "https://plain.example/",
    ]


def test_a_post_that_is_too_deep_has_no_outside_links():
    assert outside_links("<div>" * 600 + bookmark(URL), (), ChainOptions(), all_links=True) == []


def test_a_saved_description_loses_the_half_character_at_its_end():
    body = '<figure data-ke-type="opengraph" data-og-description="복숭\ufffd\ufffd"><a href="https://a.example"></a>'
    assert ">복숭</p>" in convert(body).markup
