"""One blog, its old pages, its new site and its output folder, and the commands run for real between them."""

from contextlib import suppress
from dataclasses import replace
from unittest import mock

from migrator.config.selection import Selection
from migrator.config.settings import Bookmarks, RemotePictures, Route, Settings, StatusChoice
from migrator.errors import UserError
from migrator.model import Taxonomy
from migrator.run import live_site
from migrator.run.migrate import Request, migrate
from migrator.sync.marker import Marker
from migrator.wordpress.errors import SiteError
from tests.model.blog import Blog, tokens_in
from tests.model.line import Killed, Line, QuietFrontEnd
from tests.support.backups import Entry, members, write_zip
from tests.support.memory_site import URL, Database, MemoryApi
from tests.support.old_blog import ERROR_PAGE, comment

OTHER_BLOGS_DATE = "2015-01-01 10:00:00"


class World:
    def __init__(self, folder, server):
        self.folder, self.server, self.route = folder, server, "rest"
        self.blog = Blog("blog/")
        self.db = Database()
        self.user = MemoryApi(self.db, "rest")
        self.pages = {}
        """What the old blog shows: a version for each public post."""
        self.comments = {number: [] for number in self.blog.posts}
        self.is_old_blog_up = True
        self.asked = set()
        """The posts about which the output folder holds an answer, or the lack of one."""
        self.visible_during_runs = set()

    def copies(self, number):
        """Outside the trash, told from the other blog's by their date."""
        posts = (post for post in self.db.posts.values() if post.status != "trash")
        marked = ((post, Marker.read(post.content)) for post in posts)
        return [post for post, it in marked if it and it.post == number and it.written.startswith("2021")]

    def copy(self, number):
        return next((post for post in self.copies(number) if not Marker.read(post.content).is_shell), None)

    def visible(self):
        """Every token that a visitor can get from the new site."""
        posts = self.db.public_posts()
        texts = " ".join(f"{post.title_html} {post.slug} {post.excerpt} {post.content}" for post in posts)
        texts += " ".join(
            f" {it.name} {it.slug}" for it in self.db.terms.values() if it.taxonomy is Taxonomy.TAG
        )
        shown = (
            it for it in self.db.media.values() if it.url in texts or any(p.cover_id == it.id for p in posts)
        )
        return tokens_in(texts) | {item.hash for item in (*shown, *self.db.listed_media()) if item.hash}

    def line(self, **trouble):
        return Line(MemoryApi(self.db, self.route), **trouble)

    def migrate(self, line, *, online=True, status="auto", posts=(), excluded=(), **choices):
        """The report, or None if the run ended early."""
        self._serve_pages()
        self.asked |= set(posts or self.blog.backed_up) - set(excluded) if online else set()
        line.after_a_write = lambda: self.visible_during_runs.update(self.visible())
        selection = Selection.parse([str(number) for number in posts])
        left_out = Selection.parse([str(number) for number in excluded if number in self.blog.backed_up])
        settings = self._settings(offline=not online, status=StatusChoice(status), exclude_posts=left_out)
        may_stop = (Killed, UserError, SiteError) if line.mishap or line.is_cached else ()
        with mock.patch.object(live_site, "connect", line.connect), suppress(*may_stop):
            return migrate(settings, Request(None, selection, refresh=online, **choices), QuietFrontEnd())
        return None

    def migrate_another_blog(self, secret):
        """It has no name, and its post 1 has the title of this blog's."""
        entry = Entry(1, f"<p>{secret}</p>", self.blog.posts[1].title, OTHER_BLOGS_DATE)
        backup = write_zip(self.folder / "other.zip", members([entry], "blog/"))
        settings = replace(self._settings(offline=True), backup=(backup,), blog=(), out=self.folder / "other")
        with mock.patch.object(live_site, "connect", self.line().connect):
            migrate(settings, Request(None), QuietFrontEnd())

    def command(self, line, command, *arguments):
        """It may also refuse, as when it cannot tell which blog is meant."""
        with mock.patch.object(live_site, "connect", line.connect), suppress(Killed, UserError, SiteError):
            command(self._settings(offline=True), *arguments)

    def _settings(self, **choices):
        return Settings(
            backup=(self.blog.write_backup(self.folder),),
            blog=(self.server.url,),
            site=URL,
            to=Route(self.route),
            out=self.folder / "out",
            bookmarks=Bookmarks.SAVED,
            remote_pictures=RemotePictures.NONE,
            workers=1,
            **choices,
        )

    def _serve_pages(self):
        for number in self.blog.posts:
            if not self.is_old_blog_up:
                self.server.serve(f"/{number}", "<title>점검 중</title>")
            elif number in self.pages:
                thread = [comment(each, f"댓글 {each}") for each in self.comments[number]]
                self.server.show(self.pages[number].entry(), comments=thread)
            else:
                self.server.serve(f"/{number}", ERROR_PAGE, 404)
