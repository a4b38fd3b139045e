"""Saves the old blog's public posts in the layout of a backup."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from migrator.backup.reading import Backup, open_backup
from migrator.config.loading import require_online
from migrator.config.settings import Settings
from migrator.errors import RunStoppedError, UserError
from migrator.files.remote import RemoteFiles
from migrator.i18n import _, note_text
from migrator.inputs import stored_answers, with_blog_addresses
from migrator.model import GUESTBOOK_NUMBER
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.tistory.answers import Answers
from migrator.tistory.blog_client import BarredError, BlogClient
from migrator.tistory.crawl import Crawl, news_of, shortfalls_of
from migrator.tistory.download_folder import VisitLog, blog_name, holds_posts, require_own_folder
from migrator.tistory.listing import read_listing
from migrator.tistory.saving import PostDownload, PostSaver
from migrator.tistory.survey import survey
from migrator.web.client import WebClient
from migrator.web.errors import FetchError
from migrator.workspace import open_workspace
from processors.dom import urls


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
            raise UserError(_("Give the blog's address with --blog, such as https://myblog.tistory.com."))
        client = WebClient.from_settings(settings, front.stopping)
        blog = BlogClient(client, settings.blog[0])
        with _stopping_when_the_blog_does(blog):
            name, is_same_blog = blog_name(blog, settings.blog, copies)
            listing = read_listing(blog)

            answers = stored_answers(workspace.db, name, settings.blog)
            own_host = urls.split(blog.address).netloc
            remote = RemoteFiles(
                workspace.db, workspace.folder / "cache", client, settings.remote_pictures, own_host
            )
            saver = PostSaver(into / f"{name}-1-1" if name else into, blog, remote)
            posts = PostDownload(copies, saver, answers.records, is_same_blog=is_same_blog)
            crawl = Crawl(
                blog, listing, VisitLog(into), posts, excluded=settings.exclude_posts, refresh=refresh
            )
            with cancellable_progress(front, _("Downloading posts")) as advance:
                crawl.visit_listed(advance)
            with cancellable_progress(front, _("Trying the numbers between")) as advance:
                crawl.try_other_numbers(advance)

        for news in news_of(crawl, into):
            front.tell(news)
        for shortfall in (shortfalls := list(shortfalls_of(crawl, listing.total))):
            front.tell(shortfall, is_warning=True)
        _read_comments(settings, into, answers, client, front)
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
        message = _(
            "{blog} asked for a pause (too many requests). What was downloaded is kept. "
            "Run the same command again after {time}; it goes on where it stopped."
        )
        raise RunStoppedError(
            message.format(blog=blog.address, time=f"{bar.until.astimezone():%Y-%m-%d %H:%M}")
        ) from None
    except FetchError as error:
        message = _(
            "{reason} Check the first --blog address, and run the same command again when the blog answers."
        )
        raise RunStoppedError(message.format(reason=error.message)) from error


def _read_comments(
    settings: Settings, into: Path, answers: Answers, client: WebClient, front: FrontEnd
) -> None:
    """And whatever else `migrate` would ask."""
    if not _backups(settings, into):
        return
    with (
        _open_copies(settings, into) as backup,
        cancellable_progress(front, _("Asking the old blog")) as advance,
    ):
        numbers = {GUESTBOOK_NUMBER, *(post.number for post in backup.posts)}
        numbers = {number for number in numbers if number not in settings.exclude_posts}
        notes = survey(
            backup, answers, client, settings.blog[0], selected=numbers, refresh=False, on_progress=advance
        )
    for note in notes:
        front.tell(note_text(note), is_warning=True)
