"""Photographs the app and its result for the READMEs: `make screenshots`. It needs what the tests need.

The app moves the sample blog from an imitation of Tistory to a real WordPress. Only the addresses and paths
in the pictures are replaced, by such as a reader would see on Windows.
"""

import io
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from migrator.backup.reading import open_backup
from tests.support.app import configure, running_app
from tests.support.backups import Entry
from tests.support.browser import offline_page
from tests.support.cli import run_cli
from tests.support.old_blog import OldBlog
from tests.support.wordpress import WordPress, running_wordpress

ROOT = Path(__file__).parents[1]
SAMPLE = ROOT / "fixtures/sample-blog/sample-1-1"
PICTURES = ROOT / "docs/screenshots"
PRIVATE_POST, UNANSWERED_POSTS = 3, (10, 8)
HOME_PAGE = """<meta property="og:site_name" content="느린 기록"><meta name="by" content="달팽이">
<meta name="description" content="걷고, 굽고, 가끔 코딩합니다">"""

_REPLACE_TEXT = """pairs => {
    const replaced = (text) => pairs.reduce((text, [from, to]) => text.replaceAll(from, to), text);
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = replaced(texts.currentNode.data);
}"""


def imitate(blog: OldBlog) -> None:
    blog.serve("/", HOME_PAGE)
    with open_backup([SAMPLE]) as backup:
        for post in backup.posts:
            entry = Entry(post.number, backup.body(post.number), post.title, f"{post.date:%Y-%m-%d %H:%M:%S}")
            entry.category, entry.tags = "/".join(post.category), " ".join(f"#{tag}" for tag in post.tags)
            if post.number in UNANSWERED_POSTS:
                blog.serve(f"/{post.number}", "<p>?</p>")
            elif post.number != PRIVATE_POST:
                blog.show(entry)


def walk(page: Page, wordpress: WordPress, photograph: Callable[[str], None]) -> None:
    def go_on() -> None:
        with page.expect_navigation():
            page.locator(".primary").click()
        page.locator(".primary").wait_for(timeout=120_000)

    photograph("backup")
    for _page in ("the backup's contents", "the site's address"):
        go_on()
    page.fill("#site", wordpress.url)
    go_on()
    page.fill("#user", wordpress.user)
    page.fill("#password", wordpress.password)
    photograph("site")
    for _page in ("the site is ready", "the review", "its preview"):
        go_on()
    photograph("review")
    go_on()
    photograph("move")
    for _page in ("consent", "the move's result", "the last step"):
        go_on()
    photograph("finish")


def app_picture(page: Page, stand_ins: dict[str, str]) -> Image.Image:
    page.evaluate(_REPLACE_TEXT, list(stand_ins.items()))
    page.mouse.move(0, 0)
    return Image.open(io.BytesIO(page.screenshot(full_page=True)))


def blog_picture(page: Page, wordpress: WordPress) -> Image.Image:
    """The home page after `finish`, on a desktop and on a phone."""
    wordpress.php("update_option('blogname', ''); update_option('date_format', 'Y. n. j.');")
    os.environ.update(WP_URL=wordpress.url, WP_USER=wordpress.user, WP_PASSWORD=wordpress.password)
    if (finished := run_cli("finish", "--yes")).code:
        raise SystemExit(finished.output)
    desktop, phone, height, margin = 860, 390, 760, 16
    picture = Image.new("RGB", (desktop + phone + 3 * margin, height + 2 * margin), "#d8dee4")
    for width, left in ((desktop, margin), (phone, desktop + 2 * margin)):
        page.set_viewport_size({"width": width, "height": height})
        page.goto(wordpress.url, wait_until="networkidle")
        picture.paste(Image.open(io.BytesIO(page.screenshot())), (left, margin))
    return picture


def save(name: str, picture: Image.Image) -> None:
    small = picture.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE)
    small.save(PICTURES / f"{name}.png", optimize=True)


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as home,
        chdir(home),
        running_wordpress() as wordpress,
        OldBlog() as blog,
        offline_page() as (page, _refused),
    ):
        downloads = Path(home, "Downloads")
        shutil.make_archive(str(downloads / "sample-1-1-article1-18"), "zip", SAMPLE.parent, SAMPLE.name)
        imitate(blog)
        configure(blog=[blog.url], bookmarks="saved", remote_pictures="none", lang="ko")
        os.environ["HOME"] = home
        stand_ins = {
            str(downloads): r"C:\Users\me\Downloads",
            wordpress.url: "https://example.com",
        }
        page.set_viewport_size({"width": 800, "height": 400})
        with running_app() as address:
            page.goto(address)
            walk(page, wordpress, lambda name: save(name, app_picture(page, stand_ins)))
        save("blog", blog_picture(page, wordpress))


if __name__ == "__main__":
    main()
