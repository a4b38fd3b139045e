"""Random histories of a blog, a user and a bad line, through the real commands. docs/later-runs.md explains.

HISTORIES=1000 pytest tests/model runs more of them, and SEED=2 other ones.
"""

import os
import shutil
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

import hypothesis
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from migrator.config.selection import Selection
from migrator.identity import Marker
from migrator.model import Outcome, PostType
from migrator.plan.terms import Taxonomy
from migrator.report import recorder
from migrator.run.publish import publish
from migrator.run.undo import undo
from migrator.run.verify import verify
from migrator.site import retry
from migrator.site.api import NewPost, NewTerm
from tests.model.blog import CHANGES, NUMBERS, tokens_in
from tests.model.line import MISHAPS
from tests.model.world import World

numbers = st.sampled_from(NUMBERS)
victims = st.tuples(st.sampled_from(["", "update_post", "create_comment", "upload"]), st.integers(0, 2))
troubles = st.just({}) | st.fixed_dictionaries({"mishap": st.sampled_from(MISHAPS), "victim": victims})
runs = st.fixed_dictionaries(
    {
        "online": st.booleans(),
        "status": st.sampled_from(["auto"] * 6 + ["draft", "private", "publish"]),
        "force": st.sampled_from([False, False, False, True]),
        "posts": st.sampled_from([(), (), (), (1,), (2, 3)]),
    }
)


