"""The stages that the commands on a live site share: logging in, reading it, counting, and changing it."""

import tempfile
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from migrator.backup.reading import open_backup
from migrator.config.loading import require_site
from migrator.config.selection import EVERY_POST, Selection
from migrator.config.settings import Settings
from migrator.config.typed_addresses import site_key
from migrator.convert import ConvertedPost
from migrator.errors import UserError
from migrator.files.naming import is_usually_accepted
from migrator.i18n import Message, _
from migrator.inputs import Inputs, open_inputs
from migrator.model import GUESTBOOK_NUMBER, KOREAN_TIME, Outcome, Post, PostType, Taxonomy
from migrator.run import pictures
from migrator.run.front_end import FrontEnd, Table, cancellable_progress
from migrator.run.stages import Conversions, select
from migrator.sync.apply import Change
from migrator.sync.copies import Copy, Receipts
from migrator.sync.live import LiveTarget, Tally, needs_time_zone
from migrator.sync.marker import Marker
from migrator.sync.plan import Options, make_plan
from migrator.sync.slugs import wanted_slug
from migrator.sync.state import SiteReader, State
from migrator.text import digest
from migrator.wording import listed
from migrator.wordpress import rehearsal
from migrator.wordpress.connect import connect, require_safe_address
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.findings import TOO_FEW_RIGHTS, Finding, SiteNotReadyError
from migrator.wordpress.site import Site
from migrator.workspace import Workspace, exclusively, open_workspace

_NAMES_SHOWN = 10


@dataclass(frozen=True)
class Forecast:
    """A run's actions in the numbers that `check` gives as JSON."""

    new_posts: int
    posts_on_site: int
    categories: int
    tags: int
    comments: int
    files: int
    likely_refused: Sequence[str]
    file_bytes: int
    disk_bytes: int
    """At least."""


@contextmanager
def log_in(settings: Settings, front: FrontEnd) -> Iterator[Site]:
    """One run at a time holds a site, whatever its output folder is and however its address is spelled."""
    url = require_site(settings)
    require_safe_address(url, settings)
    lock_file = Path(tempfile.gettempdir(), f"tistory2wp-{digest(site_key(url), Path.home())}.lock")
    with (
        exclusively(lock_file, url),
        connect(url, front.login(settings.user), settings, front.stopping, front.tell) as site,
    ):
        route = {"rest": "REST", "xmlrpc": "XML-RPC"}[site.api.route]
        front.tell(
            Message("Logged in to {url} as {user}, by {route}.", url=url, user=site.account.name, route=route)
        )
        for note in rehearsal.cautions_about(site):
            front.tell(note, is_warning=True)
        yield site


def rehearse(site: Site, *, with_picture: bool = True) -> None:
    rehearsal.rehearse(site, Marker("rehearsal", 1).stamp, with_picture=with_picture)


class LiveRun:
    """One backup and one site, between logging in and delivering."""

    def __init__(self, site: Site, workspace: Workspace, inputs: Inputs, options: Options) -> None:
        self.site = site
        self._receipts = Receipts(workspace.db, site.url)
        self._reader = SiteReader(site, self._receipts)
        self._inputs = inputs
        self._options = options

    def not_public_yet(self) -> set[int]:
        copies = self._reader.copies(self._inputs.blog, self._posts(), self._numbers())
        return set(self._options.selected) - {copy.number for copy in copies if copy.is_public}

    def target(self, folder: Path) -> LiveTarget:
        inputs, options, posts = self._inputs, self._options, self._posts()
        moving = [
            it for it in posts if it.number in options.selected and it.number not in inputs.choices.excluded
        ]

        def slug_of(post: Post) -> str:
            return wanted_slug(post, inputs.answers.answer(post.number, post.digest).slug)

        state = self._reader.of_backup(inputs.blog, posts, moving, self._numbers(), slug_of)
        plan = make_plan(inputs, state, self.site.url, options)
        return LiveTarget(self.site, self._receipts, inputs, plan, options, folder)

    def _posts(self) -> list[Post]:
        return list(map(self._inputs.choices.renamed, self._inputs.posts()))

    def _numbers(self) -> Collection[int] | None:
        """The posts to read from the site, or None for all. A new time zone concerns every one."""
        if self._options.is_whole or needs_time_zone(self.site):
            return None
        return {*self._options.selected, *self._inputs.linked_posts(self._options.selected)}


@contextmanager
def open_planned_site(
    settings: Settings, front: FrontEnd, selection: Selection = EVERY_POST
) -> Iterator[tuple[LiveTarget, Inputs]]:
    """From stored answers alone: nothing but the site is contacted."""
    with (
        open_backup(settings.backup) as backup,
        open_workspace(settings.out, verbose=front.verbose) as workspace,
        log_in(settings, front) as site,
        open_inputs(backup, replace(settings, offline=True), workspace, front.stopping) as inputs,
    ):
        yield LiveRun(site, workspace, inputs, select(backup, selection)).target(settings.out), inputs


@contextmanager
def open_moved_blog(settings: Settings, front: FrontEnd) -> Iterator[tuple[Site, Workspace, State]]:
    """For a command that needs no backup."""
    with open_workspace(settings.out, verbose=front.verbose) as workspace, log_in(settings, front) as site:
        yield site, workspace, SiteReader(site, Receipts(workspace.db, site.url)).of_blog(settings.blog)


