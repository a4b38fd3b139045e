"""Makes moved posts public that wait as pending or as drafts, with their original dates."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

from migrator.backup.reading import open_backup
from migrator.choices import is_excluded_on_site
from migrator.config.selection import EVERY_POST, Selection
from migrator.config.settings import Settings
from migrator.i18n import Message, _
from migrator.inputs import open_inputs, stored_answers
from migrator.model import KOREAN_TIME, Taxonomy, Visibility
from migrator.run.consent import require_consent, warn_of_pings
from migrator.run.front_end import FrontEnd
from migrator.run.live_site import open_moved_blog, require_on_site, send_changes, table_of_posts
from migrator.sync.apply import Executor
from migrator.sync.copies import Copy
from migrator.sync.decide import Action, Reason, Verb, decide_publication
from migrator.sync.state import State
from migrator.wording import listed
from migrator.workspace import Workspace

_NUMBERS_SHOWN = 8


@dataclass(frozen=True)
class Published:
    count: int
    refused: int


class Draft(NamedTuple):
    number: int
    title: str
    date: datetime
    wordpress_id: int


class _Choice(NamedTuple):
    copy: Copy
    visibility: Visibility
    action: Action


def publish(settings: Settings, wanted: Selection, excepted: Selection, front: FrontEnd) -> Published:
    """An empty `wanted` means every post that waits."""
    with open_moved_blog(settings, front) as (site, workspace, state):
        choices = _choose(state, workspace, settings, wanted, excepted, front)
        _tell_held_back(choices, front)
        executor, label = Executor(site, state), _("Publishing")
        if chosen := [it for it in choices if it.action.verb is Verb.UPDATE]:
            _tell_chosen(chosen, front)
            require_consent(front, Message("Publish these posts?"))
        else:
            front.tell(Message("There is nothing to publish."))
        changes = [(it.copy.title, partial(executor.carry_out, it.copy.number, it.action)) for it in chosen]
        (count,) = send_changes([changes], label, settings.workers, front)
        send_changes([executor.mending()], label, settings.workers, front)
        send_changes([executor.setting_files_right()], label, settings.workers, front)
    return Published(count, len(chosen) - count)


def publishable_drafts(settings: Settings, front: FrontEnd) -> list[Draft]:
    """Those that publishing every waiting post would make public. Nothing is changed."""
    with open_moved_blog(settings, front) as (_site, workspace, state):
        choices = _choose(state, workspace, settings, EVERY_POST, Selection(), front)
    copies = (it.copy for it in choices if it.action.verb is Verb.UPDATE)
    return [Draft(it.number, it.title, it.post.date.astimezone(KOREAN_TIME), it.post.id) for it in copies]


def _choose(
    state: State,
    workspace: Workspace,
    settings: Settings,
    wanted: Selection,
    excepted: Selection,
    front: FrontEnd,
) -> list[_Choice]:
    require_on_site(wanted, state.copies)
    require_on_site(excepted, state.copies)  # a mistyped exception could publish a diary
    answers, excluded = stored_answers(workspace.db, state.blog), _excluded(state, workspace, settings, front)
    choices = []
    for number, copy in sorted(state.copies.items()):
        if (not wanted or number in wanted) and number not in excepted and not copy.is_public:
            visibility = state.answer_about(copy, answers).visibility
            action = decide_publication(
                copy, visibility, is_named=wanted.names_singly(number), is_excluded=number in excluded
            )
            choices.append(_Choice(copy, visibility, action))
    return choices


def _excluded(state: State, workspace: Workspace, settings: Settings, front: FrontEnd) -> Collection[int]:
    """The backup tells a post's category best, but `publish` also works once the backup is gone."""
    if settings.exclude_categories and settings.backup and all(path.exists() for path in settings.backup):
        with (
            open_backup(settings.backup) as backup,
            open_inputs(backup, replace(settings, offline=True), workspace, front.stopping) as inputs,
        ):
            return inputs.choices.excluded
    paths = {term.id: key.path for key, term in state.terms.items() if key.taxonomy is Taxonomy.CATEGORY}
    return [
        number
        for number, copy in state.copies.items()
        if is_excluded_on_site(settings, number, filter(None, map(paths.get, copy.post.all_term_ids)))
    ]


def _tell_held_back(choices: Collection[_Choice], front: FrontEnd) -> None:
    def numbers(reason: Reason) -> str:
        return listed([it.copy.number for it in choices if it.action.reason is reason], _NUMBERS_SHOWN)

    if private := numbers(Reason.PRIVATE):
        front.tell(
            Message("Private, so not published: {numbers}. {remedy.publish_by_number}", numbers=private)
        )
    if withdrawn := numbers(Reason.WITHDRAWN):
        front.tell(
            Message(
                "You took these back, so they are not published: {numbers}. {remedy.publish_by_number}",
                numbers=withdrawn,
            )
        )
    if excluded := numbers(Reason.EXCLUDED):
        front.tell(Message("Left out by your settings: {numbers}", numbers=excluded))
    if empty := numbers(Reason.EMPTY):
        front.tell(Message("Empty, so not published: {numbers}. {remedy.publish_by_number}", numbers=empty))
    if unfinished := numbers(Reason.UNFINISHED):
        front.tell(Message("Not fully delivered: {numbers}. {remedy.migrate_again}", numbers=unfinished))


def _tell_chosen(chosen: Collection[_Choice], front: FrontEnd) -> None:
    front.tell(table_of_posts(it.copy for it in chosen))
    unsure = sum(it.visibility is Visibility.UNKNOWN for it in chosen)
    front.tell(
        Message(
            "Posts to publish: {count}. Of these, {unsure} might have been private on Tistory.",
            count=len(chosen),
            unsure=unsure,
        )
    )
    if hidden := [it.copy.number for it in chosen if it.visibility.is_hidden]:
        front.tell(
            Message("Careful: these WERE private or protected on Tistory: {numbers}", numbers=listed(hidden))
        )
    warn_of_pings(front)
