from dataclasses import replace

import pytest

from tests.support.backups import Entry, figure, picture
from tests.support.old_blog import ERROR_PAGE
from tests.support.old_blog_runs import move

LINES = [
    f"<p>{place}에서는 {food} 한 그릇을 먹고 바닷가를 따라 천천히 걸었습니다.</p>"
    for place in ("속초", "강릉", "여수", "통영")
    for food in ("물회", "국수", "순두부")
]
WITNESS = Entry(1)
LONG = Entry(
    2,
    "".join(LINES)
    + "<p>예약은 전화 010-5555-0100 으로 하면 언제든지 친절하게 받아 줍니다.</p><p>잘 있어요</p>",
)
SHORT = Entry(2, "<p>오늘의 일기</p>")
EMPTY = Entry(2, "")
PHOTO = Entry(2, figure("./img/img.png"), files={"img/img.png": picture(1)})
ILLUSTRATED = replace(PHOTO, body=LONG.body + PHOTO.body)
IMG, CAPTION = '<img src="./img/img.png">', "<figcaption>강가에서 본 물새들</figcaption>"
GRID = replace(PHOTO, body=f'<figure class="imageblock">{IMG}{CAPTION}</figure>' * 3)
STRANGERS = {"title": "남의 글", "date": "2019-01-01 00:00:00"}


def edited(entry, old, new):
    assert old in entry.body
    return replace(entry, body=entry.body.replace(old, new, 1))


def sized(width, height, seed=1):
    body = f'<figure data-origin-width="{width}" data-origin-height="{height}">{IMG}</figure>'
    return replace(PHOTO, body=body, files={"img/img.png": picture(seed)})


def test_each_post_gets_the_status_that_it_has_on_the_old_blog(old_blog):
    private, public, protected = entries = [Entry(1), Entry(2), Entry(3)]
    old_blog.hide(private)
    old_blog.show(public)
    old_blog.protect(protected)
    assert move(old_blog, entries).statuses == {1: "private", 2: "publish", 3: "private"}


def drawn_grid(pictures, caption):
    cells = f'<div class="image-container">{f"<span>{IMG}</span>" * pictures}</div>'
    return replace(GRID, body=f'<figure class="imagegridblock">{cells}{caption}</figure>')


READABLE = {
    "long": (LONG, LONG),
    "short": (SHORT, SHORT),
    "empty": (EMPTY, EMPTY),
    "picture only": (PHOTO, PHOTO),
    "old-editor picture in a span": (PHOTO, replace(PHOTO, body=f'<span class="imageblock">{IMG}</span>')),
    "old-editor picture in a div": (
        PHOTO,
        replace(PHOTO, body=f'<div class="imageblock center">{IMG}</div>'),
    ),
    "bare old-editor picture": (PHOTO, replace(PHOTO, body='<img src="./img/img.png" filemime="image/png">')),
    "grid with one caption": (GRID, drawn_grid(3, CAPTION)),
    "ads between lines": (LONG, replace(LONG, body=LONG.body.replace("</p>", "</p><div>반응형 광고</div>"))),
    "an ad in a line": (SHORT, edited(SHORT, "의 ", '의 <ins>광고 <img src="/ad.png"></ins>')),
    "a plugin's list": (
        LONG,
        replace(LONG, body=f'<div class="toc"><p>속초에서는</p><p>차례</p></div>{LONG.body}'),
    ),
    "spacing and punctuation": (SHORT, edited(SHORT, "의 일기", "의, 일 기!")),
    "size unknown to the backup": (sized("NaN", "0"), sized(640, 480)),
    "keyword links": (SHORT, edited(SHORT, "오늘", '<a href="/keyword">오늘</a>')),
    "stray end tag": (edited(LONG, "</p>", "</p></div>"),) * 2,
    "footnote drawn by Tistory": (
        edited(SHORT, "일기", "일기[footnote]각주[/footnote] 끝"),
        edited(
            SHORT,
            "일기</p>",
            '일기<sup class="footnote">1</sup> 끝</p><div class="footnotes"><ol><li>각주 '
            '<a href="#footnote_link_2_1">[본문으로]</a></li></ol></div>',
        ),
    ),
    "closed fold": (
        SHORT,
        replace(SHORT, body=f'<div class="moreless-content" style="display: none">{SHORT.body}</div>'),
    ),
    "post about the error page": (replace(SHORT, body=ERROR_PAGE),) * 2,
    "title escaped twice": (replace(SHORT, title="봄·여름"), replace(SHORT, title="봄&middot;여름")),
}


