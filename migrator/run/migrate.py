"""Moves a backup's posts to WordPress."""

from collections import Counter
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path

from migrator.backup.reading import open_backup
from migrator.config.loading import require_site
from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.errors import RunStoppedError, UserError
from migrator.i18n import _, note_text
from migrator.inputs import Inputs, open_inputs
from migrator.model import GUESTBOOK_NUMBER, Status
from migrator.report.model import Commands, RunReport
from migrator.report.recorder import Recorder, RuleTally
from migrator.run import pictures
from migrator.run.consent import require_consent_to_migrate
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.run.redirecting import public_addresses, tell_kept_addresses, write_redirects
from migrator.run.stages import PLACEHOLDER_SITE, deliver_posts, departures, plan_run, selected_numbers
from migrator.sync.plan import Plan
from migrator.targets.target import Target
from migrator.targets.wxr.wxr_target import WxrTarget
from migrator.wording import listed
from migrator.workspace import open_workspace
from processors.notes import Note, NoteKind

UNFINISHED_RUN = NoteKind(
    "RunStopped", "The run stopped early, so some posts are not listed. The same command goes on."
)
_NUMBERS_SHOWN = 20


@dataclass(frozen=True)
class Request:
    """What belongs to one run and has no place in the config."""

    commands: Commands | None
    selection: Selection = field(default_factory=Selection)
    dry_run: bool = False
    refresh: bool = False
    force: bool = False

    def folder(self, settings: Settings) -> Path:
        """A run of single posts keeps clear of the full run's report and files."""
        return settings.out / "selected" if self.selection else settings.out


def migrate(settings: Settings, request: Request, front: FrontEnd) -> RunReport:
    if settings.is_live:  # an offline run starts faster without the libraries for the network
        from migrator.run import live_site

    folder, selection = request.folder(settings), request.selection
    with open_backup(settings.backup) as backup:
        selected = selected_numbers(backup, selection)
        address = _site_address(settings, request)
        with (
            open_workspace(settings.out, verbose=front.verbose) as workspace,
            live_site.log_in(settings, front) if settings.is_live else nullcontext() as site,
            open_inputs(backup, settings, workspace, front.stopping, refresh=request.refresh) as inputs,
        ):
            with cancellable_progress(front, _("Asking the old blog")) as advance:
                notes = inputs.ask_old_blog(selected, request.refresh, advance)

            live = site and live_site.read_target(site, workspace, inputs, folder, selection, request.force)
            target = live or WxrTarget(folder, workspace.db, address, inputs, whole=not selection)
            plan = plan_run(inputs, target, address, selection)
            notes += departures(inputs, plan)

            _tell_plan(plan, selected, target, request, notes, front)
            posts = plan.only(selected)
            pictures.shrink_pictures(inputs, posts, front)
            if live:
                pictures.warn_of_replaced_pictures(inputs, posts, live.holdings, front)
                coming = live_site.tell_forecast(live, inputs, posts, front, with_space=not request.dry_run)
                if not request.dry_run:
                    live_site.require_passage(live.site, coming)
            if not request.dry_run:
                require_consent_to_migrate(settings, posts, front)

            report = _deliver(inputs, plan, selected, target, request, notes, front)
            if not (request.dry_run or selection):
                write_redirects(inputs, plan, public_addresses(plan, report))
            return report


def _site_address(settings: Settings, request: Request) -> str:
    if settings.is_live and settings.media_url:
        message = _("--media-url is only for --to wxr; leave it out, since pictures are uploaded directly.")
        raise UserError(message)
    return (settings.site or PLACEHOLDER_SITE) if request.dry_run else require_site(settings)


def _tell_plan(
    plan: Plan, selected: set[int], target: Target, request: Request, notes: list[Note], front: FrontEnd
) -> None:
    posts = plan.only(selected)
    if request.selection and selected == {GUESTBOOK_NUMBER} and not (posts or plan.excluded):
        raise UserError(_("Number 0 is the guestbook, and none was read from the old blog."))
    for note in notes:
        front.tell(note_text(note))
    counts = Counter(target.expected_status(it) for it in posts if it.post.number != GUESTBOOK_NUMBER)
    message = _("Posts to move: {total} ({public} public, {private} private, {draft} as drafts).")
    total, public, private = counts.total(), counts[Status.PUBLISH], counts[Status.PRIVATE]
    front.tell(message.format(total=total, public=public, private=private, draft=total - public - private))
    if excluded := [post.number for post in plan.excluded if post.number in selected]:
        front.tell(_("Left out by your settings: {numbers}").format(numbers=listed(excluded, _NUMBERS_SHOWN)))
    if total < len(posts):
        front.tell(_("The guestbook becomes a page, listed as number 0."))
    if not request.selection:
        tell_kept_addresses(plan, front)


def _deliver(
    inputs: Inputs,
    plan: Plan,
    selected: set[int],
    target: Target,
    request: Request,
    notes: list[Note],
    front: FrontEnd,
) -> RunReport:
    settings, is_dry = inputs.settings, request.dry_run
    rules = RuleTally(inputs.choices.hits)
    recorder = Recorder(request.folder(settings), request.commands, plan, selected, rules, dry_run=is_dry)
    label = _("Sending posts") if settings.is_live and not is_dry else _("Converting posts")
    try:
        with cancellable_progress(front, label) as advance:
            deliver_posts(inputs, plan, selected, target, recorder, advance, dry_run=is_dry)
    except (RunStoppedError, KeyboardInterrupt):
        if settings.is_live:  # what was sent stays sent, while half-written import files are thrown away
            recorder.finish([UNFINISHED_RUN(), *notes], complete=False)
        raise
    if is_dry:
        notes = notes + pictures.notes_on(
            pictures.space_after_dry_run(inputs, plan.existing.file_hashes, front)
        )
    return recorder.finish(notes, inputs.metadata.fetch_times_ms if inputs.metadata else (), complete=True)
