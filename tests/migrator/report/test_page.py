import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from migrator.i18n import use_language
from migrator.model import Outcome, Visibility
from migrator.report.model import Commands, PostReport, RunReport
from migrator.report.preview import Preview
from migrator.report.rendering import write_report_page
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
    PostReport(5, "글", Outcome.CREATED, "pending"),
    PostReport(6, "공개 글", Outcome.CREATED, "publish"),
    PostReport(7, "비밀 글", Outcome.CREATED, "private", visibility=Visibility.PRIVATE),
    PostReport(8, "깨진 글", Outcome.FAILED, "draft", notes=(BROKEN(),)),
]


@pytest.fixture
def show(page):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))

    def show(posts=POSTS, notes=(), dry_run=False, commands=COMMANDS):
        report = RunReport("https://new.example", "https://old.example", dry_run, posts, notes, 3, 4000)
        write_report_page(Path(), report, commands)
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
    ("words", "found"), [("제주", [1]), ("메모 PYTHON", [2]), ("#7", [7]), ("#1", [1]), ("a.png", [2])]
)
def test_search(page, show, words, found):
    show([*POSTS, draft(12)])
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


def test_previews_follow_the_filter_can_be_ticked_and_lead_back_to_the_list(page, show):
    posts = [
        draft(number, title, has_preview=True) for number, title in enumerate(("봄 1", "겨울", "봄 2"), 1)
    ]
    preview = Preview(Path(), COMMANDS, [1, 2, 3], dry_run=False)
    for post in posts:
        preview.add_page(post, panes={})
    show(posts)
    page.fill("#search", "봄")
    page.click("#posts .title")
    page.get_by_role("button", name="Next post").click()
    expect(page.frame_locator("#viewer iframe").locator("h1")).to_have_text("봄 2")
    page.check("#tick-shown")
    page.go_back()
    page.wait_for_selector("#post-3 .title:focus")
    assert listed(page) == [1, 3] and page.inner_text("#command") == "tistory2wp publish --post 3"

    page.goto(Path("preview/2.html").resolve().as_uri())
    page.get_by_role("link", name="Tick for publishing").click()
    page.check("#tick-shown")
    page.keyboard.press("Escape")
    page.wait_for_selector("#post-2 .title:focus")
    assert page.inner_text("#command") == "tistory2wp publish --post 2-3"


def test_ticks_reach_another_tab_and_the_real_run_but_not_another_blog(page, show):
    show([replace(post, outcome=Outcome.PLANNED) for post in POSTS], dry_run=True)
    page.check("#posts input[value='2']")
    tab = page.context.new_page()
    tab.goto(page.url)
    tab.check("#posts input[value='3']")
    page.wait_for_selector("#posts input[value='3']:checked")
    show()
    assert page.inner_text("#command") == "tistory2wp publish --post 2-3"
    show([draft(2, "남의 글"), POSTS[2]])
    assert page.inner_text("#command") == "tistory2wp publish --post 3"
    show([replace(POSTS[2], visibility=Visibility.PRIVATE)])
    assert not page.is_visible("#publish")


def test_the_apps_report_opened_from_disk_has_no_ticks_and_no_command(page, show):
    show()
    page.check("#tick-all")
    Preview(Path(), None, [1], dry_run=False).add_page(POSTS[0], panes={})
    show(commands=None)
    page.wait_for_selector("#posts .title")
    assert page.get_by_role("checkbox").count() == 0 and not page.is_visible("#publish")
    page.click("#posts .title")
    preview = page.frame_locator("#viewer iframe")
    assert preview.locator("h1").inner_text() == "제주 여행" and preview.locator(".command").count() == 0


def test_ticking_works_in_a_browser_that_keeps_no_data(page, show):
    page.add_init_script(
        "for (const name of ['localStorage', 'sessionStorage']) Object.defineProperty(window, name, {get() { throw 'no' }})"
    )
    show()
    page.get_by_role("checkbox", name="Tick for publishing #2 Python 메모").check()
    assert page.inner_text("#command") == "tistory2wp publish --post 2"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_panel_is_small_and_never_hides_the_focused_row(page, show, language):
    use_language(language)
    page.set_viewport_size(PHONE)
    show([draft(number) for number in range(1, 60, 2)], dry_run=True)
    page.focus("#posts input")
    for _row in range(15):
        page.keyboard.press("Space")
        box, panel = (page.locator(each).bounding_box() for each in (":focus", "#publish"))
        assert box["y"] + box["height"] < panel["y"]
        for _stop in ("the way to the command", "the link to Tistory", "the next tick"):
            page.keyboard.press("Tab")
    assert "--post 29" in page.inner_text("#command") and panel["height"] < PHONE["height"] / 3
    assert page.locator("#command").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_copy_is_one_tab_and_one_press_away_from_a_tick(page, show):
    show([draft(number) for number in range(1, 101)])
    page.focus("#posts input[value='3']")
    for key in ("Space", "Tab", "Enter"):
        page.keyboard.press(key)
    assert page.inner_text(":focus") == "Copy"


def test_the_focus_is_not_lost_with_a_button_that_goes_away(page, show):
    show([draft(number) for number in range(1, 102)])
    page.click("#more")
    assert page.locator("#post-101 .title:focus").count() == 1
    page.check("#posts input[value='50']")
    page.click("#untick")
    assert page.input_value(":focus") == "50"


def test_the_first_screen_says_what_needs_a_look_and_why_drafts_are_drafts(page, show):
    page.set_viewport_size(PHONE)
    show([*POSTS, draft(9, visibility=Visibility.PUBLIC)])
    header = page.inner_text("header")
    assert re.search(r"need a look\s+2\b", header) and "they were public: 4." in header
    assert "their status on the site: 3." in header and "for publishing: 2." in header
    assert page.locator(".in-short").bounding_box()["y"] < PHONE["height"] * 2 / 3
    page.click("button[value=hidden-on-tistory]")
    assert listed(page) == [4, 7] and "Not public on Tistory" in page.inner_text("#post-4")


def test_a_long_address_is_shortened_and_still_leads_there_and_is_found(page, show):
    address = f"https://files.example/{quote('사진')}/{'a' * 200}?end=tail"
    show([draft(1), draft(2, notes=(LOST(name=address),))])
    for place in ("#attention li span", "#post-2 .notes"):
        assert page.inner_text(place) == f"The picture files.example/사진/{'a' * 28}… is missing."
        assert page.get_attribute(f"{place} a", "href") == address
    page.fill("#search", "end=tail")
    assert listed(page) == [2]


def test_a_dry_run_against_a_site_tells_what_would_happen(page, show):
    planned = PostReport(1, "글", Outcome.PLANNED, "draft", category=("여행", "제주"))
    known = replace(planned, number=2, would_be=Outcome.UPDATED, permalink="https://new.example/a/")
    show([replace(planned, would_be=Outcome.CREATED), known], dry_run=True)
    page.select_option("#state", label="Would be updated (1)")
    assert page.inner_text("#posts .facts") == "#2 · 여행/제주"
    assert page.get_attribute("#posts .new", "href") == "https://new.example/a/"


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
    assert page.inner_text("#attention h3 span") == "위치 정보가 든 사진"
    assert "PhotoLocation" not in page.inner_text("body")
    for words in ("위치 정보", "PhotoLocation"):
        page.fill("#search", words)
        assert listed(page) == [2]
