"""Commands aimed at the site in memory."""

import pytest

from migrator.run import live_site
from tests.model.line import Line
from tests.support.backups import write_backup
from tests.support.cli import run_cli
from tests.support.memory_site import URL, Database, MemoryApi


class Memory:
    def __init__(self):
        self.db = Database()
        self.api = MemoryApi(self.db, "rest")
        self.line = Line(self.api)

    def run(self, *arguments, code=0):
        run = run_cli(*arguments, "--site", URL, "--to", "rest")
        assert run.code == code, run.output
        return " ".join(run.output.split())

    def migrate(self, entries, *options, code=0):
        return self.run("migrate", write_backup(*entries), "--yes", *options, code=code)

    def verify(self, entries, code=0):
        return self.run("verify", write_backup(*entries), code=code)

    @property
    def first(self):
        return self.db.posts[min(self.db.posts)]

    def post(self, number):
        (found,) = (
            it for it in self.db.posts.values() if f'"post":{number},' in it.content and it.status != "trash"
        )
        return found

    def change(self, number, **fields):
        """As the user does on WordPress."""
        post = self.post(number)
        return self.api.update_post(post.type, post.id, fields)

    @property
    def tags(self):
        return sorted(term.name for term in self.db.terms.values() if term.taxonomy == "post_tag")


@pytest.fixture
def site(monkeypatch):
    memory = Memory()
    monkeypatch.setenv("WP_USER", "admin")
    monkeypatch.setenv("WP_PASSWORD", "any")
    monkeypatch.setattr(
        live_site, "connect", lambda *arguments, **named: memory.line.connect(*arguments, **named)
    )
    return memory


@pytest.fixture
def asking(old_blog):
    return "--blog", old_blog.url, "--bookmarks", "saved", "--remote-pictures", "none"
