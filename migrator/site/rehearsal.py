"""Finds out whether a post and a picture would get through to WordPress, and saves neither."""

from collections.abc import Callable
from functools import partial
from io import BytesIO

from migrator.identity import Marker
from migrator.model import MediaFile, SourceFile, Status
from migrator.site import diagnosis
from migrator.site.errors import SiteError
from migrator.site.findings import (
    FIREWALL,
    FIREWALL_ON_PICTURES,
    FIREWALL_ON_POSTS,
    NO_WORDPRESS,
    Finding,
    SiteNotReadyError,
)
from migrator.site.resources import PostFields
from migrator.site.retry import FEW_RETRIES, retrying
from migrator.site.site import Site
from processors.notes import NoteKind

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


def rehearse(site: Site, *, with_picture: bool = True) -> None:
    content = Marker("rehearsal", 1, "").stamp(_BLOCKS.format(site=site.url))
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
