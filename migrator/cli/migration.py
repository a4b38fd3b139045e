"""One run of `migrate`, from opening the backup to the summary, with the questions between."""

import gc
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from migrator.backup.reading import open_backup
from migrator.cli import summary
from migrator.cli.output import confirm, progress, say
from migrator.cli.shell import commands
from migrator.config.loading import require_site
from migrator.config.settings import Route, Settings, StatusChoice
from migrator.errors import RunStoppedError, UserError
from migrator.i18n import _
from migrator.inputs import open_inputs
from migrator.model import GUESTBOOK_NUMBER, Outcome, PlannedPost, Status
from migrator.pipeline import Request, deliver_posts, plan_run, select
from migrator.plan.planning import Plan
from migrator.redirects.folder import write_redirects
from migrator.report.model import RunReport
from migrator.report.recorder import Recorder
from migrator.targets.dry_run import DryRun
from migrator.targets.target import Target
from migrator.targets.wxr.wxr_target import WxrTarget
from migrator.web.pace import Pacer
from migrator.workspace import open_workspace
from processors.notes import NoteKind

PLACEHOLDER_SITE = "https://example.com"
UNFINISHED_RUN = NoteKind(
    "RunStopped", "The run stopped early, so some posts are not listed. The same command goes on."
)


def run_migration(
    settings: Settings, request: Request, *, config: Path | None, yes: bool, verbose: bool
) -> int:
    gc.freeze()  # what the imports made lives to the end, so no collection need look through it
    is_live = settings.to in (Route.REST, Route.XMLRPC)
    folder = settings.out / "selected" if request.selection else settings.out
    pacer = Pacer(settings.rate_limit_per_worker)
    with ExitStack() as stack:
        backup = stack.enter_context(open_backup(settings.backup))
        selected = select(backup, request.selection)
        address = _site_address(settings, request, is_live=is_live)
        workspace = stack.enter_context(open_workspace(settings.out, verbose=verbose))
        target: Target
        if is_live:
            from migrator.cli.live import open_live_target, show_forecast

            target = live = stack.enter_context(open_live_target(settings, request, workspace, folder, pacer))
        else:
            target = WxrTarget(folder, workspace.db, address, settings, whole=not request.selection)
        inputs = stack.enter_context(open_inputs(backup, settings, workspace, pacer, refresh=request.refresh))

        with progress(_("Asking the old blog")) as advance:
            notes = inputs.ask_old_blog(selected, request.refresh, advance)
        plan = plan_run(inputs, target, address)
        posts = [planned for number, planned in plan.posts.items() if number in selected]
        if request.selection and selected == {GUESTBOOK_NUMBER} and not posts:
            raise UserError(_("Number 0 is the guestbook, and none was read from the old blog."))
        summary.show_plan(posts, notes)
        if is_live:
            show_forecast(live, inputs, posts)
        if not request.dry_run:
            _get_consent(settings, posts, is_live=is_live, yes=yes)

        recorder = Recorder(folder, commands(settings, config), plan, dry_run=request.dry_run)
        try:
            with progress(
                _("Sending posts") if is_live and not request.dry_run else _("Converting posts")
            ) as advance:
                deliver_posts(
                    inputs, plan, selected, DryRun(target) if request.dry_run else target, recorder, advance
                )
        except (RunStoppedError, KeyboardInterrupt):
            if is_live:  # what was sent stays sent, while half-written import files are thrown away
                recorder.finish([UNFINISHED_RUN(), *notes], complete=False)
            raise
        report = recorder.finish(notes, complete=True)
        if not (request.dry_run or request.selection):
            write_redirects(folder / "redirects", _public_posts(plan, report), inputs.settings.blog, address)

    summary.show_result(report, inputs.metadata.fetch_times_ms if inputs.metadata else (), verbose=verbose)
    summary.show_next_steps(report, settings, config, folder, is_selection=bool(request.selection))
    return 1 if report.outcomes[Outcome.FAILED] else 0


def _site_address(settings: Settings, request: Request, *, is_live: bool) -> str:
    if is_live and settings.media_url:
        raise UserError(
            _("--media-url is only for --to wxr; leave it out, since pictures are uploaded directly.")
        )
    return (settings.site or PLACEHOLDER_SITE) if request.dry_run else require_site(settings)


def _get_consent(settings: Settings, posts: Sequence[PlannedPost], *, is_live: bool, yes: bool) -> None:
    publishes_blindly = settings.status is StatusChoice.PUBLISH
    if publishes_blindly:
        say(
            _(
                "Careful: a backup holds your private and protected posts with no mark on them. "
                "--status publish makes every post public unless the old blog showed it to be private."
            )
        )
    if is_live and any(planned.status is Status.PUBLISH for planned in posts):
        summary.warn_of_pings()
    if is_live or publishes_blindly:
        confirm(_("Go on?"), yes=yes)


def _public_posts(plan: Plan, report: RunReport) -> list[tuple[PlannedPost, str]]:
    return [
        (plan.posts[post.number], post.url)
        for post in report.posts
        if post.status == Status.PUBLISH and post.url
    ]
