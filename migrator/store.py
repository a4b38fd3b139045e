"""`state.sqlite`: its schema and versions. Each table is read and written by the package that needs it."""

import sqlite3
from pathlib import Path

from migrator.errors import UserError
from migrator.i18n import Message

# One script for each `user_version`. A released script is never edited: add another.
MIGRATIONS = (
    """
    CREATE TABLE url_metadata (
        url TEXT PRIMARY KEY,
        title TEXT,
        description TEXT,
        image_url TEXT,
        favicon_url TEXT,
        metadata TEXT,
        last_fetch_at TEXT,
        fetch_status_code INTEGER,
        fetch_error TEXT,
        created_at TEXT NOT NULL,
        updated_at TEXT NOT NULL
    );
    CREATE TABLE old_blog_answers (
        blog TEXT NOT NULL,
        subject TEXT NOT NULL,
        answer TEXT NOT NULL,
        asked_at TEXT NOT NULL,
        PRIMARY KEY (blog, subject)
    );
    CREATE TABLE remote_files (
        url TEXT PRIMARY KEY,
        file TEXT NOT NULL,
        fetched_at TEXT NOT NULL
    );
    CREATE TABLE deliveries (
        site TEXT NOT NULL,
        blog TEXT NOT NULL,
        number INTEGER NOT NULL,
        post_id INTEGER NOT NULL,
        date_gmt TEXT NOT NULL,
        marker TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        delivered_at TEXT NOT NULL,
        PRIMARY KEY (site, blog, number)
    );
    CREATE TABLE written_slugs (
        site TEXT NOT NULL,
        blog TEXT NOT NULL,
        number INTEGER NOT NULL,
        slug TEXT NOT NULL,
        PRIMARY KEY (site, blog, number)
    );
    """,
    """
    -- Blogs that have no name are told apart by their migration.
    ALTER TABLE deliveries RENAME TO earlier_deliveries;
    CREATE TABLE deliveries (
        site TEXT NOT NULL,
        blog TEXT NOT NULL,
        number INTEGER NOT NULL,
        post_id INTEGER NOT NULL,
        date_gmt TEXT NOT NULL,
        marker TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        delivered_at TEXT NOT NULL,
        migration TEXT NOT NULL,
        is_undone INTEGER NOT NULL,
        PRIMARY KEY (site, blog, migration, number)
    );
    INSERT INTO deliveries
        SELECT *, ifnull(json_extract(marker, '$.migration'), ''), 0 FROM earlier_deliveries;
    DROP TABLE earlier_deliveries;

    ALTER TABLE written_slugs ADD is_public INTEGER NOT NULL DEFAULT 1;
    ALTER TABLE written_slugs ADD known_by TEXT NOT NULL DEFAULT '';
    ALTER TABLE written_slugs ADD has_early_title INTEGER NOT NULL DEFAULT 1;

    -- "Edited" could mean another title, which was not kept, so these answers prove no source.
    UPDATE old_blog_answers SET answer = json_set(answer, '$.digest', '')
        WHERE json_extract(answer, '$.finding') = 'edited';
    """,
    """
    CREATE TABLE gists (url TEXT PRIMARY KEY, files TEXT NOT NULL);
    """,
    """
    -- A page could lack a little of the backup's text, or have another title. That proves no source now.
    UPDATE old_blog_answers SET answer = json_set(answer, '$.finding', 'readable', '$.digest', '')
        WHERE json_extract(answer, '$.finding') IN ('edited', 'incomplete')
            OR json_extract(answer, '$.finding') = 'readable' AND json_type(answer, '$.other_title') = 'text';
    -- It could also have more, and its category and tags were not compared, so each is asked about again.
    UPDATE old_blog_answers SET asked_at = '1970-01-01T00:00:00+00:00'
        WHERE json_extract(answer, '$.finding') = 'readable';
    """,
)


def open_store(path: Path | str) -> sqlite3.Connection:
    """Opens or creates the store, in autocommit mode, for the calling thread alone."""
    connection = sqlite3.connect(path, isolation_level=None)
    connection.row_factory = sqlite3.Row
    try:
        _migrate(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


def _migrate(connection: sqlite3.Connection, path: Path | str) -> None:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise UserError(
            Message(
                "{path} was written by a newer tistory2wp; update the tool. {remedy.other_out}", path=path
            )
        )
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        connection.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
