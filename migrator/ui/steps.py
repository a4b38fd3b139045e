"""The five steps, and which of them are done."""

from dataclasses import dataclass

from flask import g, redirect, render_template, request, url_for
from werkzeug import Response

from migrator.config.settings import Settings
from migrator.i18n import N_
from migrator.ui.job import Task
from migrator.ui.milestones import Milestones, RunSummary, read_milestones, settings_key
from migrator.ui.state import app_state

STEPS = {
    "backup": N_("Backup"),
    "site": N_("Site"),
    "review": N_("Review"),
    "move": N_("Move"),
    "finish": N_("Finish"),
}


@dataclass(frozen=True)
class Standing:
    """Where the user stands, worked out afresh from the settings and from what earlier runs came to."""

    settings: Settings
    milestones: Milestones

    @classmethod
    def now(cls) -> "Standing":
        settings = app_state().settings()
        return cls(settings, read_milestones(settings))

    def is_done(self, step: str) -> bool:
        settings, milestones = self.settings, self.milestones
        return {
            "backup": bool(settings.backup) and all(path.exists() for path in settings.backup),
            "site": bool(settings.site and settings.to),
            "review": self._is_current(milestones.preview),
            "move": self._is_current(milestones.move) and not milestones.is_move_unfinished,
            "finish": False,
        }[step]

    @property
    def next_step(self) -> str:
        return next(step for step in STEPS if not self.is_done(step))

    def may_open(self, step: str) -> bool:
        """Undoing must stay within reach, whatever became of the backup or the preview."""
        if step == "finish":
            return self.is_done("site")
        return list(STEPS).index(step) <= list(STEPS).index(self.next_step)

    def admin_page(self, name: str) -> str:
        site = self.settings.site or ""
        return f"{self.milestones.wordpress_addresses.get(site, site)}/wp-admin/{name}"

    def _is_current(self, run: RunSummary | None) -> bool:
        return run is not None and run.settings_key == settings_key(self.settings)


def show_step(template: str, *, step: str | None = None, **values: object) -> str:
    """`ended` is the job that came back to this page, if one did."""
    standing, job = Standing.now(), app_state().job
    step = step or request.blueprint
    return render_template(
        template,
        steps=STEPS,
        step=step,
        standing=standing,
        settings=standing.settings,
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
