"""What happens when the user comes back to a step that she has been through."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from migrator.config.loading import update_file
from tests.support.app import PATIENCE_SECONDS, app_tab, configure, reviewed, saved, ticked
from tests.support.backups import Entry, members, write_backup, write_zip

pytestmark = pytest.mark.usefixtures("home")

BY_FILES = {"site": "https://new.example", "to": "wxr", "offline": True}
CHOICES = {"blog": ["https://myblog.tistory.com"], "exclude_posts": ["1"], "exclude_categories": ["일기"]}


def moved(tab, live):
    return reviewed(tab, live).press("Next: move").press("Start the move").press("Yes, move them")


def change_settings(**values):
    update_file(Path("tistory2wp.toml"), values)


def choose(tab, backup):
    return tab.open("backup?folder=.").press("Use this backup", backup=str(backup.resolve()))


def diary(path="myblog-1-1-article1-9.zip", category="일기"):
    return write_backup(Entry(1), Entry(2, category=category), Entry(3), path=path)


@pytest.mark.parametrize("is_first_backup_deleted", [False, True])
def test_another_blog_inherits_neither_the_address_nor_what_was_left_out(is_first_backup_deleted):
    first, other = diary(), write_zip("other.zip", members([Entry(1)], "other-1-1/"))
    configure(backup=str(first), **BY_FILES, **CHOICES)
    with app_tab() as tab:
        tab.press("Make the preview")
        if is_first_backup_deleted:
            first.unlink()
        assert choose(tab, other).heading == "Change to another blog?"
        tab.press("Cancel")
        assert saved().items() >= CHOICES.items() and saved()["backup"] == str(first)

        choose(tab, other).press("Yes, change the blog")
        assert tab.tree.get_element_by_id("blog").value == "https://other.tistory.com"
        assert saved().keys().isdisjoint(CHOICES)
        assert "Pending1 " in tab.open().press("Make the preview").text


def test_a_newer_backup_keeps_the_choices_and_points_at_a_category_that_is_gone():
    configure(backup=str(diary()), **BY_FILES, **CHOICES)
    with app_tab() as tab:
        assert choose(tab, diary("newer.zip", "일기장")).heading == "This is in your backup"
        assert saved().items() >= CHOICES.items()
        assert "no category 일기" in tab.open().press("Make the preview").text and "in step 3" in tab.text
        assert tab.tree.xpath("//details[@open]//input[@checked]/@value") == ["일기"]
        assert "Pending1 " in tab.press("Make the preview", exclude_categories="일기장").text


def test_fewer_workers_need_no_new_preview():
    configure(backup=str(diary()), **BY_FILES)
    with app_tab() as tab:
        tab.press("Make the preview")
        change_settings(workers=1)
        assert tab.open().heading == "Ready to move"


def test_ticks_go_from_the_report_to_step_5_and_outlast_a_restart(page, live):
    def set_tick(box, on):
        with page.expect_response(
            lambda reply: reply.request.method == "POST", timeout=PATIENCE_SECONDS * 1000
        ):
            box.set_checked(on)

    with app_tab() as tab:
        page.goto(reviewed(tab, live).address + "results/report.html")
        for number in (1, 2):
            set_tick(page.get_by_role("checkbox", name=f"#{number} "), True)
        expect(page.locator("#publish")).to_contain_text("kept for step 5")
        assert "--post" not in page.inner_text("body")
    page.get_by_role("checkbox", name="#3 ").check()
    expect(page.locator("#ticked")).to_contain_text("The app has ended", timeout=PATIENCE_SECONDS * 1000)

    with app_tab() as tab:
        tab.press("Start the move").press("Log in and go on", password=live.wordpress.password)
        tab.press("Yes, move them").follow("Next: finish").press("Choose posts")
        assert ticked(tab, "post") == ["1", "2"]
        page.goto(tab.url)
        set_tick(page.get_by_role("checkbox", name="#1 "), False)
        tab.open("finish/drafts").press("Publish the ticked posts").press("Cancel").press("Choose posts")
        tab.press("Publish the ticked posts").press("Yes, publish them")
        assert live.statuses() == ["pending", "publish", "pending"]

        live.wordpress.rest("POST", f"posts/{live.post(2)['ID']}", status="draft")
        assert ticked(tab.press("Choose posts"), "post") == [] and "2번째 글" not in tab.text


def test_a_draft_is_read_on_the_site_while_the_previews_are_ahead_of_it(live):
    def where_to_read():
        return tab.open("finish").press("Choose posts").tree.xpath("//ul[@id='posts']//a/@href")[0]

    with app_tab() as tab:
        moved(tab, live)
        assert where_to_read().endswith("/preview/1.html")
        change_settings(remove_lines=["둘째 문단"])
        tab.open().press("Make the preview")
        assert f"post={live.post(1)['ID']}" in where_to_read()


def test_each_move_says_what_it_did_and_an_undo_calls_for_a_new_preview(live):
    with app_tab() as tab:
        assert "3 (3 created)" in moved(tab, live).text
        assert "3 (3 unchanged)" in tab.press("Move what is missing").press("Yes, move them").text
        assert "Next: Read the posts that wait" in tab.text
        tab.follow("Next: finish")

        tab.press("Show what would be removed").press("Yes, remove them").press("Check the site")
        assert "Some things need a look 0 of 3 posts" in tab.text
        tab.follow("Go to the step that is left").press("Make the preview").press("Next: move")
        assert "3 (3 created)" in tab.press("Start the move").press("Yes, move them").text
