from contextlib import closing
from pathlib import Path
from unicodedata import normalize
from urllib.parse import quote

import pytest

from migrator.config.settings import RemotePictures
from migrator.files import remote
from migrator.files.remote import RemoteFiles
from migrator.i18n import note_text
from migrator.store import open_store
from migrator.web.client import WebClient
from tests.support.backups import picture

PICTURE = picture(1)
FOLDER = Path("remote")
SIGNED = "https://blog.kakaocdn.net/dna/a/b/img.png?credential=c&expires=1&signature=x%2By%3D"


@pytest.fixture
def new_run():
    with closing(open_store(":memory:")) as db:

        def start(choice=RemotePictures.KAKAO, offline=False):
            return RemoteFiles(
                db, FOLDER, None if offline else WebClient(allowed_hosts=["127.0.0.1"]), choice
            )

        yield start


def content(source):
    with source.open() as file:
        return file.read()


def thumb(url):
    return f"https://img1.daumcdn.net/thumb/R800x0/?scode=x&fname={quote(url, safe='')}"


@pytest.mark.parametrize(
    ("choice", "url", "use", "is_taken"),
    [
        ("kakao", SIGNED, {"embedded": True}, True),
        ("kakao", SIGNED, {"embedded": False}, True),
        ("kakao", "https://other.example/a.png", {"embedded": True}, False),
        ("kakao", "https://other.example/a.png", {"embedded": True, "cover": True}, True),
        ("all", "https://other.example/a.png", {"embedded": True}, True),
        ("all", "https://other.example/a.png", {"embedded": False}, False),
        ("all", "http://[broken/a.png", {"embedded": True}, False),
        ("none", SIGNED, {"embedded": True, "cover": True}, False),
    ],
)
def test_the_choice_decides_what_is_taken(choice, url, use, is_taken, new_run, requests_mock):
    requests_mock.get(SIGNED, content=PICTURE)
    requests_mock.get("https://other.example/a.png", content=PICTURE)
    found = new_run(RemotePictures(choice)).get(url, **use)
    assert (found and content(found)) == (PICTURE if is_taken else None)
    assert requests_mock.called == is_taken


def test_a_file_is_kept_for_later_runs_whatever_its_signature(new_run, requests_mock):
    requests_mock.get(SIGNED, content=PICTURE)
    assert new_run(offline=True).get(SIGNED, embedded=True) is None
    assert new_run().get(thumb(SIGNED), embedded=True).name == "img.png"
    assert requests_mock.last_request.url == SIGNED
    assert (
        content(new_run(offline=True).get(SIGNED.replace("expires=1", "expires=2"), embedded=True)) == PICTURE
    )
    assert requests_mock.call_count == 1


def test_a_deleted_copy_is_fetched_again(new_run, requests_mock):
    requests_mock.get(SIGNED, content=PICTURE)
    new_run().get(SIGNED, embedded=True)
    next(FOLDER.iterdir()).unlink()
    assert content(new_run().get(SIGNED, embedded=True)) == PICTURE


def test_the_full_size_is_asked_for_first_and_smaller_copies_after(new_run, requests_mock):
    url = "https://t1.daumcdn.net/cfile/tistory/ABC123"
    requests_mock.get(url, status_code=404)
    requests_mock.get(thumb(url), content=PICTURE)
    assert content(new_run().get(thumb(url), embedded=True)) == PICTURE
    assert [request.url for request in requests_mock.request_history] == [f"{url}?original", url, thumb(url)]


def test_kakaos_copy_of_another_sites_picture_is_taken_from_kakao(new_run, requests_mock):
    url = thumb("https://other.example/a.png")
    requests_mock.get(url, content=PICTURE)
    assert content(new_run().get(url, embedded=True)) == PICTURE
    assert requests_mock.call_count == 1


@pytest.mark.parametrize(
    "header", ["filename*=UTF-8''%EB%AC%B8%EC%84%9C.hwp", 'filename="../문서.hwp"'.encode().decode("latin-1")]
)
def test_an_attachment_keeps_the_name_that_the_server_gives(header, new_run, requests_mock):
    requests_mock.get(SIGNED, content=b"document", headers={"Content-Disposition": f"attachment; {header}"})
    assert new_run().get(SIGNED, embedded=False).name == "문서.hwp"


@pytest.mark.parametrize(
    ("reply", "embedded", "reason"),
    [
        ({"status_code": 404}, True, "error 404"),
        ({"text": "<!DOCTYPE html><svg></svg>Gone"}, True, "something else"),
        ({"text": "\n<html>Gone"}, False, "something else"),
        ({"text": '{"error": 1}'}, True, "something else"),
        ({"content": b""}, True, "something else"),
        ({"content": PICTURE, "headers": {"Content-Length": str(2**30 + 1)}}, True, "larger than 1 GB"),
    ],
)
def test_a_failure_is_a_note_is_not_repeated_and_leaves_no_file(
    reply, embedded, reason, new_run, requests_mock
):
    requests_mock.get(SIGNED, **reply)
    files = new_run()
    for _ in range(2):
        message = note_text(files.get(SIGNED, embedded=embedded))
        assert reason in message and "signature" not in message
    assert requests_mock.call_count == 1
    assert not list(FOLDER.iterdir())


def test_a_download_that_breaks_off_is_not_kept(new_run, web):
    url = web.serve("/a.png", PICTURE, headers={"Content-Length": len(PICTURE) + 10})
    assert "connection broke" in note_text(new_run(RemotePictures.ALL).get(url, embedded=True))
    assert not list(FOLDER.iterdir())


def test_a_host_is_left_alone_after_a_429(new_run, web):
    web.serve("*", status=429)
    files = new_run(RemotePictures.ALL)
    assert all("pause" in note_text(files.get(f"{web.url}/{n}.png", embedded=True)) for n in range(4))
    assert len(web.requests) == 1


def test_a_host_is_left_alone_after_two_time_outs(new_run, web, monkeypatch):
    monkeypatch.setattr(remote, "PICTURE_SECONDS", 0.3)
    web.route("*", lambda _: web.stopping.wait())
    files = new_run(RemotePictures.ALL)
    assert all("too long" in note_text(files.get(f"{web.url}/{n}.png", embedded=True)) for n in range(5))
    assert len(web.requests) == 2


@pytest.mark.parametrize("is_in_header", [False, True])
def test_a_name_that_a_mac_decomposed_is_composed(new_run, requests_mock, is_in_header):
    name = quote(normalize("NFD", "여행 일정.pdf"))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"} if is_in_header else {}
    url = f"https://blog.kakaocdn.net/dna/a/{'tfile.pdf' if is_in_header else name}"
    requests_mock.get(url, content=b"%PDF-1.4", headers=headers)
    assert new_run().get(url, embedded=False).name == "여행 일정.pdf"
