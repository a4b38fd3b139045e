"""The three-way merge: what the backup wants, what the site has, and what the marker says a run last gave.

Where the site differs from the marker, the change is the user's and stays. Otherwise the backup's is made.
"""

import re
from collections.abc import Collection, Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple
from urllib.parse import unquote

from migrator.files.naming import hash_of
from migrator.model import PlannedPost, PostType, Status, Taxonomy, TermKey, assigned_to
from migrator.sync.copies import Copy
from migrator.sync.marker import Marker, fingerprint
from migrator.sync.terms import UNCATEGORISED_ID, tag_key, with_tag_line, without_tag_line
from migrator.text import as_html, digest, from_html
from migrator.wordpress.resources import PostFields
from processors.excerpt import excerpt_of

_LINK_BY_NAME = re.compile(r"(?<=/\?)(?:name|pagename)=([\w%.~-]+)")


@dataclass(frozen=True)
class Wanted:
    """A converted post, spelled with the files and posts that the site has so far."""

    planned: PlannedPost
    status: Status
    title_html: str
    markup: str
    files: Mapping[str, int] = field(default_factory=dict)
    """The Media Library's id for each name, or 0. The featured image is among them."""
    cover: str | None = None
    comments: Sequence[int] = ()
    claims: Sequence[str] = ()


@dataclass(frozen=True)
class Held:
    """What the site has that bears on one post."""

    copy: Copy | None = None
    has_lookalike: bool = False
    is_removed: bool = False
    term_ids: Mapping[str, int] = field(default_factory=dict)
    """Of all the site's terms, by label."""
    uploads: Container[int] = ()
    """The ids of the files that a migration uploaded."""
    waiting: Mapping[str, int] = field(default_factory=dict)
    """The id of each of the blog's posts that is not public, by its slug."""


class Merged(NamedTuple):
    marker: Marker
    fields: PostFields
    """All but the content."""
    lacking_terms: Sequence[TermKey]
    has_drifted: bool
    """The post differs from it in a way that the markers do not show."""


def merge(wanted: Wanted, copy: Copy, held: Held, *, force: bool) -> Merged:
    planned, found, earlier = wanted.planned, copy.post, copy.marker
    is_new = force or copy.is_shell  # nothing on it counts as the user's
    status, is_chosen = merge_status(wanted.status, copy)
    given, on_post = ({}, {}) if is_new else (_given_terms(copy, held.term_ids), found.term_ids)
    terms = merge_terms(assigned_to(planned.post), given, on_post, held.term_ids)
    excerpt, digest_of_excerpt = _merge_excerpt(wanted.markup, status, copy, force=force)
    marker = Marker.first(
        earlier.blog, planned, earlier.status if is_chosen else status, wanted.title_html, wanted.markup
    )
    if copy.is_public and not (planned.is_vouched_for or planned.answer.was_readable):
        marker = replace(marker, source=earlier.source)  # a rule may be hiding what is new in this version
    marker = replace(
        marker,
        chosen=is_chosen,
        published=earlier.published or copy.is_public or status == Status.PUBLISH,
        was_shown=earlier.was_shown or marker.was_shown,
        migration=earlier.migration,
        proven=marker.proven or (earlier.proven and earlier.source == marker.source),
        sent=digest(
            wanted.title_html, wanted.markup, wanted.cover, wanted.files.get(wanted.cover or "") or None
        ),
        assigned=terms.assigned,
        terms=tuple(dict.fromkeys([*earlier.terms, *wanted.claims])),
        comments=digest(*wanted.comments) if wanted.comments else earlier.comments,
        excerpt=digest_of_excerpt,
        refused=tuple(
            it
            for name, id_ in wanted.files.items()
            if not id_ and (it := hash_of(name) or "") in earlier.refused
        ),
        slug=earlier.slug if wanted.title_html == found.title_html else "",
        set_time_zone=earlier.set_time_zone,
    )
    is_her_date = not is_new and (earlier.written == marker.written or earlier.details == marker.details)
    fields: PostFields = {
        "status": status,
        "date": found.date if is_her_date else planned.post.date,
        "term_ids": terms.ids if found.type is PostType.POST else {},
    }
    if wanted.title_html != found.title_html:  # a firewall may mind one that came by import
        fields["title"] = wanted.title_html
    if planned.slug != found.slug and not copy.is_public:
        fields["slug"] = planned.slug
    if excerpt is not None:
        fields["excerpt"] = excerpt
    if (cover_id := _merge_cover(wanted, copy, held.uploads, force=is_new)) is not None:
        fields["cover_id"] = cover_id
    gains_terms = any(set(ids) - found.all_term_ids for ids in fields["term_ids"].values())
    has_drifted = copy.is_edited or gains_terms or fields["date"] != found.date or "slug" in fields
    return Merged(marker, fields, terms.lacking, has_drifted)


def merge_status(wanted: Status, copy: Copy) -> tuple[str, bool]:
    """The status, and whether it is the user's choice. Want of an answer takes no post back."""
    current = copy.post.status
    if copy.is_shell:
        return wanted, False
    if copy.marker.chosen or current != copy.marker.status:
        return current, True
    is_settled = current in (Status.PUBLISH, Status.PRIVATE) and wanted in (Status.PENDING, Status.DRAFT)
    return current if is_settled else wanted, False


class MergedTerms(NamedTuple):
    ids: Mapping[Taxonomy, Sequence[int]]
    assigned: Mapping[str, int]
    """For the marker. It leaves out what is `lacking`, so that the next run tries that again."""
    lacking: Sequence[TermKey]
    """To be added, but not on the site."""


