"""Writes one live post, with its pictures and files, as a backup would hold it."""

import html
import re
import shutil
import unicodedata
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath
from urllib.parse import quote, urljoin

import filetype

from migrator import disk
from migrator.backup.layout import downloaded_page_name
from migrator.backup.post_file import PAGE_CATEGORIES
from migrator.backup.reading import Backup, open_backup
from migrator.files.remote import RemoteFiles
from migrator.model import Post, PostType, SourceFile
from migrator.tistory.blog_client import BlogClient
from migrator.tistory.download_folder import Result
from migrator.tistory.live_post import LivePost, number_on, read_live_post, with_files
from migrator.tistory.post_page import read_sighting
from migrator.tistory.records import PageFinding, Records
from migrator.web.errors import status_error
from migrator.web.html import WebPage
from processors.dom import urls
from processors.notes import Note, NoteKind

_PAGE = """<!DOCTYPE html>
<html lang="ko"><head><meta charset="utf-8"><title>{tab}</title></head><body>
<h2 class="title-article">{title}</h2>
<div class="box-info"><p class="category">{category}</p><p class="date">{date:%Y-%m-%d %H:%M:%S}</p></div>
<div class="contents_style">
{body}
</div>
<br/>
<div class="tags">{tags}</div>
</body></html>
"""
_FILE_PATH = re.compile(r"/attach(ment)?/.+|/(?!(m/)?(entry|pages|category|tag|search)/).+/[^/]+\.\w{1,5}")
_REFUSED_BY_WINDOWS = re.compile(
    r'[<>:"/\\|?*\x00-\x1f]|^[. ]+|[. ]+$|^(?=(con|prn|aux|nul|com\d|lpt\d)\b)', re.I
)
_LONGEST_STEM = 60


@dataclass(frozen=True)
class PostSaver:
    root: Path
    blog: BlogClient
    remote: RemoteFiles

    def save(self, live: LivePost, time: datetime) -> tuple[Path, list[Note]]:
        """The post's folder, which appears whole or not at all, and a note for each file that it lacks."""
        post, files = live.post, _PostFiles(self)
        page = _PAGE.format(
            tab=html.escape(post.title),
            title=post.title,  # unescaped, as in a backup
            category="/".join(PAGE_CATEGORIES[0] if post.type is PostType.PAGE else post.category),
            date=post.date,
            body=with_files(live.body, files.take),
            tags="".join(f"#{tag} " for tag in post.tags),
        )
        folder = self.root / str(post.number)
        unfinished = folder.with_suffix(disk.PARTIAL_SUFFIX)
        shutil.rmtree(unfinished, ignore_errors=True)
        disk.write_text(unfinished / downloaded_page_name(post.number, time), page)
        for path, source in files.sources.items():
            _place(source, unfinished / path)
        if folder.exists():
            shutil.rmtree(folder)
        disk.move(unfinished, folder)
        return folder, files.notes

    def fetch(self, address: str, *, embedded: bool, cover: bool = False) -> SourceFile | Note | None:
        found = self.remote.get(address, embedded=embedded, cover=cover)
        if isinstance(found, Note) and self.blog.is_barred_at(address):
            self.blog.sit_out_bar(address, address)
            return self.fetch(address, embedded=embedded, cover=cover)
        return found

    def lacks_files(self, body: str) -> bool:
        """Whether a saved body still points at something that can be fetched now."""
        files = _PostFiles(self)
        with_files(body, files.take)
        return bool(files.sources or files.notes)


@dataclass
class _PostFiles:
    saver: PostSaver
    sources: dict[str, SourceFile] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    _paths: dict[str, str] = field(default_factory=dict)

    def take(self, written: str, is_shown: bool, name: str) -> str | None:
        home = self.saver.blog.address
        address = urljoin(home, written) if written.startswith("/") else written
        is_page = address.startswith(f"{home}/") and not _FILE_PATH.fullmatch(urls.split(address).path)
        if not urls.is_web(address) or (is_page and not is_shown):
            return None
        if address not in self._paths:
            found = self.saver.fetch(address, embedded=is_shown)
            if not isinstance(found, SourceFile):
                self.notes += [found] if found else []
                return None
            self._paths[address] = self._free_path("img" if is_shown else "file", _safe_name(name, found))
            self.sources[self._paths[address]] = found
        return f"./{quote(self._paths[address])}"

    def _free_path(self, folder: str, name: PurePosixPath) -> str:
        taken = {path.casefold() for path in self.sources}
        endings = ("", *(f"_{count}" for count in range(1, len(taken) + 1)))
        paths = (f"{folder}/{name.stem[:_LONGEST_STEM]}{ending}{name.suffix[:12]}" for ending in endings)
        return next(path for path in paths if path.casefold() not in taken)


