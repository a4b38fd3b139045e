"""What a download has to tell when it is done."""

from collections.abc import Iterator
from pathlib import Path

from migrator.download.crawl import Crawl
from migrator.download.visit_log import Result
from migrator.i18n import _, note_text
from migrator.wording import listed

_MOST_NUMBERS_SHOWN = 30


def news_of(crawl: Crawl, folder: Path) -> Iterator[str]:
    message = _("Posts saved in {folder}: {saved}. Unchanged, and so not saved again: {unchanged}.")
    yield message.format(
        folder=folder, saved=len(crawl.saved), unchanged=len(crawl.numbers(Result.UNCHANGED))
    )
    yield _(
        "Private and protected posts are not included, since a visitor cannot read them. "
        "Only Tistory's own backup holds those."
    )
    if protected := crawl.numbers(Result.PROTECTED):
        yield _("Protected with a password: {numbers}").format(numbers=listed(protected, _MOST_NUMBERS_SHOWN))
    for gap in crawl.wide_gaps():
        message = _("The blog lists no post from {first} to {last}, so those numbers were not tried.")
        yield message.format(first=gap[0], last=gap[-1])


def shortfalls_of(crawl: Crawl, counted: int) -> Iterator[str]:
    """Every sign that a public post is missing or not whole. `counted` is the blog's own total."""
    for post, notes in crawl.troubles.items():
        yield from (_("Post {post}: {trouble}").format(post=post, trouble=note_text(note)) for note in notes)
    seen = len(crawl.results) - len(crawl.numbers(Result.NOT_SHOWN))
    if not crawl.saved and not crawl.numbers(Result.UNCHANGED):
        yield _("No public post was found. Check the first --blog address.")
    elif seen < counted:
        yield _("The blog counts {total} posts, but only {seen} were found.").format(total=counted, seen=seen)
