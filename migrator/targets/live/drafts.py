"""The empty draft with which each new post begins, so that its files are never without a post."""

from dataclasses import replace

from migrator.convert import ConvertedPost
from migrator.copies.inventory import Migrated
from migrator.i18n import _
from migrator.model import Status
from migrator.sync.marker import Marker, fingerprint
from migrator.sync.slugs import is_slug_of
from migrator.targets.live.assessor import Assessor
from migrator.targets.live.decision import Step
from migrator.targets.marking import slug_for_marker
from migrator.wordpress.batches import Batches
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.resources import NewPost, PostFields
from migrator.wordpress.site import Site
from processors.blocks.writer import write_blocks
from processors.document import parse
from processors.ports import FileAddress


class Drafts:
    def __init__(self, site: Site, blog: str, migration: str, assessor: Assessor) -> None:
        self.made: dict[int, Migrated] = {}
        """In this run, by the post's number."""
        self._site = site
        self._blog = blog
        self._migration = migration
        self._assessor = assessor
        self._batches = Batches(site)

    def make_together(self, posts: list[ConvertedPost]) -> None:
        """For those that are new, and then their terms, as far as batches will go."""
        new = {post.planned.post.number: post for post in posts if self._is_new(post)}
        drafts = {number: self._draft_of(post) for number, post in new.items()}
        stored = self._batches.create_unfinished(list(drafts.values()))
        self.made |= {number: Migrated.of_marked(it, drafts[number][0]) for number, it in stored.items()}
        self._assessor.terms.make_together((new[number].planned.post for number in stored), self._batches)

    def for_post(self, post: ConvertedPost) -> Migrated:
        number = post.planned.post.number
        if number not in self.made:
            try:
                self.made[number] = self._make(post)
            except REFUSALS:  # the title is all that an empty draft has for a firewall to mind
                self.made[number] = self._make(
                    under_title(post, _("Tistory post {number}").format(number=number))
                )
        return self.made[number]

    def _is_new(self, post: ConvertedPost) -> bool:
        is_absent = post.planned.post.number not in self._assessor.holdings.copies
        return is_absent and self._assessor.step(post, None) is Step.CREATE

    def _make(self, post: ConvertedPost) -> Migrated:
        marker, draft = self._draft_of(post)
        return Migrated.of_marked(self._site.create_unfinished(marker, draft), marker)

    def _draft_of(self, post: ConvertedPost) -> tuple[Marker, NewPost]:
        source = post.planned.post
        empty = write_blocks(parse(source.number, ""), FileAddress)
        marker = Marker(
            self._blog,
            source.number,
            fingerprint(post.title_html, empty),
            migration=self._migration,
            # Claimed before they exist, so that `undo` knows of them wherever the run stops.
            terms=tuple(self._assessor.terms.claims_of(source)),
            written=source.date.isoformat(),
            slug=slug_for_marker(post.planned),
        )
        fields: PostFields = {
            "title": post.title_html,
            "content": marker.stamp(empty),
            "slug": post.planned.slug,
            "date": source.date,
            "status": "pending" if post.comments else Status.DRAFT,  # REST takes no comment on a draft
        }
        return marker, NewPost(source.type, source.number, fields)


def under_title(post: ConvertedPost, title: str) -> ConvertedPost:
    """Under a title that is not the author's, a post is not published."""
    planned = post.planned
    status = Status.DRAFT if planned.status is Status.PUBLISH else planned.status
    planned = replace(planned, has_slug_of_refused_title=is_slug_of(planned.slug, planned.post))
    return replace(post, planned=replace(planned, post=replace(planned.post, title=title), status=status))
