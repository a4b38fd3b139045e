"""What a run would add to the site, and whether the user may add it. Nothing is sent."""

from collections.abc import Sequence
from dataclasses import dataclass

from migrator.copies.holdings import Holdings
from migrator.files.naming import is_usually_accepted, would_run
from migrator.i18n import _
from migrator.inputs import Inputs
from migrator.model import PlannedPost, PostType, Taxonomy, needed_by
from migrator.wordpress.findings import TOO_FEW_RIGHTS, Finding, SiteNotReadyError
from migrator.wordpress.site import Site


@dataclass(frozen=True)
class Forecast:
    new_posts: int
    posts_on_site: int
    categories: int
    tags: int
    comments: int
    files: int
    likely_refused: Sequence[str]
    file_bytes: int = 0
    disk_bytes: int = 0
    """Both are 0 unless the files were measured, which takes some seconds."""


def forecast(
    site: Site,
    inputs: Inputs,
    posts: Sequence[PlannedPost],
    holdings: Holdings,
) -> Forecast:
    terms_on_site = holdings.terms
    new = [planned.post for planned in not_yet_on_site(posts, holdings)]
    terms = {key for post in new for key in needed_by(post) if key not in terms_on_site}
    categories = sum(key.taxonomy is Taxonomy.CATEGORY for key in terms)
    comments = {planned.post.number: len(inputs.answers.comments(planned.post.number)) for planned in posts}
    files = [source for post in new for source in inputs.backup.files(post.number)]
    needs = {
        "manage_categories": (categories, _("create categories")),
        "publish_pages": (any(planned.post.type is PostType.PAGE for planned in posts), _("create pages")),
        "moderate_comments": (any(comments.values()), _("copy other people's comments")),
    }
    if lacking := [
        what for capability, (needed, what) in needs.items() if needed and not site.may(capability)
    ]:
        raise SiteNotReadyError([Finding(TOO_FEW_RIGHTS(user=site.account.name, what=", ".join(lacking)))])
    return Forecast(
        new_posts=len(new),
        posts_on_site=len(posts) - len(new),
        categories=categories,
        tags=len(terms) - categories,
        comments=sum(comments[post.number] for post in new),
        files=len(files),
        likely_refused=[each.name for each in files if "." in each.name and not _may_be_accepted(each.name)],
    )


def not_yet_on_site(posts: Sequence[PlannedPost], holdings: Holdings) -> list[PlannedPost]:
    done = {number for number, copy in holdings.copies.items() if not copy.marker.is_unfinished}
    return [planned for planned in posts if planned.post.number not in done]


def _may_be_accepted(name: str) -> bool:
    return is_usually_accepted(name) or would_run(name)  # the latter travel as .txt
