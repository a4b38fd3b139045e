"""What the user should know of a site that works."""

from collections.abc import Iterator
from datetime import timedelta

from migrator.model import KOREAN_TIME
from migrator.site.site import Site
from processors.notes import Note, NoteKind

OTHER_ADDRESS = NoteKind(
    "OtherAddress", "WordPress calls itself {home}, while links will use {url}; check that --site is right."
)
OTHER_TIME_ZONE = NoteKind(
    "OtherTimeZone",
    "The site's time zone is {zone}, so it shows other dates and times than Tistory did. Choose Seoul under "
    "Settings > General before you move the posts.",
)
LIMITED_USER = NoteKind(
    "LimitedUser",
    "This user may not create categories, pages or comments. If the blog has any, use an Administrator.",
)
FRAMES_FILTERED = NoteKind(
    "LimitedUser",
    "WordPress removes maps and other frames from this user's posts. An Administrator keeps them.",
)


def cautions_about(site: Site) -> Iterator[Note]:
    account = site.account
    if site.why_not_rest:
        yield site.why_not_rest.note
    if account.home.rstrip("/").casefold() != site.url.casefold():
        yield OTHER_ADDRESS(home=account.home, url=site.url)
    if account.utc_offset is not None and timedelta(hours=account.utc_offset) != KOREAN_TIME.utcoffset(None):
        yield OTHER_TIME_ZONE(zone=account.time_zone)
    if not site.may("manage_categories"):
        yield LIMITED_USER()
    if not site.may("unfiltered_html"):
        yield FRAMES_FILTERED()
