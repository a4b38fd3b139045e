"""Clears up after requests that seemed lost, and that arrived after their repetition or after their run."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress

from migrator import log
from migrator.copies.holdings import Holdings
from migrator.copies.inventory import Inventory, Listed, files_used_by
from migrator.model import Status
from migrator.sync.marker import UNFINISHED
from migrator.targets.live.library import Library
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.resources import SiteComment, SiteMedia
from migrator.wordpress.site import Site


def remove_strays(site: Site, holdings: Holdings, library: Library, post_ids: Mapping[int, int]) -> None:
    """`post_ids` has the chosen copy of each post, by its number. What the site refuses to remove stays."""
    media, ours, inventory = site.media(), set(post_ids.values()), holdings.inventory
    chosen = {item.hash: found.id for item in media if (found := library.find_hash(item.hash))}
    for item in second_uploads(media, chosen, ours, inventory, sees_all=site.may("edit_others_posts")):
        with suppress(*REFUSALS):
            site.delete_media(item.id)
            log.info("stray_removed", url=item.url)
    for item in listed_orphans(media, inventory):
        with suppress(*REFUSALS):
            site.update_media(item.id, {"status": Status.PRIVATE})
    remove_spare_drafts(site, holdings, map(Listed.of, site.posts(UNFINISHED)), post_ids, media)
    for comment in placeholders(_comments_in_reach(site), ours):
        with suppress(*REFUSALS):
            site.delete_comment(comment.id)
            log.info("stray_removed", comment=comment.id)


def _comments_in_reach(site: Site) -> list[SiteComment]:
    """Every run looks, since nothing records that a run was cut off in the middle of a comment."""
    try:
        return list(site.all_comments()) if site.may("moderate_comments") else []
    except REFUSALS:  # a plugin has switched comments off
        return []


def remove_spare_drafts(
    site: Site,
    holdings: Holdings,
    posts: Iterable[Listed],
    post_ids: Mapping[int, int],
    media: Sequence[SiteMedia],
) -> None:
    migrations = {holdings.migration, *(copy.marker.migration for copy in holdings.all_copies)}
    for listed in spare_drafts(posts, migrations, post_ids, media):
        with suppress(*REFUSALS):
            site.delete(listed.post.type, listed.post.id)
            log.info("stray_removed", url=listed.post.link)


def second_uploads(
    media: Sequence[SiteMedia],
    chosen_ids: Mapping[str | None, int],
    our_posts: Collection[int],
    before: Inventory,
    *,
    sees_all: bool,
) -> list[SiteMedia]:
    """One that was there before this run may be in use in a post that this user cannot see."""
    in_use, earlier_ids = files_used_by(before.posts), {item.id for item in before.media}
    return [
        item
        for item in media
        if chosen_ids.get(item.hash, item.id) != item.id
        and item.parent_id in our_posts
        and not in_use.name_item(item)
        and (sees_all or item.id not in earlier_ids)
    ]


def listed_orphans(media: Sequence[SiteMedia], before: Inventory) -> list[SiteMedia]:
    """Once a post is deleted for good, WordPress lists its files to every visitor."""
    shown = files_used_by([listed for listed in before.posts if listed.is_public])
    return [item for item in media if not (item.parent_id or item.is_private or shown.name_file_of(item))]


def spare_drafts(
    posts: Iterable[Listed],
    migrations: Collection[str],
    post_ids: Mapping[int, int],
    media: Sequence[SiteMedia],
) -> list[Listed]:
    """Empty and untouched, and the post that each was meant to become stands elsewhere."""
    parents = {item.parent_id for item in media}
    return [
        listed
        for listed in posts
        if (marker := listed.marker)
        and marker.is_unfinished
        and marker.migration in migrations
        and post_ids.get(marker.post, listed.post.id) != listed.post.id
        and listed.post.id not in parents
        and not listed.is_edited
        and not listed.is_trashed
    ]


def placeholders(comments: Iterable[SiteComment], our_posts: Collection[int]) -> list[SiteComment]:
    """No comment is under way any more, and a run that needs one of these makes it anew."""
    return [comment for comment in comments if not comment.is_complete and comment.post_id in our_posts]
