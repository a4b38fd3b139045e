"""A WordPress in memory, for tests that need thousands of runs. `test_api_contract.py` holds it to a real one."""

import os
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from itertools import count

from migrator.config.settings import Route
from migrator.files.naming import hash_of
from migrator.model import PostType, Taxonomy
from migrator.text import from_html
from migrator.wordpress.api import OF_AN_ADMINISTRATOR, Account
from migrator.wordpress.errors import COMMENTS_CLOSED, RejectedError
from migrator.wordpress.resources import SiteComment, SiteMedia, SitePost, SiteTerm

URL = f"https://memory-{os.getpid()}.example"  # a run locks its site for every process on this computer
UNCATEGORISED = SiteTerm(1, Taxonomy.CATEGORY, "Uncategorized", "uncategorized", 0)
_FIELDS = {
    "title": "title_html",
    "content": "content",
    "excerpt": "excerpt",
    "date": "date",
    "slug": "slug",
    "cover_id": "cover_id",
}


@dataclass
class Database:
    posts: dict[int, SitePost] = field(default_factory=dict)
    media: dict[int, SiteMedia] = field(default_factory=dict)
    terms: dict[int, SiteTerm] = field(default_factory=lambda: {1: UNCATEGORISED})
    comments: dict[int, SiteComment] = field(default_factory=dict)
    ids: count = field(default_factory=lambda: count(2))
    other_content: list = field(default_factory=list)
    renames_uploads: bool = False
    closes_old_comments: bool = False
    utc_offset: float = 9
    """0 where no time zone was ever set."""

    def public_posts(self):
        return [post for post in self.posts.values() if post.status == "publish"]

    def listed_media(self):
        """What a visitor gets from the REST API."""
        open_parents = {0, *(post.id for post in self.public_posts())}
        return [
            item for item in self.media.values() if item.parent_id in open_parents and not item.is_private
        ]


