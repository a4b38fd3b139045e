from pathlib import Path

from tests.support.backups import Entry, figure
from tests.support.old_blog import comment
from tests.support.old_blog_runs import move
from tests.support.runs import report


def test_the_terminal_the_page_and_the_json_count_alike(old_blog, page):
    public, doubtful, template = Entry(1), Entry(2, figure("./img/gone.png")), Entry(3, category="서식")
    old_blog.show(public)
    old_blog.guestbook([comment(10, "다녀갑니다")])
    terminal = move(old_blog, [public, doubtful, template], "--status", "draft").summary
    assert "Posts: 2 written, 1 skipped." in terminal and "Posts that need a look: 1." in terminal

    totals = report()["totals"]
    assert (totals["posts"], totals["statuses"], totals["to_review"]) == (3, {"draft": 2}, 1)

    page.goto(Path("out/report.html").resolve().as_uri())
    assert page.locator(".totals dd").all_inner_texts()[:3] == [
        "3 2 written, 1 skipped",
        "2",
        "1 Show 1 post",
    ]
    page.select_option("#state", label="Draft (2)")
    assert page.inner_text("#found") == "Posts found: 2, and the guestbook"
    page.get_by_role("link", name="The guestbook becomes a page").click()
    assert page.frame_locator("iframe").locator(".comments p").inner_text() == "다녀갑니다"
