from pathlib import Path

from tests.support.backups import Entry, figure, write_backup
from tests.support.old_blog import comment
from tests.support.old_blog_runs import move
from tests.support.runs import migrate, report


def test_the_terminal_the_page_and_the_json_count_alike(old_blog, page):
    public, doubtful, left_out = Entry(1), Entry(2, figure("./img/gone.png")), Entry(3)
    Path("tistory2wp.toml").write_text("exclude_posts = [3]", "utf-8")
    old_blog.show(public)
    old_blog.guestbook([comment(10, "다녀갑니다")])
    terminal = move(old_blog, [public, doubtful, left_out], "--status", "draft").summary
    assert "Posts: 3 (2 written, 1 skipped)." in terminal and "Posts that need a look: 1." in terminal

    totals = report()["totals"]
    assert (totals["posts"], totals["statuses"], totals["to_review"]) == (3, {"draft": 2}, 1)

    page.goto(Path("out/report.html").resolve().as_uri())
    tiles = [" ".join(text.split()) for text in page.locator(".totals dd").all_inner_texts()]
    assert tiles[:3] == ["3 2 written, 1 skipped", "2", "1 Show 1 post"]
    page.select_option("#state", label="Draft (2)")
    assert page.inner_text("#found") == "Posts found: 2, and the guestbook"
    page.get_by_role("link", name="The guestbook becomes a page").click()
    assert (
        page.frame_locator("#viewer iframe").frame_locator("iframe").locator(".comments p").inner_text()
        == "다녀갑니다"
    )


def test_lost_income_and_an_empty_post_need_a_look_and_a_secret_comment_does_not(old_blog):
    with_secret, with_ad = Entry(1), Entry(2, '<p>본문</p><ins class="adsbygoogle"></ins>')
    old_blog.show(with_secret, comments=[comment(10, "비밀", secret=True)])
    terminal = move(old_blog, [with_secret, with_ad, Entry(3, "")]).summary
    assert all(line in terminal for line in ("! Ad removed", "! Post empty", "- Secret comments"))


def test_the_page_counts_each_rules_hits_and_suggests_lines(page):
    Path("tistory2wp.toml").write_text('remove_lines = ["광고", "<b>없음</b>"]', "utf-8")
    migrate(
        write_backup(*(Entry(n, f"<p>광고</p><p>{n}번 본문</p><p>공감 부탁드려요</p>") for n in (1, 2, 3)))
    )
    page.goto(Path("out/report.html").resolve().as_uri())
    rows = page.locator("#rules tr:has(td)").all_inner_texts()
    assert rows == ["remove_lines\t광고\t3", "remove_lines\t<b>없음</b>\t0", "공감 부탁드려요\t3"]
