"""The folder that a download goes into."""

from pathlib import Path

from migrator.backup.containers import is_litter
from migrator.backup.layout import VISIT_LOG
from migrator.errors import UserError
from migrator.i18n import _


def holds_posts(folder: Path) -> bool:
    return any(page.parent.name.isdecimal() for page in folder.rglob("*.html"))


def require_own_folder(folder: Path, out: Path) -> None:
    if out.resolve().is_relative_to(folder.resolve()):
        message = _("{out}, the folder for results, lies within {folder}; give --into a folder of its own.")
        raise UserError(message.format(out=out, folder=folder))
    is_used = folder.is_file() or any(not is_litter(path.name) for path in folder.glob("*"))
    if is_used and not (folder / VISIT_LOG).is_file():
        message = _("{folder} already holds something else; give --into a new or empty folder.")
        raise UserError(message.format(folder=folder))
