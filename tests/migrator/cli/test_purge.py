from contextlib import closing
from pathlib import Path

import pytest

from migrator.links.metadata_store import MetadataStore
from migrator.store import open_store
from tests.support.backups import Entry, bookmark, write_backup


@pytest.fixture
def backup(cli, web):
    """Refers to two of the three links that are stored."""
    for path in ("/카드", "/plain", "/unused"):
        cli("unfurl", web.url + path, "--allow-host", web.host)
    web.requests.clear()
    return write_backup(
        Entry(1, bookmark(f"{web.url}/카드#part")), Entry(2, f'<p><a href="{web.url}/plain">링크</a></p>')
    )


def stored():
    with closing(open_store("out/state.sqlite")) as db:
        return {url.rpartition("/")[2] for url in MetadataStore(db).urls()}


def test_deletes_what_no_post_refers_to(cli, backup, web):
    assert cli("purge", backup, "--yes").stdout == "Deleted 1 stored link; kept 2.\n"
    assert (stored(), web.requests) == ({"%EC%B9%B4%EB%93%9C", "plain"}, [])
    assert cli("purge", backup).stdout == "Deleted 0 stored links; kept 2.\n"


@pytest.mark.parametrize(("typed", "code", "rows"), [("y\n", 0, 2), ("n\n", 2, 3), ("", 2, 3)])
def test_asks_first(cli, backup, typed, code, rows):
    assert (cli("purge", backup, typed=typed).code, len(stored())) == (code, rows)


def test_damaged_posts_are_named_before_the_question(cli, backup):
    run = cli("purge", write_backup(Entry(1), Entry(7, "<div>" * 600 + "깊은 글")), typed="n\n")
    assert ("count as unused: 7" in run.stderr, len(stored())) == (True, 3)


def test_a_file_that_is_no_backup_deletes_nothing(cli, backup):
    backup.write_bytes(b"not a zip")
    assert (cli("purge", backup, "--yes").code, len(stored())) == (2, 3)


def test_without_a_store_none_is_made(cli):
    run = cli("purge", write_backup(Entry(1)))
    assert (run.code, "nothing to delete" in run.stdout, Path("out").exists()) == (0, True, False)
