"""Finds out whether a post and a picture would get through, and what else the user should know of a site."""

from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO

from migrator.model import MediaFile, SourceFile, Status
from migrator.wordpress import diagnosis
from migrator.wordpress.api import SEOUL_HOURS
from migrator.wordpress.errors import SiteError
from migrator.wordpress.findings import (
    FIREWALL,
    FIREWALL_ON_PICTURES,
    FIREWALL_ON_POSTS,
    NO_WORDPRESS,
    Finding,
    SiteNotReadyError,
)
from migrator.wordpress.resources import PostFields
from migrator.wordpress.retry import FEW_RETRIES, retrying
from migrator.wordpress.site import Site
from processors.notes import Note, NoteKind

_ONE_PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108000000003a7e9b55"
    "0000000a49444154789c63f80f0001010100b138f6140000000049454e44ae426082"
)
_PICTURE = MediaFile(
    "rehearsal.png", "image/png", SourceFile("rehearsal.png", len(_ONE_PIXEL), partial(BytesIO, _ONE_PIXEL))
)
_BLOCKS = """<!-- wp:paragraph -->
<p>이 글은 <a href="{site}/?name=rehearsal">저장되지 않습니다</a>.</p>
<!-- /wp:paragraph -->

<!-- wp:image -->
<figure class="wp-block-image"><img src="{site}/wp-content/uploads/rehearsal.png" alt=""/></figure>
<!-- /wp:image -->"""


def rehearse(site: Site, stamp: Callable[[str], str], *, with_picture: bool = True) -> None:
    """`stamp` adds the marker that a real post would carry."""
    content = stamp(_BLOCKS.format(site=site.url))
    fields: PostFields = {"title": "tistory2wp", "content": content, "status": Status.DRAFT}
    _try(site, partial(site.api.rehearse_post, fields), FIREWALL_ON_POSTS)
    if with_picture:
        _try(site, partial(site.api.rehearse_upload, _PICTURE), FIREWALL_ON_PICTURES)


def _try(site: Site, send: Callable[[], None], when_stopped: NoteKind) -> None:
    try:
        retrying(site.connection, send, retries=FEW_RETRIES)
    except SiteError as error:
        finding = diagnosis.of_failure(site.url, error, site.api.route)
        if finding.note.kind in (FIREWALL, NO_WORDPRESS):  # WordPress is there: it has just let us log in
            finding = Finding(when_stopped(reason=str(error)), finding.route)
        raise SiteNotReadyError([finding]) from None


OTHER_ADDRESS = NoteKind(
    "OtherAddress", "WordPress calls itself {home}, while links will use {url}. {remedy.check_site}"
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
    will_be_set = not account.has_time_zone and site.may("manage_options")
    if account.utc_offset not in (None, SEOUL_HOURS) and not will_be_set:
        yield OTHER_TIME_ZONE(zone=account.time_zone)
    if not site.may("manage_categories"):
        yield LIMITED_USER()
    if not site.may("unfiltered_html"):
        yield FRAMES_FILTERED()
