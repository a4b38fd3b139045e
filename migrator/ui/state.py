"""What the app knows, and which of its five steps are done.

Settings and the history are read from their files each time. The rest ends with the process.
"""

import threading
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from flask import current_app, g, redirect, render_template, request, url_for
from werkzeug import Response

from migrator.config.loading import config_file, load_file, update_file
from migrator.config.settings import Settings
from migrator.i18n import N_
from migrator.model import Login
from migrator.run.contents import BackupContents, read_contents
from migrator.run.go_live import Readiness
from migrator.ui.history import History, PastRun, read_history, settings_key, stamps_of
from migrator.ui.job import Job, JobStatus, Task

STEPS = {
    "backup": N_("Backup"),
    "site": N_("Site"),
    "review": N_("Review"),
    "move": N_("Move"),
    "finish": N_("Finish"),
}


class AppState:
    def __init__(self, config: Path) -> None:
        self.config = config
        self.job: Job | None = None
        """The one under way, or else the last."""
        self.site_check: dict[str, Any] | None = None
        self.readiness: Readiness | None = None
        self._logins: dict[tuple[str | None, str | None], Login] = {}
        self._lock = threading.RLock()

    def settings(self) -> Settings:
        with self._lock:
            return load_file(self.config) if config_file(self.config).exists() else Settings()

    def save(self, **values: object) -> None:
        with self._lock:
            update_file(self.config, values)
            self.job = self.running_job  # how the last one ended says nothing of these settings
            self.readiness = None if "site" in values else self.readiness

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


def contents_of(paths: tuple[Path, ...]) -> BackupContents:
    return _contents(paths, stamps_of(paths))


@lru_cache(maxsize=1)
def _contents(paths: tuple[Path, ...], _stamps: tuple[int, ...]) -> BackupContents:
    return read_contents(paths)


@dataclass(frozen=True)
class Steps:
    """Which steps are done, worked out afresh from the settings and from what earlier runs came to."""

    settings: Settings
    history: History

    @classmethod
    def now(cls) -> "Steps":
        settings = app_state().settings()
        return cls(settings, read_history(settings))

    def is_done(self, step: str) -> bool:
        settings, history = self.settings, self.history
        return {
            "backup": bool(settings.backup) and all(path.exists() for path in settings.backup),
            "site": bool(settings.site and settings.to),
            "review": self._is_current(history.preview),
            "move": self._is_current(history.move) and not history.is_move_unfinished,
            "finish": bool((readiness := app_state().readiness) and readiness.ok),
        }[step]

    @property
    def next_step(self) -> str:
        return next((step for step in STEPS if not self.is_done(step)), "finish")

    def may_open(self, step: str) -> bool:
        """Undoing must stay within reach, whatever became of the backup or the preview."""
        if step == "finish":
            return self.is_done("site")
        return list(STEPS).index(step) <= list(STEPS).index(self.next_step)

    def admin_page(self, name: str) -> str:
        site = self.settings.site or ""
        return f"{self.history.wordpress_addresses.get(site, site)}/wp-admin/{name}"

    def _is_current(self, run: PastRun | None) -> bool:
        return run is not None and run.settings_key == settings_key(self.settings)


def show_step(template: str, *, step: str | None = None, **values: object) -> str:
    """`ended` is the job that came back to this page, if one did."""
    steps, job = Steps.now(), app_state().job
    step = step or request.blueprint
    return render_template(
        template,
        titles=STEPS,
        step=step,
        steps=steps,
        settings=steps.settings,
        is_busy=bool(app_state().running_job),
        problem=g.get("problem"),
        ended=job if job and job.task.page == request.endpoint else None,
        **values,
    )


def begin(task: Task) -> Response:
    app_state().start(task)
    return go_to("work.show")


def go_to(endpoint: str) -> Response:
    return redirect(url_for(endpoint), 303)