def _safe_name(given: str, source: SourceFile) -> PurePosixPath:
    name = PurePosixPath(_REFUSED_BY_WINDOWS.sub("_", unicodedata.normalize("NFC", given or source.name)))
    with source.open() as stream:
        extension = None if name.suffix else filetype.guess_extension(stream.read(8192))
    return name.with_suffix(f".{extension}") if extension else name


def _place(source: SourceFile, path: Path) -> None:
    """As a second name for the cached file where the disk allows that, so that it takes no more space."""
    path.parent.mkdir(exist_ok=True)
    try:
        with source.open() as cached:
            path.hardlink_to(cached.name)
    except OSError:
        disk.write_source(path, source)


UNRECOGNISED = NoteKind(
    "PageUnrecognised", "{url} does not show a whole public post in a form that is known."
)
ANOTHER_POST = NoteKind(
    "PageUnrecognised", "{url} is a different post from the backup's. Check that --blog is your blog."
)


@dataclass(frozen=True)
class Taken:
    result: Result
    digest: str = ""
    notes: list[Note] = field(default_factory=list)


class PostDownload:
    def __init__(self, copies: Backup, saver: PostSaver, records: Records, *, is_same_blog: bool) -> None:
        """`is_same_blog` says that the blog's name shows it to be the one that `copies` came from."""
        self._copies = copies
        self._saver = saver
        self._records = records
        self._is_same_blog = is_same_blog
        self.posts = {post.number: post for post in copies.posts}

    def take(self, page: WebPage, number: int) -> Taken:
        finding = read_sighting(page.reply, Post(number, "", datetime.now(UTC)), "").finding
        is_its_page = number_on(page) == number
        is_open = not finding.is_closed and finding is not PageFinding.UNRECOGNISED
        if is_its_page and is_open and not page.reply.truncated and (live := read_live_post(page, number)):
            return self._take_public(page, live)
        self._records.expire(number)  # it may have been public when it was last asked about
        if finding is PageFinding.PASSWORD_FORM:
            return Taken(Result.PROTECTED)
        if finding is PageFinding.UNRECOGNISED and page.reply.status in (401, 403):
            raise status_error(page.url, page.reply.status)  # perhaps a firewall
        if is_its_page:
            return Taken(Result.FAILED, notes=[UNRECOGNISED(url=page.url)])
        return Taken(Result.NOT_SHOWN)

    def _take_public(self, page: WebPage, live: LivePost) -> Taken:
        number, now = live.post.number, datetime.now(UTC)
        if (copy := self.posts.get(number)) is None:
            return self._save(page, live, now)
        body, copied_at = self._copies.body(number), self._copies.copies[number].copied_at
        is_partial = self._copies.copies[number].is_downloaded and self._saver.lacks_files(body)
        if not (is_partial or live.differs_from(copy, body, copied_at)):
            self._store_answer(page, copy, body)
            return Taken(Result.UNCHANGED, copy.digest)
        may_be_another = not self._is_same_blog and live.post.date != copy.date
        if may_be_another and read_sighting(page.reply, copy, body).finding is PageFinding.ANOTHER_POST:
            return Taken(Result.FAILED, notes=[ANOTHER_POST(url=page.url)])
        return self._save(page, live, max(now, copied_at))  # the backup's clock may have been ahead

    def _save(self, page: WebPage, live: LivePost, time: datetime) -> Taken:
        folder, notes = self._saver.save(live, time)
        with open_backup([folder]) as saved:
            [post] = saved.posts
            self._store_answer(page, post, saved.body(post.number))
        return Taken(Result.LACKS_FILES if notes else Result.SAVED, post.digest, notes)

    def _store_answer(self, page: WebPage, post: Post, body: str) -> None:
        """As the survey would have, so that `migrate` need not ask again."""
        sighting = read_sighting(page.reply, post, body)
        self._records.save_sighting(post.number, replace(sighting, digest=post.digest, blog_was_up=True))
        if sighting.thumbnail and not sighting.thumbnail.backup_path:
            self._saver.fetch(sighting.thumbnail.url, embedded=False, cover=True)
