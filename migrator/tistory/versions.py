"""Each post in the version that moves: the backup's, or the one that was saved from its live page."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from migrator.backup.layout import SAVED_PAGES
from migrator.backup.reading import Backup, PostCopy, read_saved_post
from migrator.config.settings import CategoryPath
from migrator.errors import PostError
from migrator.model import Post
from migrator.text import digest
from migrator.tistory.emoji import as_exported, lost_emoji
from migrator.tistory.records import Records, version_of
from migrator.wording import listed
from processors.constructs.old_links import is_own, new_address
from processors.notes import Note, NoteKind
from processors.ports import AddressMap

PAGE_VERSION = NoteKind(
    "EditedSinceBackup",
    "The old blog shows this post otherwise than the backup holds it, so the old blog's version is moved.",
    needs_review=False,
)
LOST_EMOJI = NoteKind(
    "EmojiLost",
    "Tistory's backup writes ? for each emoji, and no page of this post was read to bring them back. "
    "These look like lost emoji: {places}",
)
_PLACES_SHOWN = 3
_LINK = re.compile(
    r"""(?:href|url)\s*=\s*("[^"]*"|'[^']*'|[^\s>]+)|(https?://[^\s/"'<>]+/(?:m/)?\d+\b)""", re.I
)


class Versions(Backup):
    """Reads like the backup, so that nothing else has to know where a post came from."""

    def __init__(self, backup: Backup, records: Records, out: Path) -> None:
        super().__init__(backup.name, left_out=backup.left_out)
        self.original = backup
        self.folder = out / SAVED_PAGES / digest(records.blog_key)[:8]
        self._records = records
        self._saved: dict[int, PostCopy | None] = {}
        self.reload()

    def reload(self) -> None:
        """After the old blog was asked."""
        copies = {number: self.chosen(number) for number in self.original.copies}
        shown = {number for number, copy in copies.items() if copy.is_downloaded or self._is_shown(copy.post)}
        spellings = _true_spellings(copies[number].post.category for number in shown)
        for number in copies.keys() - shown:
            post = copies[number].post
            if (category := _respelled(post.category, spellings)) != post.category:
                copies[number] = replace(copies[number], post=replace(post, category=category))
        self.copies = copies

    def chosen(self, number: int) -> PostCopy:
        """A saved page stands in for the one version that it was compared with, and for no other backup's."""
        copy, record = self.original.copies[number], self._records.page(number)
        return (record and record.replaces == version_of(copy.post) and self.saved(number)) or copy

    def saved(self, number: int) -> PostCopy | None:
        if number not in self._saved:
            self._saved[number] = read_saved_post(self.folder / str(number))
        return self._saved[number]

    def forget_saved(self, number: int) -> None:
        """When its folder has changed."""
        self._saved.pop(number, None)

    def notes(self, number: int) -> tuple[Note, ...]:
        if (copy := self.copies.get(number)) is None:
            return ()
        if copy.page is not self.original.copies[number].page:
            return (*copy.notes, PAGE_VERSION())
        is_exact = copy.is_downloaded or self._is_shown(copy.post)
        places = [] if is_exact else [f"'{place}'" for place in lost_emoji(copy.post, copy.body())]
        return (*copy.notes, LOST_EMOJI(places=listed(places, _PLACES_SHOWN))) if places else copy.notes

    def own_links(self, numbers: Iterable[int], blogs: tuple[str, ...]) -> set[str]:
        """The addresses on the old blog that these posts hold, read without converting them."""
        found = []
        for number in self.copies.keys() & set(numbers):
            with suppress(PostError):  # a damaged post is reported where it is converted
                found += _LINK.findall(self.body(number))
        links = {html.unescape(written.strip("\"'") or typed) for written, typed in found}
        return {link for link in links if is_own(link, blogs)}

    def linked_posts(self, numbers: Iterable[int], blogs: tuple[str, ...]) -> set[int]:
        """The other posts that these link to."""
        linking = set(numbers)
        # With each post's number as its new address, the converter's own rule says where a link leads.
        addresses = AddressMap(
            blogs=blogs,
            home="/",
            posts={number: str(number) for number in self.copies},
            titles={post.number: post.title for post in self.posts},
            entries=self.slugs(),
        )
        targets = (str(new_address(it, addresses)).partition("#")[0] for it in self.own_links(linking, blogs))
        return {int(target) for target in targets if target.isdecimal()} - linking

    def slugs(self) -> dict[str, int]:
        records = ((number, self._records.page(number)) for number in self.copies)
        return {record.slug: number for number, record in records if record and record.slug}

    def _is_shown(self, post: Post) -> bool:
        return (record := self._records.page(post.number)) is not None and record.shows(post)


def _true_spellings(categories: Iterable[CategoryPath]) -> dict[CategoryPath, set[CategoryPath]]:
    spellings = defaultdict(set)
    for category in set(categories):
        for depth in range(1, len(category) + 1):
            spellings[tuple(map(as_exported, category[:depth]))].add(category[:depth])
    return spellings


def _respelled(category: CategoryPath, spellings: dict[CategoryPath, set[CategoryPath]]) -> CategoryPath:
    """`? 여행` becomes `🧳 여행`, unless the blog has a `🍜 여행` too."""
    for depth in range(len(category), 0, -1):
        known = spellings.get(tuple(map(as_exported, category[:depth])), set())
        if len(known) == 1 and "?" in "".join(category[:depth]):
            return (*min(known), *category[depth:])
    return category
