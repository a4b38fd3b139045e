"""Clears up after stopped runs, late requests and earlier releases. What the site refuses to change stays."""

from collections.abc import Collection, Container, Iterable
from contextlib import suppress
from functools import partial
from itertools import chain

from migrator import log
from migrator.sync.apply import Change, Executor
from migrator.sync.decide import hiding_of
from migrator.sync.merge import Amendment
from migrator.sync.plan import Plan
from migrator.sync.removal import Candidates, comments_to_delete, leftovers, spare_shells
from migrator.wordpress.errors import REFUSALS
from processors.notes import Note, NoteKind

LOCATION_IN_USE = NoteKind(
    "PhotoLocation",
    "{url} tells where it was taken, and stays because something else on the site may show it. Replace it "
    "there, and delete the file.",
)


def remove_spare_shells(executor: Executor) -> None:
    """Before a run, since a spare shell may hold its post's slug, which would then get a "-2"."""
    shells = spare_shells(executor.state.all_copies, executor.copies, ())
    _remove(executor, Candidates.of_shells(shells, executor.library.items.values()))


def send_dates_again(executor: Executor) -> None:
    """WordPress works out a post's local time when it is saved, so a new time zone changes none."""
    stale = [copy for copy in executor.copies.values() if copy.post.is_dated_in_utc and not copy.is_shell]
    _try_each((copy.title, partial(executor.amend, copy, Amendment())) for copy in stale)


def hide_second_copies(executor: Executor, plan: Plan) -> None:
    """A post that the old blog hides is hidden however often it is on the site."""
    for copy in executor.state.all_copies:
        planned, first = plan.posts.get(copy.number), executor.copies.get(copy.number, copy)
        if planned and first.post.id != copy.post.id and (hiding := hiding_of(planned, copy)):
            _try_each([(copy.title, partial(executor.amend, copy, hiding))])


def remove_leftovers(
    executor: Executor, plan: Plan, refused_posts: Collection[int], with_location: Container[str | None]
) -> list[Note]:
    """`with_location` has the hashes that photos had while they still told where they were taken."""
    site, state, copies, library = executor.site, executor.state, executor.copies, executor.library
    shells = list(copies.values())
    if any(copy is not state.copies.get(number) for number, copy in copies.items()):  # something was sent
        parents = None if state.is_whole else [copy.post.id for copy in copies.values()]
        library.items.update((item.id, item) for item in site.media(parents))
        migrations = {state.migration, *(copy.marker.migration for copy in state.all_copies)}
        shells = [copy for copy in executor.shells_on_site() if copy.marker.migration in migrations]
    may_go = leftovers(
        spare_shells(shells, copies, {*refused_posts, *(copies.keys() - plan.posts.keys())}),
        executor.with_trashed(),
        list(library.items.values()),
        library.ids_by_hash,
        with_location,
        executor.terms.on_site.values(),
        {executor.terms.ids.get(key.label) for key in plan.term_slugs},
    )
    _remove(executor, may_go)
    _try_each(executor.setting_files_right())
    staying = (item for item in may_go.files if item.hash in with_location and item.id in library.items)
    return [LOCATION_IN_USE(url=item.url) for item in staying]


def remove_comments(executor: Executor, withdrawn: Iterable[int]) -> None:
    site, post_ids = executor.site, {copy.post.id for copy in executor.copies.values()}
    if executor.state.is_whole and site.may("moderate_comments"):
        with suppress(*REFUSALS):  # a plugin has switched comments off
            for comment in comments_to_delete(site.all_comments("@tistory.invalid"), post_ids, withdrawn):
                site.delete_comment(comment.id)


def _remove(executor: Executor, may_go: Candidates) -> None:
    _try_each(chain.from_iterable(executor.removing(executor.plan_removal(may_go))))


def _try_each(requests: Iterable[Change]) -> None:
    for name, request in requests:
        with suppress(*REFUSALS):
            request()
            log.info("tidied", subject=name)
