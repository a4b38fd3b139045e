"""Removes from the site what a migration put there, and spares whatever has become the user's."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from migrator.config.selection import EVERY_POST, Selection
from migrator.config.settings import Settings
from migrator.i18n import Message, _
from migrator.run.consent import require_consent
from migrator.run.finish import changes_to_undo
from migrator.run.front_end import FrontEnd
from migrator.run.live_site import open_moved_blog, require_on_site, send_changes, table_of_posts
from migrator.sync.apply import Change, Executor
from migrator.sync.copies import Copy, Receipts
from migrator.sync.removal import Removal, to_undo, with_new_comments
from migrator.wording import listed
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.site import Site


@dataclass(frozen=True)
class Undone:
    posts: int
    files: int
    terms: int
    refused: int
    edited: list[int]
    commented: list[int]
    """They stay because readers of the new site have commented."""
    still_public: list[int]
    linking: list[int]
    """They stay, and link to a post that has gone."""


def undo(settings: Settings, front: FrontEnd, selection: Selection = EVERY_POST) -> Undone:
    with open_moved_blog(settings, front) as (site, workspace, state):
        require_on_site(selection, {copy.number for copy in state.all_copies})
        copies = [copy for copy in state.all_copies if not selection or copy.number in selection]
        edited = [copy for copy in copies if copy.is_edited and not copy.is_trashed]
        commented = _commented(site, [copy for copy in copies if not copy.is_edited], selection, front)
        executor = Executor(site, state)
        may_go = to_undo(
            copies, commented, state.media, executor.terms.on_site.values(), is_whole=not selection
        )
        finishing = [] if selection else changes_to_undo(site, workspace)
        restoring = [] if selection else [*finishing, *executor.restoring_time_zone()]
        # The menu that `finish` made is about to go, so only afterwards can it be told what a menu needs.
        removal = executor.plan_removal(may_go, with_menus=not finishing)
        rounds, label = executor.removing(removal), _("Removing")
        if restoring or any(rounds):
            _tell_removal(removal, edited, commented, restoring, front)
            require_consent(front, Message("Remove them?"))
        else:
            front.tell(Message("There is nothing to remove."))
        # First, or a migration after an interrupted undo would think that the user had trashed them.
        Receipts(workspace.db, site.url).mark_undone(
            it for it in may_go.posts if not (it.is_trashed or it.is_shell)
        )
        (restored,) = send_changes([restoring], label, 1, front) if restoring else (0,)
        if finishing:
            rounds = executor.removing(executor.plan_removal(may_go))
        taken = send_changes(rounds, label, settings.workers, front)
    trashed, files, _hidden, terms, deleted = taken
    gone = {copy.post.id for copy in may_go.posts}
    staying = [copy for copy in state.copies.values() if copy.post.id not in gone]
    return Undone(
        trashed + deleted,
        files,
        terms,
        refused=len(restoring) - restored + sum(map(len, rounds)) - sum(taken),
        edited=sorted(copy.number for copy in edited),
        commented=sorted(copy.number for copy in commented),
        still_public=sorted(copy.number for copy in (*edited, *commented) if copy.is_public),
        linking=sorted(copy.number for copy in staying if any(map(copy.links_to, removal.posts))),
    )


def _commented(site: Site, copies: Sequence[Copy], selection: Selection, front: FrontEnd) -> list[Copy]:
    """Those that stay for their comments. One that is named by its own number goes, with a word."""
    found: list[Copy] = []
    if copies and not site.may("moderate_comments"):
        message = Message(
            "This user cannot read comments. Any that new readers wrote go to the trash with their posts."
        )
        front.tell(message, is_warning=True)
    with suppress(*REFUSALS):  # comments are switched off, or not this user's to read
        found = with_new_comments(copies, site.all_comments()) if copies else []
    if named := [copy.number for copy in found if selection.names_singly(copy.number)]:
        message = Message(
            "The comments of new readers go to the trash with these: {numbers}", numbers=listed(named)
        )
        front.tell(message, is_warning=True)
    return [copy for copy in found if copy.number not in named]


def _tell_removal(
    removal: Removal,
    edited: Sequence[Copy],
    commented: Sequence[Copy],
    restoring: Sequence[Change],
    front: FrontEnd,
) -> None:
    if edited:
        front.tell(
            Message(
                "Edited on WordPress, so these stay: {numbers}",
                numbers=listed(sorted(it.number for it in edited)),
            )
        )
    if commented:
        numbers = sorted(copy.number for copy in commented)
        message = Message(
            "New readers have commented on these, so they stay: {numbers}. {remedy.undo_post}",
            numbers=listed(numbers),
            number=numbers[0],
        )
        front.tell(message)
    if removal.files_to_hide:
        message = Message(
            "Files that stay, as private items of the Media Library, because something else may show "
            "them: {count}. An Administrator's undo deletes those that are unused.",
            count=len(removal.files_to_hide),
        )
        front.tell(message)
    if restoring:
        names = listed(list(dict(restoring)))  # several templates share a name
        front.tell(Message("To put back as they were: {names}", names=names))
    front.tell(table_of_posts(removal.posts))
    message = Message(
        "Posts to move to the trash: {posts}. To delete for good: files {files}, categories and tags "
        "{terms}.",
        posts=len(removal.posts),
        files=len(removal.files),
        terms=len(removal.terms),
    )
    front.tell(message)
