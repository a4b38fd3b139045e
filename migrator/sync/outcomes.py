"""How an action on a live site reads in the report, once it is carried out or in a dry run."""

from collections.abc import Iterator
from dataclasses import replace

from migrator.convert import ConvertedPost
from migrator.files.finder import FileFinder
from migrator.files.naming import hash_of, upload_path
from migrator.files.uploads import Uploads
from migrator.model import MediaFile, Outcome, Status
from migrator.sync.apply import Executor, Result
from migrator.sync.copies import Copy
from migrator.sync.decide import Action, Reason, Verb
from migrator.sync.plan import POST_NOT_MOVED
from migrator.sync.target import LOCATION_ON_HOST, Delivery
from migrator.wordpress.resources import SiteMedia
from processors.notes import Note, NoteKind
from processors.own_links import Place

EDITED = NoteKind("EditedOnSite", "It was edited on WordPress, so it is left alone. {remedy.overwrite}")
REMOVED = NoteKind(
    "RemovedOnSite", "It was trashed or deleted on WordPress, so it is not sent again. {remedy.send_post}"
)
UNPROVEN = NoteKind(
    "ChangeNotProven",
    "It is public, and nothing proves that this backup's changes to it are too, so it stays as it was. "
    "{remedy.ask_old_blog} {remedy.send_as_public}",
)
LOOKALIKE = NoteKind(
    "AlreadyOnSite",
    "The site has a post with this title and time but without tistory2wp's mark, which is in the first "
    "block. It is left alone. {remedy.add_beside}",
)
MADE_PRIVATE = NoteKind(
    "MadePrivate", "It was public on your site, but the old blog hides it, so it is now private."
)
EXPOSED = NoteKind("PrivatePostIsPublic", "It is public on the site, but the old blog hides it.")
NOT_REPUBLISHED = NoteKind(
    "StatusKept",
    "It is public on the old blog, but you may have taken it back on WordPress, so it is not published. "
    "{remedy.publish_by_number}",
)
POST_REFUSED = NoteKind(
    "PostRefused",
    "The site refused this post ({reason}). A firewall may dislike code in it; pause it and run again.",
)
SENDING_FAILED = NoteKind(
    "SendingFailed", "A fault in tistory2wp kept this post from the site ({reason}). {remedy.report_fault}"
)
FILE_REFUSED = NoteKind(
    "FileRefused",
    "The site refused {name} ({reason}); copy {saved} to wp-content/uploads/{path} on your host.",
)
FILE_REFUSED_EARLIER = NoteKind(
    "FileRefused",
    "{name} is not in the Media Library; unless you have done so, copy {saved} to wp-content/uploads/{path} "
    "on your host.",
)
FILE_NO_LONGER_USED = NoteKind(
    "FileNoLongerUsed", "The post no longer uses {url}, which stays in the Media Library until you delete it."
)
LOCATION_STAYS = NoteKind(
    "PhotoLocation",
    "{name} is on the site as an earlier run sent it, and tells where it was taken. This post is left alone, "
    "so replace that picture on WordPress and delete the file.",
)
FILTERED = NoteKind(
    "ChangedByWordPress",
    "WordPress or a plugin changed the post when it was saved, as it does to frames unless you are an "
    "Administrator. {remedy.verify}",
)
SLUG_CHANGED = NoteKind(
    "SlugChanged", "The site gave it the slug {slug}; run again to correct the links to it."
)

_REASONS = {
    Reason.LOOKALIKE: LOOKALIKE,
    Reason.REMOVED: REMOVED,
    Reason.EDITED: EDITED,
    Reason.UNPROVEN: UNPROVEN,
}


