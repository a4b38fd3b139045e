"""Lets the user walk through this computer's folders to her backup.

A browser's own file picker tells no path, so it would have to copy a zip of several GB.
"""

import string
import sys
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from pathlib import Path

import platformdirs

from migrator.backup.layout import blog_named_in
from migrator.i18n import _
from migrator.run.contents import parts_of


@dataclass(frozen=True)
class Zip:
    path: Path
    size: int
    saved: datetime

    @property
    def blog(self) -> str | None:
        return blog_named_in(self.path.name)


@dataclass(frozen=True)
class OpenFolder:
    folder: Path
    zips: list[Zip]
    subfolders: list[Path]

    @cached_property
    def likeliest(self) -> list[Path]:
        """The newest backup, with what seem to be its other parts."""
        if not self.zips or not (newest := self.zips[0]).blog:
            return []
        of_that_day = (each for each in self.zips if newest.saved - each.saved < timedelta(days=1))
        return parts_of([each.path for each in of_that_day if each.blog == newest.blog])


def places() -> dict[str, Path]:
    known = {
        _("Downloads"): platformdirs.user_downloads_path(),
        _("Desktop"): platformdirs.user_desktop_path(),
        _("Documents"): platformdirs.user_documents_path(),
        _("This program's folder"): Path.cwd(),
        _("Home folder"): Path.home(),
    }
    if sys.platform == "win32":
        known |= {f"{letter}:": Path(f"{letter}:/") for letter in string.ascii_uppercase[2:]}
    return {name: path for name, path in known.items() if _is_folder(path)}


def likeliest_folder() -> OpenFolder:
    listings = [list_folder(path) for path in places().values()]
    return max(listings, key=lambda listing: bool(listing.likeliest))


def list_folder(folder: Path) -> OpenFolder:
    """Likely backups come first, and then the newest. What may not be read is left out."""
    zips, subfolders = [], []
    with suppress(OSError, ValueError):
        for path in sorted(folder.iterdir()):
            if path.name.startswith((".", "$")):
                continue
            if _is_folder(path):
                subfolders.append(path)
            elif path.suffix.lower() == ".zip":
                with suppress(OSError):
                    facts = path.stat()
                    zips.append(Zip(path, facts.st_size, datetime.fromtimestamp(facts.st_mtime).astimezone()))
    zips.sort(key=lambda each: (bool(each.blog), each.saved), reverse=True)
    return OpenFolder(folder, zips, subfolders)


def _is_folder(path: Path) -> bool:
    with suppress(OSError):
        return path.is_dir()
    return False
