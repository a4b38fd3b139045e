"""Posts and files as a site holds them, for tests of what is decided from them."""

import re
from dataclasses import replace
from datetime import UTC, datetime

from migrator.model import PostType, Taxonomy
from migrator.sync.copies import Copy
from migrator.sync.marker import Marker, fingerprint
from migrator.wordpress.resources import SiteMedia, SitePost

WRITTEN = datetime(2020, 1, 1, tzinfo=UTC)
UPLOADS = "https://new.example/wp-content/uploads"


def foreign(
    post_id,
    content="",
    *,
    status="pending",
    terms=(),
    tags=(),
    cover_id=0,
    title="제목",
    date=WRITTEN,
    **more,
):
    term_ids = {Taxonomy.CATEGORY: list(terms), Taxonomy.TAG: list(tags)}
    return SitePost(
        post_id, PostType.POST, status, "slug", date, title, content, "", term_ids, cover_id, **more
    )


def copy_of(number, post_id, content="", *, is_edited=False, marker=None, receipt=None, **details):
    """`marker` has the fields that differ from those of a pending post of the blog "mine"."""
    post, markup = foreign(post_id, **details), f"<!-- wp:html -->{content}<!-- /wp:html -->"
    written = Marker(
        "mine", number, "other" if is_edited else fingerprint(post.title_html, markup), "pending"
    )
    written = replace(written, **{"migration": "m", **(marker or {})})
    return Copy.marked(replace(post, content=written.stamp(markup)), written, receipt)


def upload(media_id, parent_id, name="", *, letter="a", is_private=False):
    file_hash = letter * 20
    return SiteMedia(
        media_id, f"{UPLOADS}/{name or f't2w-{file_hash}.png'}", parent_id, file_hash, is_private
    )


def tag_line_in(content):
    """As a reader sees it."""
    found = re.search('<p class="tistory-tags">#(.*?)</p>', content)
    return tuple(found[1].split(", #")) if found else ()
