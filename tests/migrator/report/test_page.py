from pathlib import Path

import pytest

from migrator.i18n import use_language
from migrator.model import Outcome, Visibility
from migrator.report.model import Commands, PostReport, RunReport
from migrator.report.page import write_report_page
from migrator.report.preview import Preview
from processors.notes import NoteKind
from tests.support.browser import PHONE

COMMANDS = Commands("tistory2wp migrate", "tistory2wp publish")
LOST = NoteKind("LostPicture", "The picture {name} is missing.")
TIDIED = NoteKind("Tidied", "Something was tidied.", needs_review=False)
BROKEN = NoteKind("Broken", "The page is damaged.")


def draft(number, title="글", **fields):
    return PostReport(number, title, Outcome.CREATED, "draft", **fields)


POSTS = [
    draft(1, "제주 여행", has_preview=True, url="https://new.example/?name=a"),
    draft(2, "Python 메모", notes=(LOST(name="a.png"),)),
    draft(3, notes=(TIDIED(),)),
    draft(4, visibility=Visibility.PROTECTED),
    draft(5),
    PostReport(6, "공개 글", Outcome.CREATED, "publish"),
    PostReport(7, "비밀 글", Outcome.CREATED, "private", visibility=Visibility.PRIVATE),
    PostReport(8, "깨진 글", Outcome.FAILED, "draft", notes=(BROKEN(),)),
]


@pytest.fixture
def show(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def show(posts=POSTS, notes=()):
        report = RunReport("https://new.example", "https://old.example", False, posts, notes, 3, 4000, 0)
        write_report_page(Path(), report, COMMANDS)
        page.goto(Path("report.html").resolve().as_uri())

    yield show
    assert not errors


def listed(page):
    return [int(facts[1:]) for facts in page.locator("#posts .facts").all_inner_texts()]


def test_failures_lead_then_what_needs_review(page, show):
    show(notes=[LOST(name="of the run")])
    seen = page.inner_text("#attention")
    assert seen.index("The page is damaged.") < seen.index("of the run") < seen.index("a.png")
    assert "Something was tidied." not in seen
    assert "do not upload" in page.inner_text("header")


def test_a_clean_run_says_so(page, show):
    show([draft(1)])
    assert "Nothing needs your attention." in page.inner_text("#attention")


@pytest.mark.parametrize(
    ("words", "found"), [("제주", [1]), ("메모 PYTHON", [2]), ("#7", [7]), ("a.png", [2])]
)
def test_search(page, show, words, found):
    show()
    page.fill("#search", words)
    assert listed(page) == found


def test_filters_combine_and_a_finding_resets_them(page, show):
    show()
    page.select_option("#notes", "review")
    assert listed(page) == [2, 8]
    page.select_option("#state", "failed")
    assert listed(page) == [8]
    page.click("button[value=LostPicture]")
    assert listed(page) == [2]


def test_ticks_build_the_publish_command_and_survive_a_filter(page, show):
    show()
    page.check("#posts input[value='5']")
    page.fill("#search", "제주")
    page.check("#tick-all")
    assert page.inner_text("#command") == "tistory2wp publish --post 1 --post 5"
    page.click("#untick")
    assert not page.is_visible("#publish")


def test_hidden_and_failed_posts_cannot_be_ticked_even_by_a_range(page, show):
    show()
    page.check("#tick-all")
    assert page.locator("#posts input").count() == 4
    assert page.inner_text("#command") == "tistory2wp publish --post 1-3 --post 5"


def test_ticks_and_filters_survive_a_look_at_a_preview_but_not_a_new_run(page, show):
    Preview(Path(), COMMANDS).add(POSTS[0], "", "", {}, lambda file: None)
    show()
    page.check("#posts input[value='2']")
    page.fill("#search", "제주")
    page.click("#posts .title")
    page.get_by_role("link", name="Migration report").click()
    page.wait_for_selector("#publish")
    assert (listed(page), page.inner_text("#command")) == ([1], "tistory2wp publish --post 2")
    show()
    assert not page.is_visible("#publish")


def test_the_users_text_stays_text(page, show):
    text = '</script><img src="https://pictures.invalid/"><!-- {{ 1 }} {count} $& \u2028'
    show([draft(1, text, url="javascript:alert(1)", notes=(LOST(name=text),))])
    assert page.text_content("#posts .title") == text
    assert text in page.text_content("#attention li span")
    assert page.locator("img, #posts .new").count() == 0


def test_ten_thousand_posts_are_drawn_a_page_at_a_time(page, show):
    show([draft(number, notes=(LOST(name="a.png"),)) for number in range(1, 20_000, 2)])
    assert page.locator("*").count() < 2000
    page.click("#more")
    assert len(listed(page)) == 200
    page.check("#tick-all")
    lines = page.inner_text("#command").splitlines()
    assert max(map(len, lines)) < 8191
    assert sum(line.count("--post") for line in lines) == 10_000


def test_a_phone_needs_no_sideways_scrolling(page, show):
    page.set_viewport_size(PHONE)
    show([*POSTS, draft(9, "가" * 200, notes=(LOST(name="x" * 300),))])
    page.check("#tick-all")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_kind_is_shown_by_its_title_and_found_by_either_name(page, show):
    use_language("ko")
    show([draft(1), draft(2, notes=(NoteKind("PhotoLocation", "x")(),))])
    assert page.inner_text("#attention h3 span") == "위치 정보가 든 사진 PhotoLocation"
    for words in ("위치 정보", "PhotoLocation"):
        page.fill("#search", words)
        assert listed(page) == [2]
