"""Reads a Tistory backup in place: the list of posts at once, a body or a file when asked."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import unquote

from migrator.backup.layout import Layout, PostFolder, list_members
from migrator.backup.post_file import PostFile, read_body, read_post_file, source_digest
from migrator.errors import PostError, UserError
from migrator.i18n import _
from migrator.model import Post, SourceFile
from processors.notes import Note, NoteKind

_MOST_SCHEDULED = 0.25

PAGE_MISSING = NoteKind(
    "PageMissing", "The post's folder has files but no page; is a part of the backup missing?"
)
SEVERAL_VERSIONS = NoteKind(
    "SeveralVersions", "The backup holds more than one page for this post; {name}, the first, is used."
)


@dataclass(frozen=True)
class LeftOut:
    """A numbered folder that is too damaged to give a post."""

    number: int
    title: str
    note: Note


@dataclass(frozen=True)
class PostCopy:
    """One post as a backup or a download holds it."""

    post: Post
    page: SourceFile
    files: Mapping[str, SourceFile]
    copied_at: datetime
    """When it was taken from the blog, as far as that can be told."""
    is_downloaded: bool
    notes: tuple[Note, ...]

    def body(self) -> str:
        return read_body(self.page)


class Backup:
    def __init__(
        self, name: str | None, copies: Iterable[PostCopy] = (), left_out: Sequence[LeftOut] = ()
    ) -> None:
        self.name = name
        self.copies = {copy.post.number: copy for copy in copies}
        self.left_out = left_out

    @property
    def posts(self) -> list[Post]:
        return [copy.post for copy in self.copies.values()]

    def body(self, number: int) -> str:
        return self.copies[number].body()

    def notes(self, number: int) -> tuple[Note, ...]:
        return self.copies[number].notes if number in self.copies else ()

    def files(self, number: int) -> list[SourceFile]:
        return list(self.copies[number].files.values()) if number in self.copies else []

    def find_file(self, number: int, address: str) -> SourceFile | None:
        """Looks among this post's own files alone, so that no address reaches outside its folder."""
        files = self.copies[number].files if number in self.copies else {}
        spellings = (address, unquote(address), unquote(re.split("[?#]", address)[0]))
        paths = [posixpath.normpath(unicodedata.normalize("NFC", path.strip())) for path in spellings]
        paths += [f"file/{path}" for path in paths]  # where some old backups keep `img/`
        if exact := next(filter(None, map(files.get, paths)), None):
            return exact
        wanted = set(map(_as_windows_unpacks, paths))
        alike = [source for path, source in files.items() if _as_windows_unpacks(path) in wanted]
        return alike[0] if len(alike) == 1 else None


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
        backup = _read(layout)
        if not (backup.copies or backup.name):
            raise UserError(_why_no_posts(layout).format(path=paths[0]))
        yield backup


def read_saved_post(folder: Path) -> PostCopy | None:
    """None if the folder is gone or damaged."""
    with suppress(UserError), open_backup([folder]) as saved:
        return saved.copies.get(int(folder.name))
    return None


def _read(layout: Layout) -> Backup:
    copies, left_out = [], []
    for number, folder in sorted(layout.folders.items()):
        try:
            copies.append(_read_copy(number, folder))
        except PostError as error:
            left_out.append(
                LeftOut(number, Path(folder.pages[0].name).stem if folder.pages else "", error.note)
            )
    return Backup(next(iter(layout.blog_names), None), _with_credible_times(copies), left_out)


def _read_copy(number: int, folder: PostFolder) -> PostCopy:
    source, page, notes = _choose_page(number, folder.pages)
    files = {_as_windows_unpacks(path): file for path, file in folder.files.items()}
    post = replace(page.post, digest=source_digest(page.post.title, page.body, files))
    return PostCopy(post, source, folder.files, folder.copied_at, folder.downloaded_at is not None, notes)


def _with_credible_times(copies: list[PostCopy]) -> list[PostCopy]:
    """Repacking can leave files dated before the posts in them. The newest post then dates the backup.

    A few posts that are later than their files prove nothing: they may have been scheduled.
    """
    now = datetime.now(UTC)
    exported = [copy for copy in copies if not copy.is_downloaded and copy.post.date < now]
    later = [copy.post.date for copy in exported if copy.post.date > copy.copied_at]
    if not later or len(later) < len(exported) * _MOST_SCHEDULED:
        return copies
    newest = max(later)
    return [it if it.is_downloaded else replace(it, copied_at=max(it.copied_at, newest)) for it in copies]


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


def _why_no_posts(layout: Layout) -> str:
    if layout.holds_zips:
        return _("{path} holds other zip files but no posts; give the backup zip itself.")
    return _(
        "{path} holds no Tistory posts; give the zip from Tistory's backup page, or its unpacked folder."
    )