class History(RuleBasedStateMachine):
    def __init__(self, folder, server):
        super().__init__()
        self.folder, self.server, self.world = folder, server, None
        self.allowed = set()
        """Tokens that the old blog has shown, or that the user has published knowingly."""
        self.counted = set()
        """Pictures that were in the backup when the old blog was asked, which only counts them."""
        self.edits = {}
        """By post id: what the user has done to it, as tests that it must pass until she forces a run."""
        self.her_files, self.her_names = set(), {}
        self.is_sound = True

    @initialize(
        is_named=st.booleans(),
        route=st.sampled_from(["rest", "xmlrpc"]),
        public=st.sampled_from([(1, 2, 3), (1, 2), (1,)]),
        online=st.booleans(),
        trouble=troubles,
    )
    def move_for_the_first_time(self, is_named, route, public, online, trouble):
        self.world = World(self.folder, self.server, is_named=is_named, route=route)
        for number in public:
            self.show(number)
        self.world.comments[1].append(1)
        self.migrate({"online": online, "status": "auto", "force": False, "posts": ()}, trouble)

    # Tistory

    @rule(
        number=numbers, how=st.sampled_from(list(CHANGES)), is_shown=st.booleans(), run=runs, trouble=troubles
    )
    def write_and_sync(self, number, how, is_shown, run, trouble):
        self.world.blog.change(number, how)
        if is_shown:
            self.show(number)
        self.migrate(run, trouble)

    @rule(number=numbers, how=st.sampled_from(["show", "show retitled", "hide", "comment", "go down or up"]))
    def change_the_old_blog(self, number, how):
        world = self.world
        if how == "show":
            self.show(number)
        elif how == "show retitled":
            self.show(number, title=world.blog.token("t"))
        elif how == "hide":
            world.pages.pop(number, None)
        elif how == "comment":
            world.comments[number].append(10 * len(world.comments[number]) + number + 1)
        else:
            world.is_old_blog_up = not world.is_old_blog_up

    def show(self, number, **changes):
        self.world.pages[number] = replace(self.world.blog.posts[number], **changes)
        self.allowed |= self.world.pages[number].tokens

    # The user, on WordPress

    @rule(
        number=numbers, how=st.sampled_from(["edit", "publish", "draft", "pending", "tag", "trash", "delete"])
    )
    def change_a_post(self, number, how):
        if not (post := self.world.copy(number)):
            return
        user, edits, word = self.world.user, self.edits.setdefault(post.id, {}), self.world.blog.token("u")
        if how == "edit":  # she also takes out a word, which may be one that must not be public
            cut = min((it for it in tokens_in(post.content) if it.startswith("w")), default="?!")
            user.update_post(post.type, post.id, {"content": f"{post.content.replace(cut, '')}<p>{word}</p>"})
            edits[word] = lambda now: word in now.content
        elif how == "tag" and post.type is PostType.POST:
            tag = user.create_term(NewTerm(Taxonomy.TAG, word, word, 0))
            user.update_post(
                post.type, post.id, {"term_ids": {Taxonomy.TAG: [*post.term_ids[Taxonomy.TAG], tag]}}
            )
            edits[word] = lambda now: tag in now.all_term_ids or now.status == "trash"
        elif how in ("trash", "delete"):
            (user.trash_post if how == "trash" else user.delete_post)(post.type, post.id)
            del self.edits[post.id]
        elif how != "tag":
            user.update_post(post.type, post.id, {"status": how})
        self.allowed |= self.world.visible()

    @rule(how=st.sampled_from(["rename a category", "reuse a picture"]))
    def change_the_site(self, how):
        world, word = self.world, self.world.blog.token("u")
        db = world.db
        if how == "reuse a picture" and db.media:
            item = db.media[max(db.media)]
            fields = {
                "title": word,
                "content": f'<img src="{item.url}">',
                "slug": word,
                "date": datetime.now(UTC),
            }
            world.user.create_post(NewPost(PostType.POST, 0, fields))
            self.her_files.add(item.id)
        elif how == "rename a category" and (post := world.copy(1)):
            for term_id in set(post.term_ids[Taxonomy.CATEGORY]) - {1}:
                db.terms[term_id] = replace(db.terms[term_id], name=word, slug=word)
                self.her_names[term_id] = word

    @rule(how=st.sampled_from(["lose out/", "switch routes", "move another blog"]))
    def change_the_setup(self, how):
        if how == "lose out/":
            self.world.lose_out()
        elif how == "switch routes":
            self.world.route = "rest" if self.world.route == "xmlrpc" else "xmlrpc"
        else:
            before = [self.world.copies(number) for number in NUMBERS]
            self.world.migrate_another_blog(self.world.blog.token("s"))
            self.check(
                [self.world.copies(number) for number in NUMBERS] == before, "another blog changed this one"
            )

    # Commands

    @rule(run=runs, trouble=troubles)
    def migrate(self, run, trouble):
        world = self.world
        self.allow_what_a_run_may_publish(run)
        if run["force"]:
            self.edits.clear()
        posts = [number for number in run["posts"] if number in world.blog.backed_up]
        world.migrate(world.line(**trouble), **{**run, "posts": posts})

    def allow_what_a_run_may_publish(self, run):
        for number, version in self.world.blog.backed_up.items():
            self.counted |= version.picture_tokens if run["online"] else set()
            copy = self.world.copy(number)
            words_shown = (
                tokens_in(f"{copy.title_html} {copy.content}") if copy and copy.status == "publish" else set()
            )
            if run["status"] == "publish":
                self.allowed |= version.tokens
            elif (
                version.text_tokens <= self.allowed
                and not {version.title, *version.text_tokens} <= words_shown
            ):
                self.allowed |= (
                    version.picture_tokens & self.counted
                )  # the limit that docs/old-blog.md states

    @rule(command=st.sampled_from(["publish", "undo", "verify", "migrate from a cache"]), trouble=troubles)
    def run_another_command(self, command, trouble):
        world = self.world
        line = world.line(**trouble)
        if command == "publish":
            world.command(line, publish, Selection(), Selection())
            self.allowed |= world.visible()
        elif command == "undo":
            world.command(line, undo)
        elif command == "verify":
            world.command(line, verify)
            self.check(not line.writes, "verify wrote")
        else:
            self.migrate({"online": False, "status": "auto", "force": False, "posts": ()}, {})
            if any(map(world.copy, world.blog.backed_up)):
                world.migrate(world.line(is_cached=True), online=False)

    # What must hold

    def check(self, holds, otherwise):
        self.is_sound &= bool(holds)
        assert holds, otherwise

    @invariant()
    def nothing_unproven_is_visible(self):
        unproven = self.world.visible() - self.allowed
        self.check(not unproven, f"visitors can see {unproven}")

    @invariant()
    def nothing_exists_twice(self):
        for number in NUMBERS:
            whole = [it for it in self.world.copies(number) if not Marker.read(it.content).is_unfinished]
            self.check(len(whole) <= 1, f"post {number} exists twice")
        comments = Counter((it.post_id, it.email) for it in self.world.db.comments.values() if it.is_complete)
        self.check(max(comments.values(), default=0) <= 1, f"a comment exists twice: {comments}")

    @invariant()
    def no_edit_is_lost(self):
        db = self.world.db
        for post_id, edits in self.edits.items():
            lost = [word for word, is_kept in edits.items() if not is_kept(db.posts[post_id])]
            self.check(not lost, f"her changes {lost} are lost")
        self.check(self.her_files <= db.media.keys(), "a picture of her own post is gone")
        names = {term_id: db.terms[term_id].name for term_id in self.her_names if term_id in db.terms}
        self.check(names.items() <= self.her_names.items(), "a category has its old name again")

    def teardown(self):
        try:
            if self.world and self.is_sound:
                self.a_clean_run_converges()
        finally:
            shutil.rmtree(self.folder)

    def a_clean_run_converges(self):
        world = self.world
        world.is_old_blog_up = True
        self.allow_what_a_run_may_publish({"online": True, "status": "auto"})
        foreseen = {it.number: it.would_be for it in world.migrate(world.line(), dry_run=True).posts}
        report = world.migrate(world.line())
        assert {it.number: it.outcome for it in report.posts} == foreseen
        self.nothing_unproven_is_visible()
        self.nothing_exists_twice()
        self.no_edit_is_lost()
        for it in report.posts:
            assert it.notes if it.outcome is Outcome.SKIPPED else it.outcome is not Outcome.FAILED
            if it.outcome is not Outcome.SKIPPED and "EditedOnSite" not in {
                note.kind.name for note in it.notes
            }:
                self.is_in_step(it.number)
        self.nothing_is_half_made()
        world.migrate(line := world.line())
        assert line.writes == []

    def is_in_step(self, number):
        world, version = self.world, self.world.blog.posts[number]
        (post,) = world.copies(number)
        assert {
            it for it in tokens_in(post.content) if it[0] != "t"
        } == version.text_tokens | version.picture_tokens
        tags = {world.db.terms[each].name for each in post.term_ids[Taxonomy.TAG]}
        assert {tag for tag in tags if not tokens_in(tag)} == set(
            version.tags if post.type is PostType.POST else ()
        )
        assert not (post.status == "pending" and Marker.read(post.content).reopened)
        if number not in world.pages and any(n in world.pages and world.pages[n] == it for n, it in world.blog.backed_up.items()):  # fmt: skip
            assert post.status != "publish" or Marker.read(post.content).stood_as_private

    def nothing_is_half_made(self):
        db = self.world.db
        ours = {post.id for number in NUMBERS for post in self.world.copies(number)}
        assert all(comment.is_complete for comment in db.comments.values() if comment.post_id in ours)
        uploads = Counter(
            it.hash for it in db.media.values() if it.parent_id in ours and it.id not in self.her_files
        )
        assert max(uploads.values(), default=0) <= 1


def test_every_history_keeps_the_promises(tmp_path, old_blog, monkeypatch):
    monkeypatch.setattr(retry, "PAUSES", (0, 0))
    monkeypatch.setattr(
        recorder, "write_report_page", lambda *arguments: None
    )  # which would take half the time
    folders = (tmp_path / str(number) for number in count())

    @hypothesis.seed(int(os.environ.get("SEED", 1)))
    def start():
        (folder := next(folders)).mkdir()
        return History(folder, old_blog)

    settings = hypothesis.settings(
        max_examples=int(os.environ.get("HISTORIES", 30)),
        stateful_step_count=12,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        phases=[hypothesis.Phase.generate] if os.environ.get("NOSHRINK") else list(hypothesis.Phase),
    )
    run_state_machine_as_test(start, settings=settings)
