"""Which blog's posts a command with no backup means, on a site that may have taken in several."""

from collections.abc import Iterable, Sequence

from migrator.config.typed_addresses import tistory_name
from migrator.copies.inventory import Migrated
from migrator.errors import UserError
from migrator.i18n import _
from migrator.sync.marker import Marker


def posts_of_blog(
    copies: Sequence[Migrated], addresses: Iterable[str], delivered: Sequence[Marker]
) -> list[Migrated]:
    """The blog is the one that `addresses` name, else the one `delivered` from here, else the only one."""
    every = {copy.marker.blog for copy in copies}
    on_site = {copy.marker.blog for copy in copies if not copy.is_trashed} or every
    named = set(filter(None, map(tistory_name, addresses)))
    blogs = on_site if on_site == {""} else (named or {it.blog for it in delivered} or on_site) & every
    if len(blogs) > 1 or (on_site and not blogs):
        message = _(
            "The site holds posts from these blogs: {names}. Say which one you mean with --blog NAME."
        )
        raise UserError(message.format(names=", ".join(sorted(on_site))))
    chosen = [copy for copy in copies if copy.marker.blog in blogs]
    return _of_one_nameless_blog(chosen, delivered) if blogs == {""} else chosen


def _of_one_nameless_blog(copies: list[Migrated], delivered: Sequence[Marker]) -> list[Migrated]:
    """Only their migrations tell such blogs apart. Imported posts have none, and count unless they clash."""
    ours = {marker.migration for marker in delivered} & {copy.marker.migration for copy in copies}
    choices = ({*ours, ""}, ours) if ours else ({copy.marker.migration for copy in copies},)
    for migrations in choices:
        chosen = [copy for copy in copies if copy.marker.migration in migrations]
        if not _are_of_several_blogs(chosen):
            return chosen
    message = _(
        "The site holds posts from several blogs whose backups have no name. Run migrate with the backup "
        "that you mean and a new --out folder, then repeat this command with that --out."
    )
    raise UserError(message)


def _are_of_several_blogs(copies: Sequence[Migrated]) -> bool:
    """One number, written at two times."""
    whole = [copy for copy in copies if not (copy.is_trashed or copy.marker.is_unfinished)]
    posts = {(copy.marker.post, copy.marker.written_at or copy.post.date) for copy in whole}
    return len(posts) > len({number for number, _date in posts})
