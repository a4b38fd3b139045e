"""Gathers the facts about a post that the decision needs. It only reads."""

from dataclasses import dataclass

from migrator.config.selection import Selection
from migrator.convert import ConvertedPost
from migrator.copies.holdings import Holdings
from migrator.copies.inventory import Migrated
from migrator.files.naming import hash_of
from migrator.files.uploads import Uploads
from migrator.model import MediaFile
from migrator.targets.live.additions import Additions
from migrator.targets.live.decision import Evidence, Presence, Situation, Step, decide, is_proven
from migrator.targets.live.library import Library
from migrator.targets.live.revision import Cover, Revision
from migrator.targets.live.terms import Terms
from migrator.wordpress.resources import SiteMedia
from migrator.wordpress.site import Site
from processors.ports import FileAddress


@dataclass(frozen=True)
class Assessor:
    site: Site
    holdings: Holdings
    library: Library
    terms: Terms
    uploads: Uploads
    force: bool
    selection: Selection

    def step(self, post: ConvertedPost, copy: Migrated | None) -> Step:
        number = post.planned.post.number
        is_named = number in self.selection
        if copy is None or copy.is_trashed:
            return decide(Situation(self._absence(number, copy), self.force, is_named))
        revision = self.revision(post, copy)
        retries_files = (self.force or is_named) and self.absent_files(post)
        situation = Situation(
            Presence.PRESENT,
            self.force,
            is_named,
            is_edited=copy.is_edited,
            is_current=revision.changes_nothing and not retries_files and not self.files_to_hide(revision),
            would_show_unproven=revision.needs_proof and not self._is_proven(revision),
        )
        return decide(situation)

    def revision(self, post: ConvertedPost, copy: Migrated) -> Revision:
        """With the files and terms that are on the site so far."""
        source = post.planned.post
        when_planned = self.holdings.copies.get(source.number)
        return Revision(
            post,
            copy,
            post.markup(self.address_of, is_filtered=not self.site.may("unfiltered_html")),
            self._cover(post, copy),
            self.terms.retagging(source, copy, force=self.force),
            self.terms.claims_of(source),
            force=self.force,
            takes_new_slug=when_planned is not None and when_planned.post.slug != post.planned.slug,
        )

    def address_of(self, name: str) -> FileAddress:
        found = self.library.find(name)
        return FileAddress(found.url, found.id) if found else FileAddress(self.uploads.address_of(name))

    def absent_files(self, post: ConvertedPost) -> list[MediaFile]:
        return [file for name, file in post.content_files.items() if not self.library.find(name)]

    def files_to_hide(self, revision: Revision) -> list[SiteMedia]:
        """Visitors can list every file attached to a public post, even one that it does not show."""
        found, in_use = revision.copy.post, set(map(hash_of, revision.post.files_and_cover))
        cover_id = found.cover_id if revision.cover.to_send is None else revision.cover.to_send
        attached = self.library.attached_to(found.id)
        return [it for it in attached if not (it.is_private or it.hash in in_use or it.id == cover_id)]

    def _absence(self, number: int, trashed: Migrated | None) -> Presence:
        if number in self.holdings.lookalikes:
            return Presence.LOOKALIKE
        return Presence.REMOVED if trashed or number in self.holdings.removed else Presence.ABSENT

    def _is_proven(self, revision: Revision) -> bool:
        post, copy = revision.post, revision.copy

        def read_additions() -> Additions:
            uploads = {item.hash for item in self.library.named_by(copy.mentions)}
            return Additions.of(self.site.post(copy.post.type, copy.post.id), uploads, post, revision.markup)

        evidence = Evidence(
            copy.marker,
            copy.is_edited,
            post.planned.post.digest,
            revision.marker.hash,
            post.planned.answer.is_exact,
        )
        return is_proven(evidence, read_additions)

    def _cover(self, post: ConvertedPost, copy: Migrated) -> Cover:
        """One that the user chose or removed stays so. One whose picture has left the post goes too."""
        wanted = self.library.find(post.cover.name) if post.cover else None
        current = self.library.earlier_item(copy.post.cover_id)
        could_have_one = copy.marker.sent and self.library.named_by(copy.mentions)
        if wanted:
            is_ours_to_set = self.force or (current if copy.post.cover_id else not could_have_one)
            return Cover(wanted.id, wanted.id if is_ours_to_set else None)
        has_left = current and current.hash not in map(hash_of, post.files_and_cover)
        return Cover(None, 0 if current and has_left and copy.mentions.name_file_of(current) else None)
