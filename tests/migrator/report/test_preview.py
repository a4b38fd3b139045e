import io
import re
from datetime import datetime
from pathlib import Path

import pytest

from migrator.model import KOREAN_TIME, Comment, MediaFile, Outcome, SourceFile
from migrator.report.model import Commands, PostReport
from migrator.report.preview import Preview
from processors.notes import NoteKind
from tests.support.backups import Entry, picture, write_backup
from tests.support.browser import PHONE
from tests.support.runs import migrate

COMMANDS = Commands("tistory2wp migrate 'my <blog>.zip'", "tistory2wp publish")
POST = PostReport(7, "제목", Outcome.WRITTEN, "draft")

# BAIT is a picture on disk that the preview was not given. The policy admits it, as it does //host/share.
LOADERS = [
    '<img src="BAIT">',
    "<IMG/SRC=BAIT>",
    '<image src="BAIT">',
    '<img alt=">" srcset="BAIT 1x">',
    '<picture><source srcset="BAIT"><img src="data:image/png;base64,"></picture>',
    '<input type="image" src="BAIT">',
    '<video poster="BAIT" src="BAIT" autoplay></video>',
    '<svg><image href="BAIT"/><filter><feImage href="BAIT"/></filter></svg>',
    '<table background="BAIT"><tr><td background = BAIT>칸</table>',
    '<p style="background:url(BAIT)">글</p>',
    "<p STYLE='background:image-set(\"BAIT\" 1x)'>글</p>",
    '<p style\n="background:url(BAIT)">글</p>',
    r'<p style="background:u\72l&#40;BAIT)">글</p>',
    '<p style="background:url&lpar;BAIT)">글</p>',
    '<a style="background:url(BAIT)">글</a>',
    '<style>@import "BAIT"; body { background: url(BAIT) }</style>',
    '<link rel="stylesheet" href="BAIT"><link rel="prefetch" href="BAIT">',
    '<im<link>g src="BAIT">',
    '<!-- <a title="--><img src="BAIT">">',
    '<meta http-equiv="refresh" content="0;url=BAIT">',
    '<iframe src="BAIT"></iframe><object data="BAIT"></object><embed src="BAIT">',
    '"></iframe><img src="BAIT">',
    "'></iframe>&lt;img src=BAIT&gt;",
    '<img src="https://pictures.invalid/a.png"><script src="https://scripts.invalid/a.js"></script>',
]


def media(name="a-1234.png", data=None):
    data = data or picture(1)
    return MediaFile(name, "image/png", SourceFile(name, len(data), lambda: io.BytesIO(data)))


def write(original="", result="", files=None, post=POST, on_disk=lambda file: None, comments=()):
    preview = Preview(Path("out"), COMMANDS, [post.number], dry_run=False)
    preview.add(post, original, result, files or {}, on_disk, comments)
    preview.finish()
    return Path(f"out/preview/{post.number}.html").resolve().as_uri()


def frame(page, name):
    return page.frame_locator(f"#{name} iframe")


def test_both_sides_show_their_pictures(page):
    result = '<img src="https://new.example/wp-content/uploads/tistory/1/a-1234.png" alt=""/>'
    page.goto(write('<img src="./img/사진 &amp; 1.png">', result, {"./img/사진 & 1.png": media()}))
    for side in ("original", "result"):
        assert (
            frame(page, side).locator("img").evaluate("img => img.decode().then(() => img.naturalWidth)")
            == 24
        )


def test_title_notes_and_command_stay_text(page):
    note = NoteKind("Sample", "Look at {what}.")(what="<i>this</i>")
    page.goto(write(post=PostReport(7, "</title><b>굵게</b>", Outcome.WRITTEN, notes=(note,))))
    assert page.inner_text("h1") == "</title><b>굵게</b>"
    assert page.inner_text(".notes").endswith(" Look at <i>this</i>.")
    assert page.inner_text(".command") == "tistory2wp migrate 'my <blog>.zip' --post 7"


def test_text_and_plain_styles_are_untouched(page):
    markup = '<pre style="color: rgb(1, 2, 3)">a = f(\'1\'); &lt;p style=x background="y"&gt; &amp;amp;</pre>'
    page.goto(write(markup))
    code = frame(page, "original").locator("pre")
    assert code.inner_text() == "a = f('1'); <p style=x background=\"y\"> &amp;"
    assert code.evaluate("pre => pre.style.color") == "rgb(1, 2, 3)"


@pytest.mark.parametrize("markup", LOADERS)
def test_nothing_is_loaded_but_the_previews_own_files(page, markup):
    Path("bait.png").write_bytes(picture(2))
    markup = markup.replace("BAIT", Path("bait.png").resolve().as_uri()) + '<img src="last">'
    asked = set()
    page.on("request", lambda request: asked.add(request.url.rpartition("/")[2]))
    page.goto(write(markup, markup, {"last": media()}))
    page.screenshot()  # backgrounds and lazy pictures load once they are drawn
    assert asked - {"a-1234.png", "png;base64,"} == {"7.html", "page.css", "post.css"}


