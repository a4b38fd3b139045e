"""The site's files and terms. Each is made once, when the first post needs it, whichever worker has that."""

import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, TypeVar

from migrator.errors import RunStoppedError
from migrator.files.naming import hash_of, is_usually_accepted
from migrator.i18n import Message
from migrator.model import MediaFile, TermKey
from migrator.sync.copies import Copy
from migrator.sync.state import State
from migrator.sync.terms import claim_on, tag_key, term_slugs
from migrator.text import as_html
from migrator.wordpress.batches import Batches
from migrator.wordpress.connect import site_gave_out
from migrator.wordpress.errors import REFUSALS, RejectedError, SiteError, is_firewall
from migrator.wordpress.resources import NewTerm, SiteMedia, SiteTerm
from migrator.wordpress.site import Site

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_TOO_LARGE = ("413", "-32700", "rest_upload_no_data", "rest_upload_file_too_big")  # PHP drops a large request
_FULL = ("507", "rest_upload_limited_space", "rest_upload_user_quota_exceeded")
_SMALL_BYTES = 1024 * 1024
_REFUSALS_OF_A_FULL_SITE = 3


class Once(Generic[K, V]):
    """Values that several workers may want at the same moment, and only one may make."""

    def __init__(self, known: Mapping[K, V]) -> None:
        self.known = dict(known)
        self._locks: dict[K, threading.Lock] = {}

    def get(self, key: K, make: Callable[[], V]) -> V:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self.known:
                self.known[key] = make()
            return self.known[key]

    def make_together(self, keys: Iterable[K], make: Callable[[list[K]], Mapping[K, V]]) -> None:
        """Those that no other worker is making. `make` may leave some out."""
        with ExitStack() as held:
            free = []
            for key in dict.fromkeys(keys):
                if (lock := self._locks.setdefault(key, threading.Lock())).acquire(blocking=False):
                    held.callback(lock.release)
                    free.append(key)
            if absent := [key for key in free if key not in self.known]:
                self.known.update(make(absent))


@dataclass(frozen=True)
class Refusal:
    reason: str
    is_temporary: bool
    """Nothing about the file explains it, so the next run tries again."""


class Library:
    def __init__(self, site: Site, state: State) -> None:
        self.items = {item.id: item for item in state.media}
        """The files that a migration uploaded, as far as they were asked for."""
        in_use = {
            media_id
            for copy in state.all_copies
            for media_id in (*copy.mentions.media_ids, copy.post.cover_id)
        }
        preferred_last = sorted(state.media, key=lambda item: (item.id in in_use, -item.id))
        self._ids = Once[str | None, int | Refusal]({item.hash: item.id for item in preferred_last})
        self._site = site
        self._is_whole = state.is_whole
        self._asked: set[str] = set()
        self._needs_fallback = False
        self._largest_accepted = _SMALL_BYTES
        self._unexplained_refusals = 0

    @property
    def ids_by_hash(self) -> dict[str | None, int]:
        return {file_hash: it for file_hash, it in self._ids.known.copy().items() if isinstance(it, int)}

    def find(self, name: str) -> SiteMedia | None:
        media_id = self._ids.known.get(hash_of(name))
        return self.items[media_id] if isinstance(media_id, int) else None

    def look_up(self, names: Iterable[str]) -> None:
        """A run of single posts has not listed the files that are attached to other posts."""
        unknown = [name for name in names if not (self._is_whole or name in self._asked or self.find(name))]
        self._asked.update(unknown)
        for item in self._site.media_named(unknown) if unknown else ():
            self.items[item.id] = item
            self._ids.known.setdefault(item.hash, item.id)

    def upload(self, file: MediaFile, post_id: int, *, private: bool) -> Refusal | None:
        result = self._ids.get(hash_of(file.name), partial(self._upload, file, post_id, private))
        return result if isinstance(result, Refusal) else None

    def set_private(self, item: SiteMedia, private: bool) -> None:
        self._site.update_media(item.id, {"status": "private" if private else "inherit"})
        self.items[item.id] = replace(item, is_private=private)

    def delete(self, item: SiteMedia) -> None:
        self._site.delete_media(item.id)
        del self.items[item.id]
        if self._ids.known.get(item.hash) == item.id:
            del self._ids.known[item.hash]

    def _upload(self, file: MediaFile, post_id: int, private: bool) -> int | Refusal:
        try:
            item = self._in_a_format_taken(
                file, partial(self._with_second_chance, post_id=post_id, private=private)
            )
        except SiteError as error:
            if not isinstance(error, RejectedError) and (
                error.status in (429, 509) or not self._site.is_up()
            ):
                raise
            return self._refusal(file, error)
        self._largest_accepted = max(self._largest_accepted, file.source.size)
        self._unexplained_refusals = 0
        self.items[item.id] = item
        return item.id

    def _in_a_format_taken(self, file: MediaFile, upload: Callable[[MediaFile], SiteMedia]) -> SiteMedia:
        """Once the site has refused WebP and taken the other format, it is offered only that."""
        if file.fallback is None:
            return upload(file)
        if not self._needs_fallback:
            try:
                return upload(file)
            except RejectedError as error:
                if _is_one_of((*_TOO_LARGE, *_FULL), error):
                    raise
        item = upload(replace(file.fallback(), title=file.title))
        self._needs_fallback = True
        return item

    def _with_second_chance(self, file: MediaFile, *, post_id: int, private: bool) -> SiteMedia:
        """When two uploads create a month's folder at the same moment, WordPress refuses one of them."""
        try:
            return self._site.upload(file, post_id, private=private)
        except RejectedError as error:
            if _is_explained(file, error):
                raise
        return self._site.upload(file, post_id, private=private)

    def _refusal(self, file: MediaFile, error: SiteError) -> Refusal:
        is_explained = _is_explained(file, error)
        if not is_explained and file.is_picture and file.source.size <= self._largest_accepted:
            self._unexplained_refusals += 1
        if self._unexplained_refusals >= _REFUSALS_OF_A_FULL_SITE or _is_one_of(_FULL, error):
            if is_firewall(error):
                raise site_gave_out(error)
            raise RunStoppedError(
                Message(
                    "The site takes no more pictures ({reason}). Its disk may be full or its uploads folder "
                    "locked. Make room. {remedy.then_run_again}",
                    reason=str(error),
                )
            )
        kills_the_host = error.status == 500 and not isinstance(error, RejectedError)
        return Refusal(str(error), is_temporary=not (is_explained or kills_the_host))


