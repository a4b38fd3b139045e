"""Never twice, never lost, whatever the connection does."""

import os
import random
import signal
import subprocess
import sys
import threading
from itertools import count

import pytest

from migrator.workspace import open_workspace
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.live import both_routes, is_upload, small_blog, writes
from tests.support.old_blog import comment
from tests.support.proxy import Answer, Drop, DropReply, Fault, ForwardThenAnswer, PrefixJunk, Reply
from tests.support.runs import notes, outcomes, report, uploads

TOOL = [sys.executable, "-m", "migrator"]
WHOLE = {"posts": 3, "media": 2, "terms": 6, "comments": 2}


@pytest.fixture
def asking(old_blog):
    for entry in small_blog():
        old_blog.show(entry, comments=[comment(1, "안녕", comment(2, "안녕"))] if entry.number == 1 else [])
    return "--blog", old_blog.url


def once_for_each_write(fault):
    seen = set()

    def rule(request):
        key = request.path, request.body
        is_first = writes(request) and key not in seen
        seen.add(key)
        return fault if is_first else None

    return rule


@both_routes
@pytest.mark.parametrize(
    "fault",
    [DropReply(), Drop(), ForwardThenAnswer(504), Answer(429)],
    ids=["reply lost", "dropped", "504", "429"],
)
def test_every_write_may_fail_once(live, asking, route, fault):
    live.proxy.rule = once_for_each_write(fault)
    live.migrate(route, *asking)
    assert live.counts() == WHOLE and live.statuses() == ["publish"] * 3
    live.verify()


@both_routes
def test_a_request_that_arrives_after_its_repetition_leaves_no_duplicate(live, route):
    held = []

    class Hold(Fault):
        def __call__(self, request, forward):
            held.append(lambda: forward(request))

    class ReleaseAfterwards(Fault):
        def __call__(self, request, forward):
            reply = forward(request)
            held.pop()()
            return reply

    faults = iter([Hold(), ReleaseAfterwards()] * 2)
    write_backup(Entry(1, figure("./img/a.png"), files={"img/a.png": picture(1)}))
    live.proxy.rule = lambda request: next(faults, None) if writes(request) else None
    live.migrate(route)
    assert (live.counts()["posts"], live.counts()["media"]) == (1, 1)
    live.verify()


@both_routes
def test_kills_at_random_moments_and_a_lost_output_folder(live, asking, route):
    chance = random.Random(route)
    for attempt in range(7):
        command = [
            "migrate",
            live.backup,
            "--site",
            live.url,
            "--to",
            route,
            "--yes",
            "--out",
            f"out{attempt // 2}",
            *asking,
        ]
        process = subprocess.Popen(
            [*TOOL, *command],
            stdout=subprocess.DEVNULL,
        )
        numbers, last = count(1), chance.randint(1, 4)

        def kill(request, process=process, numbers=numbers, last=last):
            if writes(request) and next(numbers) == last:
                process.kill()

        live.proxy.rule = kill
        process.wait(120)
    live.proxy.rule = None
    live.migrate(route, *asking)
    assert live.counts() == WHOLE
    live.verify()
    live.run("undo", "--yes", "--out", "empty")
    assert (live.posts(), live.counts()["media"], live.counts()["terms"]) == ({}, 0, 0)


@both_routes
def test_php_warnings_before_a_reply_do_no_harm(live, route):
    live.proxy.rule = lambda request: PrefixJunk("\ufeff<b>Warning</b>: Undefined [key] in {main}\n")
    live.migrate(route)
    assert set(outcomes().values()) == {"created"}


@pytest.mark.parametrize(
    "fault",
    [Answer(503), Answer(509), Answer(302, "", {"Location": "http://127.0.0.1:1/over-traffic.html"}), Drop()],
    ids=["down", "509", "traffic page", "gone"],
)
def test_a_site_that_gives_out_ends_the_run_ready_to_resume(live, fault):
    out = threading.Event()

    def rule(request):
        if is_upload(request):
            out.set()
        return fault if out.is_set() else None

    live.proxy.rule = rule
    assert "run the same command again" in live.migrate("rest", code=1).stderr.lower()
    assert report()["notes"][0]["kind"] == "RunStopped"
    live.proxy.rule = None
    assert "Not fully delivered" in live.run("publish", "--all", "--except", 3, "--yes").stdout
    live.migrate("rest")
    live.verify()


