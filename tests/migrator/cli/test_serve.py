import html
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import requests

from tests.support.browser import PHONE
from tests.support.served import serving
from tests.support.web import (
    WebServer,
)

ARTICLE = (Path(__file__).parents[3] / "fixtures/web/article.html").read_text("utf-8")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with serving(
        "--allow-host", "127.0.0.1", "--lang", "en", folder=tmp_path_factory.mktemp("serve")
    ) as address:
        yield address


def submit(page, server, url):
    page.goto(server)
    page.get_by_label("Address of the page").fill(url)
    with page.expect_navigation():
        page.get_by_role("button", name="Extract").click()


@pytest.mark.parametrize("encoding", ["utf-8", "euc-kr"])
def test_the_page_shows_a_korean_article(page, server, web, encoding):
    submit(
        page,
        server,
        web.serve(
            "/",
            ARTICLE.encode(encoding.replace("euc-kr", "cp949")),
            headers={"Content-Type": f"text/html; charset={encoding}"},
        ),
    )
    article = page.get_by_role("article")
    assert article.get_by_role("heading").all_inner_texts() == [
        "베란다에서 방울토마토 기르기",
        "준비할 것",
        "물 주기",
    ]
    assert article.locator("pre").inner_text() == 'if moisture < 30:\n    notify("물 주세요")'
    assert "똠양꿍" in article.inner_text()
    assert "메뉴" not in article.inner_text()


def test_the_result_can_be_copied_and_survives_back(page, server, web):
    steps = "<ol><li>씻기<ul><li>파와 <s>무</s></li></ul></li><li>썰기</li></ol></article>"
    submit(page, server, url := web.serve("/", ARTICLE.replace("</article>", steps)))
    page.goto(web.serve("/next", "다음"))
    page.go_back()
    assert page.locator("article ol ul del").inner_text() == "무"
    assert page.get_by_label("Address of the page").input_value() == url

    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    page.get_by_text("Copied.").wait_for()
    assert "1. 씻기\n   - 파와 ~~무~~\n2. 썰기" in page.evaluate("navigator.clipboard.readText()")


def test_text_stays_text_and_fits_a_phone(page, server, web):
    text = '</textarea></title><img src="x" onerror="f()">' + "a" * 200
    escaped = html.escape(text)
    page.set_viewport_size(PHONE)
    submit(
        page,
        server,
        web.serve("/", f"<title>{escaped}</title><article><p>{escaped}</p><pre>{escaped}!</pre></article>"),
    )
    assert page.locator("article p").inner_text() == text
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_the_page_explains_an_error_and_keeps_the_address(page, server):
    submit(page, server, '"><b>not an address')
    assert "beginning with http://" in page.get_by_role("alert").inner_text()
    assert page.get_by_label("Address of the page").input_value() == '"><b>not an address'


def test_a_form_on_another_site_cannot_use_the_server(page, server, web):
    form = f'<form method="post" action="{server}/"><input name="url" value="{web.url}/"><button>Go</button></form>'
    with WebServer() as other:
        page.goto(other.serve("/", form))
        with page.expect_navigation() as navigation:
            page.get_by_role("button").click()
    assert (navigation.value.status, web.requests) == (403, [])


def test_a_hundred_requests_are_served_side_by_side(server, web):
    all_waiting = threading.Barrier(100, timeout=9)
    url = web.route("/", lambda request: (all_waiting.wait(), request.answer(ARTICLE)))
    with ThreadPoolExecutor(100) as pool:
        replies = pool.map(
            lambda _: requests.post(f"{server}/api/extract", json={"url": url}, timeout=30), range(100)
        )
        assert {reply.status_code for reply in replies} == {200}


def test_a_port_in_use(cli, web):
    run = cli("serve", "--port", web.server_port)
    assert (run.code, run.stderr) == (
        2,
        f"Port {web.server_port} is in use or not allowed. Choose another with --port.\n",
    )