class MemoryApi:
    """An Administrator's `SiteApi`, with the habits of either route."""

    def __init__(self, database, route):
        self.db, self.route = database, Route(route)

    def account(self):
        return Account(
            "admin", OF_AN_ADMINISTRATOR, URL, has_current_blocks=True, utc_offset=self.db.utc_offset
        )

    def set_time_zone(self, *, is_seoul):
        self.db.utc_offset = 9 if is_seoul else 0

    def list_posts(self, post_type, page, query):
        return [
            post if query.with_content else replace(post, content="")
            for post in list(self.db.posts.values())
            if post.type is post_type
            and query.admits(post.id, post.slug, post.date)
            and _is_found(post, query.search)
        ], False

    def list_other_content(self):
        return list(self.db.other_content)

    def get_post(self, post_type, post_id):
        post = _found(self.db.posts, post_id)
        if post.type is not post_type and self.route is Route.REST:
            raise _not_found()
        return post

    def create_post(self, post):
        post_id, terms = next(self.db.ids), {taxonomy: [] for taxonomy in Taxonomy}
        if post.type is PostType.POST:
            terms[Taxonomy.CATEGORY] = [UNCATEGORISED.id]
        empty = SitePost(post_id, post.type, "draft", "", _now(), "", "", f"{URL}/?p={post_id}", terms, 0)
        self.db.posts[post_id] = empty
        made = self.update_post(post.type, post_id, post.fields)
        if self.route is Route.REST:
            self.db.posts[post_id] = replace(made, modified=made.date)
        return self.db.posts[post_id]

    def create_posts(self, posts):
        return [self.create_post(post) if self.route is Route.REST else None for post in posts]

    def update_post(self, post_type, post_id, fields):
        post = self.get_post(post_type, post_id)
        post = replace(post, **{_FIELDS[name]: value for name, value in fields.items() if name in _FIELDS})
        post = replace(post, status=str(fields.get("status", post.status)), modified=_now())
        if "date" in fields:
            post = replace(post, is_dated_in_utc=self.db.utc_offset == 0)
        if not post.slug and post.status in ("publish", "private"):
            post = replace(post, slug=str(post.id))
        if post.type is PostType.POST:
            sent = {
                kind: sorted(self.db.terms.keys() & ids) for kind, ids in fields.get("term_ids", {}).items()
            }
            post = replace(post, term_ids={**post.term_ids, **sent})
        if post.status in ("publish", "private") or (self.route is Route.REST and "slug" in fields):
            taken = {
                other.slug
                for other in self.db.posts.values()
                if other.id != post.id and other.type is post.type
            }
            post = replace(post, slug=_unique(post.slug, taken))
        self.db.posts[post_id] = post
        return post

    def trash_post(self, post_type, post_id):
        post = self.get_post(post_type, post_id)
        if post.status != "trash":
            self.db.posts[post_id] = replace(post, status="trash", slug=f"{post.slug}__trashed")
        elif self.route is Route.REST:
            raise RejectedError("already trashed", 410, "rest_already_trashed")

    def delete_post(self, post_type, post_id):
        del self.db.posts[self.get_post(post_type, post_id).id]
        for item in self.db.media.values():
            if item.parent_id == post_id:
                self.db.media[item.id] = replace(item, parent_id=0)
        self.db.comments = {it.id: it for it in self.db.comments.values() if it.post_id != post_id}

    def list_media(self, page, query):
        return list(filter(query.admits, list(self.db.media.values()))), False

    def search_media(self, stem):
        return [item for item in self.db.media.values() if item.hash == hash_of(stem)]

    def upload(self, file, parent_id, *, private=False):
        media_id, (stem, _dot, extension) = next(self.db.ids), file.name.rpartition(".")
        taken = {item.url.rpartition("/")[2].rpartition(".")[0] for item in self.db.media.values()}
        stem = f"upload{media_id}" if self.db.renames_uploads else _unique(stem, taken, first=1)
        is_known = self.route is Route.REST or not self.db.renames_uploads
        url = f"{URL}/wp-content/uploads/{stem}.{extension}"
        self.db.media[media_id] = SiteMedia(
            media_id,
            url,
            parent_id,
            hash_of(file.name) if is_known else None,
            private and self.route is Route.REST,
        )
        return self.db.media[media_id]

    def update_media(self, media_id, fields):
        item = _found(self.db.media, media_id)
        self.db.media[media_id] = replace(
            item,
            parent_id=fields.get("parent_id", item.parent_id),
            hash=item.hash or hash_of(fields.get("description", "")),
            is_private=fields["status"] == "private" if "status" in fields else item.is_private,
        )

    def delete_media(self, media_id):
        del self.db.media[_found(self.db.media, media_id).id]
        for post in self.db.posts.values():
            if post.cover_id == media_id:
                self.db.posts[post.id] = replace(post, cover_id=0)

    def list_terms(self, taxonomy, page):
        counts = Counter(term_id for post in self.db.public_posts() for term_id in post.all_term_ids)
        return [
            replace(it, count=counts[it.id]) for it in self.db.terms.values() if it.taxonomy is taxonomy
        ], False

    def create_term(self, term):
        others, _more = self.list_terms(term.taxonomy, 1)
        name = from_html(term.name_html)
        if any((it.name, it.slug, it.parent_id) == (name, term.slug, term.parent_id) for it in others):
            raise RejectedError("exists", 400, "term_exists")
        term_id, slug = next(self.db.ids), _unique(term.slug, {other.slug for other in others})
        self.db.terms[term_id] = SiteTerm(term_id, term.taxonomy, name, slug, term.parent_id)
        return term_id

    def create_terms(self, terms):
        return [self._unless_rejected(self.create_term, term) for term in terms]

    def delete_term(self, taxonomy, term_id):
        gone = self.db.terms.pop(_found(self.db.terms, term_id).id)
        for term in self.db.terms.values():
            if term.parent_id == term_id:
                self.db.terms[term.id] = replace(term, parent_id=gone.parent_id)
        for post in self.db.posts.values():
            if term_id in post.all_term_ids:
                rest = [each for each in post.term_ids[taxonomy] if each != term_id]
                rest = rest or ([UNCATEGORISED.id] if taxonomy is Taxonomy.CATEGORY else [])
                self.db.posts[post.id] = replace(post, term_ids={**post.term_ids, taxonomy: rest})

    def list_comments(self, post_id, page, search=""):
        found = (it for it in self.db.comments.values() if search in it.email or self.route is Route.XMLRPC)
        return [comment for comment in found if post_id in (0, comment.post_id)], False

    def create_comment(self, post_id, fields, parent_id):
        post, is_rest = _found(self.db.posts, post_id), self.route is Route.REST
        if is_rest and post.status in ("draft", "trash"):
            raise RejectedError("not on a draft", 403, "rest_comment_draft_post")
        if (
            self.db.closes_old_comments
            and post.type is PostType.POST
            and _now() - post.date > timedelta(days=14)
        ):
            raise RejectedError("closed", 403, COMMENTS_CLOSED)
        comment = SiteComment(next(self.db.ids), post_id, fields.email, is_complete=is_rest)
        if any(replace(other, id=comment.id) == comment for other in self.db.comments.values()):
            raise RejectedError("duplicate", 409, "comment_duplicate")
        self.db.comments[comment.id] = comment
        return comment

    def complete_comment(self, comment_id, fields):
        self.db.comments[comment_id] = replace(_found(self.db.comments, comment_id), is_complete=True)

    def delete_comment(self, comment_id):
        del self.db.comments[_found(self.db.comments, comment_id).id]

    def rehearse_post(self, fields):
        pass

    def rehearse_upload(self, file):
        pass

    def _unless_rejected(self, create, record):
        try:
            return create(record) if self.route is Route.REST else None
        except RejectedError:
            return None


def _now():
    return datetime.now(UTC).replace(microsecond=0)


def _is_found(post, search):
    """WordPress wants every word somewhere in the post, and takes quotes around a word for no part of it."""
    text = f"{post.title_html} {post.excerpt} {post.content}".lower()
    words = re.findall(r'".*?(?:"|$)|[^\t ",+]+', search.lower())
    return all(word.strip("\"' ") in text for word in words)


def _found(records, record_id):
    if record_id not in records:
        raise _not_found()
    return records[record_id]


def _not_found():
    return RejectedError("no such id", 404, "404")


def _unique(name, taken, first=2):
    return (
        name if name not in taken else next(f"{name}-{n}" for n in count(first) if f"{name}-{n}" not in taken)
    )
