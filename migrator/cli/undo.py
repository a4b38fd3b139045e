"""`tistory2wp undo`"""

from typer import Exit

from migrator.cli import options
from migrator.cli.output import confirm, say
from migrator.i18n import N_, _

HELP = N_(
    "Remove from the site what a migration put there.\n\nPosts go to the trash. Their files, categories and "
    "tags are deleted for good. Posts that you have edited stay, with everything that they or your other "
    "posts use."
)
EXAMPLES = ("undo --site example.com --user admin",)


def undo(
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
    from migrator.cli.live import open_migrated_posts, show_posts
    from migrator.cli.stages import run_stages
    from migrator.cli.summary import numbers
    from migrator.site.receipts import Receipts
    from migrator.site.removal import plan_removal

    settings = options.read_settings(config, lang, site=site, user=user, to=to, blog=blog, out=out)
    with open_migrated_posts(settings, verbose=verbose) as (opened, workspace, inventory, copies):
        removal = plan_removal(inventory, copies, sees_all=opened.may("edit_others_posts"))
        counts = {"posts": len(removal.posts), "files": len(removal.files), "terms": len(removal.terms)}
        if edited := sorted(copy.marker.post for copy in removal.edited):
            say(
                _("Edited on WordPress, so these stay: {numbers}").format(
                    numbers=numbers(edited, len(edited))
                )
            )
        if not any(counts.values()):
            say(_("There is nothing to remove."))
            return
        show_posts(removal.posts)
        say(
            _(
                "Posts to move to the trash: {posts}. To delete for good: files {files}, categories and "
                "tags {terms}."
            ).format(**counts)
        )
        confirm(_("Remove them?"), yes=yes)
        # First, or a migration after an interrupted undo would think that the user had trashed them.
        Receipts(workspace.db, opened.url).forget(
            copy.receipt for copy in copies if copy.receipt and not copy.is_edited
        )
        if run_stages(opened, _("Removing"), removal.steps(opened), settings.workers):
            raise Exit(1)
    say(_("Removed: posts {posts}, files {files}, categories and tags {terms}.").format(**counts))
