"""A post carries its own record, because REST cannot read post meta and the output folder can be lost."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from typing import Any, get_type_hints

import msgspec
from lxml import etree

from migrator.errors import UserError
from migrator.files.naming import HASH_IN_NAME
from migrator.i18n import Message
from migrator.model import PlannedPost, Post, Status, Visibility, assigned_to
from migrator.sync.terms import tag_key
from migrator.text import digest, from_html
from processors.blocks.markup import read_metadata, with_metadata

KEY = "tistory2wp"
VERSION = 3
SHELL = "tistory2wp_unfinished"
"""The status in the marker of an empty shell. It is a word that the site's search finds."""

# Where a file or a linked post is served from is left out of a fingerprint: a new domain is not an edit.
_FILE_ADDRESS = re.compile(rf'"https?://[^"]{{1,500}}?{HASH_IN_NAME.pattern}[^"]*"')
_SITE_BEFORE_NAME = re.compile(r'https?://[^\s"<>?]{1,200}(?=\?(?:name|pagename|category_name|tag)=)')
_SITE_BEFORE_ID = re.compile(r'https?://[^\s"<>?]{1,200}(?=\?p=)')
_MARKED_BLOCK = re.compile(rf'<!--\s+wp:[^<]*?"{KEY}"\s*:')
_BLOCK_NAME = re.compile(r"<!--\s+wp:([a-z0-9/-]+)")


@dataclass(frozen=True)
class Marker:
    """What a run last gave a post. It lives in the `metadata` attribute of the post's first block."""

    blog: str
    post: int
    hash: str = ""
    """The fingerprint of the title and content. Another one means that the user has edited the post."""
    status: str = SHELL
    chosen: bool = False
    """The user has taken the status into her own hands, by `publish` or on WordPress."""
    published: bool = False
    """It has been public, so if it is not now, that was on purpose."""
    private: bool = False
    """The old blog was known to hide the post."""
    migration: str = ""
    """A random word that the posts of one blog on one site share, whatever its address becomes."""
    source: str = ""
    """`Post.digest` of the version that was delivered."""
    proven: bool = False
    """That version was known to be public, or the user vouched for it."""
    was_shown: bool = False
    """The old blog has shown some version of it."""
    sent: str = ""
    """A digest of the exact title, content and featured image, addresses included."""
    written: str = ""
    """The date that the backup gave it."""
    details: str = ""
    """A digest of the date and terms."""
    assigned: Mapping[str, int] = field(default_factory=dict)
    """The id of each term by its label, or 0 where the importer chose the id."""
    tag_line: tuple[str, ...] = ()
    """The labels of the tags in its last line."""
    terms: tuple[str, ...] = ()
    """`taxonomy:slug` of those terms that a migration created, and that `undo` may delete."""
    comments: str = ""
    """A digest of the comments' numbers, once all have arrived."""
    excerpt: str = ""
    """A digest of the excerpt."""
    refused: tuple[str, ...] = ()
    """The hashes of files that the site will not take, and that are not sent again unasked."""
    slug: str = ""
    """A digest of a slug that was made from a refused title, and would else pass for the user's choice."""
    reopened: bool = False
    """It is a draft, and pending only because REST takes no comments on drafts."""
    true_date: str = ""
    """Its date, while it has today's because the site closes the comments of old posts."""
    set_time_zone: bool = False
    """A migration gave the site its time zone."""
    v: int = VERSION

    @classmethod
    def first(cls, blog: str, planned: PlannedPost, status: str, title_html: str, markup: str) -> Marker:
        """For a post that is delivered by any route. A live site adds what only it can know."""
        post, visibility = planned.post, planned.answer.visibility
        return cls(
            blog,
            post.number,
            fingerprint(title_html, markup),
            status,
            private=visibility.is_hidden,
            source=post.digest,
            proven=planned.status is Status.PUBLISH or visibility is Visibility.PUBLIC,
            published=status == Status.PUBLISH,
            was_shown=planned.answer.was_readable,
            tag_line=tuple(tag_key(name).label for name in planned.tag_line),
            written=post.date.isoformat(),
            details=planned.details,
            assigned=dict.fromkeys((key.label for key in assigned_to(post)), 0),
        )

    @property
    def is_shell(self) -> bool:
        return self.status == SHELL

    @property
    def stood_as_private(self) -> bool:
        """The user has had it before her as a private post, so publishing it was no accident."""
        return self.private and self.status == Status.PRIVATE

    def fits(self, title_html: str, content: str, *others: str) -> bool:
        """Whether the post has this marker's fingerprint, or one of `others`."""
        spellings = {_SITE_BEFORE_ID.sub("", content), content}  # versions 1 and 2 hashed the second
        return any(_fingerprint(title_html, each) in (self.hash, *others) for each in spellings)

    def stamp(self, markup: str) -> str:
        """Replaces an earlier marker wherever the user has moved its block."""
        before, rest = _split_at_marker(markup) or ("", markup)
        return before + with_metadata(rest, {**read_metadata(rest), KEY: self.as_dict()})

    def as_dict(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value or name in ("blog", "post")}

    @classmethod
    def read(cls, content: str) -> Marker | None:
        halves = _split_at_marker(content)
        return cls.from_dict(read_metadata(halves[1]).get(KEY)) if halves else None

    @classmethod
    def from_dict(cls, values: object) -> Marker | None:
        """Versions 1 and 2 have no number. The first is known by its lack of a date."""
        if not isinstance(values, dict):
            return None
        values = {"status": "", "v": 2 if values.get("written") else 1, **values}
        if values.get("retitled"):  # its title is not the one that `source` stands for
            values["source"] = ""
        values.setdefault("published", values["status"] == Status.PUBLISH)
        if values["v"] == 1:
            values.setdefault("proven", values["status"] == Status.PUBLISH)
        if isinstance(values["v"], int) and values["v"] > VERSION:
            raise UserError(Message("The site has posts that a newer tistory2wp moved; update the tool."))
        sound: dict[str, Any] = {"blog": ""}
        for name, kind in _field_types().items():
            with suppress(KeyError, msgspec.ValidationError):  # a damaged field counts as absent
                sound[name] = msgspec.convert(values[name], kind)
        return cls(**sound) if "post" in sound else None

    def upgraded(self, post: Post, term_ids: Iterable[int]) -> Marker:
        """Version 1 kept only a digest of the date and terms, so it takes the backup's `post` to fill in.

        `term_ids` are those on the copy that a migration gave it, as far as the site can tell.
        """
        if self.v > 1:
            return replace(self, v=VERSION)
        if self.details != details_of(post):
            return replace(self, assigned={str(each): each for each in term_ids}, v=VERSION)
        assigned = dict.fromkeys((key.label for key in assigned_to(post)), 0)
        return replace(self, written=post.date.isoformat(), assigned=assigned, v=VERSION)


