"""What must hold of the site, judged from what the user and the old blog did and never from a run's records."""

from collections import Counter

from migrator.model import Outcome, PostType, Taxonomy
from migrator.sync.marker import Marker
from tests.model.blog import NUMBERS, tokens_in
from tests.support.copies import tag_line_in


class Promises:
    def __init__(self, world):
        self.world = world
        self.allowed = set()
        """Tokens that the old blog has shown, or that the user has published."""
        self.edits = {}
        """By post id and name: a test of each thing that she did to the post."""
        self.her_files, self.her_names = set(), {}

    def allow_what_she_sees(self):
        self.allowed |= self.world.visible()

    def allow_what_a_run_may_publish(self, *, online, status, posts=()):
        """Offline, nothing is known of a post that was never asked about, and its tags become terms."""
        for number, version in self.world.blog.backed_up.items():
            if status == "publish" and (not posts or number in posts):
                self.allowed |= version.tokens
            elif not online and number not in self.world.asked:
                self.allowed |= set(version.tags)

    def check(self):
        self.nothing_unproven_was_visible()
        self.nothing_exists_twice()
        self.no_edit_is_lost()

    def nothing_unproven_was_visible(self):
        assert (self.world.visible() | self.world.visible_during_runs) - self.allowed == set()

    def nothing_exists_twice(self):
        for number in NUMBERS:
            assert sum(not Marker.read(it.content).is_shell for it in self.world.copies(number)) <= 1
        comments = Counter((it.post_id, it.email) for it in self.world.db.comments.values() if it.is_complete)
        assert max(comments.values(), default=0) <= 1

    def no_edit_is_lost(self):
        db = self.world.db
        for post_id, edits in self.edits.items():
            assert [name for name, is_kept in edits.items() if not is_kept(db.posts[post_id])] == []
        assert self.her_files <= db.media.keys()
        assert all(db.terms[it].name == name for it, name in self.her_names.items() if it in db.terms)

    def a_run_does_what_its_dry_run_says(self, **run):
        world = self.world
        foreseen = world.migrate(line := world.line(), dry_run=True, **run).posts
        assert line.writes == []
        posts = world.migrate(world.line(), **run).posts
        said = {it.number: (it.would_be or it.outcome, it.status, it.url) for it in foreseen}
        assert {it.number: (it.outcome, it.status, it.url) for it in posts} == said
        return posts

    def a_clean_run_converges(self):
        world = self.world
        world.is_old_blog_up = True
        self.allow_what_a_run_may_publish(online=True, status="auto")
        posts = self.a_run_does_what_its_dry_run_says(online=True)
        self.check()
        for it in posts:
            kinds = {note.kind.name for note in it.notes}
            if not kinds & {"EditedOnSite", "RemovedOnSite", "ChangeNotProven"}:
                assert it.outcome in (Outcome.CREATED, Outcome.UPDATED, Outcome.UNCHANGED)
                self._is_in_step(it.number)
        self._nothing_is_half_made()
        world.migrate(line := world.line(), online=False)
        assert line.writes == []

    def _is_in_step(self, number):
        world, (post,) = self.world, self.world.copies(number)
        text = {token for token in tokens_in(post.content) if token[0] in "wc" and token.endswith("z")}
        pictures = {item.hash for item in world.db.media.values() if item.url in post.content}
        terms = {world.db.terms[term_id].name for term_id in post.term_ids[Taxonomy.TAG]}
        tags = {tag for tag in (*terms, *tag_line_in(post.content)) if not tag.startswith("u")}
        version = world.pages.get(number, world.blog.posts[number])
        assert (text, pictures) == (version.text_tokens, version.picture_tokens)
        assert tags == set(version.tags if post.type is PostType.POST else ())
        assert not (post.status == "publish" and tag_line_in(post.content))
        if world.pages.keys() & world.blog.backed_up.keys() and number not in world.pages:
            assert post.status not in ("publish", "pending") or Marker.read(post.content).stood_as_private

    def _nothing_is_half_made(self):
        db = self.world.db
        ours = {post.id for number in NUMBERS for post in self.world.copies(number)}
        assert all(comment.is_complete for comment in db.comments.values() if comment.post_id in ours)
        uploads = [
            it.hash for it in db.media.values() if it.parent_id in ours and it.id not in self.her_files
        ]
        assert max(Counter(filter(None, uploads)).values(), default=0) <= 1
        assert not [
            it for number in NUMBERS for it in self.world.copies(number) if it != self.world.copy(number)
        ]
