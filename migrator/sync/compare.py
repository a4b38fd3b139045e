"""How a copy differs from what the backup converts to, for `verify`."""

import difflib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from lxml import etree

from migrator.convert import ConvertedPost
from migrator.errors import PostError
from migrator.files.naming import HASH_IN_NAME, hash_of, original_hash_of
from migrator.i18n import status_name
from migrator.inputs import Inputs
from migrator.model import KOREAN_TIME, PlannedPost, Status, TermKey, assigned_to
from migrator.sync.apply import Executor
from migrator.sync.copies import Copy
from migrator.sync.decide import Reason
from migrator.sync.outcomes import EXPOSED, UNPROVEN
from migrator.sync.plan import Plan, numbered_slug
from migrator.sync.terms import tag_key, without_tag_line
from migrator.wordpress.as_visitor import visitor_of
from migrator.wordpress.errors import REFUSALS
from migrator.wordpress.resources import PostQuery
from processors.blocks.writer import CONTENTS_CLASS, GIST_CLASS
from processors.dom.parsing import parse_body
from processors.dom.query import HEADINGS, with_class
from processors.notes import Note, NoteKind
from processors.own_links import Place, own_links_in

ABSENT = NoteKind("Absent", "It is not on the site, or it is in the trash.")
UNMARKED = NoteKind(
    "Unmarked",
    "A post with this title and time is on the site, but its first block, which held tistory2wp's mark, is "
    "gone or was never there.",
)
DUPLICATED = NoteKind("Duplicated", "It is on the site {count} times.")
UNFINISHED = NoteKind("Unfinished", "Its delivery was not finished. {remedy.migrate_again}")
TITLE_DIFFERS = NoteKind("TitleDiffers", "Its title on the site is: {title}")
DATE_DIFFERS = NoteKind("DateDiffers", "Its date is {found}, not {expected}.")
STATUS_DIFFERS = NoteKind("StatusDiffers", "Its status is {found}, not {expected}.")
TERM_MISSING = NoteKind("TermMissing", "It lacks the category or tag {name}.")
TEXT_MISSING = NoteKind("TextMissing", "Text is missing or changed: {text}")
TEXT_ADDED = NoteKind("TextAdded", "Text was added: {text}")
PICTURES_MISSING = NoteKind("PicturesMissing", "Pictures missing from the post: {count}.")
LINKS_MISSING = NoteKind("LinksMissing", "Links, files or cards missing from the post: {count}.")
FRAMES_MISSING = NoteKind("FramesMissing", "Frames, such as maps, missing from the post: {count}.")
FILE_NOT_SERVED = NoteKind("FileNotServed", "The site does not serve {url}")
HAS_LOCATION = NoteKind("PhotoLocation", "The photo {url} still tells where it was taken.")
LINK_BROKEN = NoteKind("OwnLinkBroken", "The link {url} does not lead to its post on this site.")
COMMENTS_MISSING = NoteKind("CommentsMissing", "Comments missing: {count}.")

# An address in the text may be an own link, spelled for whichever site and blog a run was given.
_ADDRESS = re.compile(r"(https?://|(?<![\w.-])[\w-]+\.tistory\.com)\S*", re.A)
_ENDS_A_LINE = ("p", "br", "div", "li", "td", "th", "pre", "figure", "figcaption", "summary", "blockquote")
_LINE_BREAK = "\ue000"


@dataclass(frozen=True)
class Verdict:
    number: int
    title: str
    differences: list[Note]
    pictures: int = 0
    pictures_arrived: int = 0
    news: list[Note] = field(default_factory=list)
    """What the user has changed herself."""


@dataclass(frozen=True)
class Visible:
    """What a reader gets from a post's content, in a form that can be compared."""

    lines: list[str]
    pictures: list[str]
    links: list[str]
    frames: list[str]
    card_links: list[str]
    card_pictures: list[str]

    @classmethod
    def of(cls, content: str) -> "Visible":
        """A card counts by its link alone. So does a bookmark that kept its original HTML.

        What a script drew on the old blog does not count, and a formula counts by its source.
        """
        root = parse_body(content)
        cards = [node for node in root.iter("div", "a") if _is_card(node)]
        card_links = [link for card in cards for link in _addresses(card, "href", "a")[:1]]
        card_pictures = [picture for card in cards for picture in _addresses(card, "src", "img")]
        for card in cards:
            card.clear(keep_tail=True)
        for drawn in with_class(root, CONTENTS_CLASS, GIST_CLASS):
            drawn.clear(keep_tail=True)
        for math in list(root.iter("math")):
            source = math.xpath("string(.//annotation)")
            math.clear(keep_tail=True)
            math.text = f"${source}$"
        links = _addresses(root, "href", "a") + _addresses(root, "src", "audio", "video")
        pictures, frames = _addresses(root, "src", "img"), _addresses(root, "src", "iframe")
        return cls(_lines(root), pictures, links, frames, card_links, card_pictures)

    @property
    def words(self) -> Counter[str]:
        return Counter(" ".join(self.lines).split())


