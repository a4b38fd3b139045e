"""`uploads/`: files at the paths that posts use once the folder is copied into `wp-content/`."""

from contextlib import suppress
from pathlib import Path

from migrator.disk import remove, write_source
from migrator.files.naming import FOLDER, hash_of, upload_address, upload_path
from migrator.model import MediaFile


class Uploads:
    def __init__(self, output: Path, site: str) -> None:
        self.folder = output / "uploads"
        self._site = site
        self._saved: dict[str, Path] = {}

    def address_of(self, name: str) -> str:
        return upload_address(self._site, name)

    def save(self, file: MediaFile) -> Path:
        path = self.folder / upload_path(file.name)
        if not (path.is_file() and path.stat().st_size == file.source.size):
            write_source(path, file.source)
        self._saved[file.name] = path
        return path

    def saved_path(self, file: MediaFile) -> Path | None:
        return self._saved.get(file.name)

    def remove_stale(self) -> None:
        """Only files that an earlier run named; whatever the user put here stays."""
        for path in list(self.folder.glob(f"{FOLDER}/?/*")):
            if hash_of(path.name) and path.name not in self._saved:
                remove(path)
                with suppress(OSError):  # it still holds other files
                    path.parent.rmdir()