@pytest.mark.parametrize(("saved", "shown"), READABLE.values(), ids=READABLE)
def test_a_page_that_shows_the_backups_content_is_public(saved, shown, old_blog):
    old_blog.show(shown)
    moved = move(old_blog, [saved])
    assert moved.statuses == {2: "publish" if saved.body else "pending"}  # an empty post is never published
    assert "VisibilityUnknown" not in moved.notes(2)
    assert "EditedSinceBackup" not in moved.notes(2)


CHANGED = {
    "a word": (LONG, edited(LONG, "친절하게", "친절히")),
    "a capital": (edited(SHORT, "일기", "diary"), edited(SHORT, "일기", "Diary")),
    "a line more": (LONG, replace(LONG, body=LONG.body + "<p>덧붙임</p>")),
    "a word more in the author's box": tuple(
        replace(SHORT, body=f"<div>오늘의 일기{it}</div>") for it in ("", " 둘")
    ),
    "a line less": (LONG, edited(LONG, "<p>잘 있어요</p>", "")),
    "a line hidden": (LONG, edited(LONG, "<p>잘 있어요", '<p style="display:none">잘 있어요')),
    "number masked": (LONG, edited(LONG, "0100", "xxxx")),
    "written anew": (SHORT, replace(SHORT, body="<p>전혀 다른 이야기</p>")),
    "an emoji": (edited(SHORT, "일기", "일기 ?"), edited(SHORT, "일기", "일기 🍜")),
    "an emoji in a box of its own": tuple(
        replace(SHORT, body=f"{SHORT.body}<div>{it}</div>") for it in "?🍜"
    ),
    "the title": (LONG, replace(LONG, title="새 제목")),
    "the category": (LONG, replace(LONG, category="여행")),
    "a tag": (replace(LONG, tags="#바다 #홍길동 "), replace(LONG, tags="#바다 ")),
    "a picture less": (ILLUSTRATED, LONG),
    "a picture more": (LONG, ILLUSTRATED),
    "a picture of another size": (sized(640, 480), sized(500, 300, seed=2)),
    "a grid's caption": (GRID, drawn_grid(3, "")),
}


@pytest.mark.parametrize(("saved", "shown"), CHANGED.values(), ids=CHANGED)
def test_any_other_version_moves_as_the_page_has_it(saved, shown, old_blog):
    old_blog.show(shown)
    moved = move(old_blog, [saved])
    assert moved.statuses == {2: "publish"} and "EditedSinceBackup" in moved.notes(2)
    of_a_new_backup = move(old_blog, [shown], "--out", "new")
    assert (moved.content(2), moved.terms(2)) == (of_a_new_backup.content(2), of_a_new_backup.terms(2))


