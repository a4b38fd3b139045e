"""Which posts a link may lead to, and at what address. A slug tells a title, which may be a secret."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from migrator.model import GUESTBOOK_NUMBER, PlannedPost, PostType, Status
from migrator.plan.existing import Existing
from migrator.plan.slugs import encoded, is_slug_of
from migrator.plan.terms import Taxonomy, TermKey
from processors.own_links import Place
from processors.ports import AddressMap


def address_of_post(site: str, post_type: PostType, slug: str) -> str:
    return Place[post_type.name].link(site, encoded(slug))


def address_of_term(site: str, key: TermKey, slug: str) -> str:
    return Place[key.taxonomy.name].link(site, encoded(slug))


def hidden_posts(posts: Mapping[int, PlannedPost]) -> set[int]:
    return {number for number, planned in posts.items() if planned.answer.visibility.is_hidden}


def doubtful_posts(posts: Mapping[int, PlannedPost], existing: Existing) -> set[int]:
    """Those whose slug may tell a title that no visitor has been shown."""

    def is_known(planned: PlannedPost) -> bool:
        present = existing.present.get(planned.post.number)
        if present and present.is_edited and not is_slug_of(planned.slug, planned.post, planned.answer.slug):
            return False  # left alone, it keeps the slug of an earlier title
        return planned.answer.was_readable or planned.status is Status.PUBLISH

    return {number for number, planned in posts.items() if not is_known(planned)} - existing.public


def withholding_new_links(
    posts: Mapping[int, PlannedPost], doubtful_slugs: Mapping[int, str], existing: Existing
) -> dict[int, PlannedPost]:
    """A post that the user has published keeps its links to drafts, and gains none."""
    guarded = dict(posts)
    for number in existing.public & posts.keys():
        linked = existing.present[number].linked_slugs
        withheld = frozenset(other for other, slug in doubtful_slugs.items() if slug not in linked)
        guarded[number] = replace(posts[number], withheld_links=withheld)
    return guarded


def address_map(
    posts: Mapping[int, PlannedPost],
    term_slugs: Mapping[TermKey, str],
    unlinkable: Collection[int],
    old_addresses: tuple[str, ...],
    site: str,
) -> AddressMap:
    def link_to(planned: PlannedPost) -> str | None:
        is_linkable = planned.post.number not in unlinkable
        return address_of_post(site, planned.post.type, planned.slug) if is_linkable else None

    numbered = {number: planned for number, planned in posts.items() if number != GUESTBOOK_NUMBER}
    terms = {key: address_of_term(site, key, slug) for key, slug in term_slugs.items()}
    guestbook = posts.get(GUESTBOOK_NUMBER)
    return AddressMap(
        blogs=old_addresses,
        home=f"{site}/",
        posts={number: link_to(planned) for number, planned in numbered.items()},
        titles={number: planned.post.title for number, planned in numbered.items()},
        entries={planned.answer.slug: number for number, planned in numbered.items() if planned.answer.slug},
        categories={key.path: link for key, link in terms.items() if key.taxonomy is Taxonomy.CATEGORY},
        tags={key.name: link for key, link in terms.items() if key.taxonomy is Taxonomy.TAG},
        guestbook=address_of_post(site, PostType.PAGE, guestbook.slug) if guestbook else None,
    )
