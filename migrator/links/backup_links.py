"""Which outside addresses a backup's posts hold."""

from collections import defaultdict
from dataclasses import dataclass

from migrator.backup.reading import Backup
from migrator.errors import PostError
from migrator.links.unfurler import link_key
from processors.chain import ChainOptions
from processors.document import parse
from processors.dom.parsing import TooDeepError
from processors.outside_links import outside_links


@dataclass(frozen=True)
class BackupLinks:
    posts: dict[str, list[int]]
    """For each link, under its key in the store and in post order, the posts that hold it."""
    written: dict[str, str]
    """For each key, the link as its first post spells it."""
    damaged: list[int]
    """The posts whose links are not known."""


def backup_links(
    backup: Backup, blogs: tuple[str, ...], options: ChainOptions, *, all_links: bool
) -> BackupLinks:
    posts: defaultdict[str, list[int]] = defaultdict(list)
    written: dict[str, str] = {}
    damaged = [entry.number for entry in backup.left_out]
    for post in backup.posts:
        try:
            body = backup.body(post.number)
            links = outside_links(body, blogs, options, all_links=all_links)
            if not links:
                parse(post.number, body)  # tells a post without links from one that cannot be read
        except (PostError, TooDeepError):
            damaged.append(post.number)
            continue
        for key, link in {link_key(link): link for link in links}.items():
            posts[key].append(post.number)
            written.setdefault(key, link)
    return BackupLinks(dict(posts), written, sorted(damaged))
