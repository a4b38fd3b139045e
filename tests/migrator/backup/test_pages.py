import html

import pytest

from migrator.backup import post_file
from tests.support.backups import Entry, members, write_backup, write_zip
from tests.support.runs import content, field, items, migrate, notes, outcomes


def terms(item, taxonomy):
    return [html.unescape(term.text) for term in item.iterfind(f"category[@domain='{taxonomy}']")]


@pytest.mark.parametrize("title", ["<h2>와 </h2> & </title>", 'a --b "c" 3x4...', "&nbsp; 쓰는 법", "]]> 끝"])
def test_a_title_is_text(title):
    migrate(write_backup(Entry(1, title=title)))
    written = field(items()[1], "title")
    assert html.unescape(written) == title and "<" not in written


def test_details_are_read():
    migrate(
        write_backup(
            Entry(1, date="2020-01-01 08:59:59", category="개발/CI/CD", tags="#c# #제주 맛집 #c# #a#b ")
        )
    )
    item = items()[1]
    assert (field(item, "post_date"), field(item, "post_date_gmt")) == (
        "2020-01-01 08:59:59",
        "2019-12-31 23:59:59",
    )
    assert (terms(item, "category"), terms(item, "post_tag")) == (["CI/CD"], ["c#", "제주 맛집", "a#b"])


def test_a_body_that_imitates_the_page_stays_whole():
    body = '<p>앞</p></div></div><br/><div class="tags">#가짜</div><div class="contents_style"><p>뒤</p>'
    migrate(write_backup(Entry(1, body, tags="#진짜")))
    assert terms(items()[1], "post_tag") == ["진짜"]
    assert all(word in content(items()[1]) for word in ("앞", "#가짜", "뒤"))


def test_notices_become_pages_and_a_category_named_like_templates_is_a_category():
    migrate(
        write_backup(
            Entry(1, category="공지사항", tags="#알림"),
            Entry(2, category="페이지"),
            Entry(3, category="서식"),
        )
    )
    assert {number: field(item, "post_type") for number, item in items().items()} == {
        1: "page",
        2: "page",
        3: "post",
    }
    assert "알림" in notes(1)["PageTagsDropped"]


def test_each_kind_of_damage_is_named_and_the_rest_arrive():
    whole = Entry(4, "<p>남은 글</p>").page().encode()
    damaged = [
        ("myblog-1-1/2/2.html", b"<html>"),
        ("myblog-1-1/3/img/a.png", b"x"),
        ("myblog-1-1/4/4.html", whole[: whole.index("남은 글".encode()) + 8]),
    ]
    entries = [Entry(1), Entry(5, date="언젠가"), Entry(6, "<div>" * 501 + "깊다")]
    migrate(write_zip("b.zip", [*members(entries), *damaged]), code=1)
    assert [list(notes(number)) for number in range(1, 7)] == [
        [], ["PageUnrecognised"], ["PageMissing"], ["PageCutShort", "BrokenCharacters"], ["PageUnrecognised"], ["PostTooDeep"],
    ]  # fmt: skip
    assert list(items()) == [1, 4] and "남은" in content(items()[4])


def test_nothing_is_cut_off_below_the_depth_limit():
    migrate(write_backup(Entry(1, "<blockquote>" * 495 + "바닥" + "</blockquote>" * 495 + "<p>끝</p>")))
    assert "바닥" in content(items()[1]) and "끝" in content(items()[1])


def test_an_oversize_page_is_refused():
    migrate(write_backup(Entry(1, " " * post_file.MAX_PAGE_BYTES), Entry(2)), code=1)
    assert "PostTooLarge" in notes(1) and list(items()) == [2]


def test_two_versions_of_a_post_are_noted():
    migrate(
        write_backup(Entry(1, "<p>먼저</p>"), path="a.zip"),
        write_backup(Entry(1, "<p>나중</p>"), path="b.zip"),
    )
    assert "먼저" in content(items()[1]) and "SeveralVersions" in notes(1)


def test_an_impossible_date_fails_its_post_alone():
    migrate(write_backup(Entry(1, date="0001-01-01 00:00:00"), Entry(2)), code=1)
    assert outcomes() == {1: "failed", 2: "written"}
