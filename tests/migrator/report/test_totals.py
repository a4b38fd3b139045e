from pathlib import Path

import pytest

from migrator.cli.remedies import REMEDIES
from migrator.i18n import use_remedies
from migrator.model import Outcome
from migrator.report.model import PostReport, RunReport
from migrator.report.summary import summarise
from processors.notes import NoteKind
from tests.support.app import app_tab, configure
from tests.support.backups import Entry, figure, write_backup
from tests.support.old_blog import comment
from tests.support.old_blog_runs import let_a_day_pass, move
from tests.support.runs import migrate, report


def test_the_terminal_the_app_the_page_and_the_json_tell_the_same_after_a_failure(old_blog, page, cli, home):
    public, lacks_a_file, too_deep = (
        Entry(1),
        Entry(2, "<p>본문</p>" + figure("./img/gone.png")),
        Entry(4, "<div>" * 600),
    )
    old_blog.show(public)
    old_blog.show(lacks_a_file)
    old_blog.guestbook([comment(10, "다녀갑니다")])
    backup = write_backup(public, lacks_a_file, Entry(3), too_deep)
    sources = {"backup": str(backup), "blog": old_blog.url, "bookmarks": "saved", "remote_pictures": "none"}
    configure(**sources, site="https://new.example", to="wxr", exclude_posts=[3])
    done = [
        "Posts: 4 (2 written, 1 skipped, 1 failed). Files: 0 (0 KB).",
        "Published: 2.",
        "Posts that need a look: 2.",
    ]
    missing = [
        "Posts that could not be moved: 1.",
        "Pictures and files that are missing, damaged or too large in the backup: 1.",
    ]

    terminal = cli("migrate")
    assert terminal.code == 1 and all(line in terminal.stdout for line in done + missing), terminal.stdout

    totals, summary = report()["totals"], report()["summary"]
    assert (totals["posts"], totals["statuses"], totals["to_review"]) == (4, {"publish": 2}, 2)
    assert totals["missing"] == {"posts": 1, "lost_files": 1}
    assert [line["message"] for line in summary["done"] + summary["missing"]] == done + missing

    page.goto(Path("out/report.html").resolve().as_uri())
    tiles = [" ".join(text.split()) for text in page.locator(".totals dd").all_inner_texts()]
    assert tiles[:3] == ["4 2 written, 1 skipped, 1 failed", "2", "2 Show 2 posts"]
    assert page.locator("#summary p").all_inner_texts() == [*missing, f"Next: {summary['next']['message']}"]
    page.select_option("#state", label="Published (2)")
    assert page.inner_text("#found") == "Posts found: 2, and the guestbook"
    page.get_by_role("link", name="The guestbook becomes a page").click()
    comments = page.frame_locator("#viewer iframe").frame_locator("iframe").locator(".comments p")
    assert comments.inner_text() == "다녀갑니다"

    with app_tab() as tab:
        assert "Posts4 " in tab.open("backup").text
        assert "Posts: 4 (" in tab.open().press("Make the preview").text
        tab.press("Next: move").press("Make the import files")
        assert all(line in tab.text for line in done + missing)


def refusal(kind, **values):
    return NoteKind(kind, "")(**values)


@pytest.mark.parametrize(
    ("status", "notes", "missing", "next_step"),
    [
        ("publish", [], {}, "Run finish"),
        ("pending", [], {}, "Read the posts that wait"),
        ("publish", [refusal("CommentRefused")] * 2, {"refused_comments": 4}, 'Read "Needs your attention"'),
        (
            "publish",
            [refusal("TermRefused", name="태그")],
            {"refused_terms": 1},
            'Read "Needs your attention"',
        ),
        ("publish", [refusal("StillOnKakao")], {"still_on_kakao": 2}, "Run finish"),
    ],
)
def test_what_is_missing_from_two_posts_and_what_comes_next(status, notes, missing, next_step):
    use_remedies(REMEDIES)
    posts = [PostReport(number, "글", Outcome.CREATED, status, notes=tuple(notes)) for number in (1, 2)]
    totals = RunReport("https://new.example", None, False, posts, [], 0, 0).totals
    summary = summarise(totals)
    assert (totals.missing, len(summary.missing)) == (missing, len(missing))
    assert summary.next_step.startswith(next_step)


def test_every_post_of_unknown_visibility_is_counted_as_one(old_blog):
    old_blog.show(Entry(1))
    move(old_blog, [Entry(1)])
    let_a_day_pass()
    move(old_blog, [Entry(1), Entry(2), Entry(3)], "--offline")
    assert report()["totals"]["notes"]["VisibilityUnknown"] == 3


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
