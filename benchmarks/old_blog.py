"""Requests to the old blog in a move by REST: the first run, a run the next day, and one post alone.

python -m benchmarks.old_blog [POSTS]

A tenth of the posts have comments and a twentieth are private. Overnight one in a hundred is edited and as
many get a comment. The new site is the one in memory. Exits 1 over 1.2 a post, 0.15 a post or 15 requests.
"""

import os
import shutil
import sys
import tempfile
from contextlib import chdir
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from unittest import mock

from migrator.run import live_site
from migrator.tistory.profile import PROFILE_FILE
from tests.support.backups import Entry
from tests.support.memory_runs import Memory
from tests.support.old_blog import OldBlog, comment
from tests.support.old_blog_runs import let_a_day_pass

POSTS = 2000


def post(number: int, count: int) -> Entry:
    links = "".join(f'<a href="/{(number + step) % count + 1}">이어지는 글</a> ' for step in (0, 7, 40))
    return Entry(
        number, f"<p>아침에 강가를 걷고 돌아와서 국수를 먹었습니다.</p><p>{links}</p>", category="일상"
    )


def count_requests(blog: OldBlog, site: Memory, entries: list[Entry], *options: str) -> int:
    blog.requests.clear()
    with mock.patch.object(live_site, "connect", site.line.connect):
        site.migrate(entries, "--blog", blog.url, "--bookmarks", "saved", "--workers", "1", *options)
    return len(blog.requests)


def main() -> int:
    count = int(sys.argv[1]) if sys.argv[1:] else POSTS
    entries, site = [post(number, count) for number in range(1, count + 1)], Memory()
    public = [entry for entry in entries if entry.number % 20 != 3]
    os.environ |= {"WP_USER": "admin", "WP_PASSWORD": "any"}
    with OldBlog() as blog, tempfile.TemporaryDirectory() as folder, chdir(folder):
        blog.keep_lists()
        for entry in public:
            blog.show(entry, comments=[comment(1, "잘 읽었습니다")] * (entry.number % 10 == 1))
        first = count_requests(blog, site, entries)
        assert len(site.db.public_posts()) == len(public)

        let_a_day_pass()
        Path("out", PROFILE_FILE).unlink()
        for edited, commented in zip(entries[4::100], entries[5::100], strict=False):
            blog.show(replace(edited, body=f"{edited.body}<p>덧붙임</p>"), modified=datetime.now(UTC))
            blog.show(commented, comments=[comment(2, "새 댓글")])
        next_day = count_requests(blog, site, entries)
        assert sum("덧붙임" in it.content for it in site.db.public_posts()) == len(entries[4::100])

        shutil.rmtree("out")
        alone = count_requests(blog, Memory(), entries, "--post", "1")
    print(f"first run, {count} posts: {first} requests, {first / count:.2f} a post")
    print(f"the next day: {next_day} requests, {next_day / count:.3f} a post")
    print(f"one post with three links, on a fresh folder: {alone} requests")
    return 0 if first <= 1.2 * count and next_day <= 0.15 * count and alone <= 15 else 1


if __name__ == "__main__":
    sys.exit(main())
