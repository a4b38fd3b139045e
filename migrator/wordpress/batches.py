"""Makes many drafts or terms in one request. Whatever a batch does not make, its caller makes singly."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from migrator import log
from migrator.web.pace import pause
from migrator.wordpress import retry
from migrator.wordpress.api import BATCH
from migrator.wordpress.errors import REFUSALS, TransientError
from migrator.wordpress.resources import NewPost, NewTerm, SitePost
from migrator.wordpress.site import Site

K = TypeVar("K")
V = TypeVar("V")


class Batches:
    """The first batch that fails is the last of the run: firewalls make no allowance for them."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._have_failed = False

    def create_posts(
        self, posts: Sequence[NewPost], find: Callable[[], Mapping[int, SitePost]]
    ) -> dict[int, SitePost]:
        """By the post's number. `find` looks for them on the site, should a reply be lost."""
        by_number = {post.number: post for post in posts}

        def send(numbers: Sequence[int]) -> list[SitePost | None]:
            return self._site.api.create_posts([by_number[number] for number in numbers])

        return self._create(list(by_number), send, find)

    def create_terms(self, terms: Sequence[NewTerm]) -> dict[NewTerm, int]:
        def find() -> dict[NewTerm, int]:
            taxonomies = {term.taxonomy for term in terms}
            ids = {(each, it.slug): it.id for each in taxonomies for it in self._site.terms(each)}
            return {term: ids[key] for term in terms if (key := (term.taxonomy, term.slug)) in ids}

        return self._create(terms, self._site.api.create_terms, find)

    def _create(
        self,
        wanted: Sequence[K],
        send: Callable[[Sequence[K]], list[V | None]],
        find: Callable[[], Mapping[K, V]],
    ) -> dict[K, V]:
        made: dict[K, V] = {}
        for start in range(0, len(wanted), BATCH):
            batch = wanted[start : start + BATCH]
            if self._have_failed or len(batch) == 1:
                break
            try:
                made |= {key: value for key, value in zip(batch, send(batch), strict=True) if value}
            except (*REFUSALS, TransientError) as error:
                self._have_failed = True
                log.warning("site_batch_failed", message=str(error), statusCode=error.status)
                if isinstance(error, TransientError):
                    made |= self._made_all_the_same(batch, find, error.retry_after)
        return made

    def _made_all_the_same(
        self, batch: Sequence[K], find: Callable[[], Mapping[K, V]], retry_after: float
    ) -> dict[K, V]:
        """A gateway may give up while PHP works on, so this looks until no more of the batch turn up."""
        made: dict[K, V] = {}
        pause(min(retry_after, retry.MOST_SECONDS), self._site.connection.stopping)
        while len(made) < len(batch):
            pause(retry.PAUSES[2], self._site.connection.stopping)
            found = find()
            if not (more := {key: found[key] for key in batch if key in found and key not in made}):
                break
            made |= more
        return made
