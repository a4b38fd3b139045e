"""Against a loopback server that answers as GitHub's embed address is known to."""

import json
import re

import pytest

from migrator.links.gists import Gists
from migrator.store import open_store
from migrator.web.client import WebClient
from processors.ports import GistFile
from tests.support.backups import Entry, write_backup
from tests.support.runs import SITE, content, items


def drawn(name, language, *lines):
    cells = "".join(
        f'<tr><td class="blob-num" data-line-number="1"></td>\n<td class="blob-code blob-code-inner">{line}</td></tr>'
        for line in lines
    )
    return (
        f'<div class="gist-file"><div class="Box-body blob-wrapper data type-{language}  ">'
        f"<template><div>This file contains hidden characters</div></template><table>{cells}</table></div>"
        f'<div class="gist-meta"><a href="/raw/{name}">view raw</a>\n<a href="/a#file-a">\n  {name}\n</a> hosted by '
        '<a href="/">GitHub</a></div></div>'
    )


CODE = drawn("합.py", "python", '<span class="pl-k">if</span> a &lt; b:', "\n", "\tgo()")
FILE = GistFile("합.py", "python", "if a < b:\n\n\tgo()")


@pytest.fixture
def run(web):
    db = open_store(":memory:")
    yield lambda refresh=False: Gists(db, WebClient(allowed_hosts=[web.host]), refresh=refresh)
    db.close()


def test_each_file_is_read_as_it_was_drawn(web, run):
    web.serve("/me/1.json?file=a", json.dumps({"div": CODE + drawn("b.ipynb", "jupyter-notebook")}))
    assert run().fetch(f"{web.url}/me/1?file=a").files == (FILE, GistFile("b.ipynb", "jupyter-notebook", ""))


def test_a_later_run_asks_only_to_refresh_and_keeps_the_code_if_that_fails(web, run):
    web.serve("/me/1.json", json.dumps({"div": CODE}))
    first = run().fetch(f"{web.url}/me/1")
    web.serve("/me/1.json", status=500)
    assert run().fetch(f"{web.url}/me/1") == first and web.hits("/me/1.json") == 1
    assert run(refresh=True).fetch(f"{web.url}/me/1") == first and web.hits("/me/1.json") == 2


@pytest.mark.parametrize(
    ("body", "status", "kind"),
    [
        ("", 404, "ClientError"),
        *((body, 200, "GistUnreadable") for body in ("<p>Log in", "[]", "{}", '{"div": 1}')),
    ],
)
def test_a_failure_is_a_note_and_is_tried_once_a_run(web, run, body, status, kind):
    web.serve("/me/1.json", body, status=status)
    for gists in (run(), run()):
        assert [gists.fetch(f"{web.url}/me/1").error.kind.name for _ in range(2)] == [kind, kind]
    assert web.hits("/me/1.json") == 2


def test_robots_and_the_guard_apply(web, run):
    web.serve("/robots.txt", "User-agent: *\nDisallow: /me/")
    assert run().fetch(f"{web.url}/me/1").error.kind.name == "ClientError"
    assert Gists(None, WebClient(), refresh=False).fetch(f"{web.url}/you/2").error.kind.name == "NetworkError"
    assert [request.path for request in web.requests] == ["/robots.txt"]


@pytest.mark.parametrize(("bookmarks", "requests"), [("fetch", 1), ("saved", 0)])
def test_migrate_fetches_gists_where_it_fetches_bookmarks(web, cli, monkeypatch, bookmarks, requests):
    monkeypatch.setattr("processors.constructs.gists._GIST", re.compile(r"(.*)\.js"))
    web.serve("/me/1.json", json.dumps({"div": CODE}))
    backup = write_backup(Entry(1, f'<script src="{web.url}/me/1.js"></script>'))
    for _ in range(2):
        assert cli("migrate", backup, "--site", SITE, "--blog", web.url, "--bookmarks", bookmarks).code == 0
        assert content(items()[1]).count("<!-- wp:code") == web.hits("/me/1.json") == requests
