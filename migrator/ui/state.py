"""What the app knows. Settings are read from their file each time; the rest ends with the process."""

import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import current_app

from migrator.config.loading import load_file, update_file
from migrator.config.settings import Settings
from migrator.model import Login
from migrator.run.contents import BackupContents, read_contents
from migrator.ui.job import Job, JobStatus, Task


class AppState:
    def __init__(self, config: Path) -> None:
        self.config = config
        self.job: Job | None = None
        """The one under way, or else the last."""
        self.site_check: dict[str, Any] | None = None
        self._logins: dict[tuple[str | None, str | None], Login] = {}
        self._lock = threading.RLock()

    def settings(self) -> Settings:
        with self._lock:
            return load_file(self.config) if self.config.exists() else Settings()

    def save(self, **values: object) -> None:
        with self._lock:
            update_file(self.config, values)
            self.job = self.running_job  # how the last one ended says nothing of these settings

    @property
    def running_job(self) -> Job | None:
        job = self.job
        return job if job and job.status is JobStatus.RUNNING else None

    def start(self, task: Task) -> None:
        """Does nothing while another runs, as after a double click."""
        with self._lock:
            if self.job and self.job.had_wrong_password:  # security plugins lock out whoever keeps trying one
                self._logins = {}
            if not self.running_job:
                self.job = Job(task, self.settings(), self.login)
                self.job.thread.start()

    @property
    def login(self) -> Login | None:
        """A password goes only to the site that it was typed for."""
        settings = self.settings()
        return self._logins.get((settings.site, settings.user))

    def remember(self, site: str | None, login: Login) -> None:
        self._logins = {(site, login.user): login}
        self.save(user=login.user)


def app_state() -> AppState:
    state: AppState = current_app.extensions[AppState.__name__]
    return state


def stamps_of(paths: tuple[Path, ...]) -> tuple[int, ...]:
    """They differ once a backup has been replaced under the same name."""
    return tuple(path.stat().st_mtime_ns if path.exists() else 0 for path in paths)


def contents_of(paths: tuple[Path, ...]) -> BackupContents:
    return _contents(paths, stamps_of(paths))


@lru_cache(maxsize=1)
def _contents(paths: tuple[Path, ...], _stamps: tuple[int, ...]) -> BackupContents:
    return read_contents(paths)
