"""Carries out actions and removals, for `migrate`, `publish` and `undo` alike. It only makes requests.

A new post goes up as an empty shell. Then come its files, terms and comments, and last, in one request, its
content, marker and status. So it is never public before it is whole, and a stopped run leaves only shells.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from migrator.convert import ConvertedPost
from migrator.files.naming import hash_of, upload_address
from migrator.i18n import _, status_name
from migrator.model import Comment, MediaFile, PlannedPost, Status, TermKey, needed_by
from migrator.sync.copies import Copy, Mentions, Receipt
from migrator.sync.decide import Action, Verb, decide, mending
from migrator.sync.library import Library, Once, Refusal, Terms
from migrator.sync.marker import SHELL, Marker, fingerprint
from migrator.sync.merge import Amendment, Held, Wanted, amend, merge
from migrator.sync.plan import Options, status_for
from migrator.sync.removal import Candidates, Removal, Use, files_to_switch, plan_removal
from migrator.sync.slugs import is_slug_of
from migrator.sync.state import State
from migrator.sync.terms import tag_key, with_tag_line
from migrator.text import digest
from migrator.wordpress.api import SEOUL_HOURS
from migrator.wordpress.batches import Batches
from migrator.wordpress.errors import REFUSALS, RejectedError, SiteError, is_comments_closed
from migrator.wordpress.resources import CommentFields, NewPost, PostFields, PostQuery, SitePost
from migrator.wordpress.site import Site
from processors.blocks.markup import block
from processors.notes import Note, NoteKind
from processors.ports import FileAddress

COMMENT_REFUSED = NoteKind("CommentRefused", "The site refused a comment by {author} ({reason}).")
TERM_REFUSED = NoteKind("TermRefused", "The site refused the category or tag {name} ({reason}).")
TITLE_REFUSED = NoteKind(
    "TitleRefused",
    'The site refused its title ({reason}), so it is called "{title}" there, and this run did not publish '
    "it. Reword the title on WordPress, or pause the firewall and run again.",
)

_NO_OPTIONS = Options(())
_ID_TO_COME = re.compile(r"(?<=/\?p=)t(\d{1,9})\b")
_EMPTY = block("paragraph", "<p></p>")

Change = tuple[str, Callable[[], object]]
"""What to call it if the site refuses, and the request."""


@dataclass
class Result:
    action: Action
    is_written: bool = False
    notes: list[Note] = field(default_factory=list)
    refused: dict[MediaFile, Refusal] = field(default_factory=dict)


class Executor:
    """Keeps `copies`, `library` and `terms` in step with what it sends. Workers may share it."""

    def __init__(
        self,
        site: Site,
        state: State,
        options: Options = _NO_OPTIONS,
        term_slugs: Mapping[TermKey, str] | None = None,
    ) -> None:
        self.site = site
        self.state = state
        self.options = options
        self.library = Library(site, state)
        self.terms = Terms(site, state, term_slugs or {})
        self.to_create: dict[int, tuple[PlannedPost, bool]] = {}
        """The posts to create, and whether each has comments. A link may need one's id before its turn."""
        self.marker_overrides: dict[str, Any] = {}
        self.map_uploads: Callable[..., Iterable[Refusal | None]] = map
        """How a post's files are sent. A pool's `map` sends several at once."""
        self._copies = Once(state.copies)
        self.copies = self._copies.known
        self._batches = Batches(site)
        self._waiting = {it.post.slug: it.post.id for it in state.copies.values() if not it.is_public}

    def decide(self, planned: PlannedPost, post: ConvertedPost | None) -> Action:
        return decide(
            planned, self.wanted(post) if post else None, self._held(planned.post.number), self.options
        )

    def wanted(self, post: ConvertedPost) -> Wanted:
        def address_of(name: str) -> FileAddress:
            item = self.library.find(name)
            if item is None:
                return FileAddress(upload_address(self.site.wordpress_url, name))
            return FileAddress(item.url, item.id)

        def id_of(link: re.Match[str]) -> str:
            target = self.copies.get(int(link[1]))
            return str(target.post.id) if target else link[0]

        planned, copy = post.planned, self.copies.get(post.planned.post.number)
        self.library.look_up(post.files_and_cover)
        markup = post.markup(address_of, is_filtered=not self.site.may("unfiltered_html"))
        return Wanted(
            post.planned,
            status_for(post),
            post.title_html,
            with_tag_line(_ID_TO_COME.sub(id_of, markup), post.planned.tag_line),
            {name: address_of(name).media_id or 0 for name in post.files_and_cover},
            post.cover.name if post.cover else None,
            [comment.id for comment in post.comments],
            self.terms.claims_on(needed_by(planned.post)) + self.terms.claims_on_tags(planned.tag_line, copy),
        )

    def read_again(self, number: int) -> bool:
        """Whether it has changed. A long run leaves the user time to edit or publish."""
        copy = self.copies[number]
        now = self._as_now(copy, self.site.post(copy.post.type, copy.post.id))
        if now.is_trashed:
            del self.copies[number]
        elif now.post != copy.post or now.is_edited != copy.is_edited:
            self.copies[number] = now
        return self.copies.get(number) is not copy

    def carry_out(self, number: int, action: Action, post: ConvertedPost | None = None) -> Result:
        if action.amendment:
            self.amend(self.copies[number], action.amendment)
        result = Result(action)
        if not post or action.verb not in (Verb.CREATE, Verb.UPDATE):
            return result
        for each in (number, *self._linked_by_id(post)):
            self._copies.get(each, partial(self._make_shell, each))
        self._send_files(post, action, result)
        for key in action.new_terms:
            if refusal := self.terms.make(key):
                result.notes.append(TERM_REFUSED(name=key.name, reason=str(refusal)))
        are_comments_whole = not action.sends_comments or self._send_comments(number, post.comments, result)
        took_long = action.verb is Verb.UPDATE and (action.uploads or action.sends_comments)
        if (
            took_long
            and self.read_again(number)
            and (now := self.decide(post.planned, post)).verb is Verb.SKIP
        ):
            return Result(now)
        self._write(post, result, are_comments_whole)
        return result

    def amend(self, copy: Copy, amendment: Amendment) -> None:
        found = self.site.post(copy.post.type, copy.post.id)
        copy = self._as_now(copy, found)
        if copy.is_trashed:
            return
        claims = self.terms.claims_on_tags(amendment.tags_to_hide, copy)
        if (amendment.status or copy.post.status) == Status.PUBLISH and not found.has_password:
            self._hide_files_of(copy, but=copy.files)
            claims += self.terms.claims_on(
                it for it in map(tag_key, copy.tag_line) if not self.terms.make(it)
            )
        changes = {
            **self.marker_overrides,
            **amendment.marker,
            "terms": tuple(dict.fromkeys([*copy.marker.terms, *claims])),
        }
        held = self._held(copy.number)
        fields, marker, content = amend(replace(amendment, marker=changes), copy, found.content, held)
        # Marker and title go with every change: should the request arrive late, all three still agree.
        stamped = marker.stamp(content) if Marker.read(content) else content
        attempts: list[PostFields] = [
            {**fields, "title": found.title_html, "content": stamped},
            {**_without_excerpt(fields), "content": stamped},
        ]
        needs_content = content != found.content or marker.reopened or marker.true_date
        if amendment.status == Status.PRIVATE or not needs_content:  # a firewall may mind imported content
            attempts.append({"status": fields["status"], "date": fields["date"], "term_ids": found.term_ids})
        stored = self._update(copy, attempts)
        if stored.status != fields["status"]:  # as a plugin for editorial review does
            reason = _("it left the status at {status}").format(status=status_name(stored.status))
            raise RejectedError(reason, None, "status")
        if self.copies[copy.number].post.id == stored.id:
            marker = copy.marker if stored.content == found.content != stamped else marker
            self._keep(stored, marker, copy.receipt if copy.is_edited else Receipt.of(stored, marker))

    def mending(self) -> list[Change]:
        """For the posts that the user has published by hand."""
        amendments = ((copy, mending(copy, self._held(number))) for number, copy in self.copies.items())
        return [(copy.title, partial(self.amend, copy, it)) for copy, it in amendments if it]

    def make_shells(self, posts: Sequence[ConvertedPost]) -> None:
        """For those that are new and those that they link to, and then their terms, as far as batches go."""

        def create(numbers: list[int]) -> dict[int, Copy]:
            shells = {number: self._shell(number) for number in numbers}
            find = partial(self._find_shells, [marker for marker, _post in shells.values()])
            stored = self._batches.create_posts([post for _marker, post in shells.values()], find)
            return {number: Copy.marked(post, shells[number][0]) for number, post in stored.items()}

        new = [post for post in posts if post.planned.post.number in self.to_create]
        numbers = [number for post in new for number in (post.planned.post.number, *self._linked_by_id(post))]
        self._copies.make_together(numbers, create)
        begun = (post.planned.post for post in new if post.planned.post.number in self.copies)
        self.terms.make_together([key for post in begun for key in needed_by(post)], self._batches)

    def plan_removal(self, may_go: Candidates, *, with_menus: bool = True) -> Removal:
        """Whatever deletes first reads everything that could use the thing."""
        uses: list[Use] = []
        if may_go.needs_every_use:
            uses += map(Use.of, self.site.posts())
            listed = {use.post_id for use in uses}  # a status that a plugin added is in no list
            uses += (Use.of(copy) for copy in self.copies.values() if copy.post.id not in listed)
            others = self.site.other_content()
            uses += (Use.of(it if with_menus else it._replace(term_ids=frozenset())) for it in others)
        return plan_removal(
            may_go, uses, self.terms.on_site.values(), sees_all=self.site.may("edit_others_posts")
        )

    def removing(self, removal: Removal) -> list[list[Change]]:
        """In rounds: no post is shown without its pictures, and a shell outlasts its files and terms."""
        site, shells = self.site, [copy for copy in removal.posts if copy.is_shell]
        posts = [copy for copy in removal.posts if not copy.is_shell]
        return [
            [(copy.title, partial(site.trash, copy.post.type, copy.post.id)) for copy in posts],
            [(item.url, partial(self.library.delete, item)) for item in removal.files],
            [(item.url, partial(self.library.set_private, item, True)) for item in removal.files_to_hide],
            [(term.name, partial(site.delete_term, term.taxonomy, term.id)) for term in removal.terms],
            [(copy.title, partial(site.delete, copy.post.type, copy.post.id)) for copy in shells],
        ]

    def setting_files_right(self) -> list[Change]:
        changes = files_to_switch(list(self.library.items.values()), self.with_trashed())
        return [(item.url, partial(self.library.set_private, item, private)) for item, private in changes]

    def with_trashed(self) -> list[Copy]:
        return [*self.copies.values(), *(copy for copy in self.state.all_copies if copy.is_trashed)]

    def restoring_time_zone(self) -> list[Change]:
        """Unless the user has chosen another since."""
        was_set = any(copy.marker.set_time_zone and not copy.is_trashed for copy in self.state.all_copies)
        is_ours = was_set and self.site.account.utc_offset == SEOUL_HOURS and self.site.may("manage_options")
        return [(_("Time zone"), self.site.unset_time_zone)] if is_ours else []

    def shells_on_site(self) -> Iterator[Copy]:
        found = filter(None, map(Copy.of, self.site.posts(PostQuery(search=SHELL))))
        return (copy for copy in found if copy.is_shell and not copy.is_trashed)

    def _held(self, number: int) -> Held:
        state, copy = self.state, self.copies.get(number)
        is_removed = number in state.removed or (number in state.copies and not copy)
        return Held(
            copy, number in state.lookalikes, is_removed, self.terms.ids, self.library.items, self._waiting
        )

    def _as_now(self, copy: Copy, post: SitePost) -> Copy:
        """Its marker stays as this run understood it, unless the site has another by now."""
        now = Copy.of(post, [copy.receipt] if copy.receipt else [])
        is_same = now is None or (now.marker.hash, now.marker.sent) == (copy.marker.hash, copy.marker.sent)
        return Copy.marked(post, copy.marker, copy.receipt) if is_same or not now else now

    def _keep(self, stored: SitePost, marker: Marker, receipt: Receipt | None) -> None:
        self.copies[marker.post] = Copy.marked(stored, marker, receipt)

    def _linked_by_id(self, post: ConvertedPost) -> list[int]:
        return [number for number in map(int, _ID_TO_COME.findall(post.blocks)) if number in self.to_create]

    def _shell(self, number: int) -> tuple[Marker, NewPost]:
        """Under a title and date of its own it tells nothing, and no importer takes it for the post."""
        (planned, has_comments), title = (
            self.to_create[number],
            _("Tistory post {number}").format(number=number),
        )
        claims = self.terms.claims_on(needed_by(planned.post))  # before they exist, so that `undo` knows
        marker = Marker(
            self.state.blog,
            number,
            fingerprint(title, _EMPTY),
            migration=self.state.migration,
            written=planned.post.date.isoformat(),
            terms=tuple(claims),
            **self.marker_overrides,
        )
        status = Status.PENDING if has_comments else Status.DRAFT  # REST takes no comment on a draft
        fields: PostFields = {
            "title": title,
            "content": marker.stamp(_EMPTY),
            "status": status,
            "date": _today(),
        }
        return marker, NewPost(planned.post.type, number, fields)

    def _make_shell(self, number: int) -> Copy:
        marker, post = self._shell(number)
        return Copy.marked(
            self.site.create_post(post, lambda: self._find_shells([marker]).get(number)), marker
        )

    def _find_shells(self, markers: Sequence[Marker]) -> dict[int, SitePost]:
        """By number. Of two, the older."""
        found = sorted(self.site.posts(PostQuery(search=SHELL)), key=lambda post: -post.id)
        marked = ((Marker.read(post.content), post) for post in found if post.status != "trash")
        return {marker.post: post for marker, post in marked if marker and marker in markers}

    def _send_files(self, post: ConvertedPost, action: Action, result: Result) -> None:
        """Private, unless their post will be public: the files of a deleted post are listed to visitors."""
        found = self.copies[post.planned.post.number].post
        post_id, private = found.id, action.status != Status.PUBLISH or found.has_password
        files = [post.files_and_cover[name] for name in action.uploads]
        upload = partial(self.library.upload, post_id=post_id, private=private)
        result.refused = {
            file: why for file, why in zip(files, self.map_uploads(upload, files), strict=True) if why
        }
        for item in filter(None, map(self.library.find, post.files_and_cover)):
            if not item.parent_id:  # its post was deleted for good
                self.site.update_media(item.id, {"parent_id": post_id})
                self.library.items[item.id] = replace(item, parent_id=post_id)

    def _hide_files_of(self, copy: Copy, *, but: Mentions) -> None:
        """Visitors can list every file attached to a public post, even one that it does not show."""
        for item in list(self.library.items.values()):
            if item.parent_id == copy.post.id and not (item.is_private or but.shows(item)):
                self.library.set_private(item, True)

    def _send_comments(self, number: int, comments: Sequence[Comment], result: Result) -> bool:
        """Those that the site lacks. Returns whether all have arrived."""
        copy, ids, refusals = self.copies[number], dict[int | None, int](), dict[Comment, SiteError]()
        try:
            found = self.site.comments(copy.post.id) if number in self.state.copies else {}
        except REFUSALS as error:  # without the list, a comment could be made twice
            found, refusals = {}, dict.fromkeys(comments, error)
        for comment in () if refusals else comments:
            parent_id, earlier = ids.get(comment.parent_id, 0), found.get(comment.email)
            send = partial(
                self.site.ensure_comment, copy.post.id, CommentFields.of(comment), parent_id, earlier
            )
            try:
                ids[comment.id] = send() if earlier else self._while_open(number, send)
            except REFUSALS as error:
                refusals[comment] = error
        result.notes += (COMMENT_REFUSED(author=it.author, reason=str(why)) for it, why in refusals.items())
        return not refusals

    def _while_open(self, number: int, send: Callable[[], int]) -> int:
        """Opens a post that no visitor sees for comments. The marker says how to close it again."""
        copy = self.copies[number]
        reopened = {"reopened": True} if copy.post.status == Status.DRAFT else {}
        status = Status.PENDING if reopened else None
        if reopened and not copy.marker.reopened:
            self.amend(self.copies[number], Amendment(status, reopened))
        try:
            return send()
        except REFUSALS as error:
            if not is_comments_closed(error) or copy.is_public or self.copies[number].marker.true_date:
                raise
        self.amend(
            self.copies[number],
            Amendment(status, {**reopened, "true_date": copy.post.date.isoformat()}, date=_today()),
        )
        return send()

    def _write(self, post: ConvertedPost, result: Result, are_comments_whole: bool) -> None:
        wanted, copy = self.wanted(post), self.copies[post.planned.post.number]
        try:
            self._write_merged(wanted, copy, result, are_comments_whole, {})
        except REFUSALS as error:
            if wanted.title_html == copy.post.title_html:
                raise
            # Under a title that is not the author's, a post is not published.
            status = Status.PENDING if wanted.status is Status.PUBLISH else wanted.status
            planned = wanted.planned
            slug = {"slug": digest(planned.slug)} if is_slug_of(planned.slug, planned.post) else {}
            untitled = replace(wanted, title_html=copy.post.title_html, status=status)
            self._write_merged(untitled, copy, result, are_comments_whole, slug)
            result.notes.append(TITLE_REFUSED(title=copy.title, reason=str(error)))

    def _write_merged(
        self, wanted: Wanted, copy: Copy, result: Result, are_comments_whole: bool, changes: Mapping[str, Any]
    ) -> None:
        merged = merge(wanted, copy, self._held(copy.number), force=self.options.force)
        given_up = (hash_of(file.name) or "" for file, why in result.refused.items() if not why.is_temporary)
        marker = replace(
            merged.marker,
            refused=tuple(dict.fromkeys([*merged.marker.refused, *given_up])),
            comments=merged.marker.comments if are_comments_whole else "",
            **changes,
        )
        if marker == copy.marker and not merged.has_drifted:  # the site has refused all that was new
            return
        marker = replace(marker, migration=marker.migration or self.state.migration, **self.marker_overrides)
        fields: PostFields = {**merged.fields, "content": marker.stamp(wanted.markup)}
        if fields["status"] == Status.PUBLISH:
            cover_id = fields.get("cover_id", copy.post.cover_id)
            self._hide_files_of(copy, but=Mentions(cover_ids=frozenset({cover_id, *wanted.files.values()})))
        stored = self._update(copy, [fields, _without_excerpt(fields)])
        self._keep(stored, marker, Receipt.of(stored, marker))
        result.is_written = True

    def _update(self, copy: Copy, attempts: Sequence[PostFields]) -> SitePost:
        """The first that the site takes. A firewall that spares the content does not spare the excerpt."""

        def send(fields: PostFields) -> SitePost:
            stored = self.site.update(copy.post.type, copy.post.id, fields)
            return replace(stored, excerpt=fields.get("excerpt", copy.post.excerpt))

        *first, last = (fields for place, fields in enumerate(attempts) if fields not in attempts[:place])
        for fields in first:
            with suppress(*REFUSALS):
                return send(fields)
        return send(last)


def _without_excerpt(fields: PostFields) -> PostFields:
    rest = fields.copy()
    rest.pop("excerpt", None)
    return rest


def _today() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
