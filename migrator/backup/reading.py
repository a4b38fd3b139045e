"""Reads a Tistory backup in place: the list of posts at once, a body or a file when asked."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from migrator.backup.layout import Layout, PostFolder, list_members
from migrator.backup.post_file import TEMPLATE_CATEGORY, PostFile, read_body, read_post_file, source_digest
from migrator.errors import PostError, UserError
from migrator.i18n import _
from migrator.model import Post, SourceFile
from processors.notes import Note, NoteKind

PAGE_MISSING = NoteKind(
    "PageMissing", "The post's folder has files but no page; is a part of the backup missing?"
)
TEMPLATE_LEFT_OUT = NoteKind(
    "TemplateLeftOut", "This is a template (서식), not a post, so it is left out.", False
)
SEVERAL_VERSIONS = NoteKind(
    "SeveralVersions", "The backup holds more than one page for this post; {name}, the first, is used."
)


@dataclass(frozen=True)
class LeftOut:
    """A numbered folder that gives no post."""

    number: int
    title: str
    note: Note
    is_damaged: bool


class Backup:
    def __init__(self, name: str | None, folders: dict[int, PostFolder]) -> None:
        self.name = name
        self.posts: list[Post] = []
        self.left_out: list[LeftOut] = []
        self._folders = folders
        self._pages: dict[int, SourceFile] = {}
        self._notes: dict[int, tuple[Note, ...]] = {}
        for number in sorted(folders):
            try:
                self._list(number)
            except PostError as error:
                title = Path(folders[number].pages[0].name).stem if folders[number].pages else ""
                self.left_out.append(LeftOut(number, title, error.note, is_damaged=True))

    def body(self, number: int) -> str:
        return read_body(self._pages[number])

    def copied_at(self, number: int) -> datetime:
        """When the post was taken from the blog, as far as that can be told."""
        return self._folders[number].copied_at

    def is_downloaded(self, number: int) -> bool:
        return self._folders[number].downloaded_at is not None

    def notes(self, number: int) -> tuple[Note, ...]:
        return self._notes.get(number, ())

    def files(self, number: int) -> list[SourceFile]:
        return list(self._folders[number].files.values()) if number in self._folders else []

    def find_file(self, number: int, address: str) -> SourceFile | None:
        """Looks among this post's own files alone, so that no address reaches outside its folder."""
        files = self._folders[number].files if number in self._folders else {}
        spellings = (address, unquote(address), unquote(re.split("[?#]", address)[0]))
        paths = [posixpath.normpath(unicodedata.normalize("NFC", path.strip())) for path in spellings]
        paths += [f"file/{path}" for path in paths]  # where some old backups keep `img/`
        if exact := next(filter(None, map(files.get, paths)), None):
            return exact
        wanted = set(map(_as_windows_unpacks, paths))
        alike = [source for path, source in files.items() if _as_windows_unpacks(path) in wanted]
        return alike[0] if len(alike) == 1 else None

    def _list(self, number: int) -> None:
        source, page, notes = _choose_page(number, self._folders[number].pages)
        if page.post.category == TEMPLATE_CATEGORY:
            self.left_out.append(LeftOut(number, page.post.title, TEMPLATE_LEFT_OUT(), is_damaged=False))
            return
        files = {_as_windows_unpacks(path): file for path, file in self._folders[number].files.items()}
        self.posts.append(replace(page.post, digest=source_digest(page.post.title, page.body, files)))
        self._pages[number] = source
        if notes:
            self._notes[number] = notes


def _choose_page(number: int, sources: list[SourceFile]) -> tuple[SourceFile, PostFile, tuple[Note, ...]]:
    """Parts of a backup may overlap, and a copy may lie beside the original."""
    if not sources:
        raise PostError(PAGE_MISSING())
    readable = []
    for source in sources:
        with suppress(PostError):
            readable.append((source, read_post_file(number, source)))
    source, page = readable[0] if readable else (sources[0], read_post_file(number, sources[0]))
    differs = any(other != page for _source, other in readable[1:])
    return source, page, page.notes + ((SEVERAL_VERSIONS(name=source.name),) if differs else ())


def _as_windows_unpacks(path: str) -> str:
    return re.sub(r'[<>:"|?*]', "_", path).casefold()


@contextmanager
def open_backup(paths: Sequence[Path]) -> Iterator[Backup]:
    if not paths:
        raise UserError(_("Name the backup: the zip from Tistory, or its unpacked folder."))
    with ExitStack() as resources:
        layout = Layout()
        for path in paths:
            if not layout.add(path.name, list_members(path, resources)):
                raise UserError(_why_no_posts(layout).format(path=path))
        if len(layout.blog_names) > 1:
            message = _("These are backups of different blogs ({names}); move one blog at a time.")
            raise UserError(message.format(names=", ".join(sorted(layout.blog_names))))
        backup = Backup(next(iter(layout.blog_names), None), layout.folders)
        if not backup.posts and not backup.name and all(entry.is_damaged for entry in backup.left_out):
            raise UserError(_why_no_posts(layout).format(path=paths[0]))
        yield backup


def _why_no_posts(layout: Layout) -> str:
    if layout.holds_zips:
        return _("{path} holds other zip files but no posts; give the backup zip itself.")
    return _(
        "{path} holds no Tistory posts; give the zip from Tistory's backup page, or its unpacked folder."
    )
