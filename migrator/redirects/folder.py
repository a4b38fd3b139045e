"""Which files `redirects/` holds beside the plugin."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from migrator.disk import remove, write_text
from migrator.model import PlannedPost
from migrator.redirects.notice import moved_notice
from migrator.redirects.old_lists import OldList
from migrator.redirects.old_posts import OldAddress, old_addresses, old_list_addresses
from migrator.redirects.rule_files import apache_rules, nginx_map, redirection_csv

_FORMATS = {"redirection.csv": redirection_csv, "apache.htaccess": apache_rules, "nginx.conf": nginx_map}
_ENTRY_PERMALINKS = "entry-permalinks"
_NOTICE = "moved-notice.html"


def write_rule_files(
    folder: Path,
    posts: Sequence[tuple[PlannedPost, str]],
    lists: Sequence[OldList],
    blogs: tuple[str, ...],
    site: str,
) -> None:
    """`posts` are the public ones, each with its new address. Files that no longer apply are removed."""
    addresses = [*old_addresses(posts), *old_list_addresses(lists, site)]
    _write_rules(folder, addresses)

    # Under the permalink setting `/entry/%postname%` these paths are new addresses too, and would loop.
    taken = {f"/entry/{planned.slug}".casefold() for planned, _ in posts}
    others = [old for old in addresses if old.path.casefold() not in taken]
    _write_rules(folder / _ENTRY_PERMALINKS, others if len(others) < len(addresses) else [])

    if posts and any((urlsplit(blog).hostname or "").endswith(".tistory.com") for blog in blogs):
        write_text(folder / _NOTICE, moved_notice(posts, site))
    else:
        remove(folder / _NOTICE)

    with suppress(OSError):  # it is not empty
        (folder / _ENTRY_PERMALINKS).rmdir()


def _write_rules(folder: Path, addresses: Sequence[OldAddress]) -> None:
    for name, write in _FORMATS.items():
        if addresses:
            folder.mkdir(parents=True, exist_ok=True)
            write_text(folder / name, write(addresses))
        else:
            remove(folder / name)