NOT_PROVED = {
    "teaser": (
        LONG,
        replace(LONG, body="".join(LINES[:3]) + "<p>구독하면 이어서 읽을 수 있습니다.</p>" * 40),
    ),
    "teaser of repeated lines": (replace(LONG, body=LINES[0] * 30), replace(LONG, body=LINES[0])),
    "rest only in a script": (LONG, replace(LONG, body=f"{LINES[0]}<script>/*{LONG.body}*/</script>")),
    "rest not displayed": (
        LONG,
        replace(LONG, body=f'{LINES[0]}<div style="display:none">{LONG.body}</div>'),
    ),
    "moved away": (
        SHORT,
        replace(SHORT, body='<p>이사했습니다. <a href="https://new.example">새 블로그</a></p>'),
    ),
    "emptied": (SHORT, EMPTY),
    "a picture that cannot be fetched": (LONG, replace(ILLUSTRATED, files={})),
    "the same text of another time": (LONG, replace(LONG, date=STRANGERS["date"])),
    "lock in place of the picture": (PHOTO, replace(PHOTO, body='<img src="/lock.png">')),
    "another blog's text": (LONG, Entry(2, "<p>전혀 다른 이야기입니다.</p>" * 50, **STRANGERS)),
    "another blog's same few words": (SHORT, replace(SHORT, **STRANGERS)),
    "another blog's picture": (PHOTO, replace(PHOTO, date=STRANGERS["date"])),
    "another blog's post for an empty one": (EMPTY, replace(LONG, **STRANGERS)),
}


@pytest.mark.parametrize(("saved", "shown"), NOT_PROVED.values(), ids=NOT_PROVED)
def test_a_page_that_cannot_replace_the_backups_version_leaves_it_waiting(saved, shown, old_blog):
    old_blog.show(WITNESS)
    old_blog.show(shown)
    moved = move(old_blog, [WITNESS, saved])
    assert moved.statuses == {1: "publish", 2: "pending"}
    assert "VisibilityUnknown" in moved.notes(2) and "EditedSinceBackup" not in moved.notes(2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"entryId": 2', '"entryId": 22'),
        ("entryInfo", "other"),
        ('"isAuthor": false', '"isAuthor": true'),
        ('visibility="public"', 'visibility="private"'),
        ("contents_style", "sidebar"),
    ],
)
def test_the_right_text_on_the_wrong_kind_of_page_leaves_it_waiting(old, new, old_blog):
    old_blog.serve("/2", old_blog.page(LONG).replace(old, new))
    assert move(old_blog, [LONG]).statuses == {2: "pending"}


@pytest.mark.parametrize(
    ("body", "status", "headers", "expected"),
    [
        (ERROR_PAGE, 200, {}, "private"),
        (ERROR_PAGE, 403, {}, "private"),
        (ERROR_PAGE, 503, {}, "pending"),
        ('<h2 class="tit_error">서비스 점검 중입니다.</h2>', 404, {}, "pending"),
        ("Forbidden", 403, {}, "pending"),
        (b"\xff\x00\xfe<![", 200, {}, "pending"),
        ("", 302, {"Location": "/login"}, "pending"),
        ("", 302, {"Location": "/1"}, "pending"),
        ("", 302, {"Location": "/2"}, "pending"),
    ],
)
def test_only_tistorys_own_refusal_makes_a_post_private(body, status, headers, expected, old_blog):
    old_blog.show(WITNESS)
    old_blog.serve("/login", '<input type="password">')
    old_blog.serve("/2", body, status, headers)
    assert move(old_blog, [WITNESS, Entry(2)]).statuses == {1: "publish", 2: expected}


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ("<p>어서 오세요</p>", 200, "No post of the backup can be read"),
        (ERROR_PAGE, 404, "No post of the backup can be read"),
        ("", 500, "error 500"),
    ],
)
def test_a_blog_with_one_answer_for_everything_leaves_all_waiting_and_says_why(
    body, status, reason, old_blog
):
    old_blog.serve("*", body, status)
    moved = move(old_blog, [Entry(number) for number in range(1, 9)])
    assert set(moved.statuses.values()) == {"pending"}
    assert reason in moved.summary
    assert not old_blog.hits("/m/api/guestbook")


def test_a_notice_is_found_under_its_own_address(old_blog):
    notice = Entry(5, category="공지사항")
    old_blog.serve("/notice/5", old_blog.page(notice))
    assert move(old_blog, [notice]).statuses == {5: "publish"}


def test_a_skin_that_hides_its_wrapper_hides_no_post(old_blog):
    old_blog.serve("/2", old_blog.page(LONG).replace("<body>", '<body><div style="display: none">'))
    assert move(old_blog, [LONG]).statuses == {2: "publish"}