def convert_and_tally(target: LiveTarget, inputs: Inputs, front: FrontEnd) -> tuple[Conversions, Tally]:
    executor, plan = target.executor, target.plan
    converter = inputs.converter(plan.addresses, has_math_block=executor.site.account.has_math_block)
    conversions = Conversions(converter, plan, executor.options.selected, keep=True)
    pictures.shrink_pictures(inputs, conversions.posts, front)
    with cancellable_progress(front, _("Converting posts")) as advance:
        for done, (planned, post) in enumerate(conversions, 1):
            target.count(planned, post if isinstance(post, ConvertedPost) else None)
            advance(done, len(conversions.posts))
    return conversions, target.tally


def tell_forecast(target: LiveTarget, inputs: Inputs, front: FrontEnd) -> Forecast:
    """Refuses a run for which this user has too few rights."""
    site, tally = target.executor.site, target.tally
    _require_rights(site, target)
    outcomes = Counter(it for number, it in tally.outcomes.items() if number != GUESTBOOK_NUMBER)
    categories = sum(key.taxonomy is Taxonomy.CATEGORY for key in tally.terms)
    sources = [file.source for file in tally.uploads.values()]
    forecast = Forecast(
        new_posts=outcomes[Outcome.CREATED],
        posts_on_site=sum(number in target.plan.existing.copies for number in tally.outcomes if number),
        categories=categories,
        tags=len(tally.terms) - categories,
        comments=tally.comments,
        files=len(sources),
        likely_refused=[it.source.name for it in tally.uploads.values() if not is_usually_accepted(it.name)],
        file_bytes=(total := sum(source.size for source in sources)),
        disk_bytes=total,
    )
    if Outcome.CREATED in tally.outcomes.values() or tally.terms or tally.comments or sources:
        message = Message(
            "To create: posts {new_posts}, categories {categories}, tags {tags}, comments {comments}, files "
            "{files}.",
            **vars(forecast),
        )
        front.tell(message)
    if outcomes.total() > outcomes[Outcome.CREATED]:
        message = Message(
            "Of the other posts: to update {updated}, unchanged {unchanged}, to leave alone {skipped}.",
            updated=outcomes[Outcome.UPDATED],
            unchanged=outcomes[Outcome.UNCHANGED],
            skipped=outcomes[Outcome.SKIPPED],
        )
        front.tell(message)
    if tally.newly_hidden:
        message = Message(
            "These posts are public on the site, and will be made private: {numbers}",
            numbers=listed(tally.newly_hidden),
        )
        front.tell(message, is_warning=True)
    for note in pictures.space_notes(inputs, sources):
        front.tell(note)
    pictures.warn_if_shrinking_changed(inputs, tally.addresses_in_use, front)
    if forecast.likely_refused:
        names = listed(forecast.likely_refused, _NAMES_SHOWN)
        front.tell(
            Message(
                "WordPress usually refuses these, and then they are saved for you to copy: {names}",
                names=names,
            )
        )
    if needs_time_zone(site):
        front.tell(
            Message("The site has no time zone yet. It gets Seoul's, so that each post keeps its day.")
        )
    return forecast


def _require_rights(site: Site, target: LiveTarget) -> None:
    tally = target.tally
    needs = {
        "manage_categories": (
            any(key.taxonomy is Taxonomy.CATEGORY for key in tally.terms),
            _("create categories"),
        ),
        "publish_pages": (
            any(it.post.type is PostType.PAGE for it in target.plan.only(tally.outcomes)),
            _("create pages"),
        ),
        "moderate_comments": (tally.comments, _("copy other people's comments")),
    }
    if lacking := [
        what for capability, (is_needed, what) in needs.items() if is_needed and not site.may(capability)
    ]:
        raise SiteNotReadyError([Finding(TOO_FEW_RIGHTS(user=site.account.name, what=", ".join(lacking)))])


def require_on_site(selection: Selection, numbers: Collection[int]) -> None:
    if absent := selection.unmatched(numbers):
        message = Message(
            "The site has no migrated post {numbers}; use the numbers from Tistory, as in the report.",
            numbers=absent,
        )
        raise UserError(message)


def table_of_posts(copies: Iterable[Copy]) -> Table:
    rows = [(it.number, f"{it.post.date.astimezone(KOREAN_TIME):%Y-%m-%d}", it.title) for it in copies]
    return Table((_("Post"), _("Date"), _("Title")), sorted(rows))


def send_changes(rounds: Sequence[Sequence[Change]], label: str, workers: int, front: FrontEnd) -> list[int]:
    """How many of each round the site took. A round counts on those before, so none follows a refusal."""
    taken, done, total = [0] * len(rounds), 0, sum(map(len, rounds))
    with cancellable_progress(front, label) as advance, ThreadPoolExecutor(workers) as pool:
        try:
            for place, requests in enumerate(rounds):
                for name, future in [(name, pool.submit(request)) for name, request in requests]:
                    try:
                        future.result()
                        taken[place] += 1
                    except REFUSALS as error:
                        message = Message(
                            "The site refused to change {name}: {reason}", name=name, reason=str(error)
                        )
                        front.tell(message, is_warning=True)
                    advance(done := done + 1, total)
                if taken[place] < len(requests):
                    break
        except BaseException:
            front.stopping.set()
            raise
    return taken
