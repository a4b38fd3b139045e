import html
import json
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.backups import Entry
from tests.support.old_blog import comment
from tests.support.old_blog_runs import move

ENTRY = Entry(1)
LIST = "/m/api/1/comment"


def tree(comments):
    """Each comment's text with its parent's."""
    texts = {each["id"]: each["content"] for each in comments}
    return [(each["content"], texts.get(each["parent"])) for each in comments]


def listing(*items, **fields):
    return json.dumps({"data": {"items": items, "isLast": True} | fields})


def test_every_page_of_comments_and_of_the_guestbook_arrives(old_blog):
    comments = [comment(10 * n, f"질문 {n}", comment(10 * n + 1, f"답 {n}")) for n in range(1, 9)]
    old_blog.show(ENTRY, comments=comments)
    old_blog.guestbook(comments[:4])
    moved = move(old_blog, [ENTRY])
    expected = [pair for n in range(1, 9) for pair in ((f"질문 {n}", None), (f"답 {n}", f"질문 {n}"))]
    assert tree(moved.comments(1)) == expected
    assert tree(moved.comments(0)) == expected[:8]


def test_secret_and_removed_comments_are_counted_and_their_replies_move_up(old_blog):
    secret = comment(2, "비밀 내용", comment(3, "공개 답글"), secret=True)
    removed = comment(4, "운영정책 위배로 관리자 삭제되었습니다.", comment(5, "남은 답글"))
    old_blog.show(ENTRY, comments=[comment(1, "첫 댓글", secret), removed])
    moved = move(old_blog, [ENTRY])
    assert tree(moved.comments(1)) == [("첫 댓글", None), ("공개 답글", "첫 댓글"), ("남은 답글", None)]
    assert moved.notes(1)["SecretComments"].endswith(": 1.")
    assert moved.notes(1)["RemovedComments"].endswith(": 1.")


def test_what_a_stranger_wrote_stays_text(old_blog):
    text = "<script>alert(1)</script> a &lt; b"
    first = comment(1, text + "\ud83d", homepage="javascript:alert(1)", name="")
    old_blog.show(ENTRY, comments=[first, comment(2, "둘", homepage="https://visitor.example")])
    first, second = move(old_blog, [ENTRY]).comments(1)
    assert "<script" not in first["content"] and html.unescape(first["content"]) == text
    assert (first["author"], first["author_url"], second["author_url"]) == (
        "익명",
        "",
        "https://visitor.example",
    )


def test_dates_are_korean_time_or_an_age(old_blog):
    old_blog.show(
        ENTRY, comments=[comment(1, "옛", written="2022. 5. 6. 07:08"), comment(2, "새", written="3시간 전")]
    )
    old, new = move(old_blog, [ENTRY]).comments(1)
    assert old["date_gmt"] == "2022-05-05 22:08:00"
    age = datetime.now(UTC) - datetime.fromisoformat(new["date_gmt"] + "Z")
    assert timedelta(hours=3) <= age < timedelta(hours=3, minutes=10)


@pytest.mark.parametrize(
    "fault",
    [
        {"isSecret": None},
        {"isSecret": "Y"},
        {"written": "2022. 13. 1. 00:00"},
        {"written": 5},
        {"content": None},
        {"writer": []},
        {"id": "2"},
    ],
)
def test_a_comment_of_an_unknown_shape_is_counted_and_the_rest_arrive(fault, old_blog):
    old_blog.show(ENTRY)
    old_blog.serve(LIST, listing(comment(1, "보통"), comment(2, "이상함") | fault))
    moved = move(old_blog, [ENTRY])
    assert tree(moved.comments(1)) == [("보통", None)]
    assert "UnreadableComments" in moved.notes(1)


def test_a_pinned_comment_outside_the_list_is_found_and_any_other_shortfall_is_noted(old_blog):
    old_blog.show(ENTRY)
    old_blog.serve(LIST, listing(comment(2, "보통"), totalItems=4))
    old_blog.serve(f"{LIST}/pin", listing(comment(1, "고정")))
    moved = move(old_blog, [ENTRY])
    assert tree(moved.comments(1)) == [("고정", None), ("보통", None)]
    assert ": 2." in moved.notes(1)["UnreadableComments"]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("<html>", 200),
        ("[]", 200),
        ("[" * 100_000, 200),
        ('{"data": {"items": 3}}', 200),
        (listing(comment(1, "끝없이"), isLast=False, nextId=1), 200),
        ("", 500),
    ],
    ids=["page", "list", "deep", "no items", "endless", "error"],
)
def test_comments_that_cannot_be_read_fail_alone_and_are_asked_for_again(body, status, old_blog):
    old_blog.show(ENTRY)
    old_blog.serve(LIST, body, status)
    old_blog.serve("/m/api/guestbook", body, status)
    moved = move(old_blog, [ENTRY])
    assert moved.statuses == {1: "publish"}
    assert "CommentsNotRead" in moved.notes(1)
    assert "guestbook could not be read" in moved.summary

    old_blog.show(ENTRY, comments=[comment(1, "안녕")])
    assert len(move(old_blog, [ENTRY]).comments(1)) == 1


def test_a_comment_service_that_is_down_is_given_up_soon(old_blog):
    entries = [Entry(number) for number in range(1, 21)]
    for entry in entries:
        old_blog.show(entry)
        old_blog.serve(f"/m/api/{entry.number}/comment", status=502)
    assert set(move(old_blog, entries).statuses.values()) == {"publish"}
    assert sum(seen.path.endswith("/comment") for seen in old_blog.requests) == 5