class Outcomes:
    def __init__(self, executor: Executor, finder: FileFinder, uploads: Uploads) -> None:
        self._executor = executor
        self._finder = finder
        self._uploads = uploads

    def delivery(self, post: ConvertedPost, action: Action, result: Result | None = None) -> Delivery:
        """An action as the report tells it, with its `result` unless the run is a dry one."""
        number = post.planned.post.number
        copy = self._executor.copies.get(number)
        found = copy.post if copy else self._executor.state.lookalikes.get(number)
        outcome = action.outcome
        notes = (*self._notes_on(post, action), *self._notes_on_files(post, action, result))
        if result and copy:
            notes += (*result.notes, *(_surprises(post, copy) if result.is_written else ()))
            ids_to_come = (
                it.name[1:] for it in copy.links if it.place is Place.ID and it.name.startswith("t")
            )
            notes += tuple(POST_NOT_MOVED(number=number) for number in sorted(ids_to_come))
        if found is None or (copy is None and action.verb is Verb.CREATE):
            return Delivery(post, outcome, action.status, None, notes)
        status = found.status if result else action.status or found.status
        return Delivery(post, outcome, status, found.slug, notes, found.id, found.link)

    def failed(self, post: ConvertedPost, note: Note) -> Delivery:
        """An earlier version stays on the site, and keeps its redirect."""
        copy = self._executor.copies.get(post.planned.post.number)
        if copy is None or copy.is_shell:
            return Delivery(post, Outcome.FAILED, None, None, (note,))
        found, is_exposed = copy.post, self._executor.decide(post.planned, None).was_exposed
        notes = (note, EXPOSED()) if is_exposed else (note,)
        return Delivery(post, Outcome.FAILED, found.status, found.slug, notes, found.id, found.link)

    def _notes_on(self, post: ConvertedPost, action: Action) -> Iterator[Note]:
        planned = post.planned
        if action.was_exposed:
            yield MADE_PRIVATE()
        if action.reason in _REASONS:
            yield _REASONS[action.reason](number=planned.post.number)
        elif planned.status is Status.PUBLISH and action.status != Status.PUBLISH and not post.is_empty:
            yield NOT_REPUBLISHED()
        if planned.answer.visibility.is_hidden and action.status == Status.PUBLISH:
            yield EXPOSED()

    def _notes_on_files(self, post: ConvertedPost, action: Action, result: Result | None) -> Iterator[Note]:
        before = self._executor.state.copies.get(post.planned.post.number)
        shown = self._hashes_in(before) if before else set()
        for file_hash, file in self.located(post).items():
            if file_hash in shown and action.verb is Verb.SKIP:
                yield LOCATION_STAYS(name=file.source.name)
            elif file_hash in shown and file_hash not in self._executor.library.ids_by_hash:
                yield LOCATION_ON_HOST(name=file.source.name, path=upload_path(f"t2w-{file_hash}.*"))
        if action.verb is Verb.SKIP:
            return
        for file in self.absent_files(post):
            path = upload_path(file.name)
            values = {"name": file.source.name, "saved": self._uploads.folder / path, "path": path}
            if result and file in result.refused:
                yield FILE_REFUSED(reason=result.refused[file].reason, **values)
            elif file.name not in action.uploads:
                yield FILE_REFUSED_EARLIER(**values)
        if action.verb is Verb.UPDATE:
            yield from (FILE_NO_LONGER_USED(url=item.url) for item in self.no_longer_used(post))

    def absent_files(self, post: ConvertedPost) -> list[MediaFile]:
        return [file for name, file in post.files_and_cover.items() if not self._executor.library.find(name)]

    def located(self, post: ConvertedPost) -> dict[str, MediaFile]:
        """Its photos, by the hash that each had while it still told where it was taken."""
        files = post.files_and_cover.items()
        return {it: file for name, file in files if (it := self._finder.located_hash(name))}

    def _hashes_in(self, copy: Copy) -> set[str | None]:
        items = filter(
            None, map(self._executor.library.items.get, (*copy.mentions.media_ids, copy.post.cover_id))
        )
        return {*copy.mentions.hashes, *(item.hash for item in items)}

    def no_longer_used(self, post: ConvertedPost) -> list[SiteMedia]:
        before, library = self._executor.state.copies.get(post.planned.post.number), self._executor.library
        gone = self._hashes_in(replace(before, post=replace(before.post, cover_id=0))) if before else set()
        gone -= {*map(hash_of, post.files_and_cover), *self.located(post)}
        ids = library.ids_by_hash if gone else {}
        return [library.items[media_id] for media_id in sorted(ids[it] for it in gone if it in ids)]


def _surprises(post: ConvertedPost, copy: Copy) -> Iterator[Note]:
    if copy.receipt and copy.receipt.fingerprint != copy.marker.hash:
        yield FILTERED()
    if copy.post.slug != post.planned.slug:
        yield SLUG_CHANGED(slug=copy.post.slug)
