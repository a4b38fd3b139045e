"""`tistory2wp purge`"""

from typer import Context

from migrator.cli import options
from migrator.cli.terminal import open_terminal, say, warn
from migrator.i18n import N_, _, ngettext
from migrator.run.consent import require_consent
from migrator.wording import listed

HELP = N_(
    "Forget the stored links that no post of a backup refers to.\n\n"
    "Only what unfurl and migrate stored about links is deleted. Give every part of the backup."
)
EXAMPLES = ("purge backup.zip", "purge backup.zip --yes")


def purge(
    context: Context,
    backup: options.Backups = None,
    out: options.Out = None,
    yes: options.Yes = False,
    config: options.Config = None,
    lang: options.Lang = None,
) -> None:
    from migrator.backup.reading import open_backup
    from migrator.links.backup_links import backup_links
    from migrator.links.metadata_store import MetadataStore
    from migrator.workspace import STATE_FILE, open_workspace
    from processors.chain import ChainOptions

    settings = options.read_settings(context)
    with open_backup(settings.backup) as opened:
        if not (settings.out / STATE_FILE).exists():
            say(_("No links are stored in {path}, so there is nothing to delete.").format(path=settings.out))
            return
        # With no blog and no extra hosts named, no link is passed over, so the most rows are kept.
        found = backup_links(opened, (), ChainOptions(), all_links=True)
    with open_workspace(settings.out) as workspace, open_terminal(yes=yes) as terminal:
        store = MetadataStore(workspace.db)
        stored = store.urls()
        if unused := stored - found.posts.keys():
            if found.damaged:
                message = _(
                    "These posts cannot be read, so links that only they hold count as unused: {numbers}"
                )
                warn(message.format(numbers=listed(found.damaged)))
            question = ngettext("Delete {count} unused link?", "Delete {count} unused links?", len(unused))
            require_consent(terminal, question.format(count=len(unused)))
            store.delete(unused)
    done = ngettext(
        "Deleted {count} stored link; kept {kept}.", "Deleted {count} stored links; kept {kept}.", len(unused)
    )
    say(done.format(count=len(unused), kept=len(stored) - len(unused)))
