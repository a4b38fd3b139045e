"""The app holds a password and private posts."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests

from migrator.model import Login
from tests.support.app import Tab, app_tab, configure, running_app
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.web import WebServer

pytestmark = pytest.mark.usefixtures("home")

SECRET = "비밀 일기"


def previewed(address, *entries):
    backup = write_backup(*entries or [Entry(1, title=SECRET)])
    configure(backup=str(backup), site="https://new.example", to="wxr", offline=True)
    return Tab(address).press("Make the preview")


@pytest.fixture
def address():
    with running_app() as address:
        yield address


def test_nothing_is_served_without_the_token(address):
    previewed(address)
    origin, token = address.rstrip("/").rsplit("/", 1)
    for path in ("review", "results/report.html", "work/status", "static/app.css"):
        assert requests.get(address + path).ok
        for start in ("", "/", f"/{token[:-1]}", f"/{token}x", "/토큰"):
            reply = requests.get(f"{origin}{start}/{path}")
            assert (reply.status_code, SECRET in reply.text, token in reply.text) == (403, False, False)
    assert requests.post(f"{origin}/site/address", {"site": "other.example"}).status_code == 403


def test_each_start_has_its_own_token_on_the_loopback_address():
    with running_app() as first, running_app("--config", "other.toml") as second:
        assert urlsplit(first).hostname == "127.0.0.1"
        assert urlsplit(first).path != urlsplit(second).path and len(urlsplit(first).path) > 20


@pytest.mark.parametrize(
    "header", [{"Host": "evil.example"}, {"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}]
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(address, header):
    assert requests.get(address + "backup", headers=header).status_code == 403
    assert (
        requests.post(address + "language", {"language": "ko", "step": ""}, headers=header).status_code == 403
    )
    assert not Path("tistory2wp.toml").exists()


def test_of_the_output_folder_only_results_are_served(address):
    previewed(address)
    Path("out/preview/9.txt").write_text("mine")
    assert requests.get(address + "results/preview/1.html").ok
    for name in (
        "state.sqlite",
        "log.jsonl",
        "app.json",
        "preview/9.txt",
        "preview/files/..%2F..%2Fstate.sqlite",
        "..%2Ftistory2wp.toml",
    ):
        assert requests.get(f"{address}results/{name}").status_code == 404, name


def test_a_post_can_neither_run_nor_load_anything_nor_learn_the_token(address, page):
    with WebServer() as other:
        call = f"fetch('{other.url}/ran')"
        body = f"""<script>{call}</script><img src="{other.url}/pixel" onerror="{call}">{figure("./img/a.png")}
            <p><a href="{other.serve("/linked", "linked")}">밖으로</a> <a href="./file/page.html">page</a></p>"""
        files = {"img/a.png": picture(1), "file/page.html": f"<script>{call}</script>".encode()}
        title = f"&lt;img src=x onerror=&quot;{call}&quot;&gt;"
        previewed(address, Entry(1, body, title, category=title, files=files))
        Path("out/preview/files/drawn.svg").write_text(
            f'<svg xmlns="http://www.w3.org/2000/svg"><script>{call}</script></svg>'
        )

        page.goto(address + "review")
        assert page.locator("main img").count() == 0
        page.goto(address + "results/preview/1.html")
        with page.expect_popup() as linked:
            page.frame_locator("#original iframe").get_by_text("밖으로").click()
        linked.value.wait_for_load_state()
        with page.expect_download():
            page.evaluate("location.href = 'files/drawn.svg'")

        asked = [request for request in other.requests if request.path != "/favicon.ico"]
        assert [(request.path, request.headers["Referer"]) for request in asked] == [("/linked", None)]


def test_the_password_reaches_no_file_or_page_and_no_other_site(live, home, web):
    password = live.wordpress.password
    configure(backup=str(live.backup), offline=True)
    with app_tab() as tab:
        tab.press("Find my site", site=live.url)
        tab.press("Check the connection", user="", password=password)
        tab.press("Check the connection", user="admin", password=password).follow("Next: review")
        tab.press("Make the preview").press("Next: move").press("Start the move").press("Yes, move them")
        assert tab.heading == "Your blog has moved"

        configure(backup=str(live.backup), offline=True, site=web.url, user="admin", to="rest")
        assert tab.open("finish").press("Check the site").heading == "Enter your password"
        assert web.requests == []

        files = [path.read_bytes() for root in (Path(), home) for path in root.rglob("*") if path.is_file()]
        everything = b"".join(files) + "".join(tab.seen).encode()
        assert (
            password.encode() not in everything and Login("admin", password).token.encode() not in everything
        )


def test_a_second_start_leads_to_the_app_that_runs(address):
    command = [sys.executable, "-m", "migrator", "ui", "--no-browser"]
    second = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert (second.returncode, second.stdout) == (0, f"The app is already running at {address}\n")
