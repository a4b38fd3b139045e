"""Makes migrated drafts public, with their original dates."""

from collections.abc import Collection, Mapping
from datetime import datetime
from functools import partial
from typing import NamedTuple

from migrator.backup.reading import open_backup
from migrator.choices import Choices, is_excluded_on_site
from migrator.config.selection import Selection
from migrator.config.settings import Settings
from migrator.copies.inventory import Inventory, Migrated
from migrator.copies.known_terms import known_terms
from migrator.copies.publication import Publication, choose
from migrator.copies.status import set_status
from migrator.i18n import _
from migrator.inputs import stored_answers
from migrator.model import KOREAN_TIME, Status, Taxonomy, Visibility
from migrator.run.changes import make_changes, open_migrated_posts, table_of_posts
from migrator.run.consent import require_consent, warn_of_pings
from migrator.run.front_end import FrontEnd
from migrator.wording import listed
from migrator.workspace import Workspace

_NUMBERS_SHOWN = 8


class Draft(NamedTuple):
    number: int
    title: str
    date: datetime
    wordpress_id: int


def publish(settings: Settings, wanted: Selection, excepted: Selection, front: FrontEnd) -> bool:
    """An empty `wanted` means every draft. Returns whether the site did all that it was asked to."""
    with open_migrated_posts(settings, front) as (site, workspace, inventory, copies):
        publication = _choose_among(copies, inventory, workspace, settings, wanted, excepted)
        _tell_publication(publication, front)
        if not publication.chosen:
            return True
        require_consent(front, _("Publish these posts?"))

        make_public = partial(set_status, site, status=Status.PUBLISH)
        changes = [
            (each.copy.title, partial(make_public, each.copy, known_private=each.visibility.is_hidden))
            for each in publication.chosen
        ]
        refused = make_changes([changes], _("Publishing"), settings.workers, front)
    front.tell(_("Posts published: {count}.").format(count=len(changes) - refused))
    return not refused


def publishable_drafts(settings: Settings, front: FrontEnd) -> list[Draft]:
    """Those that publishing every draft would make public. Nothing is changed."""
    with open_migrated_posts(settings, front) as (_site, workspace, inventory, copies):
        publication = _choose_among(copies, inventory, workspace, settings, Selection(), Selection())
    drafts = (each.copy for each in publication.chosen)
    return [
        Draft(it.marker.post, it.title, it.post.date.astimezone(KOREAN_TIME), it.post.id) for it in drafts
    ]


def _choose_among(
    copies: list[Migrated],
    inventory: Inventory,
    workspace: Workspace,
    settings: Settings,
    wanted: Selection,
    excepted: Selection,
) -> Publication:
    present = inventory.best_copies(copy for copy in copies if not copy.is_trashed)
    answers = stored_answers(workspace.db, copies[0].marker.blog if copies else "")
    return choose(present, answers, wanted, excepted, _excluded(present, inventory, settings))


def _excluded(copies: Mapping[int, Migrated], inventory: Inventory, settings: Settings) -> Collection[int]:
    """The backup tells a post's category best, but `publish` also works once the backup is gone."""
    if settings.exclude_categories and settings.backup and all(path.exists() for path in settings.backup):
        with open_backup(settings.backup) as backup:
            return Choices.of(settings, backup.posts).excluded
    terms = known_terms(inventory.terms, {}, ()).items()
    paths = {term.id: key.path for key, term in terms if key.taxonomy is Taxonomy.CATEGORY}
    return [
        number
        for number, copy in copies.items()
        if is_excluded_on_site(settings, number, filter(None, map(paths.get, copy.post.all_term_ids)))
    ]


def _tell_publication(publication: Publication, front: FrontEnd) -> None:
    if publication.held_back:
        message = _("Private, and published only by their own number after --post: {numbers}")
        front.tell(message.format(numbers=listed(publication.held_back, _NUMBERS_SHOWN)))
    if publication.excluded:
        message = _("Left out by your settings: {numbers}")
        front.tell(message.format(numbers=listed(publication.excluded, _NUMBERS_SHOWN)))
    if publication.empty:
        message = _("Empty, and published only by their own number after --post: {numbers}")
        front.tell(message.format(numbers=listed(publication.empty, _NUMBERS_SHOWN)))
    if publication.unfinished:
        message = _("Not fully delivered, so run migrate again first: {numbers}")
        front.tell(message.format(numbers=listed(publication.unfinished, _NUMBERS_SHOWN)))
    if not (chosen := publication.chosen):
        front.tell(_("There is nothing to publish."))
        return
    front.tell(table_of_posts(each.copy for each in chosen))
    unsure = sum(each.visibility is Visibility.UNKNOWN for each in chosen)
    message = _("Posts to publish: {count}. Of these, {unsure} might have been private on Tistory.")
    front.tell(message.format(count=len(chosen), unsure=unsure))
    if hidden := [each.copy.marker.post for each in chosen if each.visibility.is_hidden]:
        message = _("Careful: these WERE private or protected on Tistory: {numbers}")
        front.tell(message.format(numbers=listed(hidden)))
    if links := [f"{source} → {target}" for source, target in publication.links_to_unpublished]:
        message = _(
            "These posts link to posts that stay unpublished, and the link shows their title: {links}"
        )
        front.tell(message.format(links=listed(links)))
    warn_of_pings(front)