class Verifier:
    def __init__(self, executor: Executor, inputs: Inputs, plan: Plan, pool: ThreadPoolExecutor) -> None:
        site, state = executor.site, executor.state
        self._executor = executor
        self._site = site
        self._visitor = visitor_of(site)
        self._state = state
        self._pool = pool
        self._finder = inputs.finder
        self._converter = inputs.converter(plan.addresses, has_math_block=site.account.has_math_block)
        self._own_prefixes = tuple(f"{address}/" for address in ("", site.url, *plan.addresses.blogs))
        self._counts = Counter(
            copy.number for copy in state.all_copies if not (copy.is_trashed or copy.is_shell)
        )
        self._hashes = {item.url: item.hash for item in state.media}
        copies = state.copies.values()
        self._posts = {
            (Place[it.post.type.name], it.post.slug)
            for it in copies
            if it.post.slug not in state.foreign_slugs
        }
        self._posts |= {(Place.POST, numbered_slug(plan.blog, copy.number)) for copy in copies}
        self._places = self._posts | {(Place.ID, str(copy.post.id)) for copy in copies}
        self._places |= {(Place[term.taxonomy.name], term.slug) for term in state.terms.values()}

    def verdicts(self, posts: Iterable[PlannedPost]) -> Iterator[Verdict]:
        """Reads the posts a second time, page by page, rather than hold them all."""
        unseen = {planned.post.number: planned for planned in posts}
        waiting = {copy.post.id: copy for number, copy in self._state.copies.items() if number in unseen}
        for post in self._site.posts(PostQuery(ids=tuple(waiting))) if waiting else ():
            if copy := waiting.pop(post.id, None):
                yield self._verdict(unseen.pop(copy.number), copy, post.content)
        for planned in unseen.values():
            yield self._verdict(planned, None, "")

    def _verdict(self, planned: PlannedPost, copy: Copy | None, content: str) -> Verdict:
        number, title = planned.post.number, planned.post.title
        try:
            post = self._converter.convert(planned)
        except PostError as error:
            return Verdict(number, title, [error.note])
        action = self._executor.decide(planned, post)
        pictures = sum(bool(original_hash_of(address)) for address in Visible.of(post.blocks).pictures)
        if copy is None or copy.is_shell:
            kind = UNMARKED if action.reason is Reason.LOOKALIKE else UNFINISHED if copy else ABSENT
            return Verdict(number, title, [kind()], pictures)

        expected, found = Visible.of(post.blocks), Visible.of(without_tag_line(content, copy.tag_line))
        missing = self._missing_pictures(expected, found)
        changes = [
            *([TITLE_DIFFERS(title=copy.title)] if copy.title != title else []),
            *_differences_in_content(expected, found, self._own_prefixes),
            *([PICTURES_MISSING(count=missing)] if missing else []),
        ]
        if changes and action.reason is Reason.UNPROVEN:
            return Verdict(number, title, [UNPROVEN(number=number)], pictures)
        has_lost_most = (
            2 * missing > pictures or 2 * (expected.words - found.words).total() > expected.words.total()
        )
        is_her_edit = copy.is_edited and not has_lost_most
        details = list(self._differences_in_details(planned, copy))
        unserved = self._unserved([*found.pictures, *found.card_pictures, *found.links])
        located = set(map(self._finder.located_hash, post.content_files)) - {None}
        differences = [
            *([DUPLICATED(count=self._counts[number])] if self._counts[number] > 1 else []),
            *([EXPOSED()] if action.was_exposed else []),
            *(note for note, is_hers in details if not is_hers),
            *([] if is_her_edit else changes),
            *(
                HAS_LOCATION(url=url)
                for url in found.pictures
                if (hash_of(url) or self._hashes.get(url)) in located
            ),
            *(FILE_NOT_SERVED(url=url) for url in unserved),
            *(LINK_BROKEN(url=url) for url in found.links + found.card_links if self._is_broken(url)),
            *self._missing_comments(post, copy),
        ]
        news = [*(note for note, is_hers in details if is_hers), *(changes if is_her_edit else [])]
        arrived = pictures - missing - sum(url in unserved for url in found.pictures)
        return Verdict(number, title, differences, pictures, max(0, min(pictures, arrived)), news)

    def _differences_in_details(self, planned: PlannedPost, copy: Copy) -> Iterator[tuple[Note, bool]]:
        """Each with whether the user made it. A tag may be a term or stand in the last line."""
        post, found, marker = planned.post, copy.post, copy.marker
        if found.date != post.date:
            dates = (f"{date.astimezone(KOREAN_TIME):%Y-%m-%d %H:%M:%S}" for date in (found.date, post.date))
            yield DATE_DIFFERS(found=next(dates), expected=next(dates)), copy.written == post.date
        if found.status not in (Status.PUBLISH, marker.status):
            yield STATUS_DIFFERS(found=status_name(found.status), expected=status_name(marker.status)), True
        has = [key for key, term in self._state.terms.items() if term.id in found.all_term_ids]
        folded = set(map(_folded, [*has, *map(tag_key, copy.tag_line)]))
        for key in [*assigned_to(post), *map(tag_key, planned.tag_line)]:
            if _folded(key) not in folded:
                is_hers = marker.assigned.get(key.label) or (
                    key.label in marker.assigned and found.modified != found.date
                )
                yield TERM_MISSING(name="/".join(key.path)), bool(is_hers)

    def _missing_pictures(self, expected: Visible, found: Visible) -> int:
        """A picture counts in any form that a run may give it, such as shrunk or without its location."""
        present, missing = Counter(map(self._hash_at, found.pictures)), 0
        for address in filter(original_hash_of, expected.pictures):
            forms = (it for it in self._finder.hashes_of(address.rpartition("/")[2]) if present[it] > 0)
            if form := next(forms, None):
                present[form] -= 1
            else:
                missing += 1
        return max(missing, len(expected.pictures) - len(found.pictures))

    def _hash_at(self, address: str) -> str | None:
        return original_hash_of(address) or self._hashes.get(address)

    def _unserved(self, addresses: list[str]) -> list[str]:
        """A file that the Media Library keeps on another host is taken on the site's word."""
        ours = [url for url in dict.fromkeys(addresses) if self._hash_at(url)]
        asked = [url for url in ours if self._visitor.is_on_site(url) or url not in self._hashes]
        served = self._pool.map(self._visitor.serves_file, asked)
        return [url for url, is_served in zip(asked, served, strict=True) if not is_served]

    def _is_broken(self, link: str) -> bool:
        """Whether a link to one of the blog's posts or terms leads nowhere, even once that is public."""
        for site, place, name in own_links_in(link)[:1]:
            if site != self._site.url:  # it may still name an earlier address of this site
                return (place, name) in self._posts
            return place not in (Place.SEARCH, Place.FEED) and (place, name) not in self._places
        return False

    def _missing_comments(self, post: ConvertedPost, copy: Copy) -> list[Note]:
        try:
            found = self._site.comments(copy.post.id) if post.comments else {}
        except REFUSALS:  # a plugin has switched comments off
            found = {}
        count = sum(not (each.email in found and found[each.email].is_complete) for each in post.comments)
        return [COMMENTS_MISSING(count=count)] if count else []