@cache
def _field_types() -> dict[str, Any]:
    return get_type_hints(Marker)


def search_for(number: int) -> str:
    """What finds a post's marker by the site's search, which takes no quotation mark as a letter."""
    return f'{KEY} ":{number},"'


def date_in(text: str) -> datetime | None:
    with suppress(ValueError):
        date = datetime.fromisoformat(text)
        return date if date.tzinfo else None
    return None


def details_of(post: Post) -> str:
    return digest(post.date.isoformat(), "/".join(post.category), *post.tags)


def fingerprint(title_html: str, content: str) -> str:
    """Of the parsed post, since WordPress respells markup when it saves it."""
    return _fingerprint(title_html, _SITE_BEFORE_ID.sub("", content))


def _fingerprint(title_html: str, content: str) -> str:
    content = re.sub(r"\r\n?", "\n", content)  # which libxml2 does by itself only from version 2.14
    root = etree.fromstring(f"<body>{content}</body>", etree.HTMLParser(remove_comments=True, huge_tree=True))
    markup = etree.tostring(root, encoding="unicode", method="html")
    markup = _SITE_BEFORE_NAME.sub("", _FILE_ADDRESS.sub(r"\1", re.sub(r">\n+<", "><", markup)))
    return digest(from_html(title_html), markup, *_BLOCK_NAME.findall(content))


def _split_at_marker(content: str) -> tuple[str, str] | None:
    found = _MARKED_BLOCK.search(content) if KEY in content else None
    return (content[: found.start()], content[found.start() :]) if found else None
