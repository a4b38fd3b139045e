"""The site's Media Library, into which each file goes once."""

from dataclasses import dataclass, replace
from functools import partial

from migrator.copies.inventory import Inventory, files_used_by
from migrator.copies.mentions import Mentions
from migrator.errors import RunStoppedError
from migrator.files.naming import hash_of, is_usually_accepted
from migrator.i18n import _
from migrator.model import MediaFile
from migrator.targets.live.once import Once
from migrator.wordpress.connect import site_gave_out
from migrator.wordpress.errors import RejectedError, SiteError, is_firewall
from migrator.wordpress.resources import SiteMedia
from migrator.wordpress.site import Site

_TOO_LARGE = (
    "413",
    "-32700",
    "rest_upload_no_data",
    "rest_upload_file_too_big",
)  # PHP drops an oversize request
_FULL = ("507", "rest_upload_limited_space", "rest_upload_user_quota_exceeded")
_SMALL_BYTES = 1024 * 1024
_REFUSALS_OF_A_FULL_SITE = 3


@dataclass(frozen=True)
class Refusal:
    reason: str
    may_pass: bool
    """Nothing about the file explains it, so the next run tries again."""


class Library:
    def __init__(self, site: Site, inventory: Inventory) -> None:
        in_use = files_used_by(inventory.posts)
        preferred_last = sorted(inventory.media, key=lambda item: (in_use.name_item(item), -item.id))
        self._files = Once[str | None, SiteMedia | Refusal]({item.hash: item for item in preferred_last})
        self._earlier = {item.id: item for item in inventory.media}
        self._attached: dict[int, list[SiteMedia]] = {}
        for item in inventory.media:
            self._attached.setdefault(item.parent_id, []).append(item)
        self._needs_fallback = False
        self._site = site
        self._largest_accepted = _SMALL_BYTES
        self._unexplained_refusals = 0

    def find(self, name: str) -> SiteMedia | None:
        return self.find_hash(hash_of(name))

    def find_hash(self, file_hash: str | None) -> SiteMedia | None:
        found = self._files.known.get(file_hash)
        return found if isinstance(found, SiteMedia) else None

    def earlier_item(self, media_id: int) -> SiteMedia | None:
        """The item, if an earlier run uploaded it."""
        return self._earlier.get(media_id)

    def attached_to(self, post_id: int) -> list[SiteMedia]:
        """Before this run."""
        return self._attached.get(post_id, [])

    def named_by(self, mentions: Mentions) -> list[SiteMedia]:
        """By their hash or id, which are how a delivered post names its files."""
        items = [*map(self.find_hash, mentions.hashes), *map(self.earlier_item, mentions.media_ids)]
        return sorted(set(filter(None, items)), key=lambda item: item.id)

    def ensure(self, file: MediaFile, post_id: int) -> SiteMedia | Refusal:
        """Attached to its post, because an unattached file is listed to the public."""
        item = self._files.get(hash_of(file.name), partial(self._upload, file, post_id))
        if isinstance(item, SiteMedia) and not item.parent_id:  # its post was deleted for good
            self._site.update_media(item.id, {"parent_id": post_id})
        return item

    def _upload(self, file: MediaFile, post_id: int) -> SiteMedia | Refusal:
        try:
            uploaded = self._upload_in_a_format_taken(file, post_id)
        except SiteError as error:
            if not isinstance(error, RejectedError) and (
                error.status in (429, 509) or not self._site.is_up()
            ):
                raise
            return self._refusal(file, error)
        self._largest_accepted = max(self._largest_accepted, file.source.size)
        self._unexplained_refusals = 0
        return uploaded

    def _upload_in_a_format_taken(self, file: MediaFile, post_id: int) -> SiteMedia:
        """Once the site has refused WebP and taken the other format, it is offered only that."""
        if file.fallback is None:
            return self._upload_with_second_chance(file, post_id)
        if not self._needs_fallback:
            try:
                return self._upload_with_second_chance(file, post_id)
            except RejectedError as error:
                if _is_one_of((*_TOO_LARGE, *_FULL), error):
                    raise
        uploaded = self._upload_with_second_chance(replace(file.fallback(), title=file.title), post_id)
        self._needs_fallback = True
        return uploaded

    def _upload_with_second_chance(self, file: MediaFile, post_id: int) -> SiteMedia:
        """When two uploads create a month's folder at the same moment, WordPress refuses one of them."""
        try:
            return self._site.upload(file, post_id)
        except RejectedError as error:
            if _is_explained(file, error):
                raise
        return self._site.upload(file, post_id)

    def _refusal(self, file: MediaFile, error: SiteError) -> Refusal:
        is_explained = _is_explained(file, error)
        if not is_explained and file.is_picture and file.source.size <= self._largest_accepted:
            self._unexplained_refusals += 1
        if self._unexplained_refusals >= _REFUSALS_OF_A_FULL_SITE or _is_one_of(_FULL, error):
            if is_firewall(error):
                raise site_gave_out(error)
            message = _(
                "The site takes no more pictures ({reason}). Its disk may be full or its uploads folder "
                "locked. Make room, then run the same command again; it goes on from here."
            )
            raise RunStoppedError(message.format(reason=error))
        return Refusal(str(error), may_pass=not is_explained)


def _is_explained(file: MediaFile, error: SiteError) -> bool:
    return _is_one_of(_TOO_LARGE, error) or not is_usually_accepted(file.name)


def _is_one_of(codes: tuple[str, ...], error: SiteError) -> bool:
    """Judged without the error's wording, which is in the site's language."""
    return str(error.status) in codes or (isinstance(error, RejectedError) and error.code in codes)
