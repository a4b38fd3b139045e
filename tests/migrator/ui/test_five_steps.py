"""The whole move in Chromium, as its user makes it."""

import re
import shutil
import threading
import tomllib
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from tests.support.app import PATIENCE_SECONDS, configure, running_app
from tests.support.browser import PHONE
from tests.support.live import is_upload

SAMPLE = Path(__file__).parents[3] / "fixtures/sample-blog"
SLOWLY = {"timeout": PATIENCE_SECONDS * 1000}


def press(page, name, then):
    """Presses with the keyboard, and waits for the page with that heading, which must fit a phone."""
    page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).focus()
    with page.expect_navigation(**SLOWLY):
        page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(then, **SLOWLY)
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def choose_the_backup(page):
    expect(page.get_by_role("checkbox", name="sample-1-1-article1-18.zip")).to_be_checked()
    press(page, "Use this backup", then="This is in your backup")
    expect(page.locator(".counts b").first).to_have_text("12")
    press(page, "Next: your new site", then="Where is your new site?")


def log_in(page, live):
    page.get_by_label("Your WordPress site's address").fill(f"{live.url}/wp-admin/")
    press(page, "Find my site", then="Log in to your site")
    approval = page.get_by_role("link", name="Open the approval page").get_attribute("href")
    assert approval.endswith("/wp-admin/authorize-application.php?app_name=tistory2wp")
    page.get_by_label("User name").fill(live.wordpress.user)
    page.get_by_label("Password").fill(live.wordpress.password)
    press(page, "Check the connection", then="Your site is ready")
    press(page, "Next: review", then="See how your blog will arrive")


def review(page):
    press(page, "Make the preview", then="See how your blog will arrive")
    with page.expect_popup() as report:
        page.get_by_role("link", name="Open the report and previews").click()
    report.value.locator("#post-2 .title").click()
    picture = (
        report.value.frame_locator("#viewer iframe").frame_locator("#result iframe").locator("img").first
    )
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    report.value.close()

    page.get_by_text("Leave out posts").click()
    page.get_by_label("Find a post").fill("#15")
    page.locator("#posts").get_by_role("checkbox").check()
    page.get_by_text("Leave out or rename categories").click()
    page.get_by_label("New name: 여행", exact=True).fill("Travel")
    press(page, "Save, and make the preview again", then="See how your blog will arrive")
    expect(page.locator(".counts .pending b")).to_have_text("11")
    press(page, "Next: move", then="Ready to move")


def hold_uploads_after_the_first_posts(live):
    reached, released = threading.Event(), threading.Event()

    def hold(request, forward):
        reached.set()
        released.wait(PATIENCE_SECONDS)

    live.proxy.requests.clear()
    live.proxy.rule = lambda request: (
        hold if is_upload(request) and sum(map(is_upload, live.proxy.requests)) > 8 else None
    )
    return reached, released


def test_the_sample_blog_moves_through_all_five_steps_with_a_restart(page, live, home):
    shutil.make_archive(home / "Downloads/sample-1-1-article1-18", "zip", SAMPLE, "sample-1-1")
    configure(offline=True)
    page.set_viewport_size(PHONE)

    with running_app() as address:
        page.goto(address)
        choose_the_backup(page)
        log_in(page, live)
        review(page)
        press(page, "Start the move", then="Go on?")
        expect(page.get_by_role("main")).to_contain_text("0 public, 0 private")
        assert live.counts()["posts"] == 0
        reached, released = hold_uploads_after_the_first_posts(live)
        press(page, "Yes, move them", then="Moving your blog")
        assert reached.wait(PATIENCE_SECONDS)
        page.goto(address + "review")
        expect(page.get_by_role("progressbar", name="Sending posts")).to_be_visible()
        expect(page.get_by_role("status")).to_contain_text("Sending posts")
    expect(page.get_by_role("alert")).to_contain_text("The app has ended", **SLOWLY)
    live.proxy.rule = lambda request: None
    released.set()

    with running_app() as address:
        page.goto(address)
        expect(page.get_by_role("heading", level=1)).to_have_text("The move is not finished")
        press(page, "Resume the move", then="Enter your password")
        page.get_by_label("Password").fill(live.wordpress.password)
        press(page, "Log in and go on", then="Go on?")
        press(page, "Yes, move them", then="Your blog has moved")
        assert [post["post_status"] for post in live.everything()["posts"]] == ["pending"] * 11
        assert "Travel" in [term["name"] for term in live.everything()["terms"]]

        press(page, "Next: finish", then="Finish the move")
        press(page, "Check the site", then="Finish the move")
        expect(page.get_by_role("status")).to_contain_text(re.compile("All went well.*11 of 11 posts", re.S))

        press(page, "Choose posts", then="Which posts may everyone read?")
        page.get_by_role("checkbox", name="#2 ").check()
        press(page, "Publish the ticked posts", then="Publish these posts?")
        press(page, "Yes, publish them", then="Finish the move")
        assert live.statuses().count("publish") == 1

        press(page, "Finish the site", then="Go on?")
        press(page, "Yes, change it", then="Would you like this too?")
        expect(page.get_by_role("main")).to_contain_text("Your posts hold code")
        press(page, "No", then="Finish the move")
        expect(page.locator(".checks li", has_text="Old addresses")).not_to_have_class("ok")
        expect(page.locator(".checks li", has_text="The sitemap")).to_have_class("ok")
        with page.expect_download():
            page.get_by_role("link", name="Save this list").click()

        with page.expect_download() as download:
            page.get_by_role("link", name="Save the plugin").click()
        assert "tistory-redirects/tistory-redirects.php" in zipfile.ZipFile(download.value.path()).namelist()

        page.get_by_text("Move one post again").click()
        page.get_by_label("The post's number on Tistory").fill("7")
        press(page, "Move this post again", then="Go on?")
        press(page, "Yes, move it", then="Move one post again")
        expect(page.get_by_role("heading", level=2)).to_contain_text("Unchanged")
        press(page, "Back to step 5", then="Finish the move")

        page.get_by_text("Undo the move").click()
        press(page, "Show what would be removed", then="Remove them?")
        press(page, "Yes, remove them", then="Finish the move")
        assert live.posts() == {} and live.counts()["media"] == 0

    config = Path("tistory2wp.toml").read_text("utf-8")
    assert config.startswith("# my own comment\noffline = true\n")
    assert tomllib.loads(config).items() >= {"exclude_posts": ["15"], "to": "rest"}.items()
