"""Migrates entries to WXR against an imitation blog, and reads back what was written."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from tests.support.backups import write_backup
from tests.support.cli import run_cli


@dataclass
class Moved:
    summary: str
    posts: dict
    items: dict
    """WXR items by Tistory number; the guestbook's is 0."""

    @property
    def statuses(self):
        return {number: item.findtext("{*}status") for number, item in self.items.items() if number}

    def slug(self, number):
        return unquote(self.items[number].findtext("{*}post_name"))

    def content(self, number):
        return self.items[number].findtext("{http://purl.org/rss/1.0/modules/content/}encoded")

    def terms(self, number):
        """Its title, then its category and tags."""
        return [
            self.items[number].findtext("title"),
            *(it.text for it in self.items[number].iterfind("category")),
        ]

    def comments(self, number):
        return [
            {etree.QName(field).localname.removeprefix("comment_"): field.text or "" for field in comment}
            for comment in self.items[number].iterfind("{*}comment")
        ]

    def notes(self, number):
        return {note["kind"]: note["message"] for note in self.posts[number]["notes"]}


def move(blog, entries, *options):
    backup = write_backup(*entries)
    run = run_cli(
        "migrate",
        backup,
        "--site",
        "https://new.example",
        "--blog",
        blog.url,
        "--bookmarks",
        "saved",
        *options,
    )
    assert run.code == 0, run.output
    out = Path(options[options.index("--out") + 1] if "--out" in options else "out")
    out = out / "selected" if "--post" in options else out
    posts = {post["id"]: post for post in json.loads((out / "report.json").read_bytes())["posts"]}
    items = {
        int(item.findtext("{*}postmeta[{*}meta_key='tistory_id']/{*}meta_value", "0")): item
        for path in sorted(out.glob("wxr/*.xml"))
        for item in etree.parse(path).iter("item")
        if item.findtext("{*}post_type") != "attachment"
    }
    return Moved(" ".join(run.output.split()), posts, items)


def let_a_day_pass():
    let_time_pass(hours=25)


def let_time_pass(**span):
    with closing(sqlite3.connect("out/state.sqlite", isolation_level=None)) as db:
        db.execute(
            "UPDATE old_blog_answers SET asked_at = ?",
            [(datetime.now(UTC) - timedelta(**span)).isoformat()],
        )
