from dataclasses import replace

import pytest

from tests.support.backups import bookmark
from tests.support.conversion import ADDRESSES, convert

OLD, NEW = "https://myblog.tistory.com", "https://new.example/"


def followed(href, **options):
    result = convert(f'<a href="{href}">글</a>', **options)
    return result.tree.xpath(".//a/@href")[0], result.kinds


@pytest.mark.parametrize(
    ("href", "query"),
    [
        (f"{OLD}/2", "?name=second"),
        ("HTTP://WWW.MyBlog.tistory.com:80/m/2/?category=7#끝", "?name=second#끝"),
        ("//blog.example/notice/2", "?name=second"),
        (" ../2\n", "?name=second"),
        ("/entry/둘째-글-C-상", "?name=second"),
        ("/m/entry/%EB%91%98%EC%A7%B8-%EA%B8%80-C-%EC%83%81?category=1", "?name=second"),
        ("/pages/둘째-글-c-상", "?name=second"),
        ("/entry/확인된-주소", "?name=twin-2"),
        ("/category/여행?page=2", "?category_name=travel"),
        ("/m/category/여행/섬%20마을", "?category_name=island"),
        ("/tag/c++", "?tag=cpp"),
        ("/tag/텃밭+일", "?tag=garden"),
        ("/guestbook", "?pagename=guestbook"),
        ("/search/a%26b", "?s=a%26b"),
        ("/rss", "?feed=rss2"),
        (OLD, ""),
        ("/m/", ""),
    ],
)
def test_an_own_address_leads_to_the_new_site(href, query):
    assert followed(href) == (NEW + query, [])


@pytest.mark.parametrize(
    ("path", "kind"),
    [
        ("/3?category=1", "LinkToPrivatePost"),
        ("/entry/일기", "LinkToPrivatePost"),
        ("/99", "LinkToMissingPost"),
        ("/entry/같은-제목", "LinkToMissingPost"),
        ("/category/없음", "LinkToOldBlog"),
        ("/manage/post", "LinkToOldBlog"),
    ],
)
def test_an_own_address_with_no_new_one_stays_on_the_old_blog(path, kind):
    assert followed(path) == followed(OLD + path) == (OLD + path, [kind])


@pytest.mark.parametrize(
    "href",
    ["https://notmyblog.tistory.com/2", f"{OLD}.example/2", f"{OLD}@other.example/2", "https://blog.example:8443/2", "#2", "mailto:a@example.com"],
)  # fmt: skip
def test_other_addresses_stay(href):
    assert followed(href) == (href, [])


def test_a_korean_domain_matches_in_both_spellings():
    addresses = replace(ADDRESSES, blogs=("https://" + "예시.example".encode("idna").decode(),))
    assert followed("https://예시.example/2", addresses=addresses) == (f"{NEW}?name=second", [])


def test_relative_links_work_when_the_old_address_is_unknown():
    assert followed("/2", addresses=replace(ADDRESSES, blogs=())) == (f"{NEW}?name=second", [])


def test_a_card_of_a_private_post_is_left_pointing_at_the_old_blog():
    result = convert(bookmark(f"{OLD}/3"))
    assert result.tree.xpath(".//a/@href") == [f"{OLD}/3"]
    assert "new.example" not in result.markup


def test_only_an_old_address_as_link_text_is_reworded():
    result = convert('<a href="/2">myblog.tistory.com/2</a> <a href="/2">(https://other.example/)</a>')
    assert result.tree.xpath(".//a//text()") == [f"{NEW}?name=second", "(https://other.example/)"]


@pytest.mark.parametrize("is_filtered", [False, True])
@pytest.mark.parametrize("address", [f"{NEW}?p=t3", f"{NEW}a/long/way/down/?p=t3"])
def test_an_address_by_id_is_written_whole_and_tells_no_title(address, is_filtered):
    body = f'<p><a href="/3">글</a> <a href="/3">{OLD}/3</a></p><h2>(여기:{OLD}/3)</h2>' + bookmark(
        f"{OLD}/3"
    )
    addresses = replace(ADDRESSES, posts={3: address})
    result = convert(body, addresses=addresses, is_filtered=is_filtered)
    assert result.tree.xpath(".//a/@href") == [address] * 3
    assert result.markup.count(address) == 5
    assert ">new.example<" in result.markup and "일기" not in result.markup and result.kinds == []
