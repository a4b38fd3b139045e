"""Moves a backup's posts to WordPress."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from migrator.backup.reading import open_backup
from migrator.config.loading import require_site
from migrator.config.selection import Selection
from migrator.config.settings import Settings, StatusChoice
from migrator.errors import RunStoppedError, UserError
from migrator.i18n import Message, _
from migrator.inputs import Inputs, open_inputs
from migrator.model import GUESTBOOK_NUMBER, Status
from migrator.report.model import Commands, RunReport
from migrator.report.recorder import Recorder, RuleTally
from migrator.run import pictures
from migrator.run.consent import require_consent, warn_of_blind_publishing, warn_of_pings
from migrator.run.front_end import FrontEnd, cancellable_progress
from migrator.run.redirecting import tell_kept_addresses, write_redirects
from migrator.run.stages import PLACEHOLDER_SITE, Conversions, deliver_posts, record_left_out, select
from migrator.sync.import_files import ImportFiles, Written
from migrator.sync.plan import Options, Plan, make_plan
from migrator.sync.target import Target
from migrator.wording import listed
from migrator.workspace import Workspace, open_workspace
from processors.notes import Note, NoteKind

if TYPE_CHECKING:
    from migrator.run.live_site import LiveRun

UNFINISHED_RUN = NoteKind(
    "RunStopped", "The run stopped early, so some posts are not listed. {remedy.run_again}"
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

    with open_backup(settings.backup) as backup:
        options = select(backup, request.selection, force=request.force)
        address = _site_address(settings, request)
        with (
            open_workspace(settings.out, verbose=front.verbose) as workspace,
            live_site.log_in(settings, front) if settings.is_live else nullcontext() as site,
            open_inputs(backup, settings, workspace, front.stopping, refresh=request.refresh) as inputs,
        ):
            live = site and live_site.LiveRun(site, workspace, inputs, options)
            run = _Run(inputs, request, options, front)
            run.ask_old_blog(live.not_public_yet() if live else None)
            plan, report = run.to_site(live) if live else run.to_import_files(workspace, address)
            if options.is_whole and not request.dry_run:
                write_redirects(inputs, plan, report)
            return report


def _site_address(settings: Settings, request: Request) -> str:
    if settings.is_live and settings.media_url:
        raise UserError(
            Message("Only import files take an address for the pictures. {remedy.drop_media_url}")
        )
    return (settings.site or PLACEHOLDER_SITE) if request.dry_run else require_site(settings)


@dataclass
class _Run:
    inputs: Inputs
    request: Request
    options: Options
    front: FrontEnd
    notes: list[Note] = field(default_factory=list)

    def ask_old_blog(self, to_publish: set[int] | None) -> None:
        options = self.options
        with cancellable_progress(self.front, _("Asking the old blog")) as advance:
            forced = options.named if options.force else ()
            self.notes += self.inputs.ask_old_blog(
                options.selected, self.request.refresh, advance, forced=forced, to_publish=to_publish
            )

    def to_site(self, live: LiveRun) -> tuple[Plan, RunReport]:
        from migrator.run import live_site

        inputs, front = self.inputs, self.front
        target = live.target(self.request.folder(inputs.settings))
        conversions, tally = live_site.convert_and_tally(target, inputs, front)
        self._tell_plan(target.plan, tally.statuses)
        forecast = live_site.tell_forecast(target, inputs, front)
        if self.request.dry_run:
            self.notes += pictures.space_notes(inputs, (file.source for file in tally.uploads.values()))
        else:
            if forecast.new_posts:  # a run with none spares the site the rehearsal
                live_site.rehearse(live.site, with_picture=bool(forecast.files))
            if inputs.settings.status is StatusChoice.PUBLISH:
                warn_of_blind_publishing(front)
            if tally.newly_public:
                warn_of_pings(front)
            require_consent(front, Message("Go on?"))
        return target.plan, self._deliver(target.plan, conversions, target, target.notes)

    def to_import_files(self, workspace: Workspace, site: str) -> tuple[Plan, RunReport]:
        """They change nothing by themselves, so they need consent only if they publish blindly."""
        inputs, options = self.inputs, self.options
        written = Written(workspace.db, site, inputs.blog)
        plan = make_plan(inputs, written.as_state(), site, options)
        conversions = Conversions(inputs.converter(plan.addresses), plan, options.selected, keep=False)
        self._tell_plan(plan, {it.post.number: it.status for it in conversions.posts})
        pictures.shrink_pictures(inputs, conversions.posts, self.front)
        if inputs.settings.status is StatusChoice.PUBLISH and not self.request.dry_run:
            warn_of_blind_publishing(self.front)
            require_consent(self.front, Message("Go on?"))
        target = ImportFiles(
            self.request.folder(inputs.settings), written, inputs, plan, is_whole=options.is_whole
        )
        return plan, self._deliver(plan, conversions, target, self._space_notes())

    def _space_notes(self) -> Iterable[Note]:
        """Read only once the posts are converted."""
        if self.request.dry_run:
            yield from pictures.space_notes(
                self.inputs, (it.source for it in self.inputs.finder.loaded.values())
            )

    def _tell_plan(self, plan: Plan, statuses: Mapping[int, str | None]) -> None:
        front, selected = self.front, self.options.selected
        excluded = [post.number for post in plan.excluded if post.number in selected]
        if not self.options.is_whole and set(selected) == {GUESTBOOK_NUMBER} and not (statuses or excluded):
            raise UserError(Message("Number 0 is the guestbook, and none was read from the old blog."))
        self.notes += plan.notes
        for note in self.notes:
            front.tell(note)
        counts = Counter(status for number, status in statuses.items() if number != GUESTBOOK_NUMBER)
        by_status = {it.value: counts[it] for it in Status}
        total = len(set(selected) - {GUESTBOOK_NUMBER})
        message = Message(
            "Posts: {total} ({publish} public, {private} private, {pending} pending, {draft} drafts, "
            "{left_out} left out).",
            total=total,
            left_out=total - sum(by_status.values()),
            **by_status,
        )
        front.tell(message)
        if excluded:
            front.tell(
                Message("Left out by your settings: {numbers}", numbers=listed(excluded, _NUMBERS_SHOWN))
            )
        if GUESTBOOK_NUMBER in statuses:
            front.tell(Message("The guestbook becomes a page, listed as number 0."))
        if self.options.is_whole:
            tell_kept_addresses(plan, front)

    def _deliver(
        self, plan: Plan, conversions: Conversions, target: Target, last_notes: Iterable[Note]
    ) -> RunReport:
        inputs, request, selected = self.inputs, self.request, self.options.selected
        settings, rules = inputs.settings, RuleTally(inputs.choices.hits)
        recorder = Recorder(
            request.folder(settings), request.commands, plan, selected, rules, dry_run=request.dry_run
        )
        record_left_out(inputs, plan, selected, recorder)
        label = _("Sending posts") if settings.is_live and not request.dry_run else _("Converting posts")
        try:
            with cancellable_progress(self.front, label) as advance:
                deliver_posts(conversions, target, recorder, advance, dry_run=request.dry_run)
        except (RunStoppedError, KeyboardInterrupt):
            if settings.is_live:  # what was sent stays sent, while half-written import files are thrown away
                recorder.finish([UNFINISHED_RUN(), *self.notes], complete=False)
            raise
        notes = [*self.notes, *last_notes, *inputs.finder.notes()]
        return recorder.finish(
            notes, inputs.metadata.fetch_times_ms if inputs.metadata else (), complete=True
        )
