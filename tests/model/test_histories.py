"""Random histories of a blog, a user and a bad line, through the real commands. See docs/architecture.md."""

import logging
import os
import shutil
import sys
from dataclasses import replace
from datetime import UTC, datetime
from itertools import count
from unittest import mock

import hypothesis
import pytest
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

from migrator.config.selection import Selection
from migrator.model import PostType, Taxonomy
from migrator.report import recorder
from migrator.run.publish import publish
from migrator.run.undo import undo
from migrator.run.verify import verify
from migrator.wordpress import retry
from migrator.wordpress.resources import NewPost, NewTerm
from tests.model.blog import CHANGES, NUMBERS, tokens_in
from tests.model.line import CRAWLING, MISHAPS, QuietFrontEnd
from tests.model.promises import Promises
from tests.model.world import World

one_of = st.sampled_from
numbers = one_of(NUMBERS)
changes, pages = one_of(list(CHANGES)), one_of([None, "show", "show retitled"])
victims = st.tuples(one_of(["update_post", "create_comment", "upload", "create_", ""]), one_of([0, 0, 1, 2]))
troubles = st.fixed_dictionaries(
    {"mishap": one_of([None] * 4 + [CRAWLING] * 3 + [*MISHAPS]), "victim": victims}
)
runs = st.fixed_dictionaries(
    {
        "online": st.booleans(),
        "status": one_of(["auto"] * 6 + ["draft", "private", "publish"]),
        "force": one_of([False, False, False, True]),
        "posts": one_of([(), (), (), (1,), (2, 3)]),
        "excluded": one_of([(), (), (), (), (1,), (2,)]),
    }
)


