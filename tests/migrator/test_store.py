import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from migrator import store
from tests.support.backups import Entry, write_backup
from tests.support.runs import migrate


def test_an_older_store_is_migrated_and_keeps_its_rows(monkeypatch):
    migrate(write_backup(Entry(1)))
    monkeypatch.setattr(store, "MIGRATIONS", (*store.MIGRATIONS, "ALTER TABLE written_slugs ADD later TEXT;"))
    with closing(store.open_store("out/state.sqlite")) as db:
        assert [tuple(row) for row in db.execute("SELECT number, later FROM written_slugs")] == [(1, None)]


def test_a_newer_store_is_refused():
    migrate(backup := write_backup(Entry(1)))
    with closing(sqlite3.connect("out/state.sqlite")) as db:
        db.execute("PRAGMA user_version = 99")
    assert "newer tistory2wp" in migrate(backup, code=2).stderr


def test_a_damaged_store_is_named():
    Path("out").mkdir()
    Path("out/state.sqlite").write_text("not a database" * 100)
    assert "move it away" in migrate(write_backup(Entry(1)), code=2).stderr


def test_a_locked_store_is_to_be_kept(monkeypatch):
    migrate(backup := write_backup(Entry(1)))
    with closing(sqlite3.connect("out/state.sqlite")) as viewer:
        viewer.execute("BEGIN EXCLUSIVE")
        monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, timeout=0))
        message = migrate(backup, code=2).stderr
    assert "keep the file" in message and "move it away" not in message
