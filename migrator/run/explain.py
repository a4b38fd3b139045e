"""Tells a post's way through the processors."""

import difflib
import re
from dataclasses import replace

from migrator.backup.reading import open_backup
from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.convert import Converter
from migrator.errors import PostError
from migrator.i18n import _, note_text
from migrator.inputs import open_inputs
from migrator.model import PlannedPost
from migrator.run.front_end import FrontEnd
from migrator.run.stages import PLACEHOLDER_SITE, select
from migrator.sync.import_files import Written
from migrator.sync.plan import make_plan
from migrator.workspace import open_workspace
from processors.document import Document, serialise

_BEFORE_A_BLOCK = re.compile(r"\n|(?=<(?:p|div|h\d|figure|table|tr|ul|ol|li|pre|blockquote|details|hr)\b)")


def explain(settings: Settings, selection: Selection, front: FrontEnd) -> bool:
    """Returns whether every post could be converted."""
    site, failed = settings.site or PLACEHOLDER_SITE, False
    with open_backup(settings.backup) as backup:
        options = select(backup, selection)
        selected = options.selected
        with (
            open_workspace(settings.out, verbose=front.verbose) as workspace,
            open_inputs(backup, replace(settings, to=None), workspace, front.stopping) as inputs,
        ):
            plan = make_plan(inputs, Written(workspace.db, site, inputs.blog).as_state(), site, options)
            for entry in (entry for entry in backup.left_out if entry.number in selected):
                front.tell(f"#{entry.number} {note_text(entry.note)}")
                failed = True
            for post, note in plan.excluded.items():
                if post.number in selected:
                    front.tell(f"#{post.number} {note_text(note)}")
            for planned in plan.only(selected):
                try:
                    _tell_steps(inputs.converter(plan.addresses), planned, front)
                except PostError as error:
                    front.tell(note_text(error.note))
                    failed = True
    return not failed


def _tell_steps(converter: Converter, planned: PlannedPost, front: FrontEnd) -> None:
    before: list[str] = []

    def show_change(name: str, document: Document) -> None:
        after = [line for line in _BEFORE_A_BLOCK.split(serialise(document)) if line.strip()]
        if name and after != before:
            front.tell(f"\n== {name}")
            for line in list(difflib.unified_diff(before, after, n=1, lineterm=""))[2:]:
                front.tell(line)
        before[:] = after

    front.tell(f"#{planned.post.number} {planned.post.title}")
    post = converter.convert(planned, show_change)
    front.tell(f"\n== {_('Notes')}")
    for note in post.notes:
        front.tell(f"{note.kind.name}: {note_text(note)}")
    front.tell(f"\n== {_('Final markup')}")
    front.tell(post.blocks)
