"""Reads the site back and compares each post with what the backup converts to."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial

from migrator.compare import differences
from migrator.compare.broken_links import OwnLinks
from migrator.convert import ConvertedPost
from migrator.copies.inventory import Migrated
from migrator.copies.visible import Visible
from migrator.errors import PostError
from migrator.files.finder import HAS_LOCATION
from migrator.files.naming import hash_of, original_hash_of, shrunk_stem
from migrator.inputs import Inputs
from migrator.model import PlannedPost
from migrator.sync.plan import Plan
from migrator.targets.live.assessor import Assessor
from migrator.targets.live.decision import Step
from migrator.targets.live.notes import UNPROVEN
from migrator.wordpress import as_visitor
from migrator.wordpress.errors import REFUSALS
from processors.notes import Note, NoteKind

FILE_NOT_SERVED = NoteKind("FileNotServed", "The site does not serve {url}")
LINK_BROKEN = NoteKind("OwnLinkBroken", "The link {url} does not lead to its post on this site.")
COMMENTS_MISSING = NoteKind("CommentsMissing", "Comments missing: {count}.")


@dataclass(frozen=True)
class Verdict:
    number: int
    title: str
    differences: list[Note]
    pictures: int = 0
    pictures_arrived: int = 0


class Verifier:
    def __init__(self, assessor: Assessor, inputs: Inputs, plan: Plan, pool: ThreadPoolExecutor) -> None:
        site, holdings, inventory = assessor.site, assessor.holdings, assessor.holdings.inventory
        self._assessor = assessor
        self._site = site
        self._holdings = holdings
        self._own_prefixes = tuple(f"{address}/" for address in ("", site.url, *plan.addresses.blogs))
        self._copy_counts = Counter(copy.marker.post for copy in holdings.all_copies if not copy.is_trashed)
        self._plan = plan
        self._pool = pool
        self._max_width = inputs.settings.max_picture_width
        self._converter = inputs.converter(plan.addresses)
        self._links = OwnLinks(site.url, inventory)
        self._in_library = {item.url: item.hash for item in inventory.media}

    def verdicts(self, posts: Iterable[PlannedPost]) -> Iterator[Verdict]:
        """Reads the posts a second time, page by page, rather than hold them all."""
        copies = self._holdings.copies
        unseen = {planned.post.number: planned for planned in posts}
        waiting = {copy.post.id: number for number, copy in copies.items() if number in unseen}
        for post in self._site.posts():
            if (number := waiting.pop(post.id, None)) is not None:
                yield self._verdict(unseen.pop(number), copies[number], post.content)
        for planned in unseen.values():
            yield self._verdict(planned, None, "")

    def _verdict(self, planned: PlannedPost, copy: Migrated | None, content: str) -> Verdict:
        number, title = planned.post.number, planned.post.title
        try:
            post = self._converter.convert(planned)
        except PostError as error:
            return Verdict(number, title, [error.note])
        expected, found = Visible.of(post.markup(self._assessor.address_of)), Visible.of(content)
        pictures = sum(bool(self._hash_at(address)) for address in expected.pictures)
        if copy is None and number in self._holdings.lookalikes:
            return Verdict(number, title, [differences.UNMARKED()], pictures)
        if copy is None or copy.marker.is_unfinished:
            return Verdict(
                number, title, [differences.UNFINISHED() if copy else differences.ABSENT()], pictures
            )

        if self._assessor.step(post, copy) is Step.LEAVE_UNPROVEN:
            return Verdict(number, title, [UNPROVEN(number=number)], pictures)

        has_location = any(note.kind is HAS_LOCATION for note in post.notes)
        missing = differences.missing_pictures(
            expected, found, self._originals(post), by_content=not has_location
        )
        unserved = self._unserved([*found.pictures, *found.card_pictures, *found.links])
        count = self._copy_counts[number]
        found_differences = [
            *([differences.DUPLICATED(count=count)] if count > 1 else []),
            *differences.differences_in_details(planned, copy, self._holdings.terms),
            *differences.differences_in_content(expected, found, self._own_prefixes),
            *([differences.PICTURES_MISSING(count=missing)] if missing > 0 else []),
            *(FILE_NOT_SERVED(url=url) for url in unserved),
            *(LINK_BROKEN(url=url) for url in found.links + found.card_links if self._links.is_broken(url)),
            *self._missing_comments(post, copy),
        ]
        arrived = pictures - missing - sum(url in unserved for url in found.pictures)
        return Verdict(number, title, found_differences, pictures, max(0, min(pictures, arrived)))

    def _hash_at(self, address: str) -> str | None:
        return original_hash_of(address) or self._in_library.get(address)

    def _originals(self, post: ConvertedPost) -> Callable[[str], str | None]:
        """A shrunk picture that a plugin has renamed is known only by the hash of its shrunk name."""
        unshrunk = {hash_of(shrunk_stem(name, self._max_width)): hash_of(name) for name in post.content_files}
        return lambda address: unshrunk.get(found := self._hash_at(address), found)

    def _unserved(self, addresses: list[str]) -> list[str]:
        """A file that the Media Library keeps on another host is taken on the site's word."""
        ours = [url for url in dict.fromkeys(addresses) if self._hash_at(url)]
        asked = [url for url in ours if as_visitor.is_on_site(self._site, url) or url not in self._in_library]
        served = self._pool.map(partial(as_visitor.serves_file, self._site), asked)
        return [url for url, is_served in zip(asked, served, strict=True) if not is_served]

    def _missing_comments(self, post: ConvertedPost, copy: Migrated) -> list[Note]:
        try:
            found = self._site.comments(copy.post.id) if post.comments else {}
        except REFUSALS:  # a plugin has switched comments off
            found = {}
        count = sum(not (each.email in found and found[each.email].is_complete) for each in post.comments)
        return [COMMENTS_MISSING(count=count)] if count else []
