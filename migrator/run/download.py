"""Saves the old blog's public posts in the layout of a backup."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path

from migrator.backup.reading import Backup, open_backup
from migrator.config.loading import require_online
from migrator.config.settings import Settings
from migrator.errors import RunStoppedError, UserError
from migrator.i18n import Message, _
from migrator.inputs import stored_answers, with_blog_addresses
from migrator.model import GUESTBOOK_NUMBER
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.tistory.blog_client import BarredError, BlogClient
from migrator.tistory.crawl import Crawl, PostDownload, news_of, shortfalls_of
from migrator.tistory.download_folder import VisitLog, blog_name, holds_posts, require_own_folder
from migrator.tistory.listing import read_listing
from migrator.tistory.saving import PostSaver
from migrator.tistory.survey import Scope, Survey
from migrator.tistory.versions import Versions
from migrator.web.client import WebClient
from migrator.web.errors import FetchError
from migrator.workspace import open_workspace


@dataclass(frozen=True)
class Downloaded:
    backup: tuple[Path, ...]
    """What to give `migrate`: the backups that were given, and the folder if it holds a post."""
    saved: list[int]
    is_complete: bool


def download(settings: Settings, into: Path, front: FrontEnd, *, refresh: bool = False) -> Downloaded:
    require_online(settings)
    require_own_folder(into, settings.out)
    with (
        _open_copies(settings, into) as copies,
        open_workspace(settings.out, verbose=front.verbose) as workspace,
    ):
        settings = with_blog_addresses(settings, copies)
        if not settings.blog:
            raise UserError(Message("The old blog's address is not known. {remedy.give_blog}"))
        saver = PostSaver.of(into, settings, workspace, WebClient.from_settings(settings, front.stopping))
        with _stopping_when_the_blog_does(saver.blog):
            name, is_same_blog = blog_name(saver.blog, settings.blog, copies)
            saver = replace(saver, root=into / f"{name}-1-1" if name else into)
            records = stored_answers(workspace.db, name, settings.blog).records
            posts = PostDownload(copies, saver, records, read_listing(saver.blog), is_same_blog)
            crawl = Crawl(posts, VisitLog(into), excluded=settings.exclude_posts, refresh=refresh)
            with cancellable_progress(front, _("Downloading posts")) as advance:
                crawl.visit_listed(advance)
            with cancellable_progress(front, _("Trying the numbers between")) as advance:
                crawl.try_other_numbers(advance)

        for news in news_of(crawl, into):
            front.tell(news)
        for shortfall in (shortfalls := list(shortfalls_of(crawl, posts.listing.total))):
            front.tell(shortfall, is_warning=True)
        if _backups(settings, into):
            _ask_the_rest(settings, into, posts, front)
    return Downloaded(_backups(settings, into), crawl.saved, is_complete=not shortfalls)


def _backups(settings: Settings, into: Path) -> tuple[Path, ...]:
    given = tuple(path for path in settings.backup if path.resolve() != into.resolve())
    return (*given, into) if holds_posts(into) else given


@contextmanager
def _open_copies(settings: Settings, into: Path) -> Iterator[Backup]:
    """The posts that the user already has."""
    paths = _backups(settings, into)
    with open_backup(paths) if paths else nullcontext(Backup(None)) as copies:
        yield copies


@contextmanager
def _stopping_when_the_blog_does(blog: BlogClient) -> Iterator[None]:
    try:
        yield
    except BarredError as bar:
        message = Message(
            "{blog} asked for a pause (too many requests). What was downloaded is kept. {remedy.run_after}",
            blog=blog.address,
            time=bar.local_time,
        )
        raise RunStoppedError(message) from None
    except FetchError as error:
        message = Message("{reason} {remedy.check_blog} {remedy.run_later}", reason=error.note)
        raise RunStoppedError(message) from error


def _ask_the_rest(settings: Settings, into: Path, posts: PostDownload, front: FrontEnd) -> None:
    """The comments, and whatever else `migrate` would ask."""
    with (
        _open_copies(settings, into) as backup,
        cancellable_progress(front, _("Asking the old blog")) as advance,
    ):
        versions, numbers = Versions(backup, posts.records, settings.out), {GUESTBOOK_NUMBER, *backup.copies}
        scope = Scope(numbers, excluded=[number for number in numbers if number in settings.exclude_posts])
        survey = Survey(versions, posts.records, replace(posts.saver, root=versions.folder), scope, settings)
        notes = survey.run(advance, posts.listing)
    for note in notes:
        front.tell(note, is_warning=note.kind.needs_review)
