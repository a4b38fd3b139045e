"""Which posts on a site are copies of a backup's. A title alone never decides: many blogs have a "첫 글"."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta

from migrator.copies.inventory import Migrated
from migrator.model import Post
from migrator.sync.marker import details_of

_LONGEST_SHIFT = timedelta(minutes=1)  # a plan moves a post by some seconds to keep it apart from its twin


def copies_of_blog(on_site: Iterable[Migrated], blog: str, posts: Sequence[Post]) -> list[Migrated]:
    """With the copies of posts that have left the backup, and with trashed and spare ones."""
    by_number, candidates = {post.number: post for post in posts}, list(on_site)
    migrations = _migrations_of(candidates, blog, by_number)
    return [
        copy
        for copy in candidates
        if (blog and copy.marker.blog == blog)
        or copy.marker.migration in migrations
        or _is_same_post(copy, blog, by_number.get(copy.marker.post))
    ]


def _migrations_of(on_site: Sequence[Migrated], blog: str, posts: Mapping[int, Post]) -> set[str]:
    """Where a name is lost or changed, a migration is this blog's if most posts that it shares agree."""
    votes = Counter[str]()
    for copy in on_site:
        if copy.marker.migration and (post := posts.get(copy.marker.post)):
            votes[copy.marker.migration] += 1 if _is_same_post(copy, blog, post) else -1
    return {migration for migration, lead in votes.items() if lead > 0}


def _is_same_post(copy: Migrated, blog: str, post: Post | None) -> bool:
    """By its number and the time of writing. Under another blog's name, the title must agree too."""
    if post is None:
        return False
    marker = copy.marker
    written = marker.written_at or copy.post.date  # the user may have changed the latter
    is_same_time = abs(written - post.date) < _LONGEST_SHIFT or marker.details == details_of(post)
    has_other_name = bool(blog and marker.blog and marker.blog != blog)
    return is_same_time and (copy.title == post.title or not has_other_name)