def merge_terms(
    wanted: Sequence[TermKey],
    given: Mapping[str, int],
    on_post: Mapping[Taxonomy, Collection[int]],
    on_site: Mapping[str, int],
) -> MergedTerms:
    """`given` is what a run last gave the post. It and `on_site` have ids by label."""
    present = {term_id for each in on_post.values() for term_id in each}
    new = [key for key in wanted if key.label not in given]
    added = [key for key in new if key.label in on_site]
    assigned = {key.label: given[key.label] for key in wanted if key not in new}
    assigned |= {
        it.label: on_site[it.label] for it in wanted if it in added or on_site.get(it.label) in present
    }
    dropped = set(given.values()) - set(assigned.values())
    if any(key.taxonomy is Taxonomy.CATEGORY for key in added):
        dropped.add(UNCATEGORISED_ID)
    ids = {
        taxonomy: sorted(
            {*on_post.get(taxonomy, ())} - dropped
            | {on_site[it.label] for it in added if it.taxonomy is taxonomy}
        )
        for taxonomy in Taxonomy
    }
    return MergedTerms(ids, assigned, [key for key in new if key not in added])


def _given_terms(copy: Copy, on_site: Mapping[str, int]) -> dict[str, int]:
    """An import records no ids, and moving a site changes them, so a name that fits beats the id."""
    on_post = copy.post.all_term_ids
    given = copy.marker.assigned.items()
    return {label: on_site[label] if on_site.get(label) in on_post else term_id for label, term_id in given}


def _merge_cover(wanted: Wanted, copy: Copy, uploads: Container[int], *, force: bool) -> int | None:
    """0 takes the featured image away, and None leaves it as it is."""
    current, shown = copy.post.cover_id, copy.mentions.media_ids
    if wanted_id := wanted.files.get(wanted.cover or ""):
        she_removed_it = copy.marker.sent and any(media_id in uploads for media_id in shown)
        return wanted_id if force or (current in uploads if current else not she_removed_it) else None
    has_left_the_post = current in uploads and current in shown and current not in wanted.files.values()
    return 0 if has_left_the_post else None


def _merge_excerpt(content: str, status: str, copy: Copy, *, force: bool = False) -> tuple[str | None, str]:
    """What to send, if anything, and the digest for the marker. Only a public post has one."""
    current = excerpt_digest(from_html(copy.post.excerpt))
    if current != copy.marker.excerpt and not force:
        return None, copy.marker.excerpt
    text = "" if copy.post.has_password else excerpt_for(content, status, copy.post.type)
    return None if excerpt_digest(text) == current else as_html(text), excerpt_digest(text)


def excerpt_for(content: str, status: str, post_type: PostType) -> str:
    is_shown = status == Status.PUBLISH and post_type is PostType.POST
    return from_html(as_html(excerpt_of(content))) if is_shown else ""


def excerpt_digest(text: str) -> str:
    return digest(text) if text else ""


@dataclass(frozen=True)
class Amendment:
    """A change to a copy that leaves the user's text as it is, and so may be made to an edited one."""

    status: str | None = None
    """None keeps the one that the post has at that moment."""
    marker: Mapping[str, Any] = field(default_factory=dict)
    """The fields of the marker that change."""
    tags_to_hide: Sequence[str] = ()
    date: datetime | None = None


def amend(amendment: Amendment, copy: Copy, content: str, held: Held) -> tuple[PostFields, Marker, str]:
    """The fields, marker and content. A public post gets its line of tags as terms, and tells no slug."""
    found, status = copy.post, amendment.status or copy.post.status
    is_public = status == Status.PUBLISH
    ids = {name: held.term_ids.get(tag_key(name).label) for name in (*copy.tag_line, *amendment.tags_to_hide)}
    shown = {
        name: term_id for name, term_id in ids.items() if term_id and is_public and not found.has_password
    }
    hidden = {name: ids[name] for name in amendment.tags_to_hide}
    new_content, line = content, [name for name in ids if name not in shown]
    if shown or hidden:
        new_content = with_tag_line(without_tag_line(content, copy.tag_line), line)
    if is_public:
        new_content = _with_links_by_id(new_content, held.waiting)
    excerpt, digest_of_excerpt = _merge_excerpt(new_content, status, copy)

    labels = {tag_key(name).label for name in hidden}
    assigned = {label: term_id for label, term_id in copy.marker.assigned.items() if label not in labels}
    marker = replace(
        copy.marker,
        assigned=assigned | {tag_key(name).label: term_id for name, term_id in shown.items()},
        tag_line=tuple(tag_key(name).label for name in line),
        published=copy.marker.published or is_public,
        excerpt=digest_of_excerpt,
        **{"reopened": False, "true_date": "", **amendment.marker},
    )
    if new_content != content and not copy.is_edited:
        marker = replace(marker, hash=fingerprint(found.title_html, new_content))
    # Without their ids WordPress looks terms up again by name, and takes C++ for C.
    term_ids = dict(found.term_ids)
    if shown or hidden:
        tags = {*term_ids.get(Taxonomy.TAG, ()), *shown.values()}
        term_ids[Taxonomy.TAG] = sorted(term_id for term_id in tags if term_id not in hidden.values())
    fields: PostFields = {
        "status": status,
        "date": amendment.date or found.date,
        "term_ids": term_ids,
    }
    if excerpt is not None:
        fields["excerpt"] = excerpt
    return fields, marker, new_content


def _with_links_by_id(content: str, waiting: Mapping[str, int]) -> str:
    def by_id(link: re.Match[str]) -> str:
        post_id = waiting.get(unquote(link[1]))
        return f"p={post_id}" if post_id else link[0]

    return _LINK_BY_NAME.sub(by_id, content)