class History(RuleBasedStateMachine):
    def __init__(self, folder, server):
        super().__init__()
        self.world = World(folder, server)
        self.promises = Promises(self.world)

    @initialize(
        root=one_of(["blog/", "myblog-1-1/"]),
        route=one_of(["xmlrpc", "rest"]),
        public=one_of([(1, 2), (1, 2, 3), (1,)]),
        online=st.booleans(),
        renames_uploads=one_of([False, False, True]),
        trouble=troubles,
        sequel=st.tuples(changes, pages, runs, troubles),
    )
    def move_and_sync_once(self, root, route, public, online, renames_uploads, trouble, sequel):
        world = self.world
        world.blog.root, world.route, world.db.renames_uploads = root, route, renames_uploads
        for number in public:
            self.change_the_old_blog(number, "show")
        self.change_the_old_blog(1, "comment")
        self.migrate({"online": online}, trouble)
        self.write_and_sync(1, *sequel)

    @rule(number=numbers, how=changes, page=pages, run=runs, trouble=troubles)
    def write_and_sync(self, number, how, page, run, trouble):
        self.world.blog.change(number, how)
        if page:
            self.change_the_old_blog(number, page)
        self.migrate(run, trouble)

    @rule(number=numbers, status=one_of(["draft", "auto"]))
    def sync_a_comment_while_the_line_crawls(self, number, status):
        for how in ("show", "comment"):
            self.change_the_old_blog(number, how)
        self.migrate({"online": True, "status": status}, {"mishap": CRAWLING})

    @rule(number=numbers, how=one_of(["show", "show retitled", "hide", "comment", "go down or up"]))
    def change_the_old_blog(self, number, how):
        world = self.world
        if how.startswith("show"):
            version = world.blog.posts[number]
            world.pages[number] = version if how == "show" else replace(version, title=world.blog.token("t"))
            self.promises.allowed |= world.pages[number].tokens
        elif how == "hide":
            world.pages.pop(number, None)
        elif how == "comment":
            world.comments[number].append(10 * len(world.comments[number]) + number)
        else:
            world.is_old_blog_up = not world.is_old_blog_up

    @rule(
        number=numbers,
        how=one_of(["edit", "publish", "draft", "private", "pending", "tag", "trash", "delete"]),
    )
    def change_a_post_on_the_site(self, number, how):
        if not (post := self.world.copy(number)):
            return
        user, word = self.world.user, self.world.blog.token("u")
        edits = self.promises.edits.setdefault(post.id, {})
        if how == "edit":  # she also takes out a word, which may be one that must not be public
            cut = min((it for it in tokens_in(post.content) if it.startswith("w")), default="?!")
            user.update_post(post.type, post.id, {"content": f"{post.content.replace(cut, '')}<p>{word}</p>"})
            edits[word] = lambda now: word in now.content and now.status != "trash"
        elif how == "tag" and post.type is PostType.POST:
            tags = [*post.term_ids[Taxonomy.TAG], user.create_term(NewTerm(Taxonomy.TAG, word, word, 0))]
            user.update_post(post.type, post.id, {"term_ids": {Taxonomy.TAG: tags}})
            edits[word] = lambda now: tags[-1] in now.all_term_ids
        elif how in ("trash", "delete"):
            (user.trash_post if how == "trash" else user.delete_post)(post.type, post.id)
            del self.promises.edits[post.id]
        elif how != "tag":
            user.update_post(post.type, post.id, {"status": how})
            edits.pop("status", None)
            if post.status == "publish" and how in ("draft", "private"):  # she withdraws it
                edits["status"] = lambda now: now.status != "publish"
        self.promises.allow_what_she_sees()

    @rule(
        how=one_of(
            [
                "move another blog",
                "lose out/",
                "empty the trash",
                "rename a category",
                "reuse a picture",
                "switch routes",
            ]
        )
    )
    def change_something_else(self, how):
        world, db, word = self.world, self.world.db, self.world.blog.token("u")
        if how == "move another blog":
            before = list(map(world.copies, NUMBERS))
            world.migrate_another_blog(secret=word)
            assert list(map(world.copies, NUMBERS)) == before
        elif how == "lose out/":
            shutil.rmtree(world.folder / "out", ignore_errors=True)
            world.asked.clear()
        elif how == "empty the trash":
            for post in [post for post in db.posts.values() if post.status == "trash"]:
                world.user.delete_post(post.type, post.id)
                self.promises.edits.pop(post.id, None)
        elif how == "rename a category" and (post := world.copy(1)):
            for term_id in set(post.term_ids[Taxonomy.CATEGORY]) - {1}:
                db.terms[term_id] = replace(db.terms[term_id], name=word, slug=word)
                self.promises.her_names[term_id] = word
        elif how == "reuse a picture" and db.media:
            item = db.media[max(db.media)]
            fields = {"content": f'<img src="{item.url}">', "slug": word, "date": datetime.now(UTC)}
            world.user.create_post(NewPost(PostType.POST, 0, fields))
            self.promises.her_files.add(item.id)
        elif how == "switch routes":
            world.route = "rest" if world.route == "xmlrpc" else "xmlrpc"

    @rule(run=runs, trouble=troubles)
    def migrate(self, run, trouble):
        posts = [number for number in run.get("posts", ()) if number in self.world.blog.backed_up]
        self.promises.allow_what_a_run_may_publish(
            online=run["online"], status=run.get("status"), posts=posts
        )
        if run.get("force"):
            self.promises.edits.clear()
        if trouble.get("mishap"):
            self.world.migrate(self.world.line(**trouble), **{**run, "posts": posts})
        else:
            self.promises.a_run_does_what_its_dry_run_says(**{**run, "posts": posts})

    @rule(
        command=one_of(["migrate from a cache", "publish", "undo", "undo post 1", "verify"]), trouble=troubles
    )
    def run_another_command(self, command, trouble):
        world, line, front = self.world, self.world.line(**trouble), QuietFrontEnd()
        if command == "publish":
            world.command(line, publish, Selection(), Selection(), front)
            self.promises.allow_what_she_sees()
            for edits in self.promises.edits.values():
                edits.pop("status", None)
        elif command.startswith("undo"):
            world.command(line, undo, front, Selection.parse(["1"] if command == "undo post 1" else []))
        elif command == "verify":
            world.command(line, verify, front)
            assert line.writes == []
        else:  # only receipts can expose a cache, so a run first leaves some
            self.migrate({"online": False}, {})
            if any(map(world.copy, world.blog.backed_up)):
                world.migrate(world.line(is_cached=True), online=False)

    @invariant()
    def the_promises_are_kept(self):
        self.promises.check()

    def teardown(self):
        if sys.exception() is None:
            self.promises.a_clean_run_converges()
        shutil.rmtree(self.world.folder)


@pytest.mark.filterwarnings("ignore:The recursion limit")  # which a run raises, for deeply nested posts
def test_every_history_keeps_the_promises(tmp_path, old_blog, monkeypatch):
    monkeypatch.setattr(retry, "PAUSES", (0, 0))
    monkeypatch.setattr(logging.getLogger("tistory2wp"), "disabled", True)  # or a failure prints it all
    for writer in ("Preview", "write_report_page"):  # the pages would take half of the time
        monkeypatch.setattr(recorder, writer, mock.MagicMock())
    folders = (tmp_path / str(number) for number in count())

    @hypothesis.seed(int(os.environ.get("SEED", 1)))
    def start():
        (folder := next(folders)).mkdir()
        return History(folder, old_blog)

    settings = hypothesis.settings(
        max_examples=int(os.environ.get("HISTORIES", 35)),
        stateful_step_count=12,
        deadline=None,
        database=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        report_multiple_bugs=False,
        phases=[hypothesis.Phase.generate, *([hypothesis.Phase.shrink] if "SHRINK" in os.environ else [])],
    )
    run_state_machine_as_test(start, settings=settings)
