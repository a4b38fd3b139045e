"""Finds the files that one post refers to, gives them their titles, and chooses its featured image."""

import io
import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote_to_bytes

from migrator.backup.layout import READ_ERRORS
from migrator.config.settings import FeaturedImages
from migrator.files.finder import FileFinder
from migrator.files.naming import would_run
from migrator.files.remote import is_kakao_file
from migrator.model import MAX_FILE_BYTES, MediaFile, PlannedPost, SourceFile, Status
from processors.characters import one_line
from processors.dom import urls
from processors.notes import Note, NoteKind

FILE_MISSING = NoteKind("FileMissing", "{name} is not in the backup, so the post goes without it.")
FILE_UNREADABLE = NoteKind(
    "FileUnreadable", "{name} is damaged or empty in the backup, so the post goes without it."
)
FILE_TOO_LARGE = NoteKind("FileTooLarge", "{name} is over 1 GB, so the post goes without it; add it by hand.")
FILE_UNUSED = NoteKind(
    "FileUnused", "{name} is in the post's folder but not in the post, so it is not copied."
)
FILE_RENAMED = NoteKind(
    "FileRenamed", "{name} is saved as a .txt file, because a web server might run it.", needs_review=False
)
STILL_ON_KAKAO = NoteKind("StillOnKakao", "{url} is still loaded from Kakao, which may stop serving it.")

_WEB_ADDRESS = re.compile(r"\s*(https?:)?//", re.I)
# What Tistory, a browser or Kakao's servers call a file whose own name was not kept.
_NAMELESS = re.compile(r"(img|image|inline|file)(_\d{1,3})?|[0-9a-f]{16,}")
_LEAST_WIDTH = 400  # themes stretch a featured image across the column, or the whole page


class PostFiles:
    def __init__(self, number: int, finder: FileFinder) -> None:
        self.by_address: dict[str, MediaFile] = {}
        self._number = number
        self._finder = finder
        self._notes: dict[str, list[Note]] = {}
        self._used: set[SourceFile] = set()
        self._counted: dict[NoteKind, set[str]] = {}

    def take(self, address: str, *, embedded: bool) -> str | None:
        file = self.find(address, embedded=embedded)
        return file.name if file else None

    def find(self, address: str, *, embedded: bool, cover: bool = False) -> MediaFile | None:
        if address not in self.by_address:
            notes = self._notes[address] = []
            found = self._locate(address, embedded, cover)
            if isinstance(found, SourceFile):
                self._used.add(found)
                notes.extend(self._load(address, found, is_shown=embedded))
            elif found:
                notes.append(found)
            if address not in self.by_address and not cover and is_kakao_file(address):
                notes.append(STILL_ON_KAKAO(url=address))
            elif found is None and embedded and not cover and (host := urls.split(address.strip()).hostname):
                self._finder.posts_by_other_host[host].add(self._number)
        return self.by_address.get(address)

    def notes(self) -> list[Note]:
        notes = [note for each in self._notes.values() for note in each]
        unused = (source for source in self._finder.backup.files(self._number) if source not in self._used)
        notes += [FILE_UNUSED(name=source.name) for source in unused]
        return notes + [kind(count=len(names)) for kind, names in self._counted.items()]

    def _locate(self, address: str, embedded: bool, cover: bool) -> SourceFile | Note | None:
        if _WEB_ADDRESS.match(address):
            return self._finder.remote.get(address, embedded=embedded, cover=cover)
        if address.lstrip()[:5].lower() == "data:":
            return _inline(address)
        return self._finder.backup.find_file(self._number, address) or FILE_MISSING(name=address)

    def _load(self, address: str, source: SourceFile, *, is_shown: bool) -> list[Note]:
        if source.size > MAX_FILE_BYTES:
            return [FILE_TOO_LARGE(name=source.name)]
        if not source.size:
            return [FILE_UNREADABLE(name=source.name)]
        try:
            file, notes, location = self._finder.load(source, is_shown=is_shown)
        except READ_ERRORS:
            return [FILE_UNREADABLE(name=source.name)]
        self.by_address[address] = file
        if location:
            self._counted.setdefault(location, set()).add(file.name)
        is_renamed = would_run(source.name) and file.name.endswith(".txt")
        return [*notes, FILE_RENAMED(name=source.name)] if is_renamed else notes


def _inline(address: str) -> SourceFile | Note:
    header, _comma, payload = address.strip().partition(",")
    data = unquote_to_bytes(payload)
    try:
        content = b64decode(data + b"==") if header.lower().endswith(";base64") else data
    except ValueError:
        return FILE_UNREADABLE(name=header[:40])
    return SourceFile("inline", len(content), lambda: io.BytesIO(content))


def choose_cover(
    choice: FeaturedImages, thumbnail: MediaFile | None, pictures: Sequence[MediaFile]
) -> MediaFile | None:
    """`thumbnail` is what the old blog showed for the post: its first picture, unless the author chose."""
    if choice is not FeaturedImages.AUTO:
        return thumbnail if choice is FeaturedImages.CHOSEN else None
    if thumbnail and not (pictures and thumbnail.name == pictures[0].name):
        return thumbnail
    return next((picture for picture in pictures if not _is_small(picture)), None)


def _is_small(picture: MediaFile) -> bool:
    from migrator.files.pictures import shown_width

    return (shown_width(picture.source) or _LEAST_WIDTH) < _LEAST_WIDTH


def titled(files: Iterable[MediaFile], planned: PlannedPost) -> dict[str, MediaFile]:
    """By file name. No two titles are alike, or WordPress's importer would take one for a duplicate."""
    post_title = planned.post.title if planned.status is Status.PUBLISH else ""  # else it may be a secret
    by_name, times = {}, Counter[str]()
    for file in {file.name: file for file in files}.values():
        is_nameless = _NAMELESS.fullmatch(PurePosixPath(file.source.name).stem)
        title = one_line((is_nameless and post_title) or file.source.name)
        times[title.casefold()] += 1
        count = times[title.casefold()]
        by_name[file.name] = replace(file, title=title if count == 1 else f"{title} ({count})")
    return by_name
