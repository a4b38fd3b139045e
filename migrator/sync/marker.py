"""A post carries its own identity, because REST cannot read post meta and the output folder can be lost."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

from lxml import etree

from migrator.files.naming import HASH_IN_NAME
from migrator.model import Post, Status
from migrator.text import digest, from_html
from processors.blocks.markup import read_metadata, with_metadata

KEY = "tistory2wp"
UNFINISHED = "tistory2wp_unfinished"  # a word that the site's search finds

# Where a file or a linked post is served from is left out of a fingerprint: a new domain is not an edit.
_FILE_ADDRESS = re.compile(rf'"https?://[^"]{{1,500}}?{HASH_IN_NAME.pattern}[^"]*"')
_OWN_SITE = re.compile(r'https?://[^\s"<>?]{1,200}(?=\?(?:name|pagename|category_name|tag)=)')
_MARKED_BLOCK = re.compile(rf'<!--\s+wp:[^<]*?"{KEY}"\s*:')
_BLOCK_NAME = re.compile(r"<!--\s+wp:([a-z0-9/-]+)")


@dataclass(frozen=True)
class Marker:
    """Lives in the `metadata` attribute of a post's first block."""

    blog: str
    post: int
    hash: str
    """The fingerprint of the title and content as they were written. Another one means an edit."""
    status: str = UNFINISHED
    """The status that a migration last gave the post."""
    private: bool = False
    """The old blog was known to hide the post."""
    migration: str = ""
    """A random word that all posts delivered to one site share, whatever its address becomes."""
    sent: str = ""
    """A digest of the exact title, content and featured image, addresses included."""
    details: str = ""
    """A digest of the date and terms."""
    comments: str = ""
    """A digest of the comments' numbers."""
    terms: tuple[str, ...] = ()
    """`taxonomy:slug` of those of its terms that a migration created."""
    source: str = ""
    """`Post.digest` of what was delivered. This and the fields after it are absent from early markers."""
    proven: bool = False
    """That source was known to be public, or was published with `--status publish`."""
    retitled: bool = False
    """The title is that of the old blog's page, and not the backup's."""
    written: str = ""
    """The date that the backup gave it."""
    assigned: Mapping[str, int] = field(default_factory=dict)
    """The label of each term that the backup gave it, and that term's id, or 0 where it is not known."""
    reopened: bool = False
    """It is a draft, and pending only because REST takes no comments on drafts."""
    slug: str = ""
    """A digest of a slug that was made from a refused title, and would else pass for the user's choice."""

    @property
    def written_at(self) -> datetime | None:
        with suppress(ValueError):
            date = datetime.fromisoformat(self.written)
            return date if date.tzinfo else None
        return None

    @property
    def is_unfinished(self) -> bool:
        return self.status == UNFINISHED

    @property
    def stood_as_private(self) -> bool:
        """The user has had it before them as a private post, so publishing it was no accident."""
        return self.private and self.status == Status.PRIVATE

    def as_dict(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if value or name in ("blog", "post")}

    def stamp(self, markup: str) -> str:
        """Replaces an earlier marker wherever the user has moved its block."""
        before, rest = _split_at_marker(markup) or ("", markup)
        return before + with_metadata(rest, {**read_metadata(rest), KEY: self.as_dict()})

    @classmethod
    def read(cls, content: str) -> Marker | None:
        halves = _split_at_marker(content)
        return cls.from_dict(read_metadata(halves[1]).get(KEY)) if halves else None

    @classmethod
    def from_dict(cls, values: object) -> Marker | None:
        if not isinstance(values, dict) or not isinstance(values.get("post"), int):
            return None
        texts = {each.name: str(values.get(each.name, "")) for each in fields(cls) if each.type == "str"}
        flags = {each.name: bool(values.get(each.name)) for each in fields(cls) if each.type == "bool"}
        terms, assigned = values.get("terms"), values.get("assigned")
        pairs = assigned.items() if isinstance(assigned, dict) else ()
        return cls(
            **dict[str, Any](texts | flags),
            post=values["post"],
            terms=tuple(map(str, terms)) if isinstance(terms, list) else (),
            assigned={label: term_id for label, term_id in pairs if isinstance(term_id, int)},
        )


def _split_at_marker(content: str) -> tuple[str, str] | None:
    found = _MARKED_BLOCK.search(content) if KEY in content else None
    return (content[: found.start()], content[found.start() :]) if found else None


def details_of(post: Post) -> str:
    return digest(post.date.isoformat(), "/".join(post.category), *post.tags)


def fingerprint(title_html: str, content: str) -> str:
    """Of the parsed post, since WordPress respells markup when it saves it."""
    content = re.sub(r"\r\n?", "\n", content)  # which libxml2 does by itself only from version 2.14
    root = etree.fromstring(f"<body>{content}</body>", etree.HTMLParser(remove_comments=True, huge_tree=True))
    markup = etree.tostring(root, encoding="unicode", method="html")
    markup = _OWN_SITE.sub("", _FILE_ADDRESS.sub(r"\1", re.sub(r">\n+<", "><", markup)))
    return digest(from_html(title_html), markup, *_BLOCK_NAME.findall(content))