@both_routes
def test_a_full_site_ends_the_run_and_no_picture_is_given_up(live, route):
    write_backup(*(Entry(n, figure("./img/a.png"), files={"img/a.png": picture(n)}) for n in range(1, 9)))
    full = live.wordpress.plugin("add_filter('upload_dir', fn($dir) => ['error' => '디스크 부족'] + $dir);")
    assert "takes no more pictures" in live.migrate(route, "--workers", 1, code=1).stderr
    full.unlink()
    live.migrate(route)
    assert "8 of 8 pictures" in live.verify().stdout


@both_routes
def test_a_file_that_is_too_large_does_not_sink_its_post(live, route):
    live.proxy.rule = lambda request: Answer(413, "<title>Too large</title>") if is_upload(request) else None
    live.migrate(route)
    assert len(uploads()) == 2 and "Too large" in notes(1)["FileRefused"]
    live.proxy.rule = None
    live.migrate(route, "--post", "1-2")
    live.verify()


def test_a_post_that_a_firewall_dislikes_fails_alone(live):
    write_backup(Entry(1), Entry(2, "<pre>DROP TABLE</pre>"), Entry(3))
    live.proxy.rule = lambda request: (
        Answer(403, "<title>Blocked</title>") if b"DROP TABLE" in request.body else None
    )
    live.migrate("rest", code=1)
    assert outcomes() == {1: "created", 2: "failed", 3: "created"} and "Blocked" in notes(2)["PostRefused"]


def test_a_second_run_is_refused(live, tmp_path):
    with open_workspace(tmp_path / "out"):
        assert "Another tistory2wp" in live.migrate("rest", code=2).stderr
    second = []

    def start_another(request):
        command = [
            *TOOL,
            "undo",
            "--site",
            live.url,
            "--out",
            "other",
        ]
        if not second:
            second.append(subprocess.run(command, capture_output=True, text=True, timeout=60, check=False))

    live.proxy.rule = start_another
    live.migrate("rest")
    assert second[0].returncode == 2 and "Another tistory2wp" in second[0].stderr


def test_a_cache_that_drops_headers_and_adds_a_comment_causes_no_duplicate(live):
    stored = {}

    class Cache(Fault):
        def __call__(self, request, forward):
            reply = stored.get(request.path) if request.method == "GET" else None
            reply = stored[request.path] = reply or forward(request)
            return Reply(reply.status, reply.body + b"<!-- cached -->", {"Content-Type": "application/json"})

    live.wordpress.php("for ($n = 0; $n < 97; $n++) wp_insert_post(['post_title' => $n + 1]);")
    write_backup(*map(Entry, (1, 2, 3)))
    live.proxy.rule = lambda request: Cache()
    live.migrate("rest")
    live.migrate("rest", "--out", "elsewhere")
    assert set(outcomes("elsewhere").values()) == {"unchanged"}


@pytest.mark.parametrize("body", ['{"message":"Access denied by a bot filter"}', '{"ok":true}'])
def test_json_that_is_not_wordpresss_fails_the_post_without_a_traceback(live, body):
    live.proxy.rule = lambda request: Answer(200, body) if writes(request) else None
    live.migrate("rest", code=1)
    assert "PostRefused" in notes(3)


@pytest.mark.skipif(os.name == "nt", reason="a test cannot press Ctrl-C there")
def test_ctrl_c_is_acknowledged_at_once_and_the_run_resumes(live):
    uploading, released = threading.Event(), threading.Event()

    class Stall(Fault):
        def __call__(self, request, forward):
            uploading.set()
            released.wait(60)
            return forward(request)

    live.proxy.rule = lambda request: Stall() if is_upload(request) else None
    command = [*TOOL, "migrate", live.backup, "--site", live.url, "--to", "rest", "--offline", "--yes"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert uploading.wait(60)
        process.send_signal(signal.SIGINT)
        assert any("Ctrl-C again" in line for line in process.stderr)
        released.set()
        assert "Traceback" not in process.stderr.read() and process.wait() == 130
    live.migrate("rest")
    live.verify()


def test_an_upload_that_loses_the_race_for_its_folder_is_sent_again(live):
    lost = iter([Answer(500, '{"code":"rest_upload_sideload_error","message":"Unable to create directory"}')])
    live.proxy.rule = lambda request: next(lost, None) if is_upload(request) else None
    live.migrate("rest")
    assert live.counts()["media"] == 2 and not uploads()
