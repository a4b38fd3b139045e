"""Writes one live post, with its pictures and files, as a backup would hold it."""

import html
import re
import shutil
import unicodedata
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path, PurePosixPath
from typing import Self
from urllib.parse import quote, urljoin

import filetype

from migrator import disk
from migrator.backup.layout import downloaded_page_name
from migrator.backup.post_file import NOT_A_POST_PAGE, PAGE_CATEGORIES
from migrator.backup.reading import PostCopy, read_saved_post
from migrator.config.settings import Settings
from migrator.errors import PostError
from migrator.files.remote import RemoteFiles, is_kakao_file
from migrator.model import Post, PostType, SourceFile
from migrator.tistory.blog_client import BlogClient
from migrator.tistory.body_source import with_files
from migrator.web.client import WebClient
from migrator.workspace import Workspace
from processors.dom import urls
from processors.notes import Note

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


@dataclass
class FetchedFiles:
    body: str = ""
    """With the path of each file that was fetched in place of its address."""
    sources: dict[str, SourceFile] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
    """One for each that failed."""
    left_on_tistory: list[str] = field(default_factory=list)
    """Those that failed there, or that the settings forbid to fetch, as the page writes them."""

    def missing_beside(self, backup_body: str) -> list[str]:
        """What a backup only points at too is no worse off in the page's version."""
        in_backup = html.unescape(backup_body)
        return [address.partition("?")[0] for address in self.left_on_tistory if address not in in_backup]

    def add(self, folder: str, name: PurePosixPath, source: SourceFile) -> str:
        taken = {path.casefold() for path in self.sources}
        endings = ("", *(f"_{count}" for count in range(1, len(taken) + 1)))
        paths = (f"{folder}/{name.stem[:_LONGEST_STEM]}{ending}{name.suffix[:12]}" for ending in endings)
        path = next(path for path in paths if path.casefold() not in taken)
        self.sources[path] = source
        return path


@dataclass(frozen=True)
class PostSaver:
    root: Path
    blog: BlogClient
    remote: RemoteFiles

    @classmethod
    def of(cls, root: Path, settings: Settings, workspace: Workspace, client: WebClient) -> Self:
        """Files on the blog's own host are fetched whatever the settings say of remote pictures."""
        blog, cache = BlogClient(client, settings.blog[0]), workspace.folder / "cache"
        own_host = urls.split(blog.address).netloc
        return cls(root, blog, RemoteFiles(workspace.db, cache, client, settings.remote_pictures, own_host))

    def fetch_files(self, body: str) -> FetchedFiles:
        files, paths, home = FetchedFiles(), dict[str, str](), f"{self.blog.address}/"

        def take(written: str, is_shown: bool, name: str) -> str | None:
            address = urljoin(home, written) if written.startswith("/") else written
            is_page = address.startswith(home) and not _FILE_PATH.fullmatch(urls.split(address).path)
            if not urls.is_web(address) or (is_page and not is_shown):
                return None
            if address not in paths:
                found = self.fetch(address, embedded=is_shown)
                if not isinstance(found, SourceFile):
                    files.notes += [found] if found else []
                    files.left_on_tistory += (
                        [written] if address.startswith(home) or is_kakao_file(address) else []
                    )
                    return None
                paths[address] = files.add("img" if is_shown else "file", _safe_name(name, found), found)
            return f"./{quote(paths[address])}"

        files.body = with_files(body, take)
        return files

    def fetch(self, address: str, *, embedded: bool, cover: bool = False) -> SourceFile | Note | None:
        found = self.remote.get(address, embedded=embedded, cover=cover)
        if isinstance(found, Note) and self.blog.is_barred_at(address):
            self.blog.sit_out_bar(address, address)
            return self.fetch(address, embedded=embedded, cover=cover)
        return found

    def save(self, post: Post, files: FetchedFiles, time: datetime) -> PostCopy:
        """The post's folder appears whole or not at all. Raises PostError if it cannot be read back."""
        page = _PAGE.format(
            tab=html.escape(post.title),
            title=post.title,  # unescaped, as in a backup
            category="/".join(PAGE_CATEGORIES[0] if post.type is PostType.PAGE else post.category),
            date=post.date,
            body=files.body,
            tags="".join(f"#{tag} " for tag in post.tags),
        )
        folder, name = self.root / str(post.number), downloaded_page_name(post.number, time)
        unfinished = folder.with_suffix(disk.PARTIAL_SUFFIX)
        shutil.rmtree(unfinished, ignore_errors=True)
        disk.write_text(unfinished / name, page)
        for path, source in files.sources.items():
            _place(source, unfinished / path)
        self.remove(post.number)
        disk.move(unfinished, folder)
        if (copy := read_saved_post(folder)) is None:
            raise PostError(NOT_A_POST_PAGE(name=name))
        return copy

    def remove(self, number: int) -> None:
        if (folder := self.root / str(number)).exists():
            shutil.rmtree(folder)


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
