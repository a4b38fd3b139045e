"""A real WordPress behind the fault-injecting proxy, and commands aimed at it."""

import json
import re

import pytest

from migrator.wordpress import retry
from tests.support.backups import Entry, figure, picture, write_backup
from tests.support.cli import run_cli
from tests.support.proxy import FaultyProxy

both_routes = pytest.mark.parametrize("route", ["rest", "xmlrpc"])

_WRITING_CALL = re.compile(rb"<methodName>wp\.(new|edit|delete|upload)")
_REHEARSED_CALL = re.compile(rb"name=rehearsal|<name>name</name>\s*<value><string></string>")
_EVERYTHING = """
$all = fn($type) => get_posts(['post_type' => $type, 'numberposts' => -1, 'orderby' => 'ID', 'order' => 'ASC',
    'post_status' => array_keys(get_post_stati(['internal' => false])) + [98 => 'trash', 99 => 'inherit']]);
$names = fn($post, $taxonomy) => wp_get_object_terms($post->ID, $taxonomy, ['fields' => 'names']);
echo json_encode([
    'posts' => array_map(fn($post) => (array) $post + ['cover' => get_post_thumbnail_id($post),
        'categories' => $names($post, 'category'), 'tags' => $names($post, 'post_tag')], $all(['post', 'page'])),
    'media' => $all('attachment'),
    'terms' => array_values(get_terms(['taxonomy' => ['category', 'post_tag'], 'hide_empty' => false, 'exclude' => 1])),
    'comments' => get_comments(['orderby' => 'comment_ID', 'order' => 'ASC']),
]);
"""


def writes(request):
    is_write = "xmlrpc" not in request.path or bool(_WRITING_CALL.search(request.body))
    is_read = request.method != "POST" or "_method=GET" in request.path
    return is_write and not is_read and not is_rehearsal(request)


def is_rehearsal(request):
    return "_envelope" in request.path or bool(_REHEARSED_CALL.search(request.body))


def is_upload(request):
    is_form = "multipart" in request.headers.get("Content-Type", "")
    is_file = is_form or "Content-Disposition" in request.headers or b"wp.uploadFile" in request.body[:200]
    return writes(request) and is_file


def small_blog():
    shared, other = (picture(seed, size=(400, 1)) for seed in (1, 2))  # wide enough to be featured
    return [
        Entry(1, f"<p>첫 문단</p><p>둘째 문단</p>{figure('./img/a.png')}", category="여행/제주", tags="#c++ #c #R&D", files={"img/a.png": shared}),
        Entry(2, f'{figure("./img/b.png")}<p><a href="/1">앞 글</a></p>{figure("./img/a.png")}', category="요리", tags="#c", files={"img/a.png": shared, "img/b.png": other}),
        Entry(3, "<p>알립니다</p>", category="공지사항"),
    ]  # fmt: skip


class Live:
    def __init__(self, wordpress, proxy):
        self.wordpress, self.proxy, self.url = wordpress, proxy, proxy.url
        self.backup = write_backup(*small_blog())

    def run(self, command, *arguments, code=0, typed="", site=None):
        self.proxy.requests.clear()
        run = run_cli(command, *arguments, "--site", site or self.url, typed=typed)
        assert run.code == code, run.output
        return run

    def migrate(self, route, *arguments, **options):
        connection = () if "--blog" in arguments else ("--offline",)
        return self.run("migrate", self.backup, "--to", route, "--yes", *connection, *arguments, **options)

    def verify(self, *arguments, **options):
        return self.run("verify", self.backup, *arguments, **options)

    @property
    def writes(self):
        """Of the last command."""
        return [request for request in self.proxy.requests if writes(request)]

    def everything(self):
        return json.loads(self.wordpress.php(_EVERYTHING))

    def counts(self):
        return {kind: len(records) for kind, records in self.everything().items()}

    def posts(self):
        """Without the trashed, and in the order of their titles, since workers create them in any order."""
        posts = sorted(self.everything()["posts"], key=lambda post: post["post_title"])
        return {post["post_title"]: post for post in posts if post["post_status"] != "trash"}

    def post(self, number):
        return self.posts()[f"{number}번째 글"]

    def statuses(self):
        return [post["post_status"] for post in self.posts().values()]

    def edit(self, number, old, new):
        post = self.post(number)
        assert re.search(old, post["post_content"])
        self.wordpress.rest(
            "POST", f"posts/{post['ID']}", content=re.sub(old, new, post["post_content"], count=1)
        )


@pytest.fixture
def live(wordpress, monkeypatch):
    monkeypatch.setenv("WP_USER", wordpress.user)
    monkeypatch.setenv("WP_PASSWORD", wordpress.password)
    monkeypatch.setattr(retry, "PAUSES", (0.01,) * 4)
    with FaultyProxy(wordpress.url) as proxy:
        yield Live(wordpress, proxy)