def _is_explained(file: MediaFile, error: SiteError) -> bool:
    return _is_one_of(_TOO_LARGE, error) or not is_usually_accepted(file.name)


def _is_one_of(codes: tuple[str, ...], error: SiteError) -> bool:
    """Judged without the error's wording, which is in the site's language."""
    return str(error.status) in codes or (isinstance(error, RejectedError) and error.code in codes)


class Terms:
    def __init__(self, site: Site, state: State, slugs: Mapping[TermKey, str]) -> None:
        in_lines = (tag_key(name) for copy in state.copies.values() for name in copy.tag_line)
        slugs = term_slugs(
            [*slugs, *in_lines], {**{key: it.slug for key, it in state.terms.items()}, **slugs}
        )
        self.ids = {key.label: term.id for key, term in state.terms.items()}
        self.on_site = {term.id: term for term in state.terms.values()}
        claimed = {claim for copy in state.all_copies if not copy.is_trashed for claim in copy.marker.terms}
        claims = {key: claim_on(key.taxonomy, slug) for key, slug in slugs.items()}
        self._claims = {
            key: claim for key, claim in claims.items() if key not in state.terms or claim in claimed
        }
        self._made = Once[TermKey, int | SiteError]({key: term.id for key, term in state.terms.items()})
        self._site = site
        self._slugs = slugs

    def claims_on(self, keys: Iterable[TermKey]) -> list[str]:
        """Those that were not on the site before a migration, and that `undo` may therefore delete."""
        return [self._claims[key] for key in keys if key in self._claims]

    def claims_on_tags(self, names: Iterable[str], copy: Copy | None) -> list[str]:
        """For tags that a run gave the post and now takes off it, since an import has claimed none."""
        ids = (self.ids.get(tag_key(name).label) for name in names)
        given = (self.on_site[it] for it in ids if it and copy and it in copy.post.all_term_ids)
        return [claim_on(term.taxonomy, term.slug) for term in given]

    def make(self, key: TermKey) -> SiteError | None:
        """The site's refusal, if any. It is asked once in a run: a firewall counts its refusals."""
        if key.parent and (refusal := self.make(key.parent)):
            return refusal
        result = self._made.get(key, partial(self._create, key))
        return result if isinstance(result, SiteError) else None

    def make_together(self, keys: Collection[TermKey], batches: Batches) -> None:
        """As far as batches will go."""

        def create(absent: Sequence[TermKey]) -> dict[TermKey, int | SiteError]:
            new = {self._new(key): key for key in absent}
            return {
                new[term]: self._keep(new[term], it) for term, it in batches.create_terms(list(new)).items()
            }

        for depth in sorted({len(key.path) for key in keys}):  # a child needs its parent's id
            ready = (
                it for it in keys if len(it.path) == depth and (not it.parent or it.parent.label in self.ids)
            )
            self._made.make_together(ready, create)

    def _create(self, key: TermKey) -> int | SiteError:
        try:
            return self._keep(key, self._site.create_term(self._new(key)))
        except REFUSALS as error:
            return error

    def _keep(self, key: TermKey, term_id: int) -> int:
        self.ids[key.label] = term_id
        self.on_site[term_id] = SiteTerm(
            term_id, key.taxonomy, key.name, self._slugs[key], self._parent_id(key)
        )
        return term_id

    def _new(self, key: TermKey) -> NewTerm:
        return NewTerm(key.taxonomy, as_html(key.name), self._slugs[key], self._parent_id(key))

    def _parent_id(self, key: TermKey) -> int:
        return self.ids[key.parent.label] if key.parent else 0
