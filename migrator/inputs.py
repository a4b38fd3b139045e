"""Where a post's content comes from: the backup, the old blog and the web."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Event
from typing import TYPE_CHECKING

from migrator.backup.reading import Backup
from migrator.choices import Choices, certainly_excluded
from migrator.config.settings import Bookmarks, Formulas, Settings
from migrator.config.typed_addresses import tistory_name
from migrator.convert import Converter, chain_options
from migrator.files.finder import FileFinder
from migrator.files.remote import RemoteFiles
from migrator.model import GUESTBOOK_NUMBER, Post, PostType
from migrator.tistory.answers import Answers
from migrator.tistory.versions import Versions
from migrator.workspace import Workspace
from processors.notes import Note, NoteKind
from processors.ports import AddressMap

if TYPE_CHECKING:
    from migrator.links.gists import Gists
    from migrator.links.unfurler import Unfurler
    from migrator.web.client import WebClient

BLOG_UNKNOWN = NoteKind(
    "BlogUnknown",
    "The backup's name does not tell the old blog's address, so links between posts are left as they are "
    "and nothing is known of which posts are public. {remedy.give_blog}",
)
NOT_ASKED = NoteKind(
    "OldBlogNotAsked",
    "The old blog was not asked which posts are public, nor for comments. {remedy.go_online}",
    False,
)


@dataclass
class Inputs:
    backup: Versions
    """Each post in the version that moves."""
    settings: Settings
    blog: str
    """The blog's short name, or empty where it is not known."""
    choices: Choices
    answers: Answers
    finder: FileFinder
    workspace: Workspace
    client: WebClient | None
    metadata: Unfurler | None
    gists: Gists | None

    def posts(self) -> list[Post]:
        """The backup's, and a page for the guestbook once the old blog has shown one."""
        if not (dates := [entry.date for entry in self.answers.comments(GUESTBOOK_NUMBER)]):
            return self.backup.posts
        return [*self.backup.posts, Post(GUESTBOOK_NUMBER, "방명록", min(dates), PostType.PAGE)]

    def ask_old_blog(
        self,
        selected: Collection[int],
        refresh: bool,
        on_progress: Callable[[int, int], None],
        *,
        forced: Collection[int] = (),
        to_publish: Collection[int] | None = None,
    ) -> list[Note]:
        """Afterwards `posts`, `backup` and `choices` go by what it showed.

        A post in `forced` moves as its page has it even if that has lost most of it. `to_publish` are the
        posts that are not public on the site yet, or None where that is not known.
        """
        if not self.settings.blog:
            return [BLOG_UNKNOWN()]
        notes = [NOT_ASKED()]
        if self.client:
            from migrator.tistory.saving import PostSaver
            from migrator.tistory.survey import Scope, Survey

            saver = PostSaver.of(self.backup.folder, self.settings, self.workspace, self.client)
            excluded = certainly_excluded(self.settings, self.backup.original.posts)
            scope = Scope(selected, excluded, refresh, forced, to_publish)
            self.answers.records.require_recent(selected if to_publish is None else to_publish)
            notes = Survey(self.backup, self.answers.records, saver, scope, self.settings).run(on_progress)
            self.choices = Choices.of(self.settings, self.backup.posts, self.backup.original.posts)
            self.choices.require_known_categories()
        return notes + self.answers.run_notes(set(selected) - self.choices.excluded.keys())

    def linked_posts(self, numbers: Iterable[int]) -> set[int]:
        """The other posts of the backup that these link to, as far as can be told without asking."""
        return self.backup.linked_posts(numbers, self.settings.blog)

    def converter(self, addresses: AddressMap, *, has_math_block: bool = True) -> Converter:
        return Converter(
            self.finder,
            self.answers,
            addresses,
            self.metadata.fetch if self.metadata else None,
            chain_options(self.settings),
            fetch_gist=self.gists.fetch if self.gists else None,
            featured_images=self.settings.featured_images,
            follows_old_formulas=self.settings.formulas is Formulas.AUTO and has_math_block,
        )


def with_blog_addresses(settings: Settings, backup: Backup) -> Settings:
    """A blog on its own domain still answers at the tistory.com address that names its backup."""
    named = (f"https://{backup.name}.tistory.com",) if backup.name else ()
    return replace(settings, blog=tuple(dict.fromkeys(settings.blog + named)))


def stored_answers(db: sqlite3.Connection, blog: str, addresses: tuple[str, ...] = ()) -> Answers:
    """Kept under the blog's name, else its first address. With neither, the nameless blog asked last."""
    query = "SELECT blog FROM old_blog_answers WHERE blog LIKE 'http%://%' ORDER BY asked_at DESC LIMIT 1"
    return Answers(db, blog or next(iter(addresses or db.execute(query).fetchone() or ()), ""))


@contextmanager
def open_inputs(
    backup: Backup, given: Settings, workspace: Workspace, cancelled: Event, *, refresh: bool = False
) -> Iterator[Inputs]:
    settings = with_blog_addresses(given, backup)
    blog = backup.name or next(filter(None, map(tistory_name, settings.blog)), "")
    answers = stored_answers(workspace.db, blog, settings.blog)
    if not (settings.blog or answers.are_about(backup.posts)):  # they are another nameless blog's
        answers = Answers(workspace.db, "")
    versions = Versions(backup, answers.records, workspace.folder)
    choices = Choices.of(settings, versions.posts, backup.posts)
    # A rule may name a category that the backup is too old for, so it is judged once the pages are known.
    if settings.offline or not settings.blog or all(map(answers.was_asked, backup.copies)):
        choices.require_known_categories()
    client, metadata, gists = None, None, None
    if not settings.offline:
        from migrator.links.gists import Gists
        from migrator.links.unfurler import Unfurler
        from migrator.web.client import WebClient

        client = WebClient.from_settings(settings, cancelled)
        if settings.bookmarks is Bookmarks.FETCH:
            metadata = Unfurler(workspace.db, client, settings, refresh=refresh)
            gists = Gists(workspace.db if settings.cache else None, client, refresh=refresh)
    remote = RemoteFiles(workspace.db, workspace.folder / "cache", client, settings.remote_pictures)
    finder = FileFinder(versions, remote, settings)
    yield Inputs(versions, settings, blog, choices, answers, finder, workspace, client, metadata, gists)
