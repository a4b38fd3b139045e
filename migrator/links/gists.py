"""The code of the Gists that posts embed: from the table `gists` where it can be, else fetched and stored."""

import json
import re
import sqlite3
from dataclasses import astuple

from migrator.web.client import WebClient
from migrator.web.errors import FetchError, status_error
from migrator.web.robots import Robots
from processors.dom.parsing import TooDeepError, parse_body
from processors.dom.query import Element, raw_text, text_of, with_class
from processors.notes import NoteKind
from processors.ports import Gist, GistFile

UNREADABLE = NoteKind("GistUnreadable", "The code of {url} is too long, or did not come in the usual form.")

_MAX_BYTES = 8 * 2**20  # highlighted, code is some ten times its size
_LANGUAGE = re.compile(r"\btype-(\S+)")


class Gists:
    """Belongs to the thread that owns `db`, which is None if nothing is to be stored."""

    def __init__(self, db: sqlite3.Connection | None, client: WebClient, *, refresh: bool) -> None:
        self._db, self._client, self._refresh = db, client, refresh
        self._robots = Robots(client)
        self._asked: dict[str, Gist] = {}

    def fetch(self, url: str) -> Gist:
        """If a refresh fails, the stored code stays, so that a post does not lose it to a bad moment."""
        stored = self._stored(url)
        if url not in self._asked and (self._refresh or not stored):
            gist = self._asked[url] = self._download(url)
            if self._db and not gist.error:
                files = json.dumps([astuple(file) for file in gist.files])
                self._db.execute("INSERT OR REPLACE INTO gists (url, files) VALUES (?, ?)", (url, files))
        return self._stored(url) or self._asked[url]

    def _stored(self, url: str) -> Gist | None:
        row = self._db and self._db.execute("SELECT files FROM gists WHERE url = ?", (url,)).fetchone()
        return Gist(tuple(GistFile(*file) for file in json.loads(row["files"]))) if row else None

    def _download(self, url: str) -> Gist:
        """What the embed's script would draw. GitHub's API has it too, but allows 60 requests an hour."""
        page, mark, query = url.partition("?")
        try:
            reply = self._client.get(
                f"{page}.json{mark}{query}",
                max_bytes=_MAX_BYTES,
                headers={"Accept": "application/json"},
                before_request=self._robots.require,
            )
        except FetchError as error:
            return Gist(error=error.about(page).note)
        if not reply.ok:
            return Gist(error=status_error(page, reply.status).note)
        try:
            drawn = parse_body(str(json.loads(reply.body)["div"]))
        except (ValueError, LookupError, TypeError, RecursionError, TooDeepError):
            return Gist(error=UNREADABLE(url=page))
        files = tuple(map(_file, with_class(drawn, "gist-file")))
        return Gist(files) if files else Gist(error=UNREADABLE(url=page))


def _file(drawn: Element) -> GistFile:
    names = drawn.xpath(".//*[@class='gist-meta']/a[contains(@href, '#file-')]")
    language = _LANGUAGE.search(drawn.xpath("string(.//*[contains(@class, 'blob-wrapper')]/@class)"))
    lines = (raw_text(line).rstrip("\r\n") for line in with_class(drawn, "blob-code"))
    return GistFile(" ".join(map(text_of, names)), language[1] if language else "", "\n".join(lines))
