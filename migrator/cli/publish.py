"""`tistory2wp publish`"""

from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Exit, Option

from migrator.cli import options
from migrator.cli.output import confirm, say
from migrator.config.selection import Selection
from migrator.errors import UserError
from migrator.i18n import N_, _
from migrator.model import Status, Visibility

if TYPE_CHECKING:
    from migrator.site.publication import Publication

HELP = N_(
    "Make migrated drafts public, with their original dates.\n\nUse this instead of WordPress's bulk edit, "
    "which resets the dates of drafts. A post that is known to be private is published only when --post "
    "names its own number."
)
EXAMPLES = ("publish --post 12 --post 30-45", "publish --all --except 7")

Posts = Annotated[
    list[str] | None, Option("--post", metavar="N", help=N_("Publish this post or range. May be repeated."))
]
All = Annotated[bool, Option("--all", help=N_("Publish every migrated draft."))]
Except = Annotated[
    list[str] | None,
    Option("--except", metavar="N", help=N_("Leave out this post or range. May be repeated.")),
]


def publish(
    post: Posts = None,
    every: All = False,
    excepted: Except = None,
    site: options.Site = None,
    user: options.User = None,
    to: options.SiteRoute = None,
    blog: options.WhichBlog = None,
    out: options.Out = None,
    yes: options.Yes = False,
    config: options.Config = None,
    lang: options.Lang = None,
    verbose: options.Verbose = False,
) -> None:
    from migrator.cli.live import open_migrated_posts
    from migrator.cli.stages import run_stages
    from migrator.inputs import stored_answers
    from migrator.site.publication import choose
    from migrator.site.status import set_status

    settings = options.read_settings(config, lang, site=site, user=user, to=to, blog=blog, out=out)
    wanted, left_out = Selection.parse(post), Selection.parse(excepted)
    if bool(wanted) == every:
        raise UserError(_("Say which posts to publish: either --post N or --all."))
    with open_migrated_posts(settings, verbose=verbose) as (opened, workspace, inventory, copies):
        present = inventory.best_copies(copy for copy in copies if not copy.is_trashed)
        answers = stored_answers(workspace.db, copies[0].marker.blog if copies else "")
        publication = choose(present, answers, wanted, left_out)
        _show(publication)
        if not publication.chosen:
            return
        confirm(_("Publish these posts?"), yes=yes)
        steps = [
            (
                each.copy.title,
                partial(
                    set_status, opened, each.copy, Status.PUBLISH, known_private=each.visibility.is_hidden
                ),
            )
            for each in publication.chosen
        ]
        refused = run_stages(opened, _("Publishing"), [steps], settings.workers)
    say(_("Posts published: {count}.").format(count=len(steps) - refused))
    raise Exit(int(bool(refused)))


def _show(publication: "Publication") -> None:
    from migrator.cli.live import show_posts
    from migrator.cli.summary import numbers, warn_of_pings

    if publication.held_back:
        message = _("Private, and published only by their own number after --post: {numbers}")
        say(message.format(numbers=numbers(publication.held_back)))
    if publication.unfinished:
        say(
            _("Not fully delivered, so run migrate again first: {numbers}").format(
                numbers=numbers(publication.unfinished)
            )
        )
    if not (chosen := publication.chosen):
        say(_("There is nothing to publish."))
        return
    show_posts(each.copy for each in chosen)
    unsure = sum(each.visibility is Visibility.UNKNOWN for each in chosen)
    say(
        _("Posts to publish: {count}. Of these, {unsure} might have been private on Tistory.").format(
            count=len(chosen), unsure=unsure
        )
    )
    if hidden := [each.copy.marker.post for each in chosen if each.visibility.is_hidden]:
        say(
            _("Careful: these WERE private or protected on Tistory: {numbers}").format(
                numbers=numbers(hidden, len(hidden))
            )
        )
    if links := publication.links_to_unpublished:
        message = _(
            "These posts link to posts that stay unpublished, and the link shows their title: {links}"
        )
        say(message.format(links=", ".join(f"{source} → {target}" for source, target in links)))
    warn_of_pings()