def _differences_in_content(expected: Visible, found: Visible, own: tuple[str, ...]) -> Iterator[Note]:
    before, after = ([_ADDRESS.sub("", line) for line in side.lines] for side in (expected, found))
    changes = difflib.SequenceMatcher(None, before, after).get_opcodes() if before != after else []
    for change, start, _end, found_start, _found_end in changes:
        if change in ("delete", "replace"):
            yield TEXT_MISSING(text=expected.lines[start][:80])
        elif change == "insert":
            yield TEXT_ADDED(text=found.lines[found_start][:80])
    lacking = {
        LINKS_MISSING: _missing_links(expected.links, found.links, own)
        + _missing_links(expected.card_links, found.card_links, own),
        FRAMES_MISSING: len(expected.frames) - len(found.frames),
    }
    yield from (kind(count=count) for kind, count in lacking.items() if count > 0)


def _missing_links(expected: list[str], found: list[str], own: tuple[str, ...]) -> int:
    """An outside link must be as it was. One that starts with one of `own` need only be there."""

    def is_own(link: str) -> bool:
        return bool(own_links_in(link) or HASH_IN_NAME.search(link)) or link.startswith(own)

    wanted, present = Counter(expected), Counter(found)
    changed = sum(not is_own(link) for link in (wanted - present).elements())
    # What is outside to this run may have been the blog's own to a migration that was told more addresses.
    became_own = sum(map(is_own, (present - wanted).elements()))
    return max(changed - became_own, len(expected) - len(found), 0)


def _folded(key: TermKey) -> tuple[str, ...]:
    return key.taxonomy, *map(str.casefold, key.path)


def _is_card(node: etree._Element) -> bool:
    return "bookmark-card" in node.get("class", "").split() or node.find("*[@class='og-text']") is not None


def _addresses(node: etree._Element, attribute: str, *tags: str) -> list[str]:
    return [address for each in node.iter(*tags) if (address := each.get(attribute))]


def _lines(root: etree._Element) -> list[str]:
    for node in root.iter(*_ENDS_A_LINE, *HEADINGS):
        node.text, node.tail = _LINE_BREAK + (node.text or ""), _LINE_BREAK + (node.tail or "")
    text = unicodedata.normalize("NFC", etree.tostring(root, encoding="unicode", method="text"))
    return [line for part in text.split(_LINE_BREAK) if (line := " ".join(part.split()))]
