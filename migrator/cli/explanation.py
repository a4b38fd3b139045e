"""Prints a post's way through the processors."""

import difflib
import re

from migrator.backup.reading import open_backup
from migrator.cli.migration import PLACEHOLDER_SITE
from migrator.cli.output import say
from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.convert import Converter
from migrator.errors import PostError
from migrator.files.uploads import Uploads
from migrator.i18n import _, note_text
from migrator.inputs import open_inputs
from migrator.model import PlannedPost
from migrator.pipeline import plan_run, select
from migrator.targets.wxr.wxr_target import WxrTarget
from migrator.web.pace import Pacer
from migrator.workspace import open_workspace
from processors.document import Document, serialise
from processors.ports import FileAddress

_BEFORE_A_BLOCK = re.compile(r"\n|(?=<(?:p|div|h\d|figure|table|tr|ul|ol|li|pre|blockquote|details|hr)\b)")


def explain_posts(settings: Settings, selection: Selection, *, verbose: bool) -> int:
    site, failed = settings.site or PLACEHOLDER_SITE, False
    with open_backup(settings.backup) as backup:
        selected = select(backup, selection)
        with (
            open_workspace(settings.out, verbose=verbose) as workspace,
            open_inputs(backup, settings, workspace, Pacer(settings.rate_limit_per_worker)) as inputs,
        ):
            plan = plan_run(inputs, WxrTarget(settings.out, workspace.db, site, settings, whole=False), site)
            for entry in (entry for entry in backup.left_out if entry.number in selected):
                say(f"#{entry.number} {note_text(entry.note)}")
                failed |= entry.is_damaged
            for number in sorted(selected & plan.posts.keys()):
                try:
                    _explain(
                        inputs.converter(plan.addresses), plan.posts[number], Uploads(settings.out, site)
                    )
                except PostError as error:
                    say(note_text(error.note))
                    failed = True
    return int(failed)


def _explain(converter: Converter, planned: PlannedPost, uploads: Uploads) -> None:
    before: list[str] = []

    def show_change(name: str, document: Document) -> None:
        after = [line for line in _BEFORE_A_BLOCK.split(serialise(document)) if line.strip()]
        if name and after != before:
            say(f"\n== {name}")
            for line in list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]:
                say(line)
        before[:] = after

    say(f"#{planned.post.number} {planned.post.title}")
    post = converter.convert(planned, show_change)
    say(f"\n== {_('Notes')}")
    for note in post.notes:
        say(f"{note.kind.name}: {note_text(note)}")
    say(f"\n== {_('Final markup')}")
    say(post.markup(lambda name: FileAddress(uploads.address_of(name))))