def test_nothing_runs_or_submits(page):
    markup = """<script>top.document.title = 'ran'</script><form action="https://forms.invalid/"><button>보내기</button></form>
        <p onclick="top.document.title = 'ran'">글</p><a href="javascript:top.document.title = 'ran'">링크</a>
        <a href="./file/page.html" target="_top">첨부</a>"""
    page.goto(write(markup, markup, {"./file/page.html": media("page-1234.html", b"<script></script>")}))
    for side in ("original", "result"):
        for words in ("보내기", "글", "링크", "첨부"):
            frame(page, side).get_by_text(words).click()
        assert frame(page, side).locator("[href]:not(link)").count() == 0
    assert page.title() == "#7 제목"
    assert len(page.context.pages) == 1


def test_what_is_not_loaded_has_a_stand_in_with_its_address(page):
    page.goto(
        write('<img src="https://a.invalid/1.png"><iframe src="https://b.invalid/v"></iframe><p>끝</p>')
    )
    shown = frame(page, "original").locator("body").inner_text()
    assert re.search(
        r"Picture .*https://a.invalid/1.png.*Embedded .*https://b.invalid/v.*끝", shown, re.DOTALL
    )


def test_a_footnote_link_stays_in_its_frame(page):
    page.goto(write(result='<a href="#fn">1</a><div style="height:3000px"></div><p id="fn">각주</p>'))
    frame(page, "result").get_by_text("1").click()
    assert frame(page, "result").locator(":target").inner_text() == "각주"


def test_a_centred_button_is_centred(page):
    buttons = '<!-- wp:buttons {"layout":{"type":"flex","justifyContent":"center"}} -->\n<div class="wp-block-buttons">'
    page.goto(write(result=f'{buttons}<a class="wp-block-button__link">사기</a></div>'))
    button, body = (frame(page, "result").locator(name).bounding_box() for name in ("a", "body"))
    assert button["x"] + button["width"] / 2 == pytest.approx(body["x"] + body["width"] / 2, abs=1)


def test_a_phone_shows_one_side_at_a_time(page):
    page.set_viewport_size(PHONE)
    page.goto(write("<p>전</p>", "<p>후</p>", post=PostReport(7, "제목" * 80, Outcome.WRITTEN)))
    assert (page.is_visible("#original"), page.is_visible("#result")) == (False, True)
    page.get_by_role("radio", name="Before: Tistory").check()
    assert (page.is_visible("#original"), page.is_visible("#result")) == (True, False)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_next_and_previous_lead_through_every_post_even_one_that_failed(page):
    entries = [Entry(1, "<p>하나</p>"), Entry(4, "<div>" * 600), Entry(9, "<p>아홉</p>")]
    migrate(write_backup(*entries), "--dry-run", code=1)
    page.goto(Path("out/preview/1.html").resolve().as_uri())
    assert page.locator("[rel=prev]").count() == 0
    page.get_by_role("link", name="Next post").click()
    assert "too deep" in page.inner_text(".notes")
    page.get_by_role("link", name="Next post").click()
    assert frame(page, "result").locator("p").inner_text() == "아홉"
    assert (page.get_attribute("[rel=prev]", "href"), page.locator("[rel=next]").count()) == ("4.html", 0)
    assert "Dry run" in page.inner_text("header")
    assert page.inner_text(".command").endswith(" --post 9 --dry-run")


def test_the_guestbook_shows_its_entries_as_text_with_each_reply_in_place(page):
    date = datetime(2024, 5, 1, 9, 30, tzinfo=KOREAN_TIME)
    entries = [
        (1, None, "<b>손님</b>", "안녕 <img src=x> 'a'"),
        (2, None, "둘째", "또"),
        (3, 1, "주인", "답"),
    ]
    comments = [Comment(number, parent, name, "", date, text) for number, parent, name, text in entries]
    page.goto(write(post=PostReport(0, "방명록", Outcome.WRITTEN), comments=comments))
    assert frame(page, "result").locator("b").first.inner_text() == "<b>손님</b>"
    assert frame(page, "result").locator("p").all_inner_texts() == ["안녕 <img src=x> 'a'", "답", "또"]


def test_a_file_on_disk_is_linked_and_copied_if_that_fails():
    Path("upload.png").write_bytes(picture(1))
    write(files={"a": media()}, on_disk=lambda file: Path("upload.png"))
    assert Path("out/preview/files/a-1234.png").samefile("upload.png")
    write(files={"a": media()}, on_disk=lambda file: Path("gone.png"))
    assert Path("out/preview/files/a-1234.png").read_bytes() == picture(1)


def test_a_run_removes_what_an_earlier_one_left():
    write(files={"a": media("old.png"), "b": media("both.png")}, post=PostReport(1, "", Outcome.WRITTEN))
    Path("out/preview/mine.html").touch()
    write(files={"b": media("both.png")})
    left = {path.name for path in Path("out/preview").rglob("*.*")}
    assert left == {"7.html", "both.png", "mine.html", "page.css", "post.css"}


def test_a_page_that_the_last_run_did_not_write_says_so(page):
    def warning():
        page.goto(address)
        return page.evaluate("getComputedStyle(document.body, '::before').content")

    address = write()
    assert warning() == "none" and "Made on 20" in page.inner_text("header")
    Preview(Path("out"), COMMANDS, [8], dry_run=True)
    assert "earlier run" in warning()
